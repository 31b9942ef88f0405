package degree

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

const eigenTolerance = 1e-4

// allow adds room for an estimator's bias, which no sampling variance shows. The
// allowances were set so that intervals cover on real and generated networks of many kinds.
func (m *measured) allow(bias float64) { m.AddVariance(bias * bias) }

// largestEigenvalue estimates λ₁. Cost: some tens of passes over the ties.
func largestEigenvalue(ctx context.Context, o *Observed, level float64, env run.Env) (interval.Estimate, error) {
	s, workers := o.sample, env.Cores()
	if own, ok := o.Design.(design.EigenvalueEstimator); ok && s != nil {
		m, err := own.Eigenvalue(ctx, s, env)
		return m.At(level), err
	}
	if r := o.reports(); s == nil || r.IsAnonymous() || r.Weighted() {
		return eigenvalueFromCounts(ctx, o, level, env)
	} else if r != nil {
		return eigenvalueFromReports(ctx, s, level, env)
	}
	// The ties seen are part of the network, so their eigenvalue is a certain lower bound.
	seen, vector, err := s.Graph.Leading(ctx, workers)
	if err != nil || o.Rate == 1 {
		return interval.Exact(seen), err
	}
	if seen == 0 {
		return interval.Undefined("no tie was seen"), nil
	}
	m := measured{floor: seen}
	switch o.Design {
	case design.Ego:
		err = m.egoEigenvalue(ctx, s, vector, workers)
	case design.Snowball:
		m.snowballEigenvalue(s, vector)
	case design.Walk:
		err = m.walkEigenvalue(ctx, s, vector)
	default:
		err = m.thinnedEigenvalue(ctx, o, vector, workers)
	}
	m.value = max(m.value, m.floor)
	return m.estimate(level), err
}

// eigenvalueFromReports scales the eigenvalue of the ties as they were reported by the
// change in the mean degree of a neighbour, to which it is equal in a random network.
func eigenvalueFromReports(ctx context.Context, s *sample.Sample, level float64, env run.Env) (interval.Estimate, error) {
	o, err := Observe(design.Egos(s.Padded().Network, s.Sampled()))
	if err != nil {
		return interval.Estimate{}, err
	}
	e, err := largestEigenvalue(ctx, o, level, env)
	if err != nil || !(e.Value > 0) {
		return e, err
	}
	r := newReported(s)
	m := r.moments(r.guesses())
	_, logError := Expected(s)
	factor := m.second.value / max(m.mean.value, 1e-9) / (interval.Moment(o.Counts, 2) / interval.Moment(o.Counts, 1))
	return e.Scaled(factor).Widened(interval.Critical(level, math.Inf(1)) * math.Hypot(logError, 0.2*math.Log(factor))), nil
}

// eigenvalueFromCounts gives the eigenvalue of a random network with these
// degrees (Chung, Lu and Vu 2003). Degrees alone fix it only within the bounds.
func eigenvalueFromCounts(ctx context.Context, o *Observed, level float64, env run.Env) (interval.Estimate, error) {
	d, err := Auto{}.Fit(ctx, o, level, env)
	if err != nil || !(d.Mean.Value > 0) {
		return interval.Undefined("no tie was seen"), err
	}
	hub := float64(len(o.Counts) - 1)
	if o.thinned() {
		hub /= o.Rate
	}
	e := interval.Estimate{
		Value: max(d.SecondMoment.Value/d.Mean.Value, math.Sqrt(hub)),
		Low:   math.Sqrt(d.SecondMoment.Low),
		High:  stanley(d.Mean.High, o.Population),
		Note:  "from degrees alone: the estimate assumes random mixing, and the interval is the bounds",
	}
	e.Value = min(e.Value, stanley(d.Mean.Value, o.Population))
	e.Low = min(e.Low, e.Value)
	return e, nil
}

