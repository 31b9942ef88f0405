package netio

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/dustin/go-humanize"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Findings say how a survey was read, and what looks wrong. A share that does not apply is nil.
type Findings struct {
	Layout string `json:"layout"`
	// Wide says that a row is a respondent. Columns are those of the source and the targets.
	Wide    bool     `json:"-"`
	Columns []string `json:"columns,omitempty"`
	Design  string   `json:"design"`
	Counts
	// PopulationKnown is false if Nodes counts only the ids seen.
	PopulationKnown bool          `json:"population_known"`
	Groups          []GroupCounts `json:"groups,omitempty"`
	Attributes      []string      `json:"attributes"`
	Anonymous       bool          `json:"anonymous_alters"`

	Silent int `json:"silent_respondents"`
	// Unanswered counts the rows that were left out for giving no number of ties.
	Unanswered   int `json:"unanswered"`
	NeverNamed   int `json:"never_named"`
	SelfTies     int `json:"self_ties"`
	RepeatedTies int `json:"repeated_ties"`
	NonTieRows   int `json:"non_tie_rows"`
	KnownTies    int `json:"known_ties"`

	// Reciprocity is the share of the rows between two respondents that are also listed the other way.
	Reciprocity *float64 `json:"reciprocity"`
	// Directed says that rows were read as nominations, some of them one-way.
	Directed bool `json:"one_way_nominations"`
	// ReportingRate is the share of an ego's ties that it names, where that is corrected for.
	ReportingRate *float64 `json:"reporting_rate"`
	Cap           int      `json:"cap,omitempty"`
	ShareAtCap    *float64 `json:"share_at_cap"`

	// Refusals counts those who gave only a code of `refused`, and OutsideTies the ties left out for an end
	// that is not on the roster.
	Refusals    int `json:"refusals"`
	OutsideTies int `json:"outside_ties"`

	// Schemas and Unmatched quote paths and ids. Only Inspect fills in Unmatched.
	Schemas   []*Schema   `json:"schema"`
	Unmatched []Unmatched `json:"unmatched,omitempty"`

	NearDuplicates [][]string `json:"near_duplicates"`
	// Warnings may quote ids and paths.
	Warnings []string `json:"warnings"`

	mutual bool
	traits sample.Traits
}

// Counts are the sizes of a survey or of one of its groups.
type Counts struct {
	Nodes   int `json:"nodes"`
	Ties    int `json:"ties"`
	Sampled int `json:"sampled"`
	IDs     int `json:"ids"`
}

// GroupCounts are the sizes of one group.
type GroupCounts struct {
	Group string `json:"group"`
	Counts
}

// noteRows notes what the rows of ties turned out to be.
func (l *loader) noteRows(found sample.Found, samples []*sample.Sample) {
	f := &l.findings
	if reciprocity := found.Reciprocity(); !math.IsNaN(reciprocity) {
		f.Reciprocity = &reciprocity
	}
	f.RepeatedTies, f.mutual = found.Repeats, l.Mutual
	f.Directed = found.Nominations && found.OneWay > 0
	if l.ReportingRate > 0 && l.ReportingRate < 1 {
		f.ReportingRate = &l.ReportingRate
	} else if l.ReportingRate == sample.EstimateRate && f.Directed {
		f.ReportingRate = f.Reciprocity
	}
	egos, full, above, limit := 0, 0, 0, cmp.Or(l.MaxNominations, l.slots)
	for _, s := range samples {
		for i := 0; i < len(s.Sampled()) && s.Traits().Egocentric; i++ {
			egos, f.Silent = egos+1, f.Silent+indicator(s.Reported(i) == 0)
			full, above = full+indicator(s.Reported(i) >= float64(limit)), above+indicator(s.Named(s.Sampled()[i]) > limit)
		}
	}
	l.noteCap(egos, full, above)
}

