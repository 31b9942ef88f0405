package design

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/lowrank"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
)

// thinnedEigenvalue estimates λ₁ from a graph that kept each tie of a kept node with some chance.
type thinnedEigenvalue struct {
	interval.Measured
	// vector is the unit vector behind it.
	vector []float64
	// branching is the graph's non-backtracking eigenvalue. core and star are the estimates from that and from the
	// largest hub, which shows hub ties.
	branching, core, star, hub float64
}

// eigenvalueOfThinned rests on the non-backtracking eigenvalue, which thinning multiplies by its rate (Karrer, Newman
// and Zdeborová 2014). Backtracking is then added back, and a hub of degree d gives at least √d.
// Cost: some tens of passes over the ties.
func eigenvalueOfThinned(ctx context.Context, g *graph.Graph, p float64, workers int) (e thinnedEigenvalue, err error) {
	if e.Floor, e.vector, err = g.LeadingWithin(ctx, workers, floorTolerance); err != nil {
		return e, err
	}
	degrees := g.Degrees()
	further, err := e.nonBacktracking(ctx, g.Operator(workers), degrees)
	if e.branching <= leastBranching { // too few cycles: take the branching ratio of the degrees
		e.branching = floats.Dot(degrees, degrees)/floats.Sum(degrees) - 1
	}
	top := graph.Node(floats.MaxIdx(degrees))
	e.hub = degrees[top]
	e.core = e.branching/p + further/p/max(e.branching/p, math.Sqrt(further/p))
	// A hub's neighbours have further ties of their own, which lift it above √d.
	e.star = math.Sqrt((e.hub + furtherTies(g, top)/e.hub) / p)
	// Where the two are close they repel, as eigenvalues do.
	const repulsion = 0.1
	closeness := min(e.core, e.star) / max(e.core, e.star)
	e.Value = max(e.Floor, max(e.core, e.star)*(1+repulsion*math.Pow(closeness, 4)))
	return e, err
}

// Tolerances of eigenvalues: of estimates, and of the graph seen, for which any Ritz value is a lower bound.
const eigenTolerance, floorTolerance = 1e-4, 1e-3

const leastBranching = 1.05

// nonBacktracking finds the largest r at which r·A − D − (r² − 1)·I is singular, with its null vector.
// It returns the vector's mean of the degree less one.
func (e *thinnedEigenvalue) nonBacktracking(
	ctx context.Context, multiply func(dst, x []float64), degrees []float64,
) (further float64, err error) {
	vector, r := e.vector, max(e.Floor, 1.5)
	scale, scaled := make([]float64, len(vector)), make([]float64, len(vector))
	for range 8 {
		for v, d := range degrees {
			scale[v] = 1 / math.Sqrt(d+r*r-1)
			vector[v] = vector[v]/scale[v] + 1e-6*d
		}
		if _, err := lowrank.Top(ctx, func(dst, x []float64) {
			multiply(dst, floats.MulTo(scaled, scale, x))
			floats.Mul(dst, scale)
		}, vector, 10*eigenTolerance); err != nil {
			return 0, err
		}
		floats.Mul(vector, scale)
		floats.Scale(1/floats.Norm(vector, 2), vector)
		multiply(scaled, vector)
		along, before := floats.Dot(vector, scaled), r
		further = floats.Dot(floats.MulTo(scaled, vector, vector), degrees) - 1
		if r = max(leastBranching, (along+math.Sqrt(max(0, along*along-4*further)))/2); math.Abs(r-before) < 1e-3*r {
			break
		}
	}
	e.branching = r
	return max(1e-9, further), nil
}

// allowForBias adds the estimator's bias, which no sampling variance shows. It grows where a hub rules,
// and where the graph seen has few cycles.
func (e *thinnedEigenvalue) allowForBias(factor, p float64) {
	ofHub, ofFewCycles := e.star*math.Pow(e.star/e.Value, 2)/2, e.Value/max(e.branching, 1)
	e.AddVariance(factor * factor * (1 - p) * (ofHub*ofHub + ofFewCycles*ofFewCycles))
}

// furtherTies counts the ties of v's neighbours, apart from those to v.
func furtherTies(g *graph.Graph, v graph.Node) (count float64) {
	for _, w := range g.Neighbors(v) {
		count += float64(g.Degree(w) - 1)
	}
	return count
}

// furtherOfTypical is the mean number of further ties at the far end of a tie, from counts by degree.
func furtherOfTypical(counts []float64) float64 {
	ends := interval.Moment(counts, 1)
	return (interval.Moment(counts, 2) - ends) / max(1, ends)
}

// addCentred adds the influences of nodes drawn without replacement.
func addCentred(spread *interval.Spread, influences []float64, rate float64) {
	mean, n := stat.Mean(influences, nil), float64(len(influences))
	for _, influence := range influences {
		spread.Add(influence-mean, (1-rate)*n/max(1, n-1))
	}
}

// triangleCount is a Horvitz-Thompson estimate of the triangles.
type triangleCount struct {
	interval.Measured
	// weight is the most that one triangle seen stands for.
	weight float64
}

// takeOffRepeats corrects the variance for each triangle's own chance having been counted from all three of its parts.
func (t *triangleCount) takeOffRepeats(rate float64) {
	own := t.Floor * t.weight * t.weight * (1 - rate)
	t.AddVariance(max(-2*own*(1-rate), own-t.Variance()))
}

// clustering divides three times the triangles by the wedges that the moments imply.
func (t triangleCount) clustering(s *sample.Sample, mean, second interval.Estimate, level float64) interval.Estimate {
	wedges := (second.Value - mean.Value) * float64(s.Population()) / 2
	if s.Graph.Wedges() == 0 || !(wedges > 0) {
		return interval.Undefined("no wedge was seen")
	}
	triangles := t.At(level)
	// With few or none seen, the next one that could have been sets the bound.
	triangles.High = max(triangles.High, triangles.Value-math.Log((1-level)/2)*t.weight*(1-s.Rate()))
	clustering := triangles.Scaled(3 / wedges)
	if clustering.Value > 0 {
		// A node's triangles go with its wedges, so at most the part of their error that is not shared adds.
		clustering = clustering.Widened(math.Log(second.High/second.Value) / 2)
	}
	return clustering.Clamped(0, 1)
}

// clusteringOfLikelihood is clustering with the moments of a design's likelihood.
func (t triangleCount) clusteringOfLikelihood(d DegreeLikelihood, s *sample.Sample, level float64) (interval.Estimate, error) {
	c, err := CountDegrees(s)
	if err != nil {
		return interval.Estimate{}, err
	}
	l := d.Likelihood(c)
	return t.clustering(s, l.Mean.At(level), l.Second.At(level), level), nil
}
