// Package xmlstream reads XML tokens within a memory budget, which encoding/xml alone does not:
// it keeps a whole token and every open element, however large a compressed file makes them.
package xmlstream

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// Decoder is an xml.Decoder that reports the memory of its longest token.
type Decoder struct {
	*xml.Decoder
	// Depth is the number of open elements.
	Depth int
	input *meter
}

type meter struct {
	io.Reader
	hold             func(bytes int64) error
	current, longest int
}

// copies is how many times over a token is held: the decoder's buffer doubles, and callers keep the text.
const copies = 6

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if m.current += n; m.current > m.longest {
		growth := m.current - m.longest
		m.longest = m.current
		if err := m.hold(copies * int64(growth)); err != nil {
			return 0, err
		}
	}
	return n, err
}

// New returns a decoder that tells hold of the memory that it is about to take, and stops at its first error.
func New(text io.Reader, hold func(bytes int64) error) *Decoder {
	input := &meter{Reader: text, hold: hold}
	d := &Decoder{Decoder: xml.NewDecoder(input), input: input}
	d.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(label)
		if err != nil || strings.HasPrefix(strings.ToLower(label), "utf") { // a byte order mark was followed already
			return input, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	return d
}

// Token returns the next token.
func (d *Decoder) Token() (xml.Token, error) {
	const deepest = 200
	d.input.current = 0
	token, err := d.Decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		if d.Depth++; d.Depth > deepest {
			line, _ := d.InputPos()
			return nil, &xml.SyntaxError{Line: line, Msg: fmt.Sprintf("elements are nested over %d deep", deepest)}
		}
	case xml.EndElement:
		d.Depth--
	}
	return token, err
}

// Attribute returns the value of an element's attribute, or "".
func Attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}
