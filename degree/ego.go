package degree

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// timesNamed returns each node's number of ties to egos.
func timesNamed(s *sample.Sample) []float64 {
	named := make([]float64, s.Graph.Nodes())
	for _, ego := range s.Sampled() {
		for _, v := range s.Graph.Neighbors(ego) {
			named[v]++
		}
	}
	return named
}

// addCentred adds the influences of egos drawn without replacement.
func addCentred(spread *interval.Spread, influences []float64, rate float64) {
	mean, n := stat.Mean(influences, nil), float64(len(influences))
	for _, influence := range influences {
		spread.Add(influence-mean, (1-rate)*n/max(1, n-1))
	}
}

// egoMoments estimates the moments from the egos' degrees and how often the others were named.
func egoMoments(s *sample.Sample, named []float64) (m moments) {
	n, population := float64(len(s.Sampled())), float64(s.Population())
	p := n / (population - 1) // the chance that a given neighbour of a non-ego is an ego
	credits, squares := make([]float64, len(s.Sampled())), make([]float64, len(s.Sampled()))
	for i, ego := range s.Sampled() {
		d := float64(s.Graph.Degree(ego))
		squares[i] = d*d - unbiasedSquare(named[ego], p)
		for _, v := range s.Graph.Neighbors(ego) {
			own, other := named[ego], named[v]-1
			if s.IsSampled(v) {
				own--
			} else {
				squares[i] += 2*(named[v]-1)/(p*p) + 1/p
			}
			credits[i] += 2 * design.Credit(own, other) / n
		}
		squares[i] /= population
	}
	// Each tie's chance of having joined two egos moves the credits of its neighbours too.
	m.mean.AddVariance(floats.Sum(credits) * (1 - p) * (1 - p) / (4 * n))
	for v, d := range s.Graph.Degrees() {
		m.second.floor += d * d / population
		if s.IsSampled(graph.Node(v)) {
			m.second.value += d * d / population
		} else {
			m.second.value += unbiasedSquare(d, p) / population
		}
	}
	m.mean.floor = 2 * float64(s.Graph.Ties()) / population
	m.mean.value = max(m.mean.floor, floats.Sum(credits))
	addCentred(&m.mean.Spread, credits, s.Rate())
	addCentred(&m.second.Spread, squares, s.Rate())
	return m
}

// fitEgo imputes each non-ego's degree from how often it was named, which is
// binomial in its degree. Then it imputes the egos in the same way, and corrects
// the result by their errors (a regression estimator; Särndal, Swensson and
// Wretman 1992). That mends the model where hubs make nodes depend on each other.
func fitEgo(ctx context.Context, o *Observed, level float64, env run.Env) (*Distribution, error) {
	s, named := o.sample, timesNamed(o.sample)
	m := egoMoments(s, named)
	n, others := o.seen(), float64(o.Population)-o.seen()
	model := countsModel{known: o.Counts, mean: m.mean.value, second: m.second.value, population: o.Population, chance: o.Rate}
	if ends := interval.Moment(o.Counts, 1); ends > 0 {
		model.chance = min(ends/m.mean.value/float64(o.Population), (1+o.Rate)/2) // the share of tie ends that are at egos
	}
	model.thinned = []float64{float64(o.Population - len(named))}
	for v, x := range named {
		if !s.IsSampled(graph.Node(v)) {
			model.thinned = interval.Tally(model.thinned, int(x), 1)
		}
	}
	fitted, err := model.fit(ctx, env)
	if err != nil {
		return nil, err
	}
	b, err := fitted.median(ctx, env.Cores())
	if err != nil {
		return nil, err
	}

	byNamed := map[int][]int{}
	for _, ego := range s.Sampled() {
		byNamed[int(named[ego])] = append(byNamed[int(named[ego])], fitted.bins.of(s.Graph.Degree(ego)))
	}
	errs, squares, chances := egoErrors(fitted, model.chance, byNamed)
	weight, reach := others/n, interval.Critical(max(level, 0.5), n-1)
	// The correction is noise where the model holds, so it counts by how far the errors exceed the model's own.
	misfit, expected := 0.0, 1e-9
	for bin, chance := range fitted.density() {
		k := fitted.bins.edges[bin]
		misfit, expected = misfit+chance*errs[k]*errs[k], expected+chance*chances[k]
	}
	trust := misfit / (misfit + 1.5*expected)
	if level > 0 {
		b.Low, b.High = make([]float64, len(b.Centre)), make([]float64, len(b.Centre))
	}
	for k := range b.Centre {
		b.Centre[k] += trust * weight * errs[k]
		if level > 0 {
			// The model's own variance steadies the egos' in the tails, where they have few errors or none.
			margin := reach * math.Sqrt(weight*(weight+1)*((squares[k]+chances[k])/2+0.25))
			b.Low[k], b.High[k] = b.Centre[k]-margin, b.Centre[k]+margin
		}
	}
	b.Centre = rising(b.Centre)
	d := interval.Complete(o.Counts, b, o.Population)
	d.Mean, d.SecondMoment = m.mean.estimate(level), m.second.estimate(level)
	return d, nil
}

// egoErrors compares, at each degree k, whether an ego's degree is at most k with
// the model's chance of that. It returns the sums of the errors, of their squares,
// and of the model's variances. byNamed lists the egos' bins by how often they were named.
func egoErrors(m *mixture, chance float64, byNamed map[int][]int) (errs, squares, variances []float64) {
	size, density := m.bins.count(), m.density()
	errs, squares, variances = make([]float64, size), make([]float64, size), make([]float64, size)
	var posterior []float64
	actual := make([]float64, size)
	for _, x := range slices.Sorted(maps.Keys(byNamed)) {
		e, egos := thinnedEvidence(m.bins, x, chance, 0), float64(len(byNamed[x]))
		e.posterior(&posterior, density)
		for _, bin := range byNamed[x] {
			actual[bin]++
		}
		below, expected := 0.0, 0.0
		for bin, end := min(e.first, slices.Min(byNamed[x])), max(e.end(), slices.Max(byNamed[x])+1); bin < end; bin++ {
			if below, actual[bin] = below+actual[bin], 0; bin >= e.first && bin < e.end() {
				expected = min(1, expected+posterior[bin-e.first])
			}
			errs[bin] += below - egos*expected
			squares[bin] += below*(1-expected)*(1-expected) + (egos-below)*expected*expected
			variances[bin] += egos * expected * (1 - expected)
		}
	}
	return m.bins.byDegree(errs), m.bins.byDegree(squares), m.bins.byDegree(variances)
}

// rising returns the curve midway between the least rising curve above values and the greatest below.
func rising(values []float64) []float64 {
	result, least, most := make([]float64, len(values)), math.Inf(1), math.Inf(-1)
	for k := range values {
		back := len(values) - 1 - k
		most, least = max(most, values[k]), min(least, values[back])
		result[k] += most / 2
		result[back] += least / 2
	}
	return result
}
