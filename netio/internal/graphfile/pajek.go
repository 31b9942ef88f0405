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
	section, listed, anyEdges, relations := "", 0, false, map[string]string{}
	var column *Column
	for err == nil && w.nextLine() {
		if !strings.HasPrefix(w.words[0], "*") {
			err = g.pajekRow(w, section, column, listed, relations)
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
				first, _ := strconv.Atoi(w.words[2]) // anything else is a comment
				if first > 0 && first < g.Nodes {
					g.FirstMode = first
				}
			}
		case name == "*partition" || name == "*vector":
			section, column = "values", g.Column(cmp.Or(strings.Join(w.words[1:], " "), name[1:]))
		case name == "*matrix":
			g.relation, g.undirected = pajekRelation(w.words[1:], relations), g.FirstMode > 0
			w.taken, anyEdges = len(w.words), true
			for u := 0; u < cmp.Or(g.FirstMode, g.Nodes) && err == nil; u++ {
				err = g.matrixRow(w, int32(u), span{g.FirstMode, g.Nodes})
			}
		default:
			section, column = name, nil
			g.relation, g.undirected = pajekRelation(w.words[1:], relations), strings.HasPrefix(name, "*edges")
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

// pajekRelation returns the relation that the words after *Arcs declare, as in :2 "likes", and notes its number.
func pajekRelation(words []string, names map[string]string) string {
	declared, ok := strings.CutPrefix(strings.Join(words, " "), ":")
	if !ok {
		return ""
	}
	number, name, _ := strings.Cut(strings.TrimSpace(declared), " ")
	names[number] = cmp.Or(name, names[number], number)
	return names[number]
}

func (g *Graph) pajekRow(w *words, section string, column *Column, row int, relations map[string]string) error {
	numbered := span{0, g.Nodes}.numbered
	switch section {
	case "*vertices":
		node, err := numbered(w.line, w.words[0])
		if err != nil || len(w.words) == 1 {
			return err
		}
		return g.Set(&g.Labels, node, w.words[1])
	case "*edges", "*arcs", "*edgeslist", "*arcslist":
		if number, ok := strings.CutSuffix(w.words[0], ":"); ok && len(w.words) > 1 {
			defer g.StartRelation(g.relation)
			g.relation, w.words = cmp.Or(relations[number], number), w.words[1:]
		}
		if !strings.HasSuffix(section, "list") {
			return g.edgeRow(w, [2]finder{numbered, numbered})
		}
		// In a list, Pajek and igraph both pass over a minus sign.
		unsigned := func(line int, word string) (int32, error) { return numbered(line, strings.TrimPrefix(word, "-")) }
		return g.listRow(w, [2]finder{numbered, unsigned})
	case "values":
		return g.Set(column, int32(row), w.words[0])
	}
	return nil
}
