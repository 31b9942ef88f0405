package bridge

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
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
	// ids and groups are places in sent, or -1: those of the columns whose types a result's ids and groups get.
	ids, groups int
}

// sentColumn is a column without its values.
type sentColumn struct {
	path string
	// ofNodes says that it describes the nodes of a graph or a sample.
	ofNodes bool
	kind    netio.Column
}

func newInputs() inputs {
	return inputs{paths: map[string]string{}, frames: map[string]*netio.Frame{}, ids: -1, groups: -1}
}

// addTable takes a table, or the nodes of the graph or sample that came before it.
func (in *inputs) addTable(m message) error {
	path, frame := "<"+m.Input+">", &netio.Frame{Undirected: m.Undirected}
	for _, c := range m.Columns {
		values, err := c.decode()
		if err != nil {
			return err
		}
		if frame.Columns = append(frame.Columns, narrowed(values)); values.Len() != frame.Columns[0].Len() {
			return fmt.Errorf("%s: the columns %q and %q differ in length; look for a zero byte in their text",
				path, m.Columns[0].Name, c.Name)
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

// Read learns, from how the tables were read, which of their columns hold the ids and the groups.
// A nil Host does nothing.
func (h *Host) Read(schemas []*netio.Schema) {
	if h == nil {
		return
	}
	h.ids, h.groups = h.ofNodes("id"), h.ofNodes(netio.GroupColumn)
	for _, holds := range []string{"sampled", "ties", "own nodes", "nodes"} { // the last that was sent counts
		for _, schema := range schemas {
			if schema.Holds == holds {
				h.takeRoles(schema)
			}
		}
	}
}

func (in *inputs) takeRoles(schema *netio.Schema) {
	for i, c := range schema.Columns {
		at := slices.IndexFunc(in.sent, func(s sentColumn) bool {
			return s.path == schema.File && (s.kind.Name == c.Name || s.kind.Name == "" && i == 0) // a matrix's row names
		})
		switch {
		case at < 0:
		case c.Role == netio.IDRole || c.Role == netio.SourceRole:
			in.ids = at
		case c.Role == netio.GroupRole:
			in.groups = at
		}
	}
}

var (
	faultyTable = regexp.MustCompile(`^<\w+>`)
	lineNumber  = regexp.MustCompile(`\bline \d+`)
)

// linesAsRows has a message about a table that was sent count its rows from 1. Lines count the header too.
func (in *inputs) linesAsRows(text string) string {
	if in.frames[faultyTable.FindString(text)] == nil {
		return text
	}
	return lineNumber.ReplaceAllStringFunc(text, func(line string) string {
		number, _ := strconv.Atoi(strings.TrimPrefix(line, "line ")) // these are digits
		return fmt.Sprint("row ", number-1)
	})
}

// ofNodes returns the place of a column that describes the nodes, or -1.
func (in *inputs) ofNodes(name string) int {
	return slices.IndexFunc(in.sent, func(c sentColumn) bool {
		return c.kind.Name == name && (c.ofNodes || c.path == "<nodes>")
	})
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
