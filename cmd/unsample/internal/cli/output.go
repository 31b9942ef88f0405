package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unsample/unsample/netio"
)

func (a *app) checkFormat(command string, others []netio.Format) error {
	if a.format = strings.ToLower(a.format); a.format == "excel" {
		a.format = string(netio.Excel)
	}
	if a.output == "-" {
		a.output = ""
	}
	formats, asked := append(netio.TableFormats(), others...), a.askedFormat()
	switch extension := strings.ToLower(filepath.Ext(a.output)); {
	case asked != "" && !slices.Contains(formats, asked):
		return usagef("%s cannot write the format %q; use one of %s", command, asked,
			strings.Trim(fmt.Sprint(formats), "[]"))
	case asked == "" && slices.Contains([]string{".dta", ".xls", ".sav", ".rds", ".gml", ".net", ".pdf"}, extension):
		return usagef("%s cannot write %s files; R, Stata, pandas and Gephi open one of %s", command, extension,
			strings.Trim(fmt.Sprint(formats), "[]"))
	case (asked == netio.Excel || asked == netio.Parquet) && a.output == "" && isTerminal(a.stdout):
		return usagef("%s is not text; give a file for it with -o", asked)
	}
	return nil
}

// formatByName returns the format of a table that a file's name asks for.
func formatByName(path string) netio.Format {
	if format := netio.FormatOf(path); slices.Contains(netio.TableFormats(), format) {
		return format
	}
	return netio.CSV
}

// askedFormat returns the format that --format or the name given to -o asks for, or "".
func (a *app) askedFormat() netio.Format {
	return cmp.Or(netio.Format(a.format), netio.FormatOf(a.output))
}

// resultFormat returns the format of the main result.
func (a *app) resultFormat() netio.Format {
	if a.output == "" && isTerminal(a.stdout) {
		return cmp.Or(a.askedFormat(), netio.Aligned)
	}
	return cmp.Or(a.askedFormat(), netio.CSV)
}

// writeResult sends the main result to -o, whole or not at all, or to standard output.
func (a *app) writeResult(ctx context.Context, write func(io.Writer) error) error {
	if a.output == "" && a.console.host != nil {
		return a.sendResult(write)
	}
	if a.output == "" {
		return write(a.stdout)
	}
	return netio.WriteFile(ctx, a.output, write)
}

// writeResultWith is writeResult with a second file, if its path is set. A
// failure while either is written leaves both as they were.
func (a *app) writeResultWith(
	ctx context.Context, write func(io.Writer) error, path string, writeSecond func(io.Writer) error,
) error {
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
