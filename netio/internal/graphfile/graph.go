// Package graphfile parses the file formats that declare a graph's nodes:
// GraphML, GEXF, GML, Pajek, UCINET DL and Matrix Market. Each costs time linear in the file.
package graphfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"

	"github.com/unsample/unsample/netio/internal/tabular"
)

// Graph is the content of a file.
type Graph struct {
	Nodes int
	// IDs name the nodes; nil means their numbers from 1.
	IDs []string
	// Labels are other names, which may be missing or repeat. By the format's custom
	// they are what people know the nodes by if PreferLabels is set.
	Labels       Column
	PreferLabels bool
	Columns      []*Column
	// Edges have their lines and attributes, such as Weight and Relation, in the rows of EdgeValues.
	Edges      []Edge
	EdgeValues *tabular.Records
	// EdgeDefaults are the values of edges that have none of their own.
	EdgeDefaults map[string]string
	// FirstMode counts the nodes of the first kind in a two-mode network, which come first. NumbersRestart
	// says that the file numbers each kind from 1, so that it cannot be read as a network of one mode.
	FirstMode      int
	NumbersRestart bool
	// Folders are nodes that only hold others, as in a drawing's groups.
	Folders map[int32]bool

	// undirected and relation describe the edges to come.
	undirected bool
	relation   string

	hold    func(bytes int64) error
	numbers map[string]int32
	named   map[string]*Column
}

// The names of the attributes that edges have in formats which do not name them.
const (
	Weight   = "weight"
	Relation = "relation"
)

// Edge joins two nodes, counted from 0.
type Edge struct {
	U, V       int32
	Undirected bool
}

// Column is an attribute of the nodes.
type Column struct {
	Name, Default string
	Values        map[int32]string
}

// Of returns a node's value, or "".
func (c *Column) Of(node int32) string {
	if value, ok := c.Values[node]; ok {
		return value
	}
	return c.Default
}

// SecondModePrefix sets the columns of a two-mode matrix apart from its rows, where both are numbered from 1.
const SecondModePrefix = "c"

// ID returns a node's id.
func (g *Graph) ID(node int32) string {
	if g.NumbersRestart && int(node) >= g.FirstMode {
		return SecondModePrefix + strconv.Itoa(int(node)-g.FirstMode+1)
	} else if g.IDs == nil {
		return strconv.Itoa(int(node) + 1)
	}
	return g.IDs[node]
}

// Fault is an error at a line, or at line 0 for the file as a whole.
type Fault struct {
	Line int
	Err  error
}

func (f *Fault) Error() string { return f.Err.Error() }
func (f *Fault) Unwrap() error { return f.Err }

func faultf(line int, format string, args ...any) error {
	return &Fault{line, fmt.Errorf(format, args...)}
}

func cutShort(line int, lacking string) error {
	return faultf(line, "the file is cut short: %s; copy or export it again", lacking)
}

// Format is one of the formats.
type Format struct {
	Name  string
	mark  *regexp.Regexp
	parse func(*Graph, io.Reader) error
}

// Formats lists them all.
var Formats = []Format{
	{"GraphML", regexp.MustCompile(`(?s)\A\s*<.*\bgraphml[\s>]`), (*Graph).parseGraphML},
	{"GEXF", regexp.MustCompile(`(?s)\A\s*<.*\bgexf[\s>]`), (*Graph).parseGEXF},
	{"Matrix Market", regexp.MustCompile(`(?i)\A\s*%%?MatrixMarket\s`), (*Graph).parseMatrixMarket},
	{"UCINET DL", regexp.MustCompile(`(?i)\A\s*dl[\s,]+(n[rcm]?[\s=]+\d|format\b)`), (*Graph).parseDL},
	{"Pajek", regexp.MustCompile(`(?i)(\A|[\r\n])\s*\*vertices[ \t]+\d`), (*Graph).parsePajek},
	{"GML", regexp.MustCompile(`(?i)(\A|[\r\n]|"\s)\s*graph\s*\[`), (*Graph).parseGML},
}

// HeadBytes is how much of a file Detect needs.
const HeadBytes = 8 << 10

// Detect returns the format of a file that starts so, or nil.
func Detect(head []byte) *Format {
	for i := range Formats {
		if Formats[i].mark.Match(head) {
			return &Formats[i]
		}
	}
	return nil
}

// New returns an empty graph, which tells hold of the memory that it is about to take.
func New(hold func(bytes int64) error) *Graph {
	return &Graph{
		hold: hold, numbers: map[string]int32{}, named: map[string]*Column{}, Folders: map[int32]bool{},
		Labels:     Column{Name: "label", Values: map[int32]string{}},
		EdgeValues: tabular.NewRecords(hold), EdgeDefaults: map[string]string{},
	}
}

// Read parses a file. It stops at the first error of hold.
func (f *Format) Read(text io.Reader, hold func(bytes int64) error) (*Graph, error) {
	g := New(hold)
	if err := f.parse(g, text); err != nil {
		return nil, err
	}
	if g.Nodes == 0 {
		return nil, errors.New("the file declares no nodes")
	}
	return g, nil
}

