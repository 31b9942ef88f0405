package graphfile

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// parseMatrixMarket reads a square matrix, sparse or dense (Boisvert, Pozo and Remington 1996).
func (g *Graph) parseMatrixMarket(text io.Reader) error {
	w := newWords(text, "", "", 0)
	w.nextLine()
	banner := strings.Fields(strings.ToLower(strings.Join(w.words, " ")))
	dense := slices.Contains(banner, "array")
	g.Undirected, w.comment = !slices.Contains(banner, "general"), '%'
	if !w.nextLine() || len(w.words) < 2 || !dense && len(w.words) < 3 {
		return w.lacks("it does not give the size of the matrix")
	}
	if err := g.declare(w.line, w.words[0]); err != nil {
		return err
	}
	if w.words[0] != w.words[1] {
		return faultf(w.line, "the matrix is %s by %.60s, so it joins two kinds of thing; give ties among one set of nodes", w.words[0], w.words[1])
	}
	if dense {
		return g.denseColumns(w, banner)
	}
	entries, err := strconv.Atoi(w.words[2])
	if err != nil {
		return faultf(w.line, "the number of entries %.60q is not a whole number", w.words[2])
	}
	for read := range entries {
		if !w.nextLine() {
			return w.lacks(fmt.Sprintf("it has %d of the %d entries that it declares", read, entries))
		}
		if len(w.words) == 4 && !isZero(w.words[3]) { // a complex value is not 0 if its second part is not
			w.words = w.words[:2]
		}
		if err := g.listRow(w, g.numbered, false); err != nil {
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
	for column := range g.Nodes {
		first := 0
		if slices.Contains(banner, "skew-symmetric") {
			first = column + 1
		} else if g.Undirected {
			first = column
		}
		if err := g.matrixRow(w, int32(column), first, g.Nodes); err != nil {
			return err
		}
	}
	for i, e := range g.Edges {
		g.Edges[i].U, g.Edges[i].V = e.V, e.U
	}
	return w.err()
}
