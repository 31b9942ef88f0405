package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/unsample/unsample/netio"
)

// remember returns the result stored under a name, computing it the first time.
// This is what lets a study resume; delete the work folder to start afresh.
func remember[T any](l *lab, name string, compute func() T) (result T) {
	path := filepath.Join(l.work, "results", name+".json")
	if text, err := os.ReadFile(path); err == nil {
		check(json.Unmarshal(text, &result))
		return result
	}
	result = compute()
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(netio.WriteFile(l.ctx, path, func(w io.Writer) error { return json.NewEncoder(w).Encode(result) }))
	return result
}
