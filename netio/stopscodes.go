package netio

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/unsample/unsample/graph"
)

// usualCodes lists what surveys write for nobody, a refusal or someone off the roster.
var usualCodes = sync.OnceValue(func() []string {
	codes := strings.Fields("0 0.0 00 000 -1 -2 -3 -4 -5 -6 -7 -8 -9 - -- ? .a .b .c .d .r")
	for _, word := range []string{"none", "nobody", "no one", "dk", "don't know", "refused", "unknown", "missing", "na",
		"n.a.", "other"} {
		codes = append(codes, word, strings.ToUpper(word), strings.ToUpper(word[:1])+word[1:])
	}
	for length := 2; length <= 10; length++ {
		nines := strings.Repeat("9", length-1)
		for _, code := range []string{nines + "9", nines + "8", nines + "7", strings.Repeat("8", length),
			strings.Repeat("7", length)} {
			codes = append(codes, code, "-"+code)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(codes)))
})

func looksLikeCode(id string) bool {
	_, found := slices.BinarySearch(usualCodes(), id)
	return found
}

// codeTally is the evidence on one id that looks like a code, over all groups.
type codeTally struct {
	named, line int
	// isPerson says that it answered, or named someone.
	isPerson bool
	// fillsSlots says that a row names it twice running.
	fillsSlots bool
}

// checkCodes stops at an id that looks like a code for nobody and is named implausibly
// often. Read as a person, it would be the network's hub. With a roster that is certain.
func (l *loader) checkCodes(parts []*part) error {
	if !l.typed || l.roster != nil || l.anonymous || !l.Design.Traits().Egocentric && !l.Design.Traits().Census {
		return nil
	}
	tallies, mostNamed, ids := map[string]*codeTally{}, 0, 0
	for _, p := range parts {
		mostNamed, ids = mostNamed+l.tallyCodes(p, tallies), max(ids, p.IDs.Len())
	}
	for _, code := range usualCodes() {
		t := tallies[code]
		if t == nil || t.isPerson {
			continue
		}
		number, err := strconv.ParseFloat(code, 64)
		odd := err != nil || number < 0 || number > 10*float64(ids) && t.named > mostNamed/4
		// In a whole network's list of ties, a hub may well be called 0.
		often := t.named >= 4 && 2*t.named > 5*mostNamed && (l.Design.Traits().Egocentric || l.findings.Wide)
		if odd && t.named >= 2 || often || number == 0 && t.fillsSlots && l.findings.Wide {
			return &Error{l.tiesName, t.line, fmt.Errorf("%q is named %d times, and looks like a code for nobody; "+
				"give %s if it is, or %s if it is a person", code, t.named, mention("missing",
				code), mention("real-ids", code))}
		}
	}
	return nil
}

// tallyCodes adds a part's evidence, and returns how often its most named other node was named.
func (l *loader) tallyCodes(p *part, tallies map[string]*codeTally) (mostNamed int) {
	const isCode = -1
	named, own := make([]int32, p.IDs.Len()), map[graph.Node]*codeTally{}
	for _, code := range usualCodes() {
		if v, found := p.IDs.Lookup(code); found && !slices.Contains(l.RealIDs, code) && !slices.Contains(p.sampled, v) {
			if tallies[code] == nil {
				tallies[code] = &codeTally{}
			}
			named[v], own[v] = isCode, tallies[code]
		}
	}
	before := graph.Pair{U: -1}
	for index, tie := range p.ties.all {
		if named[tie.U] == isCode {
			own[tie.U].isPerson = true
		}
		if named[tie.V] != isCode {
			named[tie.V]++
		} else if t := own[tie.V]; t.named == 0 {
			t.named, t.line = 1, p.lines.at(index)
		} else {
			t.named, t.fillsSlots = t.named+1, t.fillsSlots || tie == before
		}
		before = tie
	}
	return max(0, int(slices.Max(named)))
}