// What a node, an edge and a value cost by the time that they are loaded.
const nodeBytes, edgeBytes, valueBytes = 72, 40, 80

// declare takes the number of nodes from a header.
func (g *Graph) declare(line int, count string) error {
	n, err := strconv.ParseFloat(count, 64)
	if err != nil || n < 0 || n != math.Trunc(n) {
		return faultf(line, "the number of nodes %q is not a whole number", count)
	}
	if n > math.MaxInt32 {
		return faultf(line, "the header claims %s nodes, and the limit is %d; check the file", count, math.MaxInt32)
	}
	added := max(0, int(n)-g.Nodes)
	g.Nodes = int(n)
	return g.hold(nodeBytes * int64(added))
}

// declareModes takes the numbers of rows and columns of a two-mode matrix.
func (g *Graph) declareModes(line int, rows, columns string) error {
	if err := g.declare(line, rows); err != nil {
		return err
	}
	g.FirstMode, g.NumbersRestart = g.Nodes, true
	if err := g.declare(line, columns); err != nil {
		return err
	}
	return g.declare(line, strconv.Itoa(g.FirstMode+g.Nodes))
}

// span is the nodes from lo up to hi.
type span struct{ lo, hi int }

// sides returns the nodes of a matrix's rows and of its columns.
func (g *Graph) sides() (rows, columns span) {
	if g.NumbersRestart {
		return span{0, g.FirstMode}, span{g.FirstMode, g.Nodes}
	}
	return span{0, g.Nodes}, span{0, g.Nodes}
}

// A finder returns the node that a word on a line stands for.
type finder func(line int, word string) (int32, error)

// numbered returns the node that a file counts from 1.
func (s span) numbered(line int, number string) (int32, error) {
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || n > s.hi-s.lo {
		return 0, faultf(line, "%.60q is not the number of a node; the header declares 1 to %d", number, s.hi-s.lo)
	}
	return int32(s.lo + n - 1), nil
}

// Node returns the node with an id, which it adds if it is new.
func (g *Graph) Node(line int, id string) (int32, error) {
	node, known := g.numbers[id]
	if known {
		return node, nil
	}
	if id == "" {
		return 0, faultf(line, "a node or an end of an edge has no id")
	}
	g.numbers[id], g.IDs = int32(g.Nodes), append(g.IDs, id)
	g.Nodes++
	return int32(g.Nodes - 1), g.hold(2*nodeBytes + 2*int64(len(id)))
}

// StartRelation names the relation of the edges to come.
func (g *Graph) StartRelation(name string) { g.relation = name }

// Join adds an edge. Its weight may be "".
func (g *Graph) Join(line int, u, v int32, weight string) error {
	g.Edges = append(g.Edges, Edge{u, v, g.undirected})
	return cmp.Or(g.EdgeValues.AddRow(line), g.setEdge(Weight, weight), g.setEdge(Relation, g.relation), g.hold(edgeBytes))
}

// setEdge gives the last edge a value.
func (g *Graph) setEdge(name, value string) error {
	if name == "" || value == "" {
		return nil
	}
	return g.EdgeValues.Set(name, value)
}

// joinBy adds an edge between the nodes that two words stand for.
func (g *Graph) joinBy(find [2]finder, line int, source, target, weight string) error {
	u, err := find[0](line, source)
	if err != nil {
		return err
	}
	v, err := find[1](line, target)
	if err != nil {
		return err
	}
	return g.Join(line, u, v, weight)
}

// Column returns the attribute with a name, which it adds if it is new.
func (g *Graph) Column(name string) *Column {
	if name == "label" {
		return &g.Labels
	}
	if g.named[name] == nil {
		g.named[name] = &Column{Name: name, Values: map[int32]string{}}
		g.Columns = append(g.Columns, g.named[name])
	}
	return g.named[name]
}

// Set gives a node a value.
func (g *Graph) Set(c *Column, node int32, value string) error {
	c.Values[node] = value
	return g.hold(valueBytes + int64(len(value)))
}

// Table returns the edges with their attributes. The first two columns hold the numbers of their ends.
// If bothWays is set, an edge without direction comes once each way.
func (g *Graph) Table(bothWays bool) *tabular.Table {
	values := g.EdgeValues
	t := &tabular.Table{Columns: append([]tabular.Column{{Name: "source"}, {Name: "target"}}, values.Columns...)}
	row := 0
	add := func(b *tabular.Block, ends ...int32) {
		b.Lines = append(b.Lines, values.Lines[row])
		for i, node := range ends {
			b.Vectors[i].Ints = append(b.Vectors[i].Ints, int64(node))
		}
		for col, c := range values.Columns {
			b.Vectors[len(ends)+col].Add(cmp.Or(values.Cell(row, col), g.EdgeDefaults[c.Name]))
		}
	}
	t.Next = func(b *tabular.Block) error {
		if row == len(g.Edges) {
			return io.EOF
		}
		for end := min(len(g.Edges), row+b.Reset(len(t.Columns))); row < end; row++ {
			e := g.Edges[row]
			if add(b, e.U, e.V); e.Undirected && bothWays {
				add(b, e.V, e.U)
			}
		}
		return nil
	}
	return t
}
