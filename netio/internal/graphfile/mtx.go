package graphfile

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// parseMatrixMarket reads a matrix, sparse or dense (Boisvert, Pozo and Remington 1996).
// One that is not square has two modes.
func (g *Graph) parseMatrixMarket(text io.Reader) error {
	w := newWords(text, "", "", 0)
	w.nextLine()
	banner := strings.Fields(strings.ToLower(strings.Join(w.words, " ")))
	dense := slices.Contains(banner, "array")
	g.undirected, w.comment = !slices.Contains(banner, "general"), '%'
	if !w.nextLine() || len(w.words) < 2 || !dense && len(w.words) < 3 {
		return w.lacks("it does not give the size of the matrix")
	}
	err := g.declare(w.line, w.words[0])
	if w.words[0] != w.words[1] && err == nil {
		err = g.declareModes(w.line, w.words[0], w.words[1])
	}
	if err != nil {
		return err
	}
	if dense {
		return g.denseColumns(w, banner)
	}
	entries, err := strconv.Atoi(w.words[2])
	if err != nil {
		return faultf(w.line, "the number of entries %.60q is not a whole number", w.words[2])
	}
	rows, columns := g.sides()
	find := [2]finder{rows.numbered, columns.numbered}
	for read := range entries {
		if !w.nextLine() {
			return w.lacks(fmt.Sprintf("it has %d of the %d entries that it declares", read, entries))
		}
		if len(w.words) == 4 && strings.Trim(w.words[2], "+-0.e") == "" { // a complex value is 0 only if both parts are
			w.words[2] = w.words[3]
		}
		if err := g.edgeRow(w, find); err != nil {
			return err
		}
	}
	if w.nextLine() {
		return faultf(w.line, "there are more entries than the %d that the header declares", entries)
	}
	return w.err()
}

func (g *Graph) denseColumns(w *words, banner []string) error {
	if slices.Contains(banner, "complex") {
		return faultf(1, "a dense complex matrix is not read; save it in coordinate form")
	}
	w.taken = len(w.words)
	rows, columns := g.sides()
	for column := columns.lo; column < columns.hi; column++ {
		first := 0
		if slices.Contains(banner, "skew-symmetric") {
			first = column + 1
		} else if g.undirected {
			first = column
		}
		if err := g.matrixRow(w, int32(column), span{first, rows.hi}); err != nil {
			return err
		}
	}
	for i, e := range g.Edges {
		g.Edges[i].U, g.Edges[i].V = e.V, e.U
	}
	return w.err()
}
