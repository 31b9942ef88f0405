package netio

import (
	"path/filepath"
	"slices"
	"strings"
)

// Format is a way to write a result.
type Format string

// The formats.
const (
	CSV  Format = "csv"
	TSV  Format = "tsv"
	JSON Format = "json"
	// Aligned is for reading in a terminal.
	Aligned Format = "table"
	Parquet Format = "parquet"
	Excel   Format = "xlsx"
	// GraphML and GEXF are for networks.
	GraphML Format = "graphml"
	GEXF    Format = "gexf"
	// HTML is for reports, which this package does not write.
	HTML Format = "html"
)

// TableFormats lists those in which any table can be written.
func TableFormats() []Format { return []Format{CSV, TSV, JSON, Aligned, Parquet, Excel} }

// IsGraph reports whether the format holds nodes as well as ties.
func (f Format) IsGraph() bool { return f == GraphML || f == GEXF }

// FormatOf returns the format that a file's name asks for, or "".
func FormatOf(path string) Format {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".zst")
	if f := Format(strings.TrimPrefix(filepath.Ext(name), ".")); slices.Contains(append(TableFormats(), GraphML, GEXF,
		HTML), f) {
		return f
	}
	return ""
}
