package design

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

func (ego) CoreChance(s *sample.Sample) float64 {
	if s.Anonymous() {
		return 0
	}
	r := ResponseOf(s)
	ends := 0.0
	for i, ego := range r.egos {
		ends += (1 + r.odds[i]) * float64(len(r.list(ego)))
	}
	chance := 0.0
	for _, ego := range r.egos {
		chance += float64(len(r.list(ego))) / max(ends, 1)
	}
	if r.cluster != nil { // a cluster is one draw
		chance *= float64(slices.Max(r.cluster)+1) / float64(len(r.egos))
	}
	return chance
}

// Eigenvalue uses the egos' block of A², which is known, with its off-diagonal entries weighted up for the egos not drawn.
// Cost: some tens of passes over the ties.
func (ego) Eigenvalue(ctx context.Context, s *sample.Sample, env run.Env) (m interval.Measured, err error) {
	r := ResponseOf(s)
	if r.Arcs != nil {
		return r.perronRoot(ctx, env)
	}
	var vector []float64
	if m.Floor, vector, err = CertainTies(s).LeadingWithin(ctx, env.Cores(), floorTolerance); err != nil {
		return m, err
	}
	block := r.newSquareBlock(env.Cores())
	u := make([]float64, len(r.egos))
	for i, ego := range r.egos {
		u[i] = vector[ego] + 1e-6*float64(len(r.list(ego)))
	}
	square, err := lowrank.Top(ctx, block.apply, u, eigenTolerance)
	m.Value = math.Sqrt(square)
	f := influence{ego: make([]float64, len(u))}
	for i, ego := range r.egos {
		f.ego[i] = u[i] * u[i] * (square - float64(len(r.list(ego)))) / (2 * m.Value)
	}
	m.Spread = r.spread(r.odds, f)
	m.AddVariance(r.slopeVariance(func(odds []float64) (moved float64) {
		for i, influence := range f.ego {
			moved += influence * (1 + odds[i]) / (1 + r.odds[i])
		}
		return moved
	}))
	// A hub that was not drawn shows its degree only through how often it was named.
	length := floats.Dot(block.between, block.between)
	for v, x := range block.between {
		if degree := float64(r.named[v]); degree > 0 {
			m.AddVariance(math.Pow(x*x/length, 2) * (1 - r.Rate()) / degree * square / 4)
		}
	}
	m = block.withUnreported(m, u)
	m.AddVariance(math.Pow(fitted.EgoEigenvalueBias.Value*(m.Value-m.Floor), 2))
	return m, err
}

// squareBlock is the weighted matrix of how many alters each two egos both named.
type squareBlock struct {
	*Response
	toAlters, toEgos func(dst, x []float64)
	// roots are those of the egos' weights.
	roots, atEgos, between, twice []float64
}

func (r *Response) newSquareBlock(workers int) *squareBlock {
	nodes, n, population := r.Graph.Nodes(), float64(len(r.egos)), float64(r.Population())
	b := &squareBlock{Response: r, atEgos: make([]float64, nodes), between: make([]float64, nodes), twice: make([]float64, nodes)}
	if nominations := r.Nominations(); nominations != nil {
		out, in := nominations.Rows()
		b.toAlters, b.toEgos = in.Operator(workers), out.Operator(workers)
	} else {
		b.toAlters = r.Graph.Operator(workers)
		b.toEgos = b.toAlters
	}
	givenAnother := n / max(1, n-1) * (population - 1) / population
	for _, odds := range r.odds {
		b.roots = append(b.roots, math.Sqrt((1+odds)*givenAnother))
	}
	return b
}

func (b *squareBlock) apply(dst, x []float64) {
	for i, ego := range b.egos {
		b.atEgos[ego] = b.roots[i] * x[i]
	}
	b.toAlters(b.between, b.atEgos)
	b.toEgos(b.twice, b.between)
	for i, ego := range b.egos {
		dst[i] = b.roots[i]*b.twice[ego] - (b.roots[i]*b.roots[i]-1)*float64(len(b.list(ego)))*x[i]
	}
}

// withUnreported scales the eigenvalue of the lists by how much longer the degrees are than the lists, at the egos
// on which its vector lies. The few to whom many ties lead count for no more than the typical ego of the vector.
func (b *squareBlock) withUnreported(m interval.Measured, vector []float64) interval.Measured {
	u, guesses := guessesOf(b.Sample)
	var logFactor, total float64
	for i, g := range guesses {
		if listed := float64(len(b.list(b.egos[i]))); listed > 0 {
			weight := vector[i] * vector[i]
			logFactor, total = logFactor+weight*math.Log(max(g.degree(), 0.5)/listed), total+weight
		}
	}
	power := fitted.OneWayPower
	if b.AddsUnreported() {
		power = fitted.UnreportedPower
	}
	logFactor *= power.Value / max(total, 1e-300)
	floor := m.Floor
	m = m.Scaled(math.Exp(logFactor))
	m.Value, m.Floor = max(m.Value, floor), floor
	m.AddVariance(math.Pow(m.Value*math.Hypot(u.logError(), fitted.UnreportedEigenvalue.Value*logFactor), 2))
	return m
}

// perronRoot estimates the largest eigenvalue of a directed network by that of the arcs among egos, over their chance.
// Leaving out each tenth of the egos gives its variance.
func (r *Response) perronRoot(ctx context.Context, env run.Env) (m interval.Measured, err error) {
	groups := min(10, len(r.egos))
	among := r.Arcs.Filter(func(_, v graph.Node) bool { return r.IsSampled(v) })
	without := func(group int) (root float64) {
		kept := func(v graph.Node) bool { return int(r.place[v])%groups != group }
		network := graph.Network{}.WithArcs(among.Filter(func(u, v graph.Node) bool { return kept(u) && kept(v) }))
		values, failure := statistic.Evaluate(ctx, network, env.Quiet(), statistic.LargestEigenvalue)
		if err = cmp.Or(err, failure); err != nil {
			return 0
		}
		return values[0]
	}
	m.Floor = without(-1)
	chance := Ego.(CoreSampler).CoreChance(r.Sample)
	m.Value = m.Floor / chance
	replicates := make([]float64, groups)
	for group := range replicates {
		replicates[group] = without(group) / chance * float64(groups) / float64(max(groups-1, 1))
	}
	if groups > 1 {
		m.AddEstimate((1-r.Rate())*interval.Jackknife(replicates), float64(groups-1))
	}
	// A cycle among the egos gives at least 1, however rare cycles are.
	m.AddVariance((1 - r.Rate()) / (chance * chance * (1 + m.Floor*m.Floor)) / 4)
	return m, err
}
