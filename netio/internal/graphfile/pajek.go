package graphfile

import (
	"cmp"
	"io"
	"strconv"
	"strings"
)

// parsePajek reads the first network of a .net or .paj file, with the partitions and vectors that follow it.
func (g *Graph) parsePajek(text io.Reader) (err error) {
	w := newWords(text, "", "", '%')
	g.PreferLabels = true
	section, firstMode, listed, anyEdges := "", 0, 0, false
	var column *Column
	for err == nil && w.nextLine() {
		if !strings.HasPrefix(w.words[0], "*") {
			err = g.pajekRow(w, section, column, listed)
			listed++
			continue
		}
		switch name := strings.ToLower(w.words[0]); {
		case name == "*vertices" && column != nil:
			listed = 0
		case name == "*vertices" && g.Nodes > 0:
			return faultf(w.line, "the file holds a second network; save each in a file of its own")
		case name == "*vertices":
			section, listed = name, 0
			err = g.declare(w.line, append(w.words, "")[1])
			if len(w.words) > 2 {
				firstMode, _ = strconv.Atoi(w.words[2]) // anything else is a comment
			}
		case name == "*partition" || name == "*vector":
			section, column = "values", g.Column(cmp.Or(strings.Join(w.words[1:], " "), name[1:]))
		case name == "*matrix":
			w.taken, anyEdges = len(w.words), true
			rows, lo := g.Nodes, 0
			if firstMode > 0 && firstMode < g.Nodes {
				rows, lo, g.Undirected = firstMode, firstMode, true
			}
			for u := 0; u < rows && err == nil; u++ {
				err = g.matrixRow(w, int32(u), lo, g.Nodes)
			}
		default:
			section, column = name, nil
			if name == "*permutation" || name == "*cluster" || name == "*hierarchy" {
				column = &Column{} // so that its *Vertices is passed over
			}
			anyEdges = anyEdges || strings.HasPrefix(name, "*arcs") || strings.HasPrefix(name, "*edges")
		}
	}
	if err == nil && !anyEdges {
		return w.lacks("it has no *Edges, *Arcs or *Matrix")
	}
	return cmp.Or(err, w.err())
}

func (g *Graph) pajekRow(w *words, section string, column *Column, row int) error {
	switch section {
	case "*vertices":
		node, err := g.numbered(w.line, w.words[0])
		if err != nil || len(w.words) == 1 {
			return err
		}
		return g.Set(&g.Labels, node, w.words[1])
	case "*edges", "*arcs", "*edgeslist", "*arcslist":
		g.Undirected = g.Undirected || section[1] == 'e'
		if strings.HasSuffix(w.words[0], ":") && len(w.words) > 1 { // the number of a relation
			w.words = w.words[1:]
		}
		return g.listRow(w, g.numbered, strings.HasSuffix(section, "list"))
	case "values":
		return g.Set(column, int32(row), w.words[0])
	}
	return nil
}
