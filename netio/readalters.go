package netio

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// numberRun is the numbers that one respondent's alters have.
type numberRun struct{ count, least, most int }

// alterNumbers is what the targets are like as numbers.
type alterNumbers struct {
	runs    map[graph.Code]numberRun
	targets graph.CodeSet
	// small says that none is larger than a list is long, unique that none comes twice, and rising that each
	// is above the last.
	small, unique, rising, namesSelf bool
}

// measureNumbers returns nil as soon as the targets are neither small nor unique. Cost:
// linear, and constant for most real ids.
func (l *loader) measureNumbers() *alterNumbers {
	const mostAlters, leastUnique = 250, 20
	n := &alterNumbers{runs: map[graph.Code]numberRun{}, small: true, unique: l.roster == nil &&
		l.ties.count >= leastUnique, rising: true}
	seen, last := map[graph.Pair]bool{}, -1
	for _, tie := range l.ties.all {
		_, id := l.split(l.ids.Name(tie.V))
		number, err := strconv.Atoi(strings.TrimLeftFunc(strings.TrimSuffix(id, ".0"), func(r rune) bool {
			return !unicode.IsDigit(r)
		}))
		n.small, n.unique = n.small && number <= mostAlters, n.unique && !n.targets.Has(tie.V)
		if err != nil || !n.small && !n.unique {
			return nil
		}
		if n.targets.Add(tie.V); !seen[tie] {
			r, known := n.runs[tie.U]
			if !known {
				r.least = number
			}
			n.runs[tie.U], seen[tie] = numberRun{r.count + 1, min(r.least, number), max(r.most, number)}, true
		}
		n.rising, n.namesSelf, last = n.rising && number > last, n.namesSelf || tie.U == tie.V, number
	}
	return n
}

// altersAreLocal reports whether the targets number each respondent's alters, or all alters in turn, and so
// are not people's ids.
func (l *loader) altersAreLocal() bool {
	traits := l.Design.Traits()
	atRandom := traits.Egocentric && !traits.Adaptive
	if l.AlterID != "" || !l.typed || l.Mode != "" || l.ties.count == 0 || !atRandom && !l.saysAlter {
		return false
	}
	n := l.measureNumbers()
	if n == nil || len(n.runs) < 2 {
		return false
	}
	restarts, unbroken, longest, apart := 0, 0, 0, true
	for source, r := range n.runs {
		unbroken += indicator(r.most-r.least+1 == r.count)
		restarts += indicator(r.most-r.least+1 == r.count && r.least <= 1)
		longest, apart = max(longest, r.count), apart && !n.targets.Has(source)
	}
	// A table of all dyads lists everyone for everyone, and a flag says which are ties.
	isFlag := func(w *watchedColumn) bool { return !w.ignored && len(w.levels) <= 2 }
	if longest >= len(n.runs) && !apart && slices.ContainsFunc(l.watched, isFlag) && l.listsAllPairs() {
		return false
	}
	inTurn := n.unique && (5*unbroken >= 4*len(n.runs) || n.rising && len(n.runs) > 4)
	return longest > 1 && (inTurn || n.small && 5*restarts >= 4*len(n.runs) &&
		(l.saysAlter || n.namesSelf || apart && len(n.runs) > 4))
}

// forgetAlters keeps only how many alters each respondent listed, their traits, and how many pairs of them are tied.
func (l *loader) forgetAlters(ctx context.Context) error {
	if traits := l.Design.Traits(); !traits.Egocentric || traits.Adaptive {
		return fileErrorf(l.tiesName, "alters are numbered within each respondent, so they do not make a network "+
			"of the %s design; leave `design` out, or give `alter-id=COLUMN` if a column identifies "+
			"them", l.Design.Name())
	}
	listed := map[graph.Pair]bool{}
	for index, tie := range l.ties.all {
		if !l.sampled.has(tie.U) {
			return &Error{l.tiesName, l.lines.at(index),
				fmt.Errorf("the id %s has alters but is not among the respondents in %s; "+
					"add it there", l.show(tie.U), l.sampled.name)}
		}
		if !listed[tie] {
			listed[tie] = true
			l.answersOf(tie.U).Listed++
			l.alterOf, l.alterRows = append(l.alterOf, tie.U), append(l.alterRows, graph.Node(index))
		}
	}
	l.relation, l.lines, l.inTies, l.strays, l.findings.SelfTies = relation{}, lineLog{}, graph.CodeSet{}, nil, 0
	for _, code := range l.sampled.codes {
		l.meet(code, 0)
	}
	if l.roster != nil && len(l.roster.codes) == len(l.sampled.codes) { // it lists the respondents, not the population
		l.Nodes = ""
	}
	if s := l.findings.Schemas[len(l.findings.Schemas)-1]; !l.findings.Wide && len(l.watched) > 0 {
		s.give(AttributeRole, s.with(Unused)...)
		s.state("anonymous", "")
	}
	if l.export != nil && l.export.unchosen != nil && l.inspecting {
		l.warnf("commands that use the ties among alters stop here: %v", l.export.unchosen)
	}
	return l.readAlterTies(ctx, listed)
}

// numberAlters returns the anonymous alters with the columns that describe them, or nil if there are none.
func (l *loader) numberAlters(numbering *graph.Numbering) *sample.Alters {
	if l.alterOf == nil || l.findings.Wide || l.findings.OutsideTies > 0 || len(l.strays) > 0 {
		return nil
	}
	alters := &sample.Alters{}
	for _, ego := range l.alterOf {
		alters.Of = append(alters.Of, numbering.Node(ego))
	}
	for _, w := range l.watched {
		if len(w.levels) > 0 && len(w.levels) <= mostLevels {
			byRow := w.byRow(len(w.values), l.warnf)
			alters.Attributes = append(alters.Attributes, byRow.Pick(l.alterRows))
		}
	}
	return alters
}
