package netio

import (
	"fmt"
	"slices"

	"github.com/unsample/unsample/graph"
)

// modeLevels name the modes of a file that shows them only by place: as its rows and columns, or its sources and targets.
var modeLevels = [2]string{"first", "second"}

// needMode stops at a two-mode file that was not declared to be one.
func (l *loader) needMode(in *input) error {
	if l.Mode != "" {
		return nil
	}
	return in.errorf(0, "the network is two-mode: its rows and columns are two kinds of thing; "+
		"give `mode=mode` to read it as such")
}

// noteMode notes that a node is of the first mode, 0, or of the second, and reports whether that agrees with what is known.
func (l *loader) noteMode(code graph.Code, mode int) bool {
	if l.modes == nil {
		l.modes = &nodeList{columns: []*attributeColumn{namedColumn(l.Mode)}}
	}
	column := l.modes.columns[0]
	if l.modes.has(code) {
		return column.at(l.modes.row(code)) == column.level([]byte(modeLevels[mode]))
	}
	column.set(len(l.modes.codes), []byte(modeLevels[mode]))
	l.modes.add(code, 0)
	return true
}

// settleModes takes the sources and targets of a list of ties as the two modes, where no list has that column.
func (l *loader) settleModes() error {
	hasMode := func(list *nodeList) bool {
		return list != nil && slices.ContainsFunc(list.columns, func(c *attributeColumn) bool {
			return sameText(l.Mode)(c.name)
		})
	}
	if l.Mode == "" || l.roster != nil || l.modes != nil || hasMode(l.declared) || !l.Design.Traits().Census {
		return nil
	}
	for index, tie := range l.ties.all {
		if !l.noteMode(tie.U, 0) || !l.noteMode(tie.V, 1) {
			return &Error{l.tiesName, l.lines.at(index),
				fmt.Errorf("%s or %s is both a source and a target, so the columns do not show "+
					"the modes; give `nodes=ROSTER` with the column %s, "+
					"and each node an id of its own", l.show(tie.U), l.show(tie.V), l.Mode)}
		}
	}
	return nil
}
