package bridge

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/unsample/unsample/netio"
)

// idColumns are those of a result that hold ids.
var idColumns = []string{"id", "source", "target"}

// Result stands in for standard output. A table goes to the package as such, and other bytes wait for Flush.
type Result struct {
	host *Host
	text []byte
}

// NewResult returns an empty Result.
func (h *Host) NewResult() *Result { return &Result{host: h} }

func (r *Result) Write(p []byte) (int, error) {
	r.text = append(r.text, p...)
	return len(p), nil
}

// WriteFrame sends a table, with its ids and groups in the types in which they came.
func (r *Result) WriteFrame(frame *netio.Frame) error {
	h, m := r.host, message{Event: "table"}
	for _, values := range frame.Columns {
		at := -1
		switch isID := slices.Contains(idColumns, values.Name); {
		case isID && h.function.Name() == "generate": // its nodes are numbered
			values = castLike(values, netio.Column{Ints: []int64{}})
		case isID:
			if at = h.ids; at < 0 || h.sent[at].kind.Ints == nil {
				values = asText(values)
			}
		case values.Name == netio.GroupColumn:
			at = h.groups
		case values.Len() == 0:
			values.Floats = []float64{}
		case values.Name == "finding" || values.Name == "note":
			for i, text := range values.Texts {
				values.Texts[i] = h.reword(text)
			}
		}
		m.Columns = append(m.Columns, h.encodeLike(values, at))
	}
	return h.send(m)
}

// Flush sends what was written as a page if the function makes one, and otherwise as lines of the summary.
func (r *Result) Flush() error {
	if r.host.function.Handler == "report" && len(r.text) > 0 {
		return r.host.send(message{Event: "page", Columns: []column{{Type: bytesType, data: r.text}}})
	}
	for line := range strings.Lines(string(r.text)) {
		r.host.Say(strings.TrimSuffix(line, "\n"))
	}
	return nil
}

// WantsDetails reports whether the result's JSON form should follow its table.
func (h *Host) WantsDetails() bool { return h.function.Details }

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// SendDetails sends a result's JSON form, whose warnings name the caller's arguments.
func (h *Host) SendDetails(text []byte) error {
	spelt := jsonString.ReplaceAllFunc(text, func(quoted []byte) []byte {
		var sentence string
		if !bytes.ContainsRune(quoted, '`') || json.Unmarshal(quoted, &sentence) != nil {
			return quoted
		}
		quoted, _ = json.Marshal(h.reword(sentence)) // a string always marshals
		return quoted
	})
	return h.send(message{Event: "details", Text: string(spelt)})
}
