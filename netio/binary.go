package netio

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/unsample/unsample/netio/internal/stata"
)

// rowSource gives the next row of a binary table, or io.EOF.
type rowSource func() ([]string, error)

// csvReader turns rows into CSV, so that every table is read by the same rules.
type csvReader struct {
	next rowSource
	text bytes.Buffer
	err  error
}

func (r *csvReader) Read(p []byte) (int, error) {
	w := csv.NewWriter(&r.text)
	for r.err == nil && r.text.Len() < len(p) {
		r.err = guarded(func() error {
			row, err := r.next()
			if err != nil {
				return err
			}
			return w.Write(row)
		})
	}
	if w.Flush(); r.text.Len() > 0 {
		return r.text.Read(p)
	}
	return 0, r.err
}

// guarded runs a library's code, which may panic on a damaged file.
func guarded(read func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it is damaged")
		}
	}()
	return read()
}

// convert makes a workbook, a Parquet file or a Stata file read as CSV.
func (l *loader) convert(in *input, sheet string, kind tableKind) error {
	var rows func(content []byte) (rowSource, error)
	switch {
	case in.startsWith("PK\x03\x04"):
		in.binary, rows = "Excel", func(content []byte) (rowSource, error) { return l.sheetRows(in, content, sheet, kind) }
	case sheet != "":
		return in.errorf(0, "the file is not a workbook, so it has no sheet %q", sheet)
	case in.startsWith("PAR1\x15"):
		in.binary, in.headed, rows = "Parquet", true, parquetRows
	case stata.Detect(in.first(16)):
		in.binary, in.headed, rows = "Stata", true, in.stataRows
	default:
		return nil
	}
	var content bytes.Buffer
	for {
		n, err := io.CopyN(&content, in, 1<<20)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return in.readError(err)
		} else if err := l.hold(in.name, 3*n); err != nil {
			return err
		}
	}
	r := &csvReader{}
	if err := guarded(func() (err error) {
		r.next, err = rows(content.Bytes())
		return err
	}); errors.As(err, new(*Error)) {
		return err
	} else if err != nil {
		return in.errorf(0, "cannot be read as a file of %s, and may be cut short: %w", in.binary, err)
	}
	in.from(r)
	return nil
}

func (l *loader) sheetRows(in *input, content []byte, sheet string, kind tableKind) (rowSource, error) {
	options := excelize.Options{RawCellValue: true, UnzipSizeLimit: 4 << 30}
	if l.env.MaxMemory > 0 {
		options.UnzipSizeLimit = min(options.UnzipSizeLimit, max(l.env.MaxMemory/3, 1<<20))
	}
	options.UnzipXMLSizeLimit = options.UnzipSizeLimit // people's data stay out of temporary files
	book, err := excelize.OpenReader(bytes.NewReader(content), options)
	if err != nil {
		return nil, err
	}
	in.closers = append(in.closers, func() { _ = book.Close() }) // it was only read
	sheets := slices.DeleteFunc(book.GetSheetList(), func(name string) bool {
		rows, err := book.Rows(name)
		return err != nil || !rows.Next()
	})
	wanted := strings.Fields(kind.sheets)
	at := slices.IndexFunc(sheets, func(name string) bool {
		return strings.EqualFold(name, sheet) || sheet == "" && slices.Contains(wanted, letters(name))
	})
	switch {
	case len(sheets) == 0:
		return nil, in.errorf(0, "the workbook is empty, or is not one of Excel's; it should hold %s", kind.content)
	case at < 0 && sheet != "":
		return nil, in.errorf(0, "there is no sheet %q; the workbook has %s", sheet, listSome(sheets))
	case at < 0 && len(sheets) > 1:
		l.warnf("%s: read the first of the sheets %s; add #SHEET to the file's name for another", in.name, listSome(sheets))
	}
	rows, err := book.Rows(sheets[max(at, 0)])
	return func() ([]string, error) {
		if rows.Next() {
			return rows.Columns(options)
		} else if err := rows.Error(); err != nil {
			return nil, err
		}
		return nil, io.EOF
	}, err
}

func parquetRows(content []byte) (rowSource, error) {
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)), parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return nil, err
	}
	// pandas keeps its unnamed index last; in its CSV files it is first.
	var cells []string
	paths, shift := file.Schema().Columns(), 0
	for _, path := range paths {
		cells = append(cells, path[0])
	}
	if last := len(cells) - 1; last > 0 && cells[last] == "__index_level_0__" {
		cells, shift = append([]string{""}, cells[:last]...), 1
	}
	reader, buffer, started := parquet.NewReader(file), make([]parquet.Row, 256), false
	var waiting []parquet.Row
	return func() ([]string, error) {
		if !started {
			started = true
			return cells, nil
		}
		if len(waiting) == 0 {
			n, err := reader.ReadRows(buffer)
			if waiting = buffer[:n]; n == 0 && err == nil {
				return nil, io.ErrNoProgress
			} else if n == 0 || err != nil && !errors.Is(err, io.EOF) {
				return nil, err
			}
		}
		clear(cells)
		for _, value := range waiting[0] {
			cell := &cells[(value.Column()+shift)%len(cells)]
			if value.RepetitionLevel() > 0 { // a list
				*cell += ";"
			}
			*cell += parquetText(value)
		}
		waiting = waiting[1:]
		return cells, nil
	}, nil
}

func parquetText(value parquet.Value) string {
	switch {
	case value.IsNull():
		return ""
	case value.Kind() == parquet.Double:
		return strconv.FormatFloat(value.Double(), 'f', -1, 64)
	case value.Kind() == parquet.Float:
		return strconv.FormatFloat(float64(value.Float()), 'f', -1, 32)
	}
	return value.String()
}

func (in *input) stataRows(content []byte) (_ rowSource, err error) {
	if in.stata, err = stata.Parse(content); err != nil {
		return nil, &Error{File: in.name, Err: err}
	}
	cells, row := slices.Clone(in.stata.Names), -2
	return func() ([]string, error) {
		if row++; row == in.stata.Rows {
			return nil, io.EOF
		}
		for col := 0; col < len(cells) && row >= 0; col++ {
			cells[col] = in.stata.Cell(row, col)
		}
		return cells, nil
	}, nil
}
