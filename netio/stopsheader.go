package netio

import (
	"fmt"

	"github.com/unsample/unsample/graph"
)

// settleFirstRow decides whether a first row of unfamiliar words is a tie or a
// header: ids come up again, and the names of columns do not.
func (l *loader) settleFirstRow() error {
	row := l.heldRow
	if row == nil {
		return nil
	}
	isID := func(code graph.Code) bool {
		listed := func(list *nodeList) bool {
			return list.has(code) && (!list.mayBeHeader || list.codes[0] != code || l.roster == nil || l.roster.has(row.V))
		}
		return code != nobody && l.inTies.Has(code) || listed(l.roster) || listed(l.sampled)
	}
	switch {
	case isID(row.U) || isID(row.V):
		later, laterLines := l.ties, l.lines // a walk's first step must stay first
		l.ties, l.lines = pairStore{}, lineLog{}
		l.addTie(*row)
		l.ties.batches, l.ties.count = append(l.ties.batches, later.batches...), l.ties.count+later.count
		l.lines.join(laterLines)
		return nil
	case l.roster != nil || l.Sampled != "":
		return nil
	}
	return &Error{l.tiesName, int(row.line),
		fmt.Errorf("cannot tell whether the row with %s is a header or a tie; make the first row source,target",
			l.show(row.U))}
}

// settleLists does the same for the lists.
func (l *loader) settleLists() error {
	for _, list := range []*nodeList{l.sampled, l.roster} {
		if list == nil || len(list.codes) == 0 {
			continue
		}
		// Files that were joined repeat their header; the folders that we write never do.
		again := l.ids.Code([]byte(list.heading))
		if list.has(again) && !l.inTies.Has(again) && !l.fromFolder {
			list.drop(func(code graph.Code) bool { return code == again })
		}
		if !list.mayBeHeader {
			continue
		}
		first, other := list.codes[0], l.roster
		if list == l.roster {
			other = l.sampled
		}
		switch {
		case l.inTies.Has(first) || other.has(first) && (!other.mayBeHeader || other.codes[0] != first):
			list.mayBeHeader = false
		case len(list.columns) > 0 && list == l.roster ||
			list == l.sampled && l.roster != nil && (!l.roster.has(first) || len(l.roster.columns) > 0):
			list.takeFirstAsHeader()
		default:
			return &Error{list.name, int(list.lines[0]),
				fmt.Errorf("cannot tell whether %s is a header or a node without ties; make the first row id",
					l.show(first))}
		}
	}
	return nil
}
