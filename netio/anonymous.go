package netio

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
)

// altersAreLocal reports whether the targets number each respondent's alters, or
// all alters in turn, and so are not the ids of people. Cost: linear, and constant for most real ids.
func (l *loader) altersAreLocal(saysAlter bool) bool {
	const mostAlters, leastRunning = 250, 20
	if l.AlterID != "" || l.fromFolder || l.ties.count == 0 || l.Design != design.Ego && !saysAlter {
		return false
	}
	type run struct{ count, least, most int }
	runs, seen := map[graph.Code]run{}, map[graph.Pair]bool{}
	var targets graph.CodeSet
	numbered, running, namesSelf := true, saysAlter && l.roster == nil && l.ties.count >= leastRunning, false
	for _, tie := range l.ties.all {
		_, id := l.split(l.ids.Name(tie.V))
		number, err := strconv.Atoi(strings.TrimLeftFunc(strings.TrimSuffix(id, ".0"), func(r rune) bool { return !unicode.IsDigit(r) }))
		numbered, running = numbered && err == nil && number <= mostAlters, running && err == nil && !targets.Has(tie.V)
		if !numbered && !running {
			return false
		}
		if targets.Add(tie.V); !seen[tie] {
			r, known := runs[tie.U]
			if !known {
				r.least = number
			}
			runs[tie.U], seen[tie], namesSelf = run{r.count + 1, min(r.least, number), max(r.most, number)}, true, namesSelf || tie.U == tie.V
		}
	}
	restarts, unbroken, longest, apart := 0, 0, 0, true
	for source, r := range runs {
		if r.most-r.least+1 == r.count {
			if unbroken++; r.least <= 1 {
				restarts++
			}
		}
		longest, apart = max(longest, r.count), apart && !targets.Has(source)
	}
	return longest > 1 && len(runs) > 1 && (running && 5*unbroken >= 4*len(runs) || numbered && 5*restarts >= 4*len(runs) && (saysAlter || namesSelf || apart && len(runs) > 4))
}

// forgetAlters keeps only how many alters each respondent listed, and how many pairs of them are tied.
func (l *loader) forgetAlters(ctx context.Context) error {
	if l.Design != design.Ego {
		return &Error{File: l.tiesName, Err: fmt.Errorf("alters are numbered within each respondent, so they do not make a network of the %s design; leave --design out, or give --alter-id COLUMN if a column identifies them", l.Design.Name())}
	}
	listed := map[graph.Pair]bool{}
	for index, tie := range l.ties.all {
		if !l.sampled.has(tie.U) {
			return &Error{l.tiesName, l.lines.at(index), fmt.Errorf("the id %s has alters but is not among the respondents in %s; add it there", l.show(tie.U), l.sampled.name)}
		}
		if !listed[tie] {
			listed[tie] = true
			l.answersOf(tie.U).Listed++
		}
	}
	l.ties, l.lines, l.inTies, l.stray, l.findings.SelfTies = pairStore{}, lineLog{}, graph.CodeSet{}, nil, 0
	for _, code := range l.sampled.codes {
		l.meet(code, 0)
	}
	if l.roster != nil && len(l.roster.codes) == len(l.sampled.codes) { // it lists the respondents, not the population
		l.Nodes = ""
	}
	if l.export != nil {
		return l.readAlterTies(ctx, l.export.alterTies, listed)
	} else if l.AlterTies != "" {
		return l.readAlterTies(ctx, []string{l.AlterTies}, listed)
	}
	return nil
}

func (l *loader) readAlterTies(ctx context.Context, paths []string, listed map[graph.Pair]bool) error {
	closed, strays := map[[3]graph.Code]bool{}, 0
	for _, path := range paths {
		if err := l.eachAlterTie(ctx, path, func(ego graph.Code, pair graph.Pair) {
			if !l.sampled.has(ego) || len(listed) > 0 && (!listed[graph.Pair{U: ego, V: pair.U}] || !listed[graph.Pair{U: ego, V: pair.V}]) {
				strays++
			} else if key := [3]graph.Code{ego, pair.U, pair.V}; pair.U != pair.V && !closed[key] {
				closed[key] = true
				l.answersOf(ego).TiedPairs++
			}
		}); err != nil {
			return err
		}
	}
	for _, code := range l.sampled.codes {
		if a := l.answersOf(code); len(paths) > 0 {
			a.AskedPairs = max(a.Listed*(a.Listed-1)/2, a.TiedPairs)
		}
	}
	if strays > 0 {
		l.warnf("left out %d ties among alters whom their respondent did not list", strays)
	}
	return nil
}

