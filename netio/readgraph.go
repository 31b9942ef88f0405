package netio

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio/internal/graphfile"
	"github.com/unsample/unsample/netio/internal/tabular"
	"github.com/unsample/unsample/run"
)

// parseGraph parses a file of a format that declares its nodes. It returns nil for a table.
func (l *loader) parseGraph(in *input) (g *graphfile.Graph, err error) {
	if in.typed != nil {
		if slices.ContainsFunc(in.typed.Columns, func(c tabular.Column) bool { return c.Name == "_nets" }) {
			l.findings.Layout = "networks saved by nwcommands"
			g, err = nwcommandsGraph(in, l.holder(in.name))
		}
	} else if format := graphfile.Detect(in.first(graphfile.HeadBytes)); format != nil {
		l.findings.Layout = "a graph in " + format.Name
		g, err = format.Read(in, l.holder(in.name))
	}
	if fault := new(graphfile.Fault); errors.As(err, &fault) {
		return nil, &Error{in.name, fault.Line, fault.Err}
	} else if err != nil && !errors.As(err, new(*run.MemoryError)) && !errors.As(err, new(*Error)) {
		return nil, in.readError(err)
	}
	return g, err
}

// nodeNames returns what to call the nodes: their labels or their ids, whichever the lists use, or else the
// format's custom.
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
		if g.Folders[node] {
			continue
		} else if labels[label] || isMissing([]byte(label)) || strings.ContainsAny(label, "\r\n") {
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

// readGraph takes a graph's nodes and their attributes, and reads its edges as a table of ties.
func (l *loader) readGraph(ctx context.Context, in *input, g *graphfile.Graph) error {
	if g.NumbersRestart {
		if err := l.needMode(in); err != nil {
			return err
		}
	}
	codes, err := l.declareNodes(in, g)
	if err != nil {
		return err
	}
	isUndirected := func(e graphfile.Edge) bool { return e.Undirected }
	some, every := slices.ContainsFunc(g.Edges, isUndirected), all(g.Edges, isUndirected)
	l.undirected = l.undirected || some && (every || !l.Directed)
	t, err := l.newTable(&input{name: in.name, typed: g.Table(l.Directed)}, tieTable)
	if err != nil {
		return err
	}
	s := &tieSchema{
		answerColumns: answerColumns{-1, -1, -1, -1, -1,
			-1}, rank: -1, targets: []target{{col: 1}}, questions: []string{""},
		idStyles: make([]idStyle, t.width), nodes: codes,
	}
	if err := l.completeSchema(t, s); err != nil {
		return err
	}
	s.settled = s.settled || strings.HasSuffix(l.findings.Layout, "Matrix Market") // its values are not opinions
	_, err = l.readBySchema(ctx, t, s)
	return err
}

// declareNodes lists a graph's nodes, without the boxes that only hold others in a drawing, and returns their codes.
func (l *loader) declareNodes(in *input, g *graphfile.Graph) (codes []graph.Code, err error) {
	for i := 0; i < len(g.Edges) && len(g.Folders) > 0; i++ {
		delete(g.Folders, g.Edges[i].U)
		delete(g.Folders, g.Edges[i].V)
	}
	name := l.nodeNames(g)
	if len(g.Labels.Values) > 0 && g.Labels.Name == "label" {
		g.Columns = append(g.Columns, &g.Labels)
	}
	var groups *graphfile.Column
	columns := map[*graphfile.Column]*attributeColumn{}
	l.declared = cmp.Or(l.declared, &nodeList{name: in.name})
	for _, c := range g.Columns {
		if l.column != "" && strings.EqualFold(c.Name, l.column) {
			groups = c
		} else if len(c.Values) > 0 || c.Default != "" {
			columns[c] = l.declared.column(namedColumn(c.Name), nil)
		}
	}
	codes = make([]graph.Code, g.Nodes)
	for node := range int32(g.Nodes) {
		group := in.group
		if g.Folders[node] {
			continue
		} else if groups != nil {
			group = append([]byte{}, groups.Of(node)...)
		}
		if codes[node], err = l.listedCode(in, 0, group, []byte(name(node))); err != nil {
			return nil, err
		}
		for c, column := range columns {
			column.set(len(l.declared.codes), []byte(c.Of(node)))
		}
		l.declared.add(codes[node], 0)
		if l.meet(codes[node], 0); l.Mode != "" && g.FirstMode > 0 {
			l.noteMode(codes[node], indicator(int(node) >= g.FirstMode))
		}
	}
	return codes, nil
}
