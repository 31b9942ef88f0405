package netio

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/unsample/unsample/netio/internal/tabular"
	"github.com/unsample/unsample/run"
)

// openBinary opens a workbook, a Parquet file or the like. direct is the file itself, if it can be read in any order.
func (l *loader) openBinary(
	in *input, format *tabular.Format, direct *io.SectionReader, sheet string, kind tableKind,
) (err error) {
	if format.Remedy != "" {
		return in.errorf(0, "the format is %s, which is not read; %s", format.Name, format.Remedy)
	}
	request := tabular.Request{Hold: l.holder(in.name), Sheet: func(visible, hidden []string) (string, error) {
		return l.chooseSheet(in, visible, hidden, sheet, kind)
	}}
	if request.Encoding, err = l.encoding(); err != nil {
		return err
	}
	if direct == nil {
		if direct, err = l.buffer(in); err != nil {
			return err
		}
	}
	in.format = format.Name
	if in.typed, err = format.Open(direct, request); errors.Is(err, tabular.ErrArchive) {
		return in.errorf(0, "%w; unzip it, or give its path", err)
	}
	return in.located(err)
}

func (l *loader) buffer(in *input) (*io.SectionReader, error) {
	var content bytes.Buffer
	for {
		n, err := io.CopyN(&content, in, 1<<20)
		if errors.Is(err, io.EOF) {
			return io.NewSectionReader(bytes.NewReader(content.Bytes()), 0, int64(content.Len())), nil
		} else if err != nil {
			return nil, in.readError(err)
		} else if err := l.hold(in.name, 3*n); err != nil {
			return nil, err
		}
	}
}

// located adds the file to an error that lacks it.
func (in *input) located(err error) error {
	if err == nil || errors.As(err, new(*Error)) || errors.As(err, new(*run.MemoryError)) {
		return err
	}
	return &Error{File: in.name, Err: err}
}

// chooseSheet returns the sheet that is asked for, or else a visible one with a fitting name, or else the first.
func (l *loader) chooseSheet(in *input, visible, hidden []string, asked string, kind tableKind) (string, error) {
	sheets := slices.Concat(visible, hidden)
	if len(sheets) == 0 {
		return "", in.errorf(0, "the file is empty; it should hold %s", kind.content)
	}
	if asked != "" {
		if at := slices.IndexFunc(sheets, sameText(asked)); at >= 0 {
			return sheets[at], nil
		}
		return "", in.errorf(0, "there is no sheet %q; the file has %s", asked, listSome(sheets))
	}
	fitting := where(visible, func(name string) bool { return isWord(letters(name), kind.sheets) })
	if len(fitting) == 0 && len(visible) > 1 {
		l.warnf("%s: read the first of the sheets %s; add #SHEET to the file's name for another", in.name,
			listSome(visible))
	}
	return append(fitting, sheets...)[0], nil
}

// openJSON reads JSON or JSON Lines. A list of nodes beside the ties makes it a graph.
func (l *loader) openJSON(in *input, sheet string, kind tableKind) error {
	document, err := tabular.ReadJSON(in, bytes.Clone(in.first(readBuffer)), l.holder(in.name))
	if err != nil {
		return in.located(err)
	}
	names := document.Names
	if len(names) > 1 {
		names = where(names, func(name string) bool { return name != "" })
	}
	name, err := l.chooseSheet(in, names, nil, sheet, kind)
	if err != nil {
		return err
	}
	in.format, in.typed = "JSON", document.Table(name)
	if name != "nodes" && document.Tables["nodes"] != nil {
		in.nodes, in.undirected = document.Table("nodes"), document.Directed == "false"
	}
	return nil
}

// open opens a table in memory.
func (f *Frame) open(name string) *input {
	in := &input{name: name, format: "a data frame", typed: f.table(), undirected: f.Undirected}
	if f.Nodes != nil {
		in.nodes = f.Nodes.table()
	}
	return in
}

func (f *Frame) table() *tabular.Table {
	t, row := &tabular.Table{}, 0
	for _, c := range f.Columns {
		t.Columns = append(t.Columns, tabular.Column{Name: c.Name})
	}
	t.Next = func(b *tabular.Block) error {
		if len(f.Columns) == 0 || row == f.Columns[0].Len() {
			return io.EOF
		}
		start := row
		for end := min(f.Columns[0].Len(), row+b.Reset(len(f.Columns))); row < end; row++ {
			b.Lines = append(b.Lines, int32(row+2))
		}
		for col := range f.Columns {
			c, v := &f.Columns[col], &b.Vectors[col]
			if c.Len() != f.Columns[0].Len() {
				return errors.New("its columns differ in length")
			} else if c.Ints != nil {
				v.Ints = append(v.Ints, c.Ints[start:row]...)
			}
			for i := start; i < row && c.Ints == nil; i++ {
				v.Add(c.Text(i))
			}
		}
		return nil
	}
	return t
}
