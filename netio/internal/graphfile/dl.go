package graphfile

import (
	"cmp"
	"io"
	"maps"
	"strconv"
	"strings"
)

// dlFile is the header of a UCINET DL file, and the labels met so far.
type dlFile struct {
	*Graph
	*words
	format     string
	matrices   int
	relations  []string
	noDiagonal bool
	// rows and columns are the same in a file that declares n, and not nr and nc.
	rows, columns           *dlSide
	rowsNamed, columnsNamed bool // by labels embedded in the data
}

// dlSide is the rows or the columns of the matrix.
type dlSide struct {
	span
	graph   *Graph
	byLabel map[string]int32
	named   int
}

func (g *Graph) parseDL(text io.Reader) error {
	f := &dlFile{Graph: g, words: newWords(text, ",=", ":", 0), format: "fullmatrix", matrices: 1}
	g.PreferLabels = true
	err := f.header()
	if err != nil {
		return err
	}
	switch f.format {
	case "edgelist1", "el1", "nodelist1", "nl1", "edgelist2", "el2", "nodelist2", "nl2":
		err = f.lists()
	case "fullmatrix", "fm", "lowerhalf", "lh", "upperhalf", "uh":
		for i := 0; i < f.matrices && err == nil; i++ {
			f.startMatrix(i)
			err = f.matrix()
		}
		if extra, more := f.next(); more && err == nil {
			err = faultf(f.line, "%.60q is beyond the matrix of %d nodes that the header declares", extra, g.Nodes)
		}
	default:
		err = faultf(0, "the DL format %.60q is not read; save it as fullmatrix, edgelist1 or nodelist1", f.format)
	}
	if err = cmp.Or(err, f.err()); err != nil {
		return err
	}
	f.foldModes()
	return f.nameTheRest()
}

func (f *dlFile) startMatrix(i int) {
	if i < len(f.relations) {
		f.relation = f.relations[i]
	} else if f.matrices > 1 {
		f.relation = strconv.Itoa(i + 1)
	}
}

func (f *dlFile) lists() (err error) {
	find := [2]finder{f.rows.numbered, f.columns.numbered}
	if f.rowsNamed {
		find = [2]finder{f.rows.labelled, f.columns.labelled}
	}
	f.startMatrix(0)
	for matrix := 0; err == nil && (f.taken < len(f.words.words) || f.nextLine()); {
		f.words.words = f.words.words[f.taken:]
		switch f.taken = len(f.words.words); {
		case f.words.words[0] == "!":
			matrix++
			f.startMatrix(matrix)
		case f.format[0] == 'n':
			err = f.listRow(f.words, find)
		default:
			err = f.edgeRow(f.words, find)
		}
	}
	return err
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
	var side, rows, columns string
	for err == nil {
		word, ok := f.next()
		if !ok {
			return f.lacks(`it has no "data:"`)
		}
		switch word = strings.ToLower(word); word {
		case "n", "nr":
			rows, _ = f.next()
		case "nc":
			columns, _ = f.next()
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
			if f.peek() == "embedded" {
				f.rowsNamed, f.columnsNamed = f.rowsNamed || side == "" || side == "row", f.columnsNamed || side != "row"
			} else if err = f.declareSides(rows, columns); err == nil {
				err = f.labels(side)
			}
			side = ""
		case "data":
			f.skipColon()
			return f.declareSides(rows, columns)
		}
	}
	return err
}

func (f *dlFile) declareSides(rows, columns string) (err error) {
	switch {
	case f.rows != nil:
		return nil
	case rows == "":
		return faultf(f.line, "the header does not give the number of nodes, as in n=5")
	case columns == "":
		err = f.declare(f.line, rows)
	default:
		err = f.declareModes(f.line, rows, columns)
	}
	rowSpan, columnSpan := f.sides()
	f.rows = &dlSide{span: rowSpan, graph: f.Graph, byLabel: map[string]int32{}}
	if f.columns = f.rows; f.NumbersRestart {
		f.columns = &dlSide{span: columnSpan, graph: f.Graph, byLabel: map[string]int32{}}
	}
	return err
}