func (l *loader) eachAlterTie(ctx context.Context, path string, visit func(ego graph.Code, pair graph.Pair)) error {
	t, err := l.openTable(ctx, path, tieTable)
	if err != nil {
		return err
	}
	defer t.close()
	group, ends := t.find(l.column), t.alterTieColumns()
	if ends == nil {
		ends = slices.DeleteFunc(t.dataColumns(3), func(col int) bool { return col == group })
	}
	if len(ends) < 3 {
		return t.errorf(0, "a table of ties among alters has three columns: the respondent and two alters")
	}
	c := tieColumns{strength: t.strengthColumn(ends[:3], answerColumns{-1, -1, -1, -1, -1}), blankIsNoTie: true}
	return t.each(ctx, func(line int, fields [][]byte) (err error) {
		var codes [3]graph.Code
		for i, col := range ends[:3] {
			if l.isNobody(fields[col]) || c.rulesOut(fields) {
				return nil
			}
			if codes[i], err = l.listedCode(t.input, line, groupAt(fields, group), fields[col]); err != nil {
				return err
			}
		}
		visit(codes[0], graph.Pair{U: codes[1], V: codes[2]}.Sorted())
		return l.hold(t.name, 48)
	})
}

// countColumns describe a table with a row for each respondent, whose alters have traits but no names.
type countColumns struct {
	answerColumns
	id int
	// slots lists the columns of each alter's traits, and pairs those that say if two alters are tied.
	slots map[string][]int
	pairs []int
}

var (
	digits      = regexp.MustCompile(`\d+`)
	pairOfSlots = regexp.MustCompile(`(?i)\d[\W_]*to[\W_]*\d`)
)

// countColumns returns nil unless the table is of that kind.
func (l *loader) countColumns(t *table) *countColumns {
	if t.header == nil || len(l.Columns) > 0 || l.AlterID != "" || l.Layout == EdgeLayout || t.canvasAlters() != nil || t.alterTieColumns() != nil {
		return nil
	}
	c := &countColumns{answerColumns: l.answerColumns(t), id: -1, slots: map[string][]int{}}
	columns := slices.DeleteFunc(t.dataColumns(1), c.holds)
	if len(t.withRole(columns, targetRole)) > 0 {
		return nil
	}
	for _, f := range t.families(columns) {
		first := t.header[f.columns[0]]
		switch {
		case nominationStem.MatchString(f.stem):
			return nil
		case pairOfSlots.MatchString(first) || strings.Join(digits.FindAllString(first, -1), "") == "12":
			c.pairs = append(c.pairs, f.columns...)
		case len(f.columns) > 1 && strings.HasPrefix(f.stem, "alter"):
			for _, col := range f.columns {
				slot := digits.FindString(t.header[col])
				c.slots[slot] = append(c.slots[slot], col)
			}
		}
	}
	if len(c.slots) == 0 && (c.total < 0 || l.Total != "" && c.pairs == nil && len(t.families(columns)) > 0) {
		return nil
	}
	if ids := t.withRole(columns, sourceRole, nodeRole); len(ids) > 0 {
		c.id = t.respondentColumn(ids)
	}
	return c
}

func (l *loader) readCounts(ctx context.Context, t *table, c *countColumns) error {
	l.anonymous, l.findings.Layout = true, "a table with a row for each respondent"
	shown := &nodeList{name: t.name}
	err := t.each(ctx, func(line int, fields [][]byte) error {
		id := cellAt(fields, c.id)
		if c.id < 0 {
			id = strconv.AppendInt(nil, int64(len(shown.codes)+1), 10)
		} else if isMissing(id) {
			return t.errorf(line, "the row has no %s; fill it in", t.header[c.id])
		}
		code, err := l.listedCode(t.input, line, groupAt(fields, c.group), id)
		if err != nil {
			return err
		}
		if err := l.addRespondent(shown, t, code, line); err != nil {
			return err
		}
		if err := l.noteAnswers(t, line, code, c.answerColumns, fields); err != nil {
			return err
		}
		a, known := l.answersOf(code), func(col int) bool { return !isMissing(fields[col]) }
		if !a.HasTotal && len(c.slots) == 0 {
			shown.remove(code)
			l.findings.Unanswered++
		}
		for _, traits := range c.slots {
			if slices.ContainsFunc(traits, known) {
				a.Listed++
			}
		}
		for _, col := range c.pairs {
			if cell := fields[col]; saysNoTie(cell) {
				a.AskedPairs++
			} else if !l.isNobody(cell) {
				a.AskedPairs, a.TiedPairs = a.AskedPairs+1, a.TiedPairs+1
			}
		}
		return l.hold(t.name, 150)
	})
	if l.sampled == nil || l.SampledFromSource {
		l.sampled = shown
	}
	return err
}
