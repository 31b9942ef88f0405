package netio

import (
	"bufio"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// dialect holds the pieces in which GraphML and GEXF differ, as formats for fmt.
type dialect struct {
	head, startKeys, key, endKeys, startNodes, node, value, endNode, startEdges, edge, endEdge, tail string
}

var dialects = map[Format]dialect{
	GraphML: {
		head:      `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">` + "\n" + `<key id="label" for="node" attr.name="label" attr.type="string"/>` + "\n",
		startKeys: "%.0s", key: `<key id="%s" for="%s" attr.name="%s" attr.type="%s"/>` + "\n",
		startNodes: `<graph edgedefault="DIRECTION">` + "\n",
		node:       `<node id="%s"><data key="label">%s</data>`, value: `<data key="%s">%s</data>`, endNode: "</node>\n",
		edge: `<edge id="e%d" source="%s" target="%s">`, endEdge: "</edge>\n", tail: "</graph>\n</graphml>\n",
	},
	GEXF: {
		head:      `<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">` + "\n" + `<graph defaultedgetype="DIRECTION" mode="static">` + "\n",
		startKeys: `<attributes class="%s" mode="static">` + "\n", key: `<attribute id="%[1]s" title="%[3]s" type="%[4]s"/>` + "\n", endKeys: "</attributes>\n",
		startNodes: "<nodes>\n",
		node:       `<node id="%s" label="%s"><attvalues>`, value: `<attvalue for="%s" value="%s"/>`, endNode: "</attvalues></node>\n",
		startEdges: "</nodes>\n<edges>\n",
		edge:       `<edge id="%d" source="%s" target="%s"><attvalues>`, endEdge: "</attvalues></edge>\n", tail: "</edges>\n</graph>\n</gexf>\n",
	},
}

// graphWriter keeps its first error for the end.
type graphWriter struct {
	*bufio.Writer
	dialect
	err error
}

func (w *graphWriter) printf(format string, args ...any) {
	if _, err := fmt.Fprintf(w, format, args...); w.err == nil {
		w.err = err
	}
}

func (w *graphWriter) escape(text string) string {
	w.err = cmp.Or(w.err, checkXML(text))
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a builder takes anything
	return escaped.String()
}

// nodeKey is an attribute of the nodes; of returns "" where it is missing.
type nodeKey struct {
	name, kind string
	of         func(*sample.Sample, graph.Node) string
}

func nodeKeys(first *sample.Sample) (keys []nodeKey) {
	taken := map[string]bool{"id": true, "label": true}
	add := func(key nodeKey) {
		for taken[strings.ToLower(key.name)] {
			key.name += "_"
		}
		taken[strings.ToLower(key.name)], keys = true, append(keys, key)
	}
	if first.Group() != "" {
		add(nodeKey{GroupColumn, "string", func(s *sample.Sample, _ graph.Node) string { return s.Group() }})
	}
	if first.Traits().ListsNodes {
		add(nodeKey{"sampled", "boolean", func(s *sample.Sample, v graph.Node) string {
			return strconv.FormatBool(int(v) < s.IDs.Len() && s.IsSampled(v))
		}})
	}
	for i, a := range first.Attributes {
		kind := "string"
		if a.Numbers != nil {
			kind = "double"
		}
		add(nodeKey{a.Name, kind, func(s *sample.Sample, v graph.Node) string { return levelText(&s.Attributes[i], v) }})
	}
	return keys
}

// groupEscapes keep the first slash of an id for the end of its group.
var groupEscapes = strings.NewReplacer("%", "%25", "/", "%2F")

// writeGraph writes all networks as one graph. Where there are groups, a node's id is GROUP/ID and its label is its id.
func writeGraph(ctx context.Context, out io.Writer, format Format, networks []Network) error {
	w := &graphWriter{Writer: bufio.NewWriterSize(out, flushBytes), dialect: dialects[format]}
	keys := nodeKeys(networks[0].Sample)
	direction := strings.NewReplacer("DIRECTION", "undirected")
	if networks[0].Sample.Dyads().Directed {
		direction = strings.NewReplacer("DIRECTION", "directed")
	}
	w.printf("%s%s", xml.Header, direction.Replace(w.head))
	w.printf(w.startKeys, "node")
	for i, key := range keys {
		w.printf(w.key, fmt.Sprint("a", i), "node", w.escape(key.name), key.kind)
	}
	if w.printf("%s", w.endKeys); networks[0].ScoreName != "" {
		w.printf(w.startKeys, "edge")
		w.printf(w.key, "score", "edge", networks[0].ScoreName, "double")
		w.printf(w.key, "observed", "edge", "observed", "boolean")
		w.printf("%s", w.endKeys)
	}
	w.printf("%s", direction.Replace(w.startNodes))
	names := make([][]string, len(networks))
	for i, n := range networks {
		names[i] = w.nodes(ctx, n, keys)
	}
	w.printf("%s", w.startEdges)
	count := 0
	for i, n := range networks {
		for tie := range n.Ties {
			if w.printf(w.edge, count, names[i][tie.U], names[i][tie.V]); n.ScoreName != "" {
				w.printf(w.value, "score", strconv.FormatFloat(tie.Score, 'g', -1, 32))
				w.printf(w.value, "observed", strconv.FormatBool(tie.Observed))
			}
			w.printf("%s", w.endEdge)
			if count++; cmp.Or(w.err, ctx.Err()) != nil {
				break
			}
		}
	}
	w.printf("%s", w.tail)
	return cmp.Or(w.err, ctx.Err(), w.Flush())
}

func (w *graphWriter) nodes(ctx context.Context, n Network, keys []nodeKey) (names []string) {
	s, ids := n.Sample, n.ids()
	if names = make([]string, ids.Len()); n.Everyone {
		names = make([]string, s.Population())
	}
	for v := graph.Node(0); int(v) < len(names) && ctx.Err() == nil; v++ {
		label := w.escape(ids.Name(v))
		if names[v] = label; s.Group() != "" {
			names[v] = w.escape(groupEscapes.Replace(s.Group())) + "/" + label
		}
		w.printf(w.node, names[v], label)
		for i, key := range keys {
			if value := key.of(s, v); value != "" {
				w.printf(w.value, fmt.Sprint("a", i), w.escape(value))
			}
		}
		w.printf("%s", w.endNode)
	}
	return names
}