// egoEigenvalue uses the egos' block of A², which is known, with its off-diagonal
// entries scaled up for the egos not drawn. vector is a start, and is overwritten.
func (m *measured) egoEigenvalue(ctx context.Context, s *sample.Sample, vector []float64, workers int) error {
	g, p := s.Graph, max(1, float64(len(s.Sampled())-1))/float64(s.Population()-1)
	spread, between := make([]float64, g.Nodes()), make([]float64, g.Nodes())
	u := make([]float64, len(s.Sampled()))
	for i, ego := range s.Sampled() {
		u[i] = vector[ego] + 1e-6*float64(g.Degree(ego))
	}
	square, err := lowrank.Top(ctx, func(dst, x []float64) {
		for i, ego := range s.Sampled() {
			spread[ego] = x[i]
		}
		g.Multiply(workers, between, spread)
		g.Multiply(workers, vector, between)
		for i, ego := range s.Sampled() {
			dst[i] = vector[ego]/p - (1/p-1)*float64(g.Degree(ego))*x[i]
		}
	}, u, eigenTolerance)
	m.value = math.Sqrt(square)
	influences := make([]float64, len(u))
	for i, ego := range s.Sampled() {
		influences[i] = u[i] * u[i] * (square - float64(g.Degree(ego))) / (2 * m.value)
	}
	addCentred(&m.Spread, influences, s.Rate())
	m.allow(0.05 * (m.value - m.floor))
	// A hub that was not drawn shows its degree only through how often it was named.
	length := floats.Dot(between, between)
	for v, x := range between {
		if d := float64(g.Degree(graph.Node(v))); d > 0 {
			m.AddVariance(math.Pow(x*x/length, 2) * (1 - p) / d * square / 4)
		}
	}
	return err
}

// snowballEigenvalue adds the first-order effect of the unseen ties: a tie
// between u and v raises λ₁ by 2·wᵤ·wᵥ. The ties that one seed alone revealed stand in for them.
func (m *measured) snowballEigenvalue(s *sample.Sample, vector []float64) {
	g := s.Graph
	const several = -2
	only := slices.Repeat([]graph.Node{-1}, g.Nodes())
	for _, seed := range s.Sampled() {
		for _, v := range append(g.Neighbors(seed), seed) {
			if only[v] == -1 {
				only[v] = seed
			} else {
				only[v] = several
			}
		}
	}
	gains, odds := make([]float64, g.Nodes()), (1-s.Rate())/s.Rate()
	var common []graph.Node
	for tie := range g.All() {
		a, b := only[tie.U], only[tie.V]
		if a == several || b == several || a != b && min(a, b) >= 0 {
			continue
		}
		// Any of the nodes near either end would have revealed the tie. The
		// unreached end's degree is known only in part.
		common = graph.Common(common[:0], g.Neighbors(tie.U), g.Neighbors(tie.V))
		gains[max(a, b)] += 2 * vector[tie.U] * vector[tie.V] * odds / float64(g.Degree(tie.U)+g.Degree(tie.V)-len(common))
	}
	m.value = m.floor + floats.Sum(gains)
	for _, gain := range gains {
		m.Add(gain, 1/(1-s.Rate()))
	}
	m.allow(0.4*(m.value-m.floor) + 1e-5*m.value)
}

