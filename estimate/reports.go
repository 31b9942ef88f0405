package estimate

import (
	"context"
	"errors"
	"math"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// fromReports gives the statistics of a survey whose reports are weighted, incomplete or anonymous. It keeps
// the eigencentralization and assortativity of drawn, the statistics of completed networks, which may be nil.
func fromReports(ctx context.Context, s *sample.Sample, drawn *Stats, level float64, env run.Env) (*Stats, error) {
	r := design.ReportsOf(s)
	stats := drawn
	switch {
	case drawn != nil:
		const note = "allows for unreported ties only by imputing them"
		stats.Eigencentralization.Note, stats.Assortativity.Note = note, note
	case r.Anonymous:
		stats = undefinedStats("it needs alters that are identified across respondents")
	case r.Weighted():
		stats = undefinedStats("it cannot be estimated with sampling weights")
	default:
		seen, err := s.Graph.StatsAmong(ctx, env.Cores(), s.Population())
		if stats = pointStats(seen, "of the ties reported; it has no interval"); err != nil {
			return nil, err
		}
	}
	degrees, err := fitDegrees(ctx, s, level, env)
	if errors.Is(err, degree.ErrNoEstimate) {
		return undefinedStats("no tie was seen"), nil
	} else if err != nil {
		return nil, err
	}
	half := float64(s.Population()) / 2
	stats.setTies(degrees.Mean.Scaled(half), s.Population())
	if !r.Mutual {
		stats.setTies(stats.Ties.Clamped(float64(s.Graph.Ties()), math.Inf(1)), s.Population())
	}
	if r.Anonymous {
		stats.Clustering = reportedClustering(s, level)
	} else if ties := egoTies(s); ctx.Err() == nil {
		if stats.Clustering = ties.clustering(level); r.Weighted() && !r.Incomplete() {
			stats.Assortativity = ties.assortativity(level)
		}
	}
	stats.Triangles = stats.Clustering.Scaled((degrees.SecondMoment.Value - degrees.Mean.Value) * half / 3)
	if t, second := &stats.Triangles, degrees.SecondMoment; t.Value > 0 {
		*t = t.Widened(math.Log(second.High / second.Value))
	}
	return stats.explained(), ctx.Err()
}

// ratio estimates Σ tops / Σ bottoms from each ego's part in them. least is the top that one more triangle would add.
func ratio(tops, bottoms []float64, unsampled, logError, least, level float64) interval.Estimate {
	var top, bottom float64
	for i := range tops {
		top, bottom = top+tops[i], bottom+bottoms[i]
	}
	if !(bottom > 0) {
		return interval.Undefined("no wedge was seen")
	}
	var spread interval.Spread
	for i := range tops {
		spread.Add((tops[i]-top/bottom*bottoms[i])/bottom, unsampled)
	}
	spread.AddVariance(math.Pow(top/bottom*logError, 2) + unsampled*math.Pow(least/bottom, 2))
	return interval.Above(0, top/bottom, spread.HalfWidth(level)).Clamped(0, 1)
}

// reportedClustering takes each ego's share of tied pairs among the alters that it was asked about to hold for all its alters.
func reportedClustering(s *sample.Sample, level float64) interval.Estimate {
	r := design.ReportsOf(s)
	if r.Asked == nil {
		return interval.Undefined("it needs the ties among each respondent's alters (--alter-ties)")
	}
	degrees, _ := design.ExpectedDegrees(s)
	closed, wedges, shares := make([]float64, len(degrees)), make([]float64, len(degrees)), r.Shares()
	for i, d := range degrees {
		if r.Asked[i] > 0 {
			wedges[i] = shares[i] * max(d*(d-1)/2, r.Asked[i])
			closed[i] = wedges[i] * r.Closed[i] / r.Asked[i]
		}
	}
	e := ratio(closed, wedges, 1-s.Rate(), 0, 1/float64(len(shares)), level)
	if e.Defined() {
		e.Note = "from the ties that respondents reported among their alters"
	}
	return e
}

// tiesOfEgos holds the ties between two egos, each weighted to stand for those like it.
type tiesOfEgos struct {
	ties    []egoTie
	degrees []float64
	// unseen is about the share of ties that another survey would see differently.
	unseen, logError float64
}

type egoTie struct {
	a, b int // places in Sampled
	// triangles estimates those on the tie, and each is one of them that was seen.
	weight, triangles, each float64
}

// egoTies divides every tie seen by its chance of being reported. Cost: O(those ties × degree).
func egoTies(s *sample.Sample) *tiesOfEgos {
	r, t := design.ReportsOf(s), &tiesOfEgos{}
	t.degrees, t.logError = design.ExpectedDegrees(s)
	scale, _ := r.Scale()
	places, names, shares := make([]int, s.Graph.Nodes()), make([]float64, len(s.Sampled())), r.Shares()
	for i, ego := range s.Sampled() {
		if places[ego], names[i] = i, 1/scale; r.Cut[i] || r.Unnamed {
			names[i] = min(1, max(0.5, min(r.Counts[i], float64(s.Graph.Degree(ego))))/max(0.5, t.degrees[i]))
		}
		t.unseen += (1 - s.Rate()*min(1, names[i])) / float64(len(names))
	}
	certain := r.Mutual || r.Directional()
	chance := func(ego, v graph.Node) float64 {
		if own := names[places[ego]]; !s.IsSampled(v) {
			return own
		} else if !certain {
			return 1 - (1-own)*(1-names[places[v]])
		}
		return 1
	}
	var common []graph.Node
	for tie := range s.Graph.All() {
		if !s.IsSampled(tie.U) || !s.IsSampled(tie.V) {
			continue
		}
		a, b := places[tie.U], places[tie.V]
		e := egoTie{a: a, b: b, weight: shares[a] * shares[b] / chance(tie.U, tie.V), each: 1 / (names[a] * names[b])}
		common = graph.Common(common[:0], s.Graph.Neighbors(tie.U), s.Graph.Neighbors(tie.V))
		for _, v := range common {
			e.triangles += 1 / (chance(tie.U, v) * chance(tie.V, v))
		}
		t.ties = append(t.ties, e)
	}
	return t
}

// clustering is the share of the wedges on those ties that are closed.
func (t *tiesOfEgos) clustering(level float64) interval.Estimate {
	closed, wedges, least := make([]float64, len(t.degrees)), make([]float64, len(t.degrees)), 0.0
	for _, e := range t.ties {
		for _, end := range [2]int{e.a, e.b} {
			closed[end] += 2 * e.weight * e.triangles
			wedges[end] += e.weight * max(0, t.degrees[e.a]+t.degrees[e.b]-2)
		}
		least += 4 * e.weight * e.each / float64(len(t.ties))
	}
	// Each tie is counted at both ends, so an ego's part is half its influence.
	return ratio(closed, wedges, 3*t.unseen, t.logError, least/2, level)
}

// assortativity takes its interval from leaving out each of some groups of egos.
func (t *tiesOfEgos) assortativity(level float64) interval.Estimate {
	groups := min(20, len(t.degrees))
	without := func(group int) float64 {
		var ends, sum, squares, products float64
		for _, e := range t.ties {
			if x, y := t.degrees[e.a], t.degrees[e.b]; e.a%groups != group && e.b%groups != group {
				ends, sum, squares, products = ends+2*e.weight, sum+e.weight*(x+y), squares+e.weight*(x*x+y*y), products+2*e.weight*x*y
			}
		}
		return graph.Correlation(ends, sum, squares, products)
	}
	replicates := make([]float64, groups)
	for group := range replicates {
		replicates[group] = without(group)
	}
	reach := interval.Critical(level, float64(groups-1)) * math.Sqrt(t.unseen*interval.Jackknife(replicates))
	if math.IsNaN(reach) {
		return interval.Undefined("too few ties join two respondents")
	}
	return interval.Around(without(-1), reach).Clamped(-1, 1)
}