func (f *dlFile) labels(side string) error {
	switch f.skipColon(); side {
	case "matrix", "level":
		for range f.matrices {
			name, ok := f.next()
			if !ok {
				break
			}
			f.relations = append(f.relations, name)
		}
		return nil
	case "col", "column":
		return f.readLabels(f.columns)
	}
	return f.readLabels(f.rows)
}

func (f *dlFile) readLabels(side *dlSide) error {
	for node := side.lo; node < side.hi; node++ {
		label, ok := f.next()
		if !ok {
			return f.lacks("it has fewer labels than nodes")
		}
		if _, err := side.name(int32(node), label); err != nil {
			return err
		}
	}
	side.named = side.hi - side.lo
	return nil
}

// labelled returns the node with a label, in any letter case, or the next that has none.
func (s *dlSide) labelled(line int, label string) (int32, error) {
	if node, known := s.byLabel[strings.ToLower(label)]; known {
		return node, nil
	}
	if s.named == s.hi-s.lo {
		return 0, faultf(line, "%.60q is one label more than the %d nodes that the header declares", label, s.named)
	}
	s.named++
	return s.name(int32(s.lo+s.named-1), label)
}

func (s *dlSide) name(node int32, label string) (int32, error) {
	s.byLabel[strings.ToLower(label)] = node
	return node, s.graph.Set(&s.graph.Labels, node, label)
}

func (f *dlFile) matrix() (err error) {
	if f.columnsNamed {
		err = f.readLabels(f.columns)
	}
	f.undirected = f.format[0] != 'f'
	for row := 0; row < f.rows.hi && err == nil; row++ {
		u, diagonal := int32(row), min(f.columns.lo+row, f.columns.hi)
		if f.rowsNamed {
			label, _ := f.next() // at the end of the file, the cells fail
			if u, err = f.rows.labelled(f.line, label); err != nil {
				break
			}
		}
		if f.format[0] != 'u' {
			err = f.matrixRow(f.words, u, span{f.columns.lo, diagonal})
		}
		if !f.noDiagonal {
			err = cmp.Or(err, f.matrixRow(f.words, u, span{diagonal, min(diagonal+1, f.columns.hi)}))
		}
		if f.format[0] != 'l' {
			err = cmp.Or(err, f.matrixRow(f.words, u, span{diagonal + 1, f.columns.hi}))
		}
	}
	return err
}

// foldModes makes one mode of rows and columns that turn out to be the same nodes.
func (f *dlFile) foldModes() {
	if !f.NumbersRestart || f.Nodes != 2*f.FirstMode || strings.HasSuffix(f.format, "2") {
		return
	}
	asRow := map[int32]int32{}
	for label, column := range f.columns.byLabel {
		row, isRow := f.rows.byLabel[label]
		if asRow[column] = row; !isRow {
			return
		}
	}
	for i, e := range f.Edges {
		row, labelled := asRow[e.V]
		if !labelled {
			row = e.V - int32(f.FirstMode)
		}
		f.Edges[i].V = row
	}
	f.Nodes, f.FirstMode, f.NumbersRestart, f.columns = f.FirstMode, 0, false, f.rows
	maps.DeleteFunc(f.Labels.Values, func(node int32, _ string) bool { return int(node) >= f.Nodes })
}

// nameTheRest labels the nodes that embedded labels never mention with numbers that are not taken.
func (f *dlFile) nameTheRest() error {
	for node, number := int32(0), 0; f.rowsNamed && int(node) < f.Nodes; node++ {
		for f.Labels.Values[node] == "" {
			number++
			label := strconv.Itoa(number)
			_, isRow := f.rows.byLabel[label]
			if _, isColumn := f.columns.byLabel[label]; !isRow && !isColumn {
				if err := f.Set(&f.Labels, node, label); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
