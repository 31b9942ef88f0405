package netio

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/unsample/unsample/sample/sampletest"
)

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	path := save(t, "result.csv", "old")
	ctx, cancel := context.WithCancel(t.Context())
	for _, finish := range []func() error{func() error { return errors.New("disk full") }, func() error {
		cancel()
		return nil
	}} {
		err := WriteFile(ctx, path, func(w io.Writer) error {
			_, err := io.WriteString(w, "half")
			return errors.Join(err, finish())
		})
		text, files := sampletest.Must(os.ReadFile(path))(t), sampletest.Must(os.ReadDir(filepath.Dir(path)))(t)
		if err == nil || string(text) != "old" || len(files) != 1 {
			t.Errorf("error %v, content %q, %d files", err, text, len(files))
		}
	}
}
