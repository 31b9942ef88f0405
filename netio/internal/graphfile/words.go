package graphfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
)

// words splits text into lines of words. Quotation marks keep a word together.
type words struct {
	scanner *bufio.Scanner
	// Bytes in gaps part words as spaces do, and those in marks are words of their own.
	gaps, marks string
	comment     byte

	line  int
	words []string
	// quoted says which of the words were in quotation marks.
	quoted []bool
	taken  int
}

const longestLine = 64 << 20

func newWords(text io.Reader, gaps, marks string, comment byte) *words {
	w := &words{scanner: bufio.NewScanner(text), gaps: gaps, marks: marks, comment: comment}
	w.scanner.Buffer(nil, longestLine)
	w.scanner.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		end := bytes.IndexAny(data, "\r\n")
		if end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
			return end + 1, data[:end], nil
		}
		return bufio.ScanLines(data, atEnd)
	})
	return w
}

func (w *words) isGap(c byte) bool  { return c <= ' ' || strings.IndexByte(w.gaps, c) >= 0 }
func (w *words) isMark(c byte) bool { return strings.IndexByte(w.marks, c) >= 0 }

// nextLine moves to the next line that has words.
func (w *words) nextLine() bool {
	for w.words, w.quoted, w.taken = w.words[:0], w.quoted[:0], 0; len(w.words) == 0 && w.scanner.Scan(); {
		w.line++
		for rest := w.scanner.Text(); rest != "" && (rest[0] != w.comment || len(w.words) > 0); {
			end := 1
			switch c := rest[0]; {
			case w.isGap(c):
			case c == '"':
				var word string
				word, rest = w.quotation(rest[1:])
				w.words, w.quoted, end = append(w.words, strings.TrimSpace(word)), append(w.quoted, true), 0
			default:
				for !w.isMark(c) && end < len(rest) && !w.isGap(rest[end]) && !w.isMark(rest[end]) {
					end++
				}
				w.words, w.quoted = append(w.words, rest[:end]), append(w.quoted, false)
			}
			rest = rest[end:]
		}
	}
	return len(w.words) > 0
}

// quotation returns the text up to a closing mark, which only GML may put on a later line.
func (w *words) quotation(text string) (word, rest string) {
	var lines strings.Builder
	for {
		word, rest, closed := strings.Cut(text, `"`)
		if lines.WriteString(word); closed || w.comment != '#' || lines.Len() > longestLine || !w.scanner.Scan() {
			return lines.String(), rest
		}
		w.line++
		text = " " + w.scanner.Text()
	}
}

// next returns the next word, on this line or a later one.
func (w *words) next() (word string, ok bool) {
	if w.taken == len(w.words) && !w.nextLine() {
		return "", false
	}
	w.taken++
	return w.words[w.taken-1], true
}

// err returns why reading stopped, or nil at the end of the file.
func (w *words) err() error {
	if errors.Is(w.scanner.Err(), bufio.ErrTooLong) {
		return faultf(w.line+1, "the line is over %d MiB long", longestLine>>20)
	}
	return w.scanner.Err()
}

// lacks is the error of a file that ends too soon.
func (w *words) lacks(what string) error {
	if err := w.err(); err != nil {
		return err
	}
	return cutShort(w.line, what)
}

// cell reads the next value of a matrix. It is "" where there is no tie.
func (w *words) cell() (weight string, err error) {
	value, ok := w.next()
	if !ok {
		return "", w.lacks("its matrix is not complete")
	}
	if value == "0" || value == "." || strings.EqualFold(value, "NA") {
		return "", nil
	}
	x, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return "", faultf(w.line, "the matrix holds %.60q where a number belongs; check its size", value)
	} else if x == 0 || math.IsNaN(x) {
		return "", nil
	}
	return value, nil
}

// matrixRow reads the cells of node u for some nodes.
func (g *Graph) matrixRow(w *words, u int32, columns span) error {
	for v := columns.lo; v < columns.hi; v++ {
		weight, err := w.cell()
		if weight != "" {
			err = g.Join(w.line, u, int32(v), weight)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// edgeRow reads a line of two nodes and perhaps a weight.
func (g *Graph) edgeRow(w *words, find [2]finder) error {
	if len(w.words) < 2 {
		return faultf(w.line, "the edge from %.60q has one end; the file may be cut short", w.words[0])
	}
	weight := ""
	if len(w.words) > 2 {
		if _, err := strconv.ParseFloat(w.words[2], 64); err == nil {
			weight = w.words[2]
		}
	}
	return g.joinBy(find, w.line, w.words[0], w.words[1], weight)
}

// listRow reads a line of a node and its neighbours.
func (g *Graph) listRow(w *words, find [2]finder) error {
	_, err := find[0](w.line, w.words[0])
	for i := 1; i < len(w.words) && err == nil; i++ {
		err = g.joinBy(find, w.line, w.words[0], w.words[i], "")
	}
	return err
}
