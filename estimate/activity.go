package estimate

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// activity describes a node's ties to non-egos given that x egos named it. The
// egos show both counts, so it is learnt from them. The ties are Poisson at a rate
// that is gamma with shape x + shape: more varied than independent ties would be.
type activity struct {
	shape float64
	// The mean is intercept + slope·x, moved by what the egos with that x show.
	intercept, slope float64
	moves            []float64
}

func newActivity(s *sample.Sample, p *pool) (a activity) {
	named, rest := make([]float64, len(s.Sampled())), make([]float64, len(s.Sampled()))
	for i, ego := range s.Sampled() {
		for _, v := range s.Graph.Neighbors(ego) {
			if s.IsSampled(v) {
				named[i]++
			} else {
				rest[i]++
			}
		}
	}
	odds := (1 - s.Rate()) / s.Rate()
	a.slope = min(max(stat.Covariance(named, rest, nil)/(stat.Variance(named, nil)+1e-9), 0), odds)
	a.intercept = max(stat.Mean(rest, nil)-a.slope*stat.Mean(named, nil), 0.1)

	const classes, steadying = 64, 10
	sums, counts := make([]float64, classes), make([]float64, classes)
	for i, x := range named {
		if x < classes {
			sums[int(x)], counts[int(x)] = sums[int(x)]+rest[i]-a.mean(x), counts[int(x)]+1
		}
	}
	for x := range sums {
		sums[x] /= counts[x] + steadying
	}
	a.moves = sums

	// The shape at which the egos' squared residuals are as large as it and the model together predict.
	lo, hi, explained := 0.3, 1e4, a.explained(s, p)
	for range 20 {
		a.shape = math.Sqrt(lo * hi)
		excess := -explained * float64(len(named))
		for i, x := range named {
			mean := a.mean(x)
			excess += ((rest[i]-mean)*(rest[i]-mean) - mean - mean*mean/(x+a.shape)) / a.variance(x)
		}
		if excess > 0 {
			hi = a.shape
		} else {
			lo = a.shape
		}
	}
	return a
}

func (a activity) mean(x float64) float64 {
	mean := a.intercept + a.slope*x
	if int(x) < len(a.moves) {
		mean += a.moves[int(x)]
	}
	return max(mean, 0.05)
}

// variance is a rough one, to weigh residuals by.
func (a activity) variance(x float64) float64 { return a.mean(x) * (1 + a.mean(x)/(x+1)) }

// explained returns how much the model's expected degrees vary among nodes named equally often, as a share of variance.
func (a activity) explained(s *sample.Sample, p *pool) (share float64) {
	if p.partial {
		return 0 // the unlisted pairs are drawn without the model
	}
	expected := make([]float64, s.Population())
	for k, pair := range p.pairs {
		expected[pair.U] += float64(p.chances[k])
		expected[pair.V] += float64(p.chances[k])
	}
	nodes, alike := s.Unsampled(s.Population()), map[int][]float64{}
	for _, v := range nodes {
		alike[s.Graph.Degree(v)] = append(alike[s.Graph.Degree(v)], expected[v])
	}
	for _, x := range slices.Sorted(maps.Keys(alike)) {
		if values := alike[x]; len(values) > 1 {
			share += float64(len(values)) * stat.Variance(values, nil) / a.variance(float64(x)) / float64(len(nodes))
		}
	}
	return share
}

// draw returns a factor of mean 1 for each non-ego.
func (a activity) draw(s *sample.Sample, rng *rand.Rand) []float32 {
	factors := make([]float32, s.Population())
	for v := range graph.Node(s.Population()) {
		if !s.IsSampled(v) {
			shape := a.shape + float64(s.Graph.Degree(v))
			factors[v] = float32(distuv.Gamma{Alpha: shape, Beta: shape, Src: rng}.Rand())
		}
	}
	return factors
}
