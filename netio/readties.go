package netio

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"strings"
	"unicode/utf8"

	"github.com/unsample/unsample/graph"
)

// anyLayout asks for the layout of a table of ties to be recognised.
const anyLayout = "any"

func (l *loader) readAllTies(ctx context.Context) error {
	paths := []string{l.Ties}
	if l.export != nil {
		paths = l.export.alters
	}
	for _, path := range paths {
		if err := l.readTies(ctx, path); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readTies(ctx context.Context, path string) error {
	in, err := l.open(ctx, path, tieTable)
	if err != nil {
		return err
	}
	defer in.close()
	l.tiesName = in.name
	if g, err := l.declaredGraph(in); err != nil {
		return err
	} else if g != nil {
		return l.addDeclared(in, g)
	}
	kind := tieTable
	if kind.layout = cmp.Or(l.Layout, anyLayout); l.fromFolder || len(l.Columns) > 0 {
		kind.layout = l.Layout
	}
	t, err := l.newTable(in, kind)
	if err != nil {
		return err
	}
	if t.matrix != nil {
		err = l.readMatrix(ctx, t)
	} else if l.Layout == MatrixLayout {
		err = t.errorf(0, "this is not a matrix: that holds only numbers and missing marks, with the same names for rows as for columns")
	} else if counts := l.countColumns(t); counts != nil {
		err = l.readCounts(ctx, t, counts)
	} else {
		err = l.readNominations(ctx, t)
	}
	if in.binary != "" {
		l.findings.Layout += " (" + in.binary + ")"
	}
	return err
}

// readNominations reads a table with a row for each tie or for each respondent.
func (l *loader) readNominations(ctx context.Context, t *table) error {
	c, err := l.tieColumns(t)
	if err != nil {
		return err
	}
	l.typed = !l.fromFolder
	l.describeColumns(t, c)
	promised, err := l.promisedRows(t)
	if err != nil {
		return err
	}
	respondents := &nodeList{name: t.name}
	if c.wide && l.Design.Traits().Egocentric && (l.sampled == nil || l.SampledFromSource) {
		l.sampled, l.SampledFromSource = respondents, false
	}
	if err := l.needSampled(); err != nil {
		return err
	}
	rows, lastLine, groupOf := 0, int32(0), map[graph.Code]uint64{}
	walks := newAttributeColumn("", c.walk)
	seed := maphash.MakeSeed()
	if err := l.readTieRows(ctx, t, c, func(row tieRow, extras [][]byte) error {
		if rows++; c.wide && row.line != lastLine {
			if err := l.addRespondent(respondents, t, row.U, int(row.line)); err != nil {
				return err
			}
		}
		if lastLine = row.line; extras != nil {
			if err := l.noteAnswers(t, int(row.line), row.U, c.answerColumns, extras); err != nil {
				return err
			}
			if group := maphash.Bytes(seed, cellAt(extras, c.likelyGroup)); !isMissing(cellAt(extras, c.likelyGroup)) && cmp.Or(groupOf[row.U], group) != group {
				name := t.header[c.likelyGroup]
				return t.errorf(int(row.line), "the id %s comes up in more than one %s; give --group %s if ids restart in each, or --group %s if this is one network", l.show(row.U), name, name, NoGroup)
			} else if !isMissing(cellAt(extras, c.likelyGroup)) {
				groupOf[row.U] = group
			}
		}
		if c.walk >= 0 && extras != nil && row.V != nobody && !row.absent {
			l.walkOf = append(l.walkOf, walks.level(extras[c.walk]))
		}
		if t.doubtful && !c.wide && int(row.line) == t.bodyLine && l.doubtfulRow == nil {
			first := row
			l.doubtfulRow = &first
		} else {
			l.addTie(row)
		}
		return nil
	}); err != nil {
		return err
	}
	// Some collections count a tie from both its ends.
	if rows < promised && 2*rows != promised {
		return t.errorf(0, "the file is cut short: it has %d of the %d ties that its header declares; copy it again, or delete that line", rows, promised)
	}
	saysAlter := t.header != nil && strings.HasPrefix(letters(t.header[c.targets[0]]), "alter")
	if err := l.settleFirstRow(); err != nil {
		return err
	}
	l.anonymous = l.Anonymous || l.AlterID == "" && t.canvasAlters() != nil || l.altersAreLocal(saysAlter)
	return nil
}

func (l *loader) describeColumns(t *table, c tieColumns) {
	if l.findings.Layout = "a list of ties"; c.wide {
		l.findings.Layout, l.findings.Wide = "a table with a row for each respondent", true
	}
	l.findings.Columns = nil
	for _, col := range append([]int{c.source}, c.targets...) {
		if t.header == nil {
			l.findings.Columns = append(l.findings.Columns, fmt.Sprint(col+1))
		} else {
			l.findings.Columns = append(l.findings.Columns, t.header[col])
		}
	}
	const mostSlots = 30
	if len(c.targets) > 1 && len(c.targets) <= mostSlots {
		l.slots = len(c.targets)
	}
}

func (l *loader) addRespondent(list *nodeList, t *table, code graph.Code, line int) error {
	if list.has(code) && l.Design.Traits().Adaptive {
		list.repeat(code)
		return nil
	} else if list.has(code) {
		return t.errorf(line, "the respondent %s is also on line %d; %s", l.show(code), list.lines[list.row(code)], l.repeatRemedy(t))
	}
	list.add(code, line)
	return nil
}

// meet notes a node of the file of ties.
func (l *loader) meet(code graph.Code, line int) {
	if l.roster != nil && !l.roster.members.Has(code) && l.stray == nil {
		l.stray = l.notInRoster(l.tiesName, line, code)
	}
	l.inTies.Add(code)
}

func (l *loader) addTie(row tieRow) {
	for _, code := range [2]graph.Code{row.U, row.V} {
		if code != nobody && !l.inTies.Has(code) {
			l.meet(code, int(row.line))
		}
	}
	if l.SampledFromSource && !l.sampled.members.Has(row.U) {
		l.sampled.add(row.U, int(row.line))
	}
	switch {
	case row.V == nobody:
		return
	case row.absent:
		l.findings.NonTieRows++
		return
	case row.U == row.V:
		l.findings.SelfTies++
	}
	l.ties.add(row.Pair)
	l.lines.add(int(row.line))
}

func (l *loader) notInRoster(file string, line int, code graph.Code) error {
	_, id := l.split(l.ids.Name(code))
	remedy := "add it there, or correct it (ids are text, so 007 is not 7)"
	if looksLikeCode(id) {
		remedy = fmt.Sprintf("if it stands for nobody give --missing=%s, or else %s", id, remedy)
	} else if !utf8.ValidString(id) {
		remedy = "save both files as UTF-8, or " + remedy
	}
	return &Error{file, line, fmt.Errorf("the id %s is not in the roster %s; %s", l.show(code), l.roster.name, remedy)}
}
