package netio

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/unsample/unsample/graph"
)

// GroupColumn heads the column of groups in what is written.
const GroupColumn = "group"

// groupMark joins a group to an id while files are read, so that equal ids of two groups stay apart.
const groupMark = "\x1f"

// naming turns cells into the keys by which nodes are known. Only lists change it, so ties can be parsed in parallel.
type naming struct {
	// plain says that a cell is its own key.
	plain   bool
	column  string // of the groups, or ""
	missing map[string]bool
	// groupOf holds each listed id's group, for files without that column, or "" if it has several.
	groupOf map[string]string
	// aliases give the ids of respondents that an export knows by a key of its own.
	aliases map[string]string
	labels  *groupLabels
}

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

func newNaming(src *Source) naming {
	n := naming{missing: map[string]bool{}, groupOf: map[string]string{}, aliases: map[string]string{}, labels: &groupLabels{spelling: map[string]string{}}}
	if src.grouped() {
		n.column = src.Group
	}
	for _, code := range src.Missing {
		code = strings.ToLower(strings.TrimSpace(code))
		n.missing[code], n.missing[code+".0"] = true, true
	}
	n.plain = n.column == "" && len(n.missing) == 0 && src.AlterID == ""
	return n
}

func (n *naming) isNobody(cell []byte) bool {
	return isMissing(cell) || len(n.missing) > 0 && n.missing[strings.ToLower(string(cell))]
}

// appendKey appends the key of an id. group is nil in a file without that column.
func (n *naming) appendKey(dst, group, id []byte, isSource bool) ([]byte, error) {
	if alias, ok := n.aliases[string(id)]; ok && isSource {
		id = []byte(alias)
	}
	if n.column == "" {
		return append(dst, id...), nil
	}
	if group == nil {
		known, listed := n.groupOf[string(id)]
		switch {
		case !listed:
			return dst, fmt.Errorf("there is no column %q, and no roster gives the %s of the id %q; add the column, or correct --group", n.column, n.column, clip(id))
		case known == "":
			return dst, fmt.Errorf("there is no column %q, and the id %q is in several groups; add the column", n.column, clip(id))
		}
		group = []byte(known)
	} else if isMissing(group) {
		return dst, fmt.Errorf("the row has no %s; fill it in", n.column)
	}
	return append(append(append(dst, n.labels.fold(group)...), groupMark...), id...), nil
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
	if l.key, err = l.appendKey(l.key[:0], group, id, false); err != nil {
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

// groupWords are the usual names of a column that parts a file into networks.
const groupWords = "village villageid school schoolid classroom classid city site community group groupid hamlet district"

// repeatRemedy says what to do about a respondent who comes up twice.
func (l *loader) repeatRemedy(t *table) string {
	const otherwise = "give each node one row and an id of its own"
	if l.column != "" {
		return otherwise
	}
	column := "COLUMN"
	if col := t.findAny(groupWords + " class cluster network wave"); col >= 0 {
		column = t.header[col]
	}
	return fmt.Sprintf("if ids restart in each village or school, give --group %s, or else %s", column, otherwise)
}

var errGrouped = errors.New("the survey has groups, so it is several samples; use Read")
