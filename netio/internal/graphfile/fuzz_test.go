package graphfile

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

// fuzz holds one parser to ending, within its budget, with edges between nodes that exist.
func fuzz(f *testing.F, name string, seeds ...string) {
	format := &Formats[slices.IndexFunc(Formats, func(format Format) bool { return format.Name == name })]
	for _, seed := range seeds {
		if Detect([]byte(seed)) != format {
			f.Errorf("%q is not recognised", seed)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		held := int64(0)
		g, err := format.Read(strings.NewReader(text), func(bytes int64) error {
			if held += bytes; held > 1<<24 {
				return errors.New("too large")
			}
			return nil
		})
		if err != nil && slices.Contains(seeds, text) {
			t.Fatal(err)
		}
		if err == nil && slices.ContainsFunc(g.Edges, func(e Edge) bool {
			return min(e.U, e.V) < 0 || int(max(e.U, e.V)) >= g.Nodes || g.ID(e.U) == ""
		}) {
			t.Errorf("%d nodes have the edges %v", g.Nodes, g.Edges)
		}
	})
}

func FuzzGraphML(f *testing.F) {
	fuzz(f, "GraphML", `<graphml><key id="k" for="node" attr.name="name"><default>x</default></key><graph><node id="n0"><data key="k">a<NodeLabel>b</NodeLabel></data></node><edge source="n0" target="n1"/></graph></graphml>`)
}

func FuzzGEXF(f *testing.F) {
	fuzz(f, "GEXF", `<gexf><graph><attributes class="node"><attribute id="0"><default>1</default></attribute></attributes><node id="a" label="b"><attvalues><attvalue for="0" value="2"/></attvalues></node><edge source="a" target="c"/></graph></gexf>`)
}

func FuzzGML(f *testing.F) {
	fuzz(f, "GML", "graph [ directed 1 node [ id 1 label \"a\nb\" g [ x 1 ] ] edge [ source 1 target 2 ] ]")
}

func FuzzPajek(f *testing.F) {
	fuzz(f, "Pajek", "*Vertices 3 1\n1 \"a\"\n*Matrix\n1 0\n*Arcs\n1: "+
		"1 2 3\n*Edgeslist\n1 2 3\n*Partition p\n*Vertices 3\n1\n")
}

func FuzzDL(f *testing.F) {
	fuzz(f, "UCINET DL", "dl n=2 nm=2 format=upperhalf\nmatrix labels: p q\nlabels:\na b\ndata:\n0 1 0\n0 0 0",
		"dl n=3 format=edgelist1 labels embedded data: a b 1\n!\nb c")
}

func FuzzMatrixMarket(f *testing.F) {
	fuzz(f, "Matrix Market", "%%MatrixMarket matrix coordinate complex general\n2 2 1\n1 2 0 1",
		"%%MatrixMarket matrix array real skew-symmetric\n2 2\n1")
}
