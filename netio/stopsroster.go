package netio

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/unsample/unsample/graph"
)

// stray is the first sight of an id that is not on the roster.
type stray struct {
	code graph.Code
	file string
	line int
}

// settleStrays stops at ids that are not on the roster, or leaves them out if that is asked for or the files
// are only inspected.
func (l *loader) settleStrays() error {
	if l.roster == nil {
		return nil
	}
	for i := 0; l.sampled != nil && i < len(l.sampled.codes); i++ {
		if code := l.sampled.codes[i]; !l.roster.has(code) && !l.inTies.Has(code) {
			l.strays = append(l.strays, stray{code, l.sampled.name, int(l.sampled.lines[i])})
		}
	}
	if len(l.strays) == 0 {
		return nil
	}
	unusable := l.Design.Traits().Steps || len(l.roster.codes) == 0 ||
		l.sampled != nil && !slices.ContainsFunc(l.sampled.codes, l.roster.has) ||
		!slices.ContainsFunc(l.roster.codes, l.inTies.Has)
	if !l.DropOutside && !l.inspecting || unusable {
		return l.errStrays()
	}
	counts := l.dropStrays()
	if l.inspecting {
		l.findings.Unmatched = l.matchStrays(l.strays, counts)
	}
	if l.DropOutside {
		l.warnf("left out %d ids that are not in the roster %s, with the %d ties that name them", len(l.strays),
			l.roster.name, l.findings.OutsideTies)
	} else {
		l.warnf("%v. Other commands stop at this, and the counts above leave such ids out", l.errStrays())
	}
	return nil
}

// dropStrays takes the strays out of the ties and the lists, and returns the number of ties of each.
func (l *loader) dropStrays() map[graph.Code]int {
	counts, anyone := map[graph.Code]int{}, l.roster.codes[0]
	for _, batch := range l.ties.batches {
		for i, tie := range batch {
			if !l.roster.has(tie.U) || !l.roster.has(tie.V) {
				counts[tie.U] += indicator(!l.roster.has(tie.U))
				counts[tie.V] += indicator(!l.roster.has(tie.V))
				batch[i] = graph.Pair{U: anyone, V: anyone} // a tie to oneself is none, and keeps the places of the others
				l.findings.OutsideTies++
			}
		}
	}
	isStray := func(code graph.Code) bool { return !l.roster.has(code) }
	l.sampled.drop(isStray)
	l.declared.drop(isStray)
	return counts
}

func (l *loader) errStrays() error {
	first := l.strays[0]
	_, id := l.split(l.ids.Name(first.code))
	remedy := "add it there, or correct it (ids are text, so 007 is not 7)"
	if match := l.matchStrays(l.strays[:1], nil)[0].Match; looksLikeCode(id) {
		remedy = fmt.Sprintf("if it stands for nobody give %s, or else %s", mention("missing", id), remedy)
	} else if !utf8.ValidString(id) {
		remedy = "save both files as UTF-8, or " + remedy
	} else if match != "" {
		remedy = fmt.Sprintf("it has %q; %s", clip(match), remedy)
	}
	return &Error{first.file, first.line,
		fmt.Errorf("the id %s is not in the roster %s; %s. `unsample check` lists all such ids (%d) "+
			"for `aliases`, and `outside=drop` leaves them out", l.show(first.code), l.roster.name, remedy, len(l.strays))}
}

// looseID returns an id without its case, accents and punctuation, and with its words in order.
func looseID(id string) string {
	words := strings.FieldsFunc(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) && r < 0x370 {
			return -1
		}
		return r
	}, norm.NFD.String(plainID(id))), func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSpace(r) })
	slices.Sort(words)
	return strings.Join(words, " ")
}

// matchStrays finds the ids of each stray's group that are nearest by Levenshtein's distance. Numbers match only
// in another spelling. Cost: O(strays × roster), up to a limit after which only such spellings are looked for.
func (l *loader) matchStrays(strays []stray, counts map[graph.Code]int) (unmatched []Unmatched) {
	type entry struct{ id, plain, loose string }
	groups, spellings := map[string][]entry{}, map[string][]string{}
	for _, code := range l.roster.codes {
		group, id := l.split(l.ids.Name(code))
		e := entry{id, plainID(id), looseID(id)}
		groups[group], spellings[group+groupMark+e.loose] = append(groups[group], e),
			append(spellings[group+groupMark+e.loose], id)
	}
	comparisons := 5_000_000
	for _, s := range strays {
		group, id := l.split(l.ids.Name(s.code))
		plain, loose := plainID(id), looseID(id)
		distances := map[string]int{}
		for _, other := range spellings[group+groupMark+loose] {
			distances[other] = 0
		}
		limit := min(4, max(1, utf8.RuneCountInString(loose)/4))
		for i := 0; i < len(groups[group]) && comparisons > 0 && letters(id) != ""; i, comparisons = i+1, comparisons-1 {
			e := groups[group][i]
			if strings.Contains(" "+e.loose+" ", " "+loose+" ") && e.loose != loose { // a first name alone
				distances[e.id] = limit + 1
			} else if max(len(e.loose)-len(loose), len(loose)-len(e.loose)) <= 2*limit {
				if d := min(levenshtein.ComputeDistance(loose, e.loose),
					levenshtein.ComputeDistance(plain, e.plain)); d <= limit {
					distances[e.id] = d
				}
			}
		}
		near := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
			return cmp.Or(distances[a]-distances[b], strings.Compare(a, b))
		})
		u := Unmatched{Group: group, Typed: id, Count: counts[s.code],
			Others: append([]string{}, near[:min(len(near), 4)]...)}
		if len(near) > 0 && distances[near[0]] <= limit && (len(near) == 1 || distances[near[1]] > distances[near[0]]) &&
			(distances[near[0]] == 0 || !hasDigit(id)) {
			u.Match, u.Others = near[0], u.Others[1:]
		}
		unmatched = append(unmatched, u)
	}
	return unmatched
}
