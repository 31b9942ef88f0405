package netio

import (
	"context"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Data is a table of further columns, by node or by group. One of its fields is set.
type Data struct {
	// ByNode has each sample's columns, with a code for each of its nodes.
	ByNode [][]graph.Attribute
	// ByGroup has columns with a code for each sample.
	ByGroup []graph.Attribute
}

// ReadData reads a table with a row for each node of some samples, or for each of their groups.
// Those without a row have missing values. Of src it uses Group, IDColumn, Encoding and where to read from.
func ReadData(ctx context.Context, path string, samples []*sample.Sample, src Source, env run.Env) (*Data, error) {
	l, t, err := openBeside(ctx, path, rosterTable, samples, src, env)
	if err != nil {
		return nil, err
	}
	defer t.close()
	find := l.finder(samples)
	groups := t.find(l.column)
	if groups < 0 && samples[0].Group() != "" && t.findAny("id") < 0 {
		groups = t.dataColumns(1)[0]
	}
	isGroup := func(label string) bool { _, known := find.group(label); return known }
	byGroup := groups >= 0 && distinct(t.cells(groups)) && share(t.cells(groups), isGroup) >= 0.5
	if byGroup {
		l.IDColumn, l.column = t.refer(groups), ""
	}
	l.inFirstTies = map[string]bool{}
	for v := range graph.Node(min(samples[0].IDs.Len(), 100*mostHeadRows)) {
		l.inFirstTies[samples[0].IDs.Name(v)] = true
	}
	list := &nodeList{}
	s, err := l.recogniseList(t, rosterTable)
	if err == nil {
		err = l.addNodes(ctx, list, t, s)
	}
	if err != nil {
		return nil, err
	}
	matched := 0
	// rows[g][v] is the row of node v of group g, and a group's own row is that of its node 0.
	rows := make([][]graph.Node, len(samples))
	for g, s := range samples {
		rows[g] = slices.Repeat([]graph.Node{graph.Node(len(list.codes))}, s.IDs.Len())
	}
	for row, code := range list.codes {
		g, v, known := find.node(code)
		if byGroup {
			g, known = find.group(l.ids.Name(code))
			v = 0
		}
		if known {
			rows[g][v], matched = graph.Node(row), matched+1
		}
	}
	if matched == 0 {
		return nil, t.errorf(0, "no row is of a node or group of the sample; name the column of ids with `id-column`")
	} else if matched < len(list.codes) {
		l.warnf("%s: left out %d rows that are not of the sample", t.name, len(list.codes)-matched)
	}
	data := &Data{}
	for _, column := range list.columns {
		byRow := column.byRow(len(list.codes), l.warnf)
		if byGroup {
			var firsts []graph.Node
			for g := range samples {
				firsts = append(firsts, rows[g][0])
			}
			data.ByGroup = append(data.ByGroup, byRow.Pick(firsts))
			continue
		}
		data.ByNode = slices.Grow(data.ByNode, len(samples))[:len(samples)]
		for g := range samples {
			data.ByNode[g] = append(data.ByNode[g], byRow.Pick(rows[g]))
		}
	}
	if len(list.columns) == 0 {
		return nil, t.errorf(0, "the file has only ids; it should hold further columns")
	}
	return data, nil
}

// openBeside opens a table that speaks of the nodes of samples which were read before.
func openBeside(
	ctx context.Context, path string, kind tableKind, samples []*sample.Sample, src Source, env run.Env,
) (*loader, *table, error) {
	l := newLoader(Source{
		Design: samples[0].Design(), Layout: EdgeLayout,
		Group: src.Group, IDColumn: src.IDColumn, Encoding: src.Encoding, RealIDs: src.RealIDs,
		Frames: src.Frames, Stdin: src.Stdin,
	}, env)
	t, err := l.openTable(ctx, file{path: path}, kind)
	if err != nil || samples[0].Group() == "" {
		return l, t, err
	}
	if t.find(l.column) < 0 {
		l.column, l.plain = GroupColumn, false
	}
	for i := 0; i < len(samples) && t.find(l.column) < 0; i++ {
		for v := range graph.Node(samples[i].IDs.Len()) {
			l.noteGroup([]byte(samples[i].Group()), []byte(samples[i].IDs.Name(v)))
		}
	}
	return l, t, nil
}

// finder looks up a file's groups and ids in samples.
type finder struct {
	*loader
	samples []*sample.Sample
	places  map[string]int
}

func (l *loader) finder(samples []*sample.Sample) finder {
	f := finder{l, samples, map[string]int{}}
	for i, s := range samples {
		f.places[l.labels.fold([]byte(s.Group()))] = i
	}
	return f
}

func (f finder) group(label string) (place int, known bool) {
	place, known = f.places[f.labels.fold([]byte(label))]
	return place, known
}

func (f finder) node(code graph.Code) (place int, node graph.Node, known bool) {
	group, id := f.split(f.ids.Name(code))
	if place, known = f.group(group); known {
		node, known = f.samples[place].IDs.Lookup(id)
	}
	return place, node, known
}
