package graphfile

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/unsample/unsample/netio/internal/xmlstream"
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

func (e *element) attribute(name string) string { return xmlstream.Attribute(e.StartElement, name) }

func (e *element) is(name string) bool { return e != nil && e.Name.Local == name }
func (e *element) value() string       { return strings.TrimSpace(string(e.text)) }

// parseXML reads the nodes and edges, which both XML formats write alike, and passes every element to visit.
func (g *Graph) parseXML(text io.Reader, visit func(*element) error) error {
	decoder := xmlstream.New(text, g.hold)
	var open *element
	for graphs := 0; ; {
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
			open = &element{StartElement: token, line: line, parent: open}
			if open.is("graph") && decoder.Depth == 2 {
				graphs++
			}
			switch {
			case graphs > 1:
				err = faultf(line, "the file holds a second graph; save each in a file of its own")
			case open.is("hyperedge"):
				err = faultf(line, "a hyperedge joins more than two nodes, and ties are pairs")
			case open.is("node"):
				open.node, err = g.Node(line, open.attribute("id"))
			case open.is("graph"):
				g.undirected = cmp.Or(open.attribute("edgedefault"), open.attribute("defaultedgetype")) != "directed"
				if open.parent.is("node") {
					g.Folders[open.parent.node] = true
				}
			case open.is("edge"):
				err = g.addXMLEdge(open)
			}
		case xml.CharData:
			if open.is("data") || open.is("default") || open.is("NodeLabel") {
				open.text, err = append(open.text, token...), g.hold(2*int64(len(token)))
			}
		case xml.EndElement:
			err = visit(open)
			open = open.parent
		}
		if err != nil {
			return err
		}
	}
}

func (g *Graph) addXMLEdge(e *element) error {
	find := [2]finder{g.Node, g.Node}
	if err := g.joinBy(find, e.line, e.attribute("source"), e.attribute("target"), e.attribute("weight")); err != nil {
		return err
	}
	if own := cmp.Or(e.attribute("directed"), e.attribute("type")); own != "" {
		g.Edges[len(g.Edges)-1].Undirected = own != "true" && own != "directed"
	}
	return cmp.Or(g.setEdge("kind", e.attribute("kind")), g.setEdge("label", e.attribute("label")))
}

// xmlKeys are the attributes that a file declares, by their ids.
type xmlKeys struct {
	*Graph
	ofNodes map[string]*Column
	ofEdges map[string]string
}

func (g *Graph) newKeys() xmlKeys { return xmlKeys{g, map[string]*Column{}, map[string]string{}} }

// declare notes an attribute of nodes, of edges or of "all".
func (k xmlKeys) declare(id, name, scope, otherwise string) error {
	if name != "" && (scope == "node" || scope == "all") {
		k.ofNodes[id] = k.Column(name)
		k.ofNodes[id].Default = otherwise
	}
	if name != "" && (scope == "edge" || scope == "all") {
		k.ofEdges[id], k.EdgeDefaults[name] = name, otherwise
	}
	return k.hold(4*valueBytes + int64(len(id)+len(name)))
}

func (k xmlKeys) set(owner *element, id, value string) error {
	if owner.is("node") && k.ofNodes[id] != nil {
		return k.Set(k.ofNodes[id], owner.node, value)
	} else if owner.is("edge") {
		return k.setEdge(k.ofEdges[id], value)
	}
	return nil
}

func (g *Graph) parseGraphML(text io.Reader) error {
	keys := g.newKeys()
	err := g.parseXML(text, func(e *element) error {
		switch {
		case e.is("default") && e.parent != nil:
			e.parent.text = e.text
		case e.is("key") && (e.attribute("attr.name") != "" || e.attribute("yfiles.type") == ""):
			name := cmp.Or(e.attribute("attr.name"), e.attribute("id"))
			return keys.declare(e.attribute("id"), name, cmp.Or(e.attribute("for"), "all"), e.value())
		case e.is("data"):
			return keys.set(e.parent, e.attribute("key"), e.value())
		case e.is("NodeLabel"): // yEd's
			for up := e; up != nil; up = up.parent {
				if up.is("node") {
					return g.Set(&g.Labels, up.node, e.value())
				}
			}
		}
		return nil
	})
	// igraph calls the nodes n0, n1, … and keeps their ids in "name".
	names := g.named["name"]
	if names != nil && g.Nodes > 0 && g.IDs[0] == "n0" && g.IDs[g.Nodes-1] == fmt.Sprint("n", g.Nodes-1) {
		g.Labels, g.PreferLabels = *names, true
	}
	return err
}

func (g *Graph) parseGEXF(text io.Reader) error {
	keys := g.newKeys()
	return g.parseXML(text, func(e *element) error {
		switch {
		case e.parent == nil:
		case e.is("default"):
			e.parent.text = e.text
		case e.is("attribute"):
			name := cmp.Or(e.attribute("title"), e.attribute("id"))
			return keys.declare(e.attribute("id"), name, e.parent.attribute("class"), e.value())
		case e.is("attvalue"):
			return keys.set(e.parent.parent, cmp.Or(e.attribute("for"), e.attribute("id")), e.attribute("value"))
		case e.is("node") && e.attribute("label") != "":
			return g.Set(&g.Labels, e.node, e.attribute("label"))
		}
		return nil
	})
}
