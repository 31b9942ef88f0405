package bridge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

// inputs are the tables that a package sent.
type inputs struct {
	// paths holds, for each argument, the path that stands for it. frames holds the table at such a path.
	paths  map[string]string
	frames map[string]*netio.Frame
	// sent lists all columns in the order in which they came.
	sent []sentColumn
}

// sentColumn is a column without its values.
type sentColumn struct {
	path string
	// ofNodes says that it describes the nodes of a graph or a sample.
	ofNodes bool
	kind    netio.Column
}

func newInputs() inputs {
	return inputs{paths: map[string]string{}, frames: map[string]*netio.Frame{}}
}

// addTable takes a table, or the nodes of the graph or sample that came before it.
func (in *inputs) addTable(m message) error {
	path, frame := "<"+m.Input+">", &netio.Frame{Undirected: m.Undirected}
	for _, c := range m.Columns {
		values, err := c.decode()
		if err != nil {
			return err
		}
		if frame.Columns = append(frame.Columns, values); values.Len() != frame.Columns[0].Len() {
			return fmt.Errorf("%s: the columns %q and %q differ in length; look for a zero byte in their text", path, m.Columns[0].Name, c.Name)
		}
		kind := netio.Column{Name: c.Name, Ints: emptied(values.Ints), Floats: emptied(values.Floats)}
		in.sent = append(in.sent, sentColumn{path, m.Part == "nodes", kind})
	}
	if m.Part == "" && len(m.Columns) == 0 {
		return run.OptionErrorf(m.Input, "`%s` is a table without columns", m.Input)
	} else if m.Part == "" {
		in.paths[m.Input], in.frames[path] = path, frame
	} else if ties := in.frames[path]; ties != nil {
		ties.Nodes = frame
	}
	return nil
}

// emptied keeps of a slice only whether it is nil.
func emptied[T any](values []T) []T {
	if values == nil {
		return nil
	}
	return []T{}
}

// find returns the place in sent of the first column that fits, or -1.
func (in *inputs) find(fits func(sentColumn) bool) int { return slices.IndexFunc(in.sent, fits) }

func (in *inputs) named(name string) int {
	return in.find(func(c sentColumn) bool { return name != "" && strings.EqualFold(c.kind.Name, name) })
}

// attribute returns the place of a column of the roster, or -1.
func (in *inputs) attribute(name string) int {
	return in.find(func(c sentColumn) bool { return c.kind.Name == name && (c.ofNodes || c.path == "<nodes>") })
}

// encodeLike encodes values in the type of the column that was sent at a place, unless that is -1.
func (in *inputs) encodeLike(values netio.Column, at int) column {
	if at < 0 {
		return encode(values)
	}
	c := encode(castLike(values, in.sent[at].kind))
	c.Like = at + 1
	return c
}