// thinnedEigenvalue rests on the non-backtracking eigenvalue r, which thinning
// multiplies by its rate (Karrer, Newman and Zdeborová 2014). It is the largest r
// at which r·A − D − (r² − 1)·I is singular. Backtracking is then added back, and
// a hub of degree d gives at least √d. vector is a start, and is overwritten.
func (m *measured) thinnedEigenvalue(ctx context.Context, o *Observed, vector []float64, workers int) error {
	g, p := o.sample.Graph, o.tieChance()
	degrees, scale, scaled := g.Degrees(), make([]float64, len(vector)), make([]float64, len(vector))
	r := max(m.floor, 1.5)
	for range 8 {
		for v, d := range degrees {
			scale[v] = 1 / math.Sqrt(d+r*r-1)
			vector[v] = vector[v]/scale[v] + 1e-6*d
		}
		if _, err := lowrank.Top(ctx, func(dst, x []float64) {
			g.Multiply(workers, dst, floats.MulTo(scaled, scale, x))
			floats.Mul(dst, scale)
		}, vector, 10*eigenTolerance); err != nil {
			return err
		}
		floats.Mul(vector, scale)
		floats.Scale(1/floats.Norm(vector, 2), vector)
		g.Multiply(workers, scaled, vector)
		along, further := floats.Dot(vector, scaled), floats.Dot(floats.MulTo(scaled, vector, vector), degrees)-1
		before := r
		if r = max(1.05, (along+math.Sqrt(max(0, along*along-4*further)))/2); math.Abs(r-before) < 1e-3*r {
			break
		}
	}
	squares := floats.MulTo(scaled, vector, vector)
	further := max(1e-9, floats.Dot(squares, degrees)-1)
	if r <= 1.05 { // too few cycles: take the branching ratio of the degrees
		r = (interval.Moment(o.Counts, 2) - interval.Moment(o.Counts, 1)) / interval.Moment(o.Counts, 1)
	}
	top := graph.Node(floats.MaxIdx(degrees))
	branching, hub := r/p, degrees[top]
	core := branching + further/p/max(branching, math.Sqrt(further/p))
	// A hub's neighbours have further ties of their own, which lift it above √d.
	star := math.Sqrt((hub + furtherTies(g, top)/hub) / p)
	// Where the two are close they repel, as eigenvalues do.
	m.value = max(core, star) * (1 + 0.1*math.Pow(min(core, star)/max(core, star), 4))
	unseen := math.Sqrt(1 - p)
	if o.Design == design.Induced {
		influences := make([]float64, 0, len(o.sample.Sampled()))
		for _, v := range o.sample.Sampled() {
			influences = append(influences, squares[v]*m.value)
		}
		addCentred(&m.Spread, influences, o.Rate)
		m.allow(0.15 * unseen * star * star / m.value)
		m.allow(0.3 * unseen * m.value / max(r, 1))
		return nil
	}
	if star > core {
		m.AddVariance(star * star * (1 - p) / hub / 4)
	} else {
		for tie := range g.All() {
			m.Add(2*vector[tie.U]*vector[tie.V]/p, 1-p)
		}
	}
	m.allow(0.06 * unseen * star * math.Pow(star/m.value, 3))
	m.allow(0.1 * unseen * m.value / max(r, 1))
	return nil
}

// walkEigenvalue scales the counts of steps between nodes so that each node's
// row stands for its true degree. The noise in that matrix raises its
// eigenvalue by a share that doubles when the walk is halved, which removes it.
func (m *measured) walkEigenvalue(ctx context.Context, s *sample.Sample, vector []float64) error {
	degrees, err := design.WalkDegrees(s)
	if err != nil {
		return err
	}
	m.floor = max(m.floor, math.Sqrt(float64(slices.Max(degrees))))
	eigenvalue := func(steps []graph.Pair) (float64, error) {
		scale := make([]float64, len(degrees))
		for _, step := range steps {
			scale[step.U]++
			scale[step.V]++
		}
		for v, ends := range scale {
			if ends > 0 {
				scale[v] = math.Sqrt(float64(degrees[v]) / ends)
				vector[v] += 1e-4
			}
		}
		return lowrank.Top(ctx, func(dst, x []float64) {
			clear(dst)
			for _, step := range steps {
				weight := scale[step.U] * scale[step.V]
				dst[step.U] += weight * x[step.V]
				dst[step.V] += weight * x[step.U]
			}
		}, vector, eigenTolerance)
	}
	whole, err := eigenvalue(s.Steps())
	if err != nil {
		return err
	}
	const splits = 4
	bias := 0.0
	for split := range splits {
		var halves [2][]graph.Pair
		for i, step := range s.Steps() {
			side := bits.OnesCount(uint(i*8/len(s.Steps())&[splits]int{1, 2, 4, 7}[split])) % 2
			halves[side] = append(halves[side], step)
		}
		var values [2]float64
		for side, steps := range halves {
			if values[side], err = eigenvalue(steps); err != nil {
				return err
			}
		}
		bias += ((values[0]+values[1])/2 - whole) / splits
		m.Add((values[0]-values[1])/2, 1.0/splits)
	}
	m.value = whole - bias
	m.allow(math.Hypot(1.2*bias, 0.025*whole))
	return nil
}
