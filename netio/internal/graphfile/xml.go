package graphfile

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// element is an XML element whose end has been reached.
type element struct {
	xml.StartElement
	line   int
	text   []byte
	parent *element
	// node is set for an element that declares one.
	node int32
}

func (e *element) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func (e *element) is(name string) bool { return e != nil && e.Name.Local == name }
func (e *element) value() string       { return strings.TrimSpace(string(e.text)) }

// parseXML reads the nodes and edges, which both XML formats write alike, and passes every element to visit.
func (g *Graph) parseXML(text io.Reader, visit func(*element) error) error {
	const deepest = 200
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(label)
		if err != nil || strings.HasPrefix(strings.ToLower(label), "utf") { // a byte order mark has been followed already
			return input, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	var open *element
	for depth, graphs := 0, 0; ; {
		token, err := decoder.Token()
		line, _ := decoder.InputPos()
		if syntax := new(xml.SyntaxError); errors.As(err, &syntax) {
			if strings.Contains(syntax.Msg, "unexpected EOF") {
				return cutShort(line, "its XML does not end")
			}
			return faultf(syntax.Line, "the XML is faulty: %s", syntax.Msg)
		} else if errors.Is(err, io.EOF) {
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			open, depth = &element{StartElement: token, line: line, parent: open}, depth+1
			if open.is("graph") && depth == 2 {
				graphs++
			}
			switch {
			case depth > deepest:
				err = faultf(line, "elements are nested over %d deep", deepest)
			case graphs > 1:
				err = faultf(line, "the file holds a second graph; save each in a file of its own")
			case open.is("hyperedge"):
				err = faultf(line, "a hyperedge joins more than two nodes, and ties are pairs")
			case open.is("node"):
				open.node, err = g.Node(line, open.attribute("id"))
			case open.is("edge"):
				err = g.joinBy(g.Node, line, open.attribute("source"), open.attribute("target"))
			}
		case xml.CharData:
			if open.is("data") || open.is("default") || open.is("NodeLabel") {
				open.text = append(open.text, token...)
			}
		case xml.EndElement:
			err = visit(open)
			open, depth = open.parent, depth-1
		}
		if err != nil {
			return err
		}
	}
}

func (g *Graph) parseGraphML(text io.Reader) error {
	keys := map[string]*Column{}
	forNodes := func(key *element) *Column {
		name := key.attribute("attr.name")
		if name == "" && key.attribute("yfiles.type") == "" {
			name = key.attribute("id")
		}
		if scope := key.attribute("for"); name == "" || scope != "node" && scope != "all" && scope != "" {
			return nil
		}
		return g.Column(name)
	}
	err := g.parseXML(text, func(e *element) error {
		switch {
		case e.is("key") && forNodes(e) != nil:
			keys[e.attribute("id")] = forNodes(e)
		case e.is("default") && e.parent.is("key") && forNodes(e.parent) != nil:
			forNodes(e.parent).Default = e.value()
		case e.is("data") && e.parent.is("node") && keys[e.attribute("key")] != nil:
			return g.Set(keys[e.attribute("key")], e.parent.node, e.value())
		case e.is("NodeLabel"): // yEd's
			for up := e; up != nil; up = up.parent {
				if up.is("node") {
					return g.Set(&g.Labels, up.node, e.value())
				}
			}
		case e.is("graph"):
			g.Undirected = g.Undirected || e.attribute("edgedefault") != "directed"
		case e.is("edge"):
			g.Undirected = g.Undirected || e.attribute("directed") == "false"
		}
		return nil
	})
	// igraph calls the nodes n0, n1, … and keeps their ids in "name".
	if names := g.named["name"]; names != nil && g.Nodes > 0 && g.IDs[0] == "n0" && g.IDs[g.Nodes-1] == fmt.Sprint("n", g.Nodes-1) {
		g.Labels, g.PreferLabels = *names, true
	}
	return err
}

func (g *Graph) parseGEXF(text io.Reader) error {
	keys := map[string]*Column{}
	declares := func(e *element) bool {
		return e.is("attribute") && e.parent != nil && e.parent.attribute("class") == "node"
	}
	column := func(e *element) *Column { return g.Column(cmp.Or(e.attribute("title"), e.attribute("id"))) }
	return g.parseXML(text, func(e *element) error {
		switch {
		case declares(e):
			keys[e.attribute("id")] = column(e)
		case e.is("default") && declares(e.parent):
			column(e.parent).Default = e.value()
		case e.is("attvalue") && e.parent != nil && e.parent.parent.is("node"):
			if c := keys[cmp.Or(e.attribute("for"), e.attribute("id"))]; c != nil {
				return g.Set(c, e.parent.parent.node, e.attribute("value"))
			}
		case e.is("node") && e.attribute("label") != "":
			return g.Set(&g.Labels, e.node, e.attribute("label"))
		case e.is("graph"):
			g.Undirected = g.Undirected || e.attribute("defaultedgetype") != "directed"
		case e.is("edge"):
			g.Undirected = g.Undirected || e.attribute("type") == "undirected" || e.attribute("type") == "mutual"
		}
		return nil
	})
}
