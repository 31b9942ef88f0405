package netio

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// settleReports decides whether rows are nominations, and describes the egos' reports where they fall short.
func (l *loader) settleReports(all []*nominations) error {
	var returns sample.Returns
	directed := !l.undirected
	for _, n := range all {
		returns, directed = returns.Plus(n.returns), directed && !n.fromOthers
	}
	l.findings.noteReturns(returns)
	// A list that gives each tie once has next to no returns, whatever people said.
	const leastReciprocity = 0.05
	directed = directed && (returns.Reciprocity() >= leastReciprocity || l.MaxNominations > 0 || l.ReportingRate > 0)
	l.findings.Directed = directed && returns.Returned > 0 && returns.OneWay > 0
	if l.Mutual && returns.Returned == 0 {
		return errors.New("--ties both needs nominations that are returned, and no pair is listed both ways; leave it out")
	}
	if l.Design == sample.Ego {
		if err := l.describeReports(all, directed, returns); err != nil {
			return err
		}
	}
	for _, n := range all {
		if l.Mutual && n.named == nil {
			n.Graph = n.Graph.Filter(func(u, v graph.Node) bool { return !n.asked(u) || !n.asked(v) })
		} else if l.Mutual {
			n.Graph = n.Graph.Filter(func(u, v graph.Node) bool { return !n.asked(u) || !n.asked(v) || n.names(u, v) && n.names(v, u) })
		}
	}
	return nil
}

func (l *loader) describeReports(all []*nominations, directed bool, returns sample.Returns) error {
	shared := sample.Reports{Mutual: l.Mutual, Rate: l.ReportingRate, Anonymous: l.anonymous}
	totalsPassCap := false
	for _, a := range l.answers {
		totalsPassCap = totalsPassCap || a.total > float64(l.MaxNominations)
	}
	egos, full, above := 0, 0, 0
	for _, n := range all {
		n.reports = &sample.Reports{Counts: make([]float64, len(n.sampled)), Cut: make([]bool, len(n.sampled))}
		for i, ego := range n.sampled {
			named, received := n.lists(ego, directed)
			count, hasTotal := named, false
			if a := n.answers[ego]; a != nil {
				if count = max(named, a.listed); !math.IsNaN(a.total) {
					count, hasTotal = max(count, a.total), true
				}
			}
			if count >= float64(n.population) && l.findings.PopulationKnown {
				return fmt.Errorf("the respondent %q reports %v ties in a population of %d; correct one of them, or give --missing %v if it stands for no answer", n.IDs.Name(ego), count, n.population, count)
			}
			cut := l.MaxNominations > 0 && count >= float64(l.MaxNominations) && (!hasTotal || !totalsPassCap) && !l.Mutual
			n.reports.Counts[i], n.reports.Cut[i] = count, cut
			switch {
			case count > named:
				n.reports.Unnamed = !l.anonymous
			case cut:
				shared.ToCut = shared.ToCut.Plus(received)
			default:
				shared.ToFull = shared.ToFull.Plus(received)
			}
			if limit := float64(cmp.Or(l.MaxNominations, l.slots)); count >= limit {
				full, above = full+1, above+indicator(named > limit)
			}
			egos, l.findings.Silent = egos+1, l.findings.Silent+indicator(count == 0)
		}
		if err := l.addAnswers(n); err != nil {
			return err
		}
	}
	if returns.Returned == 0 && shared.ToFull.OneWay > 2 { // each tie is listed once after all
		shared.ToFull, shared.ToCut = sample.Returns{}, sample.Returns{}
	}
	l.noteCap(egos, full, above)
	l.findings.noteScale(&shared)
	for _, n := range all {
		r := n.reports
		r.Mutual, r.Rate, r.Anonymous, r.ToFull, r.ToCut = shared.Mutual, shared.Rate, shared.Anonymous, shared.ToFull, shared.ToCut
		if !r.Incomplete() && !r.Weighted() && !r.Anonymous {
			n.reports = nil
		}
	}
	return nil
}

// lists returns how many ties an ego named, and what became of the nominations of it. It notes those of its own that were not returned.
func (n *nominations) lists(ego graph.Node, directed bool) (named float64, received sample.Returns) {
	if !directed {
		return float64(n.Graph.Degree(ego)), received
	}
	if n.named == nil {
		n.mark(1)
	}
	for _, v := range n.Graph.Neighbors(ego) {
		if !n.names(ego, v) {
			continue
		}
		if named++; n.isSampled[v] && !n.names(v, ego) {
			n.reports.Unreturned = append(n.reports.Unreturned, graph.Pair{U: ego, V: v})
		}
	}
	return named, n.received(ego)
}

func indicator(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// addAnswers gives a part's reports the egos' weights, and what they said of pairs of their alters.
func (l *loader) addAnswers(n *nominations) error {
	r := n.reports
	for _, ego := range n.sampled {
		a := n.answers[ego]
		if l.Weights != "" {
			if a == nil || !(a.weight > 0) {
				return fmt.Errorf("the respondent %q has no %s above 0; give every respondent a weight", n.IDs.Name(ego), l.Weights)
			}
			r.Weights = append(r.Weights, a.weight)
		}
		if a != nil && !math.IsNaN(a.asked) {
			r.Asked, r.Closed = append(r.Asked, a.asked), append(r.Closed, a.closed)
		}
	}
	if len(r.Asked) < len(n.sampled) {
		r.Asked, r.Closed = nil, nil
	}
	if len(r.Weights) > 0 && slices.Min(r.Weights) == slices.Max(r.Weights) {
		r.Weights = nil
	}
	return nil
}
