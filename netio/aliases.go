package netio

import (
	"context"
	"io"
	"slices"
	"strings"
)

// Unmatched is an id that is not on the roster.
type Unmatched struct {
	Group string `json:"group,omitempty"`
	Typed string `json:"typed"`
	// Count is the number of ties that it is an end of.
	Count int `json:"count"`
	// Match is the id on the roster that is clearly the nearest, if one is. Others are the further ones that come close.
	Match  string   `json:"match"`
	Others []string `json:"others"`
}

// WriteUnmatched writes a table for the user to review, which Source.Aliases then reads.
func WriteUnmatched(out io.Writer, format Format, unmatched []Unmatched) error {
	grouped := len(unmatched) > 0 && unmatched[0].Group != ""
	w := NewTableWriter(out, format, Table{Columns: []string{"typed", "id", "count", "other_matches"}, Name: "aliases",
		Grouped: grouped})
	for _, u := range unmatched {
		w.Group = u.Group
		if err := WriteRows(w, [][]any{{u.Typed, u.Match, u.Count, strings.Join(u.Others, " / ")}}); err != nil {
			return err
		}
	}
	return w.Close()
}

var aliasTable = tableKind{holds: "aliases", content: "a spelling and the id that it stands for", idColumns: 2,
	sheets: "aliases"}

// readAliases reads the spellings that stand for ids. One whose id is blank stays as it is.
func (l *loader) readAliases(ctx context.Context) error {
	if l.Aliases == "" {
		return nil
	}
	t, err := l.openTable(ctx, file{path: l.Aliases}, aliasTable)
	if err != nil {
		return err
	}
	defer t.close()
	if t.header == nil && len(t.head) > 0 && (slices.Contains(t.head[0], "typed") || slices.Contains(t.head[0], "id")) {
		t.header = t.head[0] // the rows then skip it as a repeat
	}
	group := max(t.find(l.column), t.find(GroupColumn))
	columns := without(t.dataColumns(2), group)
	if len(columns) < 2 {
		return t.errorf(0, "the rows have one field; each should hold %s", aliasTable.content)
	} else if t.find("id") == columns[0] {
		columns[0], columns[1] = columns[1], columns[0]
	}
	l.plain = false
	return t.each(ctx, func(line int, fields [][]byte) error {
		typed, id := string(fields[columns[0]]), string(fields[columns[1]])
		if isMissing(fields[columns[1]]) {
			return nil
		} else if typed != id && l.column == "" && l.roster.has(l.ids.Code(fields[columns[0]])) {
			return t.errorf(line, "%q is on the roster, so it cannot stand for %q; delete the row, or that person",
				clip(typed), clip(id))
		}
		if group >= 0 && l.column != "" {
			typed = l.labels.fold(fields[group]) + groupMark + typed
		}
		if before := l.aliases[typed]; before != "" && before != id {
			return t.errorf(line, "%q stands for both %q and %q; keep one", clip(fields[columns[0]]), clip(before),
				clip(id))
		}
		l.aliases[typed] = id
		return l.hold(t.name, int64(100+len(typed)+len(id)))
	})
}
