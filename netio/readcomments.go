package netio

import (
	"regexp"
	"strconv"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio/internal/graphfile"
)

var (
	snapCounts   = regexp.MustCompile(`(?m)^#\s*Nodes:\s*(\d+)\s+Edges:\s*(\d+)`)
	konectHeader = regexp.MustCompile(`\A\s*%\s*(sym|asym|bip)\s+(\w+)\s*(?:%\s*(\d+)[ \t]+(\d+)(?:[ \t]+(\d+))?)?`)
)

// comments is what the comments above a file of SNAP or KONECT declare; a count is 0 if they do not.
type comments struct {
	rows int
	// numbered counts the nodes of each mode, which KONECT numbers from 1.
	numbered [2]int
	twoMode  bool
}

// applyComments reads those comments, and changes the schema as they say.
func (l *loader) applyComments(t *table, s *tieSchema) (c comments, err error) {
	count := func(digits string) int {
		n, _ := strconv.Atoi(digits) // none reads as 0, and too many as the largest
		return n
	}
	nodes := 0
	if match := snapCounts.FindStringSubmatch(t.preamble); match != nil {
		nodes, c.rows, l.findings.Layout = count(match[1]), count(match[2]), "a list of ties from SNAP"
	} else if match := konectHeader.FindStringSubmatch(t.preamble); match != nil {
		c = comments{count(match[3]), [2]int{count(match[4]), count(match[5])}, match[1] == "bip"}
		nodes, l.findings.Layout, s.unnamed = max(c.numbered[0], c.numbered[1]), "a list of ties from KONECT", false
		l.undirected = l.undirected || match[1] == "sym"
		if match[2] == "dynamic" && s.values != nil && !s.settled {
			return c, t.errorf(1, "the network is dynamic: a row with -1 removes a tie; give the ties of one moment, "+
				"or `where='3>0'` for all that ever were")
		}
	}
	if nodes > graph.MaxNodes {
		return c, t.errorf(0, "the header claims %d nodes, and the limit is %d; check the file", nodes, graph.MaxNodes)
	}
	if c.twoMode {
		s.idStyles[s.targets[0].col].prefix = graphfile.SecondModePrefix
		return c, l.needMode(t.input)
	}
	return c, nil
}

// checkComments holds a whole network to its comments, and adds the nodes that have no ties.
// A sample may keep the comments of its network.
func (l *loader) checkComments(t *table, c comments, rows int) error {
	if !l.Design.Traits().Census {
		return nil
	}
	if rows < c.rows && 2*rows != c.rows { // some collections count a tie from both its ends
		return t.errorf(0, "the file is cut short: it has %d of the %d ties that its header declares; "+
			"copy it again, or delete that line", rows, c.rows)
	}
	if l.roster != nil || l.column != "" || !c.twoMode && !l.numbersUpTo(c.numbered[0]) {
		return nil
	}
	if err := l.hold(t.name, 72*int64(c.numbered[0]+c.numbered[1])); err != nil {
		return err
	}
	for mode, prefix := range []string{"", graphfile.SecondModePrefix}[:1+indicator(c.twoMode)] {
		for number := range c.numbered[mode] {
			code := l.ids.Code([]byte(prefix + strconv.Itoa(number+1)))
			if l.meet(code, 0); c.twoMode {
				l.noteMode(code, mode)
			}
		}
	}
	return nil
}

// numbersUpTo reports whether the ties' ids are all among the numbers from 1 to n.
func (l *loader) numbersUpTo(n int) bool {
	for _, tie := range l.ties.all {
		if (tie.U|tie.V)&1 != 0 || min(tie.U, tie.V) == 0 || int(max(tie.U, tie.V)>>1) > n {
			return false
		}
	}
	return true
}
