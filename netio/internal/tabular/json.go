package tabular

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Document is the content of a JSON file: a table for each list of records, by its key.
// JSON Lines, a list at the top, and an object that gives each id its neighbours are one table with the key "".
type Document struct {
	Names  []string
	Tables map[string]*Records
	// Directed is the value of the key "directed", or "".
	Directed string
}

var jsonStart = regexp.MustCompile(`\A\s*((#|//|\x60).*\s+)*(\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\[\s*(\{\s*"|\[))`)

// IsJSON reports whether text that starts so is JSON or JSON Lines.
func IsJSON(head []byte) bool { return jsonStart.Match(head) }

type jsonReader struct {
	*jsontext.Decoder
	Document
	hold func(bytes int64) error
	// line is that of the current record, where each has a line.
	line int
}

// ReadJSON reads JSON or JSON Lines, of which head is a copy of the start. Cost: linear.
func ReadJSON(text io.Reader, head []byte, hold func(bytes int64) error) (*Document, error) {
	input := &heldReader{Reader: text, hold: hold}
	r := &jsonReader{Decoder: jsontext.NewDecoder(input, jsontext.AllowDuplicateNames(true)), hold: hold}
	r.Tables = map[string]*Records{}
	(&lenience{}).mend(head)
	first, rest, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	var err error
	switch {
	case len(rest) > 0 && json.Valid(first):
		for r.line = 1; err == nil && r.PeekKind() != 0; r.line++ {
			err = r.record(r.table(""))
		}
	case r.PeekKind() == '[':
		err = r.list("")
	default:
		err = r.object("")
	}
	if err == nil {
		if _, err = r.ReadToken(); errors.Is(err, io.EOF) {
			return &r.Document, nil
		}
	}
	switch syntax := new(jsontext.SyntacticError); {
	case input.refusal != nil:
		return nil, input.refusal
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the file is cut short: its JSON does not end; copy or export it again")
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("the JSON is faulty at byte %d: %w", syntax.ByteOffset, syntax.Err)
	}
	return nil, cmp.Or(err, errors.New("more follows the first JSON value; give one record a line, or one list of records"))
}

// heldReader counts all that it reads as held, since one token may be as long as the file.
type heldReader struct {
	io.Reader
	hold    func(bytes int64) error
	refusal error
	lenience
}

func (r *heldReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.mend(p[:n])
	r.refusal = r.hold(3 * int64(n))
	return n, cmp.Or(r.refusal, err)
}

// lenience turns what files called JSON often hold into JSON of the same length: comments and Markdown fences
// become spaces, and Python's NaN becomes an empty string.
type lenience struct {
	inString, escaped, inComment bool
	// inNaN counts the letters of a NaN that have gone by.
	inNaN int
}

func (l *lenience) mend(text []byte) {
	for i, c := range text {
		switch {
		case l.inString:
			l.inString, l.escaped = l.escaped || c != '"', !l.escaped && c == '\\'
		case c == '\n' || c == '\r':
			text[i], l.inComment = '\n', false
		case l.inComment || c == '#' || c == '/' || c == '`':
			text[i], l.inComment = ' ', true
		case c == "NaN"[l.inNaN]:
			text[i], l.inNaN = `"" `[l.inNaN], (l.inNaN+1)%3
		default:
			l.inString = c == '"'
		}
	}
}

func (r *jsonReader) table(name string) *Records {
	if r.Tables[name] == nil {
		r.Names, r.Tables[name] = append(r.Names, name), NewRecords(r.hold)
	}
	return r.Tables[name]
}

// members calls visit before each value of the object or list that comes next. A list's keys count from 1.
func (r *jsonReader) members(visit func(key string) error) error {
	open, err := r.ReadToken()
	isObject := open.Kind() == '{'
	for count := 1; err == nil && r.PeekKind() != '}' && r.PeekKind() != ']'; count++ {
		if !isObject {
			err = visit(strconv.Itoa(count))
		} else if key, fault := r.ReadToken(); fault != nil {
			return fault
		} else {
			err = visit(key.String())
		}
	}
	if err == nil {
		_, err = r.ReadToken()
	}
	return err
}

func (r *jsonReader) atContainer() bool { return r.PeekKind() == '{' || r.PeekKind() == '[' }

func (r *jsonReader) scalar() (string, error) {
	token, err := r.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return "", err
	}
	text := token.String()
	if x, err := strconv.ParseFloat(text, 64); token.Kind() == '0' && err == nil && strings.ContainsAny(text, ".eE") {
		return spellNumber(x, 64), nil
	}
	return text, nil
}

// object reads the object at the top of a file, or Cytoscape's "elements" within it.
func (r *jsonReader) object(within string) error {
	return r.members(func(key string) (err error) {
		switch {
		case r.PeekKind() == '[':
			return r.list(key)
		case key == "elements" && within == "" && r.PeekKind() == '{':
			return r.object(key)
		case key == "directed" && !r.atContainer():
			r.Directed, err = r.scalar()
			return err
		}
		return r.SkipValue()
	})
}

// list reads a list of records as a table, and any other as the neighbours of the id that is its key.
func (r *jsonReader) list(key string) error {
	var neighbours []string
	err := r.members(func(string) error {
		if r.atContainer() {
			return r.record(r.table(key))
		}
		id, err := r.scalar()
		neighbours = append(neighbours, id)
		return cmp.Or(err, r.hold(cellBytes))
	})
	if err != nil || r.Tables[key] != nil {
		return err
	}
	t := r.table("")
	if err := cmp.Or(t.AddRow(len(t.Lines)+1), t.Set("id", key)); err != nil {
		return err
	}
	return setList(t, "neighbours", neighbours)
}

func setList(t *Records, name string, items []string) error {
	err := t.Set(name, strings.Join(items, ListMark))
	t.Columns[t.Find(name)].List = true
	return err
}

// record reads a row. The items of a row that is a list are in the columns 1, 2 and so on.
func (r *jsonReader) record(t *Records) error {
	if err := t.AddRow(cmp.Or(r.line, len(t.Lines)+1)); err != nil {
		return err
	}
	if !r.atContainer() {
		return r.field(t, "id")
	}
	return r.members(func(key string) error { return r.field(t, key) })
}

// field reads a value into the last row. The fields of an object are called PARENT.FIELD, but Cytoscape's
// data keep their names.
func (r *jsonReader) field(t *Records, name string) error {
	switch r.PeekKind() {
	case '{':
		return r.members(func(key string) error { return r.field(t, strings.TrimPrefix(name+"."+key, "data.")) })
	case '[':
		var items []string
		err := r.members(func(string) error {
			item, err := r.item()
			items = append(items, item)
			return cmp.Or(err, r.hold(cellBytes))
		})
		return cmp.Or(err, setList(t, name, items))
	}
	value, err := r.scalar()
	return cmp.Or(err, t.Set(name, value))
}

// item reads an item of a list: a value, the id of an object, or else its first value.
func (r *jsonReader) item() (item string, err error) {
	if !r.atContainer() {
		return r.scalar()
	}
	err = r.members(func(key string) (err error) {
		if r.atContainer() || item != "" && key != "id" {
			return r.SkipValue()
		}
		item, err = r.scalar()
		return err
	})
	return item, err
}

// Table returns the table with a key.
func (d *Document) Table(name string) *Table {
	t := d.Tables[name].Table()
	t.Unnamed = len(t.Columns) > 0 && t.Columns[0].Name == "1" &&
		!slices.ContainsFunc(t.Columns, func(c Column) bool { return c.List })
	return t
}
