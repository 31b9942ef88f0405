package ergm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/optimize"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample/sampletest"
)

const tiny = 6

// enumerate returns the statistics, by their definition, of every graph on six nodes that keep accepts.
func enumerate(keep func(*graph.Graph) bool) (all []Vector) {
	for code := range 1 << (tiny * (tiny - 1) / 2) {
		g := sampletest.Rule(tiny, func(u, v int) bool { return code>>(v*(v-1)/2+u)&1 == 1 }).Graph
		if stats := (Vector{float64(g.Ties())}); keep(g) {
			for tie := range g.All() {
				partners := len(graph.Common(nil, g.Neighbors(tie.U), g.Neighbors(tie.V)))
				stats[1] += math.Exp(Decay) * (1 - math.Pow(1-math.Exp(-Decay), float64(partners)))
			}
			all = append(all, stats)
		}
	}
	return all
}

func expectation(all []Vector, theta Vector) (total float64, mean Vector) {
	for _, stats := range all {
		weight := math.Exp(theta[0]*stats[0] + theta[1]*stats[1])
		total, mean = total+weight, Vector{mean[0] + weight*stats[0], mean[1] + weight*stats[1]}
	}
	return total, Vector{mean[0] / total, mean[1] / total}
}

func TestChainsAndEstimateMatchExactEnumeration(t *testing.T) {
	ties := []graph.Pair{{U: 0, V: 1}, {U: 0, V: 2}, {U: 1, V: 2}, {U: 1, V: 3}, {U: 2, V: 3}, {U: 0, V: 4}}
	s := design.Egos(graph.Numbered(graph.New(tiny, ties)), []graph.Node{0, 1, 2})
	every := enumerate(func(*graph.Graph) bool { return true })
	agreeing := enumerate(func(g *graph.Graph) bool {
		return slices.Equal(slices.Collect(g.Filter(s.Observed).All()), slices.Collect(s.Graph.All()))
	})

	theta := Vector{-0.8, 0.4}
	for chain, graphs := range map[*Chain][]Vector{NewChain(s.Graph, kernel.Count(tiny)): every, NewChain(s.Graph, s.Unsampled(tiny)): agreeing} {
		got := measure(t.Context(), chain, theta, 40000, 20, 100, rand.New(rand.NewPCG(1, 2))).mean
		_, want := expectation(graphs, theta)
		sampletest.Near(t, "mean edges", got.AtVec(0), want[0], 0.08)
		sampletest.Near(t, "mean GWESP", got.AtVec(1), want[1], 0.15)
	}

	exact := sampletest.Must(optimize.Minimize(optimize.Problem{Func: func(x []float64) float64 {
		all, _ := expectation(every, Vector(x))
		seen, _ := expectation(agreeing, Vector(x))
		return math.Log(all / seen)
	}}, []float64{0, 0}, nil, nil))(t)
	fit := sampletest.Must(Estimate(t.Context(), s, time.Now().Add(time.Hour), run.Env{}))(t)
	if fit.Stop != link.Converged {
		t.Errorf("the fit %s", fit.Stop)
	}
	// On six nodes these tolerances are a small part of the standard errors.
	sampletest.Near(t, "edges", fit.Theta[0], exact.X[0], 0.25)
	sampletest.Near(t, "GWESP", fit.Theta[1], exact.X[1], 0.12)
}
