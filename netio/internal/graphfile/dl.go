package graphfile

import (
	"cmp"
	"io"
	"strconv"
	"strings"
)

// dlFile is the header of a UCINET DL file, and the labels met so far.
type dlFile struct {
	*Graph
	*words
	format                  string
	matrices                int
	noDiagonal              bool
	rowLabels, columnLabels bool // are embedded in the data
	byLabel                 map[string]int32
}

func (g *Graph) parseDL(text io.Reader) error {
	f := &dlFile{Graph: g, words: newWords(text, ",=", ":", 0), format: "fullmatrix", matrices: 1, byLabel: map[string]int32{}}
	g.PreferLabels = true
	if err := f.header(); err != nil {
		return err
	}
	find := g.numbered
	if f.rowLabels {
		find = f.labelled
	}
	switch f.format {
	case "edgelist1", "el1", "nodelist1", "nl1":
		for f.taken < len(f.words.words) || f.nextLine() {
			f.words.words = f.words.words[f.taken:]
			if f.taken = len(f.words.words); f.words.words[0] == "!" { // it parts matrices
				continue
			}
			if err := g.listRow(f.words, find, f.format[0] == 'n'); err != nil {
				return err
			}
		}
		return f.err()
	case "fullmatrix", "fm", "lowerhalf", "lh", "upperhalf", "uh":
		for range f.matrices {
			if err := f.matrix(); err != nil {
				return err
			}
		}
		if extra, more := f.next(); more {
			return faultf(f.line, "%.60q is beyond the matrix of %d nodes that the header declares", extra, g.Nodes)
		}
		return f.err()
	}
	return faultf(0, "the DL format %.60q is not read; save it as fullmatrix, edgelist1 or nodelist1", f.format)
}

func (f *dlFile) peek() string {
	word, ok := f.next()
	if ok {
		f.taken--
	}
	return strings.ToLower(word)
}

func (f *dlFile) skipColon() {
	if f.peek() == ":" {
		f.taken++
	}
}

func (f *dlFile) header() (err error) {
	for side := ""; err == nil; {
		word, ok := f.next()
		if !ok {
			return f.lacks(`it has no "data:"`)
		}
		switch word = strings.ToLower(word); word {
		case "n", "nr", "nc":
			count, _ := f.next()
			if f.Nodes > 0 && count != strconv.Itoa(f.Nodes) {
				return faultf(f.line, "the matrix is not square, so it joins two kinds of thing; give ties among one set of nodes")
			}
			err = f.declare(f.line, count)
		case "nm":
			count, _ := f.next()
			f.matrices, _ = strconv.Atoi(count) // with none, the data are reported as left over
		case "format":
			f.format, _ = f.next()
			f.format = strings.ToLower(f.format)
		case "absent":
			f.noDiagonal = true
		case "row", "col", "column", "matrix", "level":
			side = word
		case "labels":
			err, side = f.labels(side), ""
		case "data":
			f.skipColon()
			if f.Nodes == 0 {
				return faultf(f.line, "the header does not give the number of nodes, as in n=5")
			}
			return nil
		}
	}
	return err
}

func (f *dlFile) labels(side string) error {
	if f.peek() == "embedded" {
		f.rowLabels, f.columnLabels = f.rowLabels || side == "" || side == "row", f.columnLabels || side != "row"
		return nil
	}
	f.skipColon()
	if side == "matrix" || side == "level" {
		for range f.matrices {
			if _, ok := f.next(); !ok {
				break
			}
		}
		return nil
	}
	return f.readLabels()
}

func (f *dlFile) readLabels() error {
	for node := range int32(f.Nodes) {
		label, ok := f.next()
		if !ok {
			return f.lacks("it has fewer labels than nodes")
		}
		f.byLabel[strings.ToLower(label)] = node
		if err := f.Set(&f.Labels, node, label); err != nil {
			return err
		}
	}
	return nil
}

// labelled returns the node with a label, in any letter case, or the next that has none.
func (f *dlFile) labelled(line int, label string) (int32, error) {
	if node, known := f.byLabel[strings.ToLower(label)]; known {
		return node, nil
	}
	node := int32(len(f.Labels.Values))
	if int(node) >= f.Nodes {
		return 0, faultf(line, "%.60q is one label more than the %d nodes that the header declares", label, f.Nodes)
	}
	f.byLabel[strings.ToLower(label)] = node
	return node, f.Set(&f.Labels, node, label)
}

func (f *dlFile) matrix() (err error) {
	if f.columnLabels {
		err = f.readLabels()
	}
	f.Undirected = f.format[0] != 'f'
	for row := 0; row < f.Nodes && err == nil; row++ {
		u := int32(row)
		if f.rowLabels {
			label, _ := f.next() // at the end of the file, the cells fail
			if u, err = f.labelled(f.line, label); err != nil {
				break
			}
		}
		if f.format[0] != 'u' {
			err = f.matrixRow(f.words, u, 0, row)
		}
		if !f.noDiagonal {
			err = cmp.Or(err, f.matrixRow(f.words, u, row, row+1))
		}
		if f.format[0] != 'l' {
			err = cmp.Or(err, f.matrixRow(f.words, u, row+1, f.Nodes))
		}
	}
	return err
}
