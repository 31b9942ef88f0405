package netio

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio/internal/tabular"
)

// GroupColumn heads the column of groups in what is written.
const GroupColumn = "group"

// groupMark joins a group to an id while files are read, so that equal ids of two groups stay apart.
const groupMark = "\x1f"

// naming turns cells into the keys by which nodes are known. Only lists change it, so ties can be parsed in parallel.
type naming struct {
	// plain says that a cell is its own key.
	plain  bool
	column string // of the groups, or ""
	// missing has the codes for nobody, refused those among them for a refusal, and real the marks such as NA that are ids.
	missing, refused, real map[string]bool
	// groupOf holds each listed id's group, for files without that column, or "" if it has several.
	groupOf map[string]string
	// aliases give the ids that spellings stand for, in all groups or after a group and groupMark.
	aliases map[string]string
	// respondents are those whom an export knows by a key of its own.
	respondents map[string]respondent
	labels      *groupLabels
}

type respondent struct{ group, id []byte }

// groupLabels makes one group of labels that differ only in how they are written. It is safe for concurrent use.
type groupLabels struct {
	plain sync.Map // of each spelling
	mu    sync.Mutex
	// spelling is the first, in sorted order, of each plain label.
	spelling map[string]string
}

func (g *groupLabels) fold(cell []byte) string {
	if len(cell) == 0 {
		return ""
	}
	if plain, known := g.plain.Load(string(cell)); known {
		return plain.(string)
	}
	label := string(cell)
	plain := plainID(cmp.Or(strings.TrimRight(label, "."), label))
	g.mu.Lock()
	defer g.mu.Unlock()
	g.spelling[plain] = min(cmp.Or(g.spelling[plain], label), label)
	g.plain.Store(label, plain)
	return plain
}

// has reports whether a label has come up.
func (g *groupLabels) has(label string) bool {
	_, known := g.plain.Load(label)
	return known
}

func newNaming(src *Source) naming {
	n := naming{
		missing: map[string]bool{}, refused: map[string]bool{}, real: setOf(src.RealIDs), groupOf: map[string]string{},
		aliases: map[string]string{}, respondents: map[string]respondent{}, labels: &groupLabels{spelling: map[string]string{}},
	}
	if src.grouped() {
		n.column = src.Group
	}
	if src.fromFolder { // its ids are all real
		maps.Copy(n.real, setOf(strings.Fields("NA N/A n/a #N/A <NA> NaN nan NULL null #NULL! .")))
	}
	refusals := where(src.Refused, func(code string) bool { return !strings.EqualFold(code, NoRefusals) })
	for i, code := range slices.Concat(refusals, src.Missing) {
		if code = codeOf([]byte(strings.TrimSpace(code))); isMissing([]byte(code)) {
			code = blankCode
		}
		if n.missing[code] = true; i < len(refusals) {
			n.refused[code] = true
		}
	}
	n.plain = n.column == "" && len(n.missing) == 0
	return n
}

// isBlank reports whether a cell holds no id, whatever the codes.
func (n *naming) isBlank(cell []byte) bool { return isMissing(cell) && !n.real[string(cell)] }

func (n *naming) isNobody(cell []byte) bool {
	return n.isBlank(cell) || len(n.missing) > 0 && n.missing[codeOf(cell)] && !n.real[string(cell)]
}

func (n *naming) isRefusal(cell []byte) bool { return len(n.refused) > 0 && n.refused[codeOf(cell)] }