func (l *loader) noteCap(egos, full, above int) {
	f := &l.findings
	if f.Cap = cmp.Or(l.MaxNominations, l.slots); f.Cap == 0 || egos == 0 {
		return
	}
	f.ShareAtCap = new(float64(full) / float64(egos))
	if above > 0 && l.MaxNominations > 0 {
		l.warnf("%d respondents name more than the cap of %d; their counts are taken as lower bounds too", above, f.Cap)
	}
}

// describe completes the findings from the samples.
func (l *loader) describe(samples []*sample.Sample) {
	f := &l.findings
	f.Design, f.traits, f.Anonymous = l.Design.Name(), l.Design.Traits(), l.anonymous
	f.Attributes, f.NearDuplicates, f.Warnings = []string{}, [][]string{}, append([]string{}, f.Warnings...)
	for _, a := range samples[0].Attributes {
		f.Attributes = append(f.Attributes, a.Name)
	}
	for _, s := range samples {
		c := Counts{s.Population(), s.Ties(), len(s.Sampled()), s.IDs.Len()}
		if s.Traits().Census {
			c.Sampled = s.Population()
		}
		for v := range graph.Node(c.IDs) {
			f.NeverNamed += indicator(s.Graph.Degree(v) == 0 && !s.IsSampled(v))
		}
		if f.NeverNamed += c.Nodes - c.IDs; l.anonymous {
			for i := range s.Sampled() {
				c.Ties += int(s.Reported(i))
			}
			f.NeverNamed = 0
		}
		if s.Known() != nil {
			f.KnownTies += s.Known().Ties()
		}
		f.Counts = Counts{f.Nodes + c.Nodes, f.Ties + c.Ties, f.Sampled + c.Sampled, f.IDs + c.IDs}
		if s.Group() != "" {
			f.Groups = append(f.Groups, GroupCounts{s.Group(), c})
		}
		const mostCompared = 200_000
		if l.inspecting || len(s.IDs.Texts()) <= mostCompared {
			f.NearDuplicates = append(f.NearDuplicates, nearDuplicates(s.IDs)...)
		}
	}
	if len(f.NearDuplicates) > 0 {
		var sets []string
		for _, set := range f.NearDuplicates[:min(len(f.NearDuplicates), 13)] {
			sets = append(sets, strings.Join(set, " and "))
		}
		l.warnf("some ids differ only in how they are written, and count as different nodes: %s", listSome(sets))
	}
}

// plainID returns an id in lower case, with single spaces and Unicode's usual forms, or, if it is a whole
// number, in plain digits.
func plainID(id string) string {
	if c := id[0]; c >= '0' && c <= '9' || c == '+' {
		if strings.Trim(id, "0123456789") == "" {
			return cmp.Or(strings.TrimLeft(id, "0"), "0")
		}
		if x, err := strconv.ParseFloat(id, 64); err == nil && x == math.Trunc(x) && x < 1e22 {
			return strconv.FormatFloat(x, 'f', 0, 64)
		}
	}
	if id = norm.NFKC.String(id); strings.Contains(id, "  ") {
		id = strings.Join(strings.Fields(id), " ")
	}
	return strings.ToLower(id)
}

