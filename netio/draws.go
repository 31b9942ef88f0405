package netio

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
)

// DrawName returns the name of the file for a completed network, counted from 0.
func DrawName(draw int, format Format) string { return fmt.Sprintf("draw-%03d.%s", draw+1, format) }

// drawStarts match how WriteNetworks begins a file.
var drawStarts = map[Format]*regexp.Regexp{
	CSV:     regexp.MustCompile(`\A(group,)?source,target\n`),
	TSV:     regexp.MustCompile(`\A(group\t)?source\ttarget\n`),
	JSON:    regexp.MustCompile(`\A\{\n  "ties": \[`),
	Parquet: regexp.MustCompile(`\APAR1`),
	Excel:   regexp.MustCompile(`\APK`),
	GraphML: regexp.MustCompile(`\A<\?xml .*\n<graphml .*\n<key id="label" `),
	GEXF:    regexp.MustCompile(`\A<\?xml .*\n<gexf .*\n<graph `),
}

// EarlierDraws returns the names of the completed networks that an earlier run left in a folder:
// files that are numbered from 1 without a gap, and that begin as WriteNetworks begins them.
func EarlierDraws(dir string) (names []string) {
	for format, start := range drawStarts {
		for draw := 0; start.Match(firstBytes(filepath.Join(dir, DrawName(draw, format)))); draw++ {
			names = append(names, DrawName(draw, format))
		}
	}
	return names
}

// firstBytes returns the start of a regular file, or nothing.
func firstBytes(path string) []byte {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // it was only read
	head := make([]byte, 256)
	n, _ := io.ReadFull(file, head) // a short file is no fault
	return head[:n]
}
