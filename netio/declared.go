package netio

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio/internal/graphfile"
	"github.com/unsample/unsample/run"
)

// declaredGraph parses a file of a format that declares its nodes. It returns nil for a table.
func (l *loader) declaredGraph(in *input) (g *graphfile.Graph, err error) {
	hold := func(bytes int64) error { return l.hold(in.name, bytes) }
	if in.stata != nil && slices.Contains(in.stata.Names, "_nets") {
		l.findings.Layout = "networks saved by nwcommands"
		g, err = l.nwcommandsGraph(in, graphfile.New(hold))
	} else if format := graphfile.Detect(in.first(graphfile.HeadBytes)); format != nil && in.binary == "" {
		l.findings.Layout = "a graph in " + format.Name
		g, err = format.Read(in, hold)
	}
	if fault := new(graphfile.Fault); errors.As(err, &fault) {
		return nil, &Error{in.name, fault.Line, fault.Err}
	} else if err != nil && !errors.As(err, new(*run.MemoryError)) && !errors.As(err, new(*Error)) {
		return nil, in.readError(err)
	}
	return g, err
}

// nodeNames returns what to call the nodes: their labels or their ids, whichever the lists use, or else the format's custom.
func (l *loader) nodeNames(g *graphfile.Graph) func(int32) string {
	if len(g.Labels.Values) < g.Nodes {
		return g.ID
	}
	labels, listed := map[string]bool{}, map[string]bool{}
	for _, list := range []*nodeList{l.sampled, l.roster} {
		for i := 0; list != nil && i < len(list.codes); i++ {
			_, id := l.split(l.ids.Name(list.codes[i]))
			listed[id] = true
		}
	}
	lead := 0
	for node := range int32(g.Nodes) {
		label := g.Labels.Of(node)
		if labels[label] || isMissing([]byte(label)) || strings.ContainsAny(label, "\r\n") {
			return g.ID
		}
		if labels[label] = true; listed[label] {
			lead++
		}
		if listed[g.ID(node)] {
			lead--
		}
	}
	if lead > 0 || lead == 0 && g.PreferLabels {
		g.Columns = slices.DeleteFunc(g.Columns, func(c *graphfile.Column) bool { return c.Name == g.Labels.Name })
		labels := g.Labels
		g.Labels.Values = nil
		return labels.Of
	}
	return g.ID
}

// addDeclared takes a graph's nodes, their attributes and its ties.
func (l *loader) addDeclared(in *input, g *graphfile.Graph) error {
	name := l.nodeNames(g)
	if len(g.Labels.Values) > 0 && g.Labels.Name == "label" {
		g.Columns = append(g.Columns, &g.Labels)
	}
	var groups *graphfile.Column
	l.declared, l.undirected = &nodeList{name: in.name}, g.Undirected
	for place, c := range g.Columns {
		if l.column != "" && strings.EqualFold(c.Name, l.column) {
			groups = c
		} else if len(c.Values) > 0 || c.Default != "" {
			l.declared.columns = append(l.declared.columns, newAttributeColumn(c.Name, place))
		}
	}
	for node := range int32(g.Nodes) {
		var group []byte
		if groups != nil {
			group = append([]byte{}, groups.Of(node)...)
		}
		code, err := l.listedCode(in, 0, group, []byte(name(node)))
		if err != nil {
			return err
		}
		l.declared.add(code, 0)
		l.meet(code, 0)
		for _, column := range l.declared.columns {
			column.values = append(column.values, column.level([]byte(g.Columns[column.place].Of(node))))
		}
	}
	for _, e := range g.Edges {
		l.addTie(tieRow{Pair: graph.Pair{U: l.declared.codes[e.U], V: l.declared.codes[e.V]}, line: e.Line})
	}
	return l.needSampled()
}

var (
	snapCounts   = regexp.MustCompile(`(?m)^#\s*Nodes:\s*(\d+)\s+Edges:\s*(\d+)`)
	konectHeader = regexp.MustCompile(`\A\s*%\s*(sym|asym|bip)\s+\w+\s*(?:%\s*(\d+)[ \t]+(\d+))?`)
)

// promisedRows returns the number of rows that the comments of a SNAP or KONECT file promise, or 0.
func (l *loader) promisedRows(t *table) (int, error) {
	var nodes, rows string
	if match := snapCounts.FindStringSubmatch(t.preamble); match != nil {
		nodes, rows, l.findings.Layout = match[1], match[2], "a list of ties from SNAP"
	} else if match := konectHeader.FindStringSubmatch(t.preamble); match != nil {
		if match[1] == "bip" {
			return 0, t.errorf(1, "the network joins two kinds of thing, each numbered from 1; give ties among one set of nodes")
		}
		nodes, rows, l.findings.Layout = match[3], match[2], "a list of ties from KONECT"
	}
	if count, _ := strconv.ParseFloat(nodes, 64); count > graph.MaxNodes { // no count reads as 0
		return 0, t.errorf(0, "the header claims %s nodes, and the limit is %d; check the file", nodes, graph.MaxNodes)
	}
	if l.Design != design.Whole { // a sample may keep the header of its network
		return 0, nil
	}
	count, _ := strconv.Atoi(rows) // too large a count reads as the largest
	return count, nil
}