// nearDuplicates returns the sets of ids that have the same plain form. Cost: O(ids log ids).
func nearDuplicates(ids *graph.IDs) (sets [][]string) {
	spellings := map[string][]string{}
	for _, id := range ids.Texts() {
		if plain := plainID(id); plain != id {
			spellings[plain] = append(spellings[plain], id)
		}
	}
	for plain, set := range spellings {
		if _, found := ids.Lookup(plain); found {
			set = append(set, plain)
		}
		if len(set) > 1 {
			sets = append(sets, set)
		}
	}
	slices.SortFunc(sets, slices.Compare)
	return sets
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
func comma(n int) string           { return humanize.Comma(int64(n)) }

// Summary says in a phrase what was read.
func (f *Findings) Summary() string {
	ties, nodes, sampled := comma(f.Ties)+" ties", comma(f.Nodes)+" nodes", comma(f.Sampled)
	if !f.PopulationKnown {
		nodes = comma(f.Nodes) + " ids"
	}
	if len(f.Groups) > 0 {
		nodes += " in " + comma(len(f.Groups)) + " groups"
	}
	switch {
	case f.Anonymous && !f.PopulationKnown:
		return comma(f.Ties) + " anonymous alters of " + sampled + " egos"
	case f.Anonymous:
		return comma(f.Ties) + " anonymous alters of " + sampled + " egos among " + nodes
	}
	return fmt.Sprintf(f.traits.Summary, ties, sampled, nodes)
}

// Summarize says in a phrase what some samples hold.
func Summarize(samples ...*sample.Sample) string {
	l := &loader{Source: Source{Design: samples[0].Design()}, findings: Findings{PopulationKnown: true}}
	l.anonymous = samples[0].Anonymous()
	l.describe(samples)
	return l.findings.Summary()
}

// OnReciprocity says in a sentence how one-way nominations were dealt with. It is "" if there are none.
func (f *Findings) OnReciprocity() string {
	var returned string
	if f.Reciprocity != nil {
		returned = "Reciprocity: " + percent(*f.Reciprocity) + " of the nominations between two respondents are returned"
	}
	switch {
	case f.Reciprocity == nil && f.ReportingRate == nil:
		return ""
	case f.mutual:
		return returned + ". Only those are ties, and estimates keep that share of the nominations of non-respondents."
	case f.ReportingRate != nil:
		return strings.TrimPrefix(returned+". ",
			". ") + "Estimates are corrected for a reporting rate of " + percent(*f.ReportingRate) + "."
	case *f.Reciprocity == 0 && !f.Directed:
		return "Reciprocity: no pair is listed both ways, so each row is taken as a tie without direction."
	}
	return returned + "."
}

// Sentences say how the survey was read, without any id or path.
func (f *Findings) Sentences() (lines []string) {
	lines = append(lines, fmt.Sprintf("Read as %s: %s.", f.Layout, f.Summary()))
	add := func(count int, text string) {
		if count > 0 {
			lines = append(lines, text+": "+comma(count)+".")
		}
	}
	if last := len(f.Columns) - 1; last > 4 {
		lines = append(lines, fmt.Sprintf("Ties run from the column %s to the %d columns %s … %s.", f.Columns[0], last,
			f.Columns[1], f.Columns[last]))
	} else if last > 0 {
		lines = append(lines, fmt.Sprintf("Ties run from the column %s to %s.", f.Columns[0], listSome(f.Columns[1:])))
	}
	if f.Anonymous {
		lines = append(lines, "Alters cannot be matched across respondents, so only counts are used; "+
			"`alter-id` names a column that identifies them.")
	}
	if len(f.Attributes) > 0 {
		lines = append(lines, "Attributes: "+listSome(f.Attributes)+".")
	}
	add(f.Silent, "Respondents who named nobody")
	add(f.Unanswered, "Rows left out for giving no number of ties")
	add(f.Refusals, "Refusals, taken as non-respondents")
	add(f.OutsideTies, "Ties to someone who is not on the roster, left out")
	add(f.NeverNamed, "Nodes that nobody named")
	add(f.SelfTies, "Ties of a node to itself, left out")
	add(f.RepeatedTies, "Repeated ties, counted once")
	add(f.NonTieRows, "Rows whose value says that there is no tie")
	add(f.KnownTies, "Ties between two non-respondents, taken as known")
	add(len(f.NearDuplicates), "Sets of ids that differ only in how they are written")
	if f.ShareAtCap != nil {
		lines = append(lines, fmt.Sprintf("Respondents at the cap, or the table's width, of %d nominations: %s.", f.Cap,
			percent(*f.ShareAtCap)))
	}
	if reciprocity := f.OnReciprocity(); reciprocity != "" {
		lines = append(lines, reciprocity)
	}
	return lines
}
