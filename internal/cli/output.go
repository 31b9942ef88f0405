package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unsample/unsample/netio"
)

func (a *app) checkFormat() error {
	a.format = strings.ToLower(a.format)
	if a.output == "-" {
		a.output = ""
	}
	if !slices.Contains([]netio.Format{"", netio.CSV, netio.JSON, netio.Aligned}, netio.Format(a.format)) {
		return usagef("unknown --format %q; use csv, json or table", a.format)
	}
	return nil
}

// formatByName returns the format that a file's name asks for.
func formatByName(path string) netio.Format {
	if filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) == ".json" {
		return netio.JSON
	}
	return netio.CSV
}

// resultFormat returns the format of the main result.
func (a *app) resultFormat() netio.Format {
	switch {
	case a.format != "":
		return netio.Format(a.format)
	case a.output == "" && isTerminal(a.stdout):
		return netio.Aligned
	}
	return formatByName(a.output)
}

// writeResult sends the main result to -o, whole or not at all, or to standard output.
func (a *app) writeResult(ctx context.Context, write func(io.Writer) error) error {
	if a.output == "" {
		return write(a.stdout)
	}
	return netio.WriteFile(ctx, a.output, write)
}

// writeResultWith is writeResult with a second file, if its path is set. A
// failure while either is written leaves both as they were.
func (a *app) writeResultWith(ctx context.Context, write func(io.Writer) error, path string, writeSecond func(io.Writer) error) error {
	if path == "" {
		return a.writeResult(ctx, write)
	}
	return netio.WriteFile(ctx, path, func(second io.Writer) error {
		if err := writeSecond(second); err != nil {
			return err
		}
		return a.writeResult(ctx, write)
	})
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil {
		return filepath.Clean(a) == filepath.Clean(b)
	}
	return os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
}

// checkOutputs refuses, before any work, outputs that cannot be written or would replace an input or each other.
func checkOutputs(inputs []string, outputs ...string) error {
	for _, output := range outputs {
		if output == "" {
			continue
		}
		if err := checkDistinct(inputs, output); err != nil {
			return err
		}
		if err := netio.CheckOutput(output); err != nil {
			return err
		}
		inputs = append(inputs, output)
	}
	return nil
}

func checkDistinct(inputs []string, outputs ...string) error {
	for _, output := range outputs {
		if slices.ContainsFunc(inputs, func(input string) bool { return input != "" && sameFile(input, output) }) {
			return usagef("writing %s would replace a file that this command also uses; choose another name", output)
		}
	}
	return nil
}