// appendKey appends the key of an id. group is nil in a file without that column.
func (n *naming) appendKey(dst, group, id []byte) ([]byte, error) {
	if alias, ok := n.aliases[string(id)]; ok {
		id = []byte(alias)
	}
	if n.column == "" {
		return append(dst, id...), nil
	}
	if group == nil {
		known, listed := n.groupOf[string(id)]
		switch {
		case !listed:
			return dst, fmt.Errorf("there is no column %q, and no roster gives the %[1]s of the id %q; "+
				"add the column, or correct `group`", n.column, clip(id))
		case known == "":
			return dst, fmt.Errorf("there is no column %q, and the id %q is in several groups; add the column",
				n.column, clip(id))
		}
		group = []byte(known)
	} else if isMissing(group) {
		return dst, fmt.Errorf("the row has no %s; fill it in", n.column)
	}
	start := len(dst)
	dst = append(append(append(dst, n.labels.fold(group)...), groupMark...), id...)
	if alias, ok := n.aliases[string(dst[start:])]; ok {
		dst = append(dst[:len(dst)-len(id)], alias...)
	}
	return dst, nil
}

// checkID refuses an id that can only come from a damaged file or a failed formula.
func (in *input) checkID(line int, key []byte) error {
	id := key
	for i, c := range key {
		if c == groupMark[0] {
			id = key[i+1:]
		} else if c < ' ' && c != '\t' {
			return in.errorf(line, "the id %q holds a line break, a control character or a list; "+
				"look for a stray quotation mark", clip(id))
		}
	}
	switch {
	case !isErrorCell(id):
		return nil
	case string(id) == tabular.Uncomputed:
		return in.errorf(line, "a formula was saved without its value; open the workbook in a spreadsheet, "+
			"and save it again")
	}
	return in.errorf(line, "%s is a spreadsheet's error, and not an id; correct the cell, "+
		"or give %s if it names nobody", id, mention("missing", string(id)))
}

// split parts a key into its group, if there are groups, and its id.
func (n *naming) split(key string) (group, id string) {
	if n.column == "" {
		return "", key
	}
	group, id, _ = strings.Cut(key, groupMark)
	n.labels.mu.Lock()
	defer n.labels.mu.Unlock()
	return n.labels.spelling[group], id
}

// noteGroup remembers the group of an id, for files that do not say.
func (n *naming) noteGroup(group, id []byte) {
	if known, listed := n.groupOf[string(id)]; !listed {
		n.groupOf[string(id)] = string(group)
	} else if !isMissing(group) && n.labels.fold([]byte(known)) != n.labels.fold(group) {
		n.groupOf[string(id)] = ""
	}
}

// listedCode returns the code of a node that a file declares, and remembers its group.
func (l *loader) listedCode(in *input, line int, group, id []byte) (graph.Code, error) {
	if len(id) == 0 {
		return 0, in.errorf(line, "a node has no id; give it one")
	}
	if l.column != "" && group != nil {
		l.noteGroup(group, id)
	}
	var err error
	if l.key, err = l.appendKey(l.key[:0], group, id); err != nil {
		return 0, &Error{in.name, line, err}
	}
	return l.ids.Code(l.key), in.checkID(line, l.key)
}

// show quotes an id for a message.
func (l *loader) show(code graph.Code) string {
	group, id := l.split(l.ids.Name(code))
	if l.column == "" {
		return strconv.Quote(clip(id))
	}
	return fmt.Sprintf("%q of %s %s", clip(id), l.column, clip(group))
}

// repeatRemedy says what to do about a respondent who comes up twice.
func (l *loader) repeatRemedy(t *table) string {
	const otherwise = "give each node one row and an id of its own"
	if col := t.findAny(waveWords + " " + relationWords); col >= 0 && len(values(t.cells(col))) > 1 {
		return fmt.Sprintf("give %s or the like to keep one %s", mention("where", t.header[col]+"="+t.cells(col)[0]),
			t.header[col])
	} else if l.column != "" {
		return otherwise
	}
	column := "COLUMN"
	if col := t.findAny(groupWords + " class cluster"); col >= 0 {
		column = t.header[col]
	}
	return fmt.Sprintf("if ids restart in each village or school, give %s, or if this is a later interview, "+
		"keep one with `where`, or else %s", mention("group", column), otherwise)
}

var errGrouped = errors.New("the survey has groups, so it is several samples; use Read")
