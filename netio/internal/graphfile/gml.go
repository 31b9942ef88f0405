package graphfile

import (
	"html"
	"io"
	"strings"
)

type gmlField struct{ key, value string }

func gmlValue(fields []gmlField, key string) string {
	for _, field := range fields {
		if strings.EqualFold(field.key, key) {
			return field.value
		}
	}
	return ""
}

// parseGML reads nested lists of keys and values (Himsolt 1997).
func (g *Graph) parseGML(text io.Reader) error {
	w := newWords(text, "", "[]", '#')
	g.PreferLabels, g.undirected = true, true
	var kind string // of the list within the graph that is open
	var fields []gmlField
	for depth, inGraph := 0, false; ; {
		key, ok := w.next()
		if !ok {
			return w.lacks("a [ is never closed")
		}
		if key == "]" {
			if depth--; depth < 0 {
				return faultf(w.line, "a ] closes nothing")
			} else if depth == 0 && inGraph {
				return w.err()
			} else if depth == 1 && inGraph {
				if err := g.addGML(w.line, kind, fields); err != nil {
					return err
				}
			}
			continue
		}
		value, ok := w.next()
		switch {
		case !ok:
			return w.lacks("a [ is never closed")
		case value == "[" && !w.quoted[w.taken-1]:
			if depth++; depth == 1 {
				inGraph = strings.EqualFold(key, "graph")
			} else if depth == 2 {
				kind, fields = strings.ToLower(key), fields[:0]
			}
		case value == "]" && !w.quoted[w.taken-1]:
			return faultf(w.line, "the key %.60q has no value", key)
		case depth == 1 && strings.EqualFold(key, "directed"):
			g.undirected = value == "0"
		case depth == 2:
			fields = append(fields, gmlField{key, html.UnescapeString(value)})
		}
	}
}

func (g *Graph) addGML(line int, kind string, fields []gmlField) error {
	if kind == "edge" {
		err := g.joinBy([2]finder{g.Node, g.Node}, line, gmlValue(fields, "source"), gmlValue(fields, "target"), "")
		for _, field := range fields {
			if err == nil && !strings.EqualFold(field.key, "source") && !strings.EqualFold(field.key, "target") {
				err = g.setEdge(field.key, field.value)
			}
		}
		return err
	}
	if kind != "node" {
		return nil
	}
	node, err := g.Node(line, gmlValue(fields, "id"))
	if gmlValue(fields, "isGroup") == "1" { // yEd's
		g.Folders[node] = true
	}
	for _, field := range fields {
		if field.key == "name" && gmlValue(fields, "label") == "" { // igraph's
			field.key = "label"
		}
		if err == nil && !strings.EqualFold(field.key, "id") {
			err = g.Set(g.Column(field.key), node, field.value)
		}
	}
	return err
}
