package statistic

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
)

var aboutOutbreaks = about{name: "outbreak_size", scale: Share, undefined: "there are no nodes"}

var outbreakSize = &Term{
	about: aboutOutbreaks,
	bind:  func(_ []string, o Options) (*Term, error) { return OutbreakSize(o.Transmissibility) },
	inAll: func(o Options) bool { return o.Transmissibility != 0 },
}

// OutbreakSize returns the expected share of the nodes that a large outbreak infects, when each tie passes it on with
// the given chance. By bond percolation (Newman 2002) that is the largest component of the ties that would.
// With direction, it is all that the largest strong component reaches.
func OutbreakSize(transmissibility float64) (*Term, error) {
	if transmissibility == 0 {
		return nil, run.OptionErrorf("transmissibility",
			"outbreak_size needs `transmissibility`, the chance above 0 that a tie passes an infection on")
	}
	if err := CheckTransmissibility(transmissibility); err != nil {
		return nil, err
	}
	return &Term{about: aboutOutbreaks, value: func(ctx context.Context, s *Subject) (float64, error) {
		return meanOutbreak(ctx, s, transmissibility)
	}}, nil
}

// CheckTransmissibility returns a *run.OptionError unless its argument is a chance.
func CheckTransmissibility(transmissibility float64) error {
	if transmissibility >= 0 && transmissibility <= 1 {
		return nil
	}
	return run.OptionErrorf("transmissibility",
		"`transmissibility` is %v; give a chance above 0 and at most 1", transmissibility)
}

func meanOutbreak(ctx context.Context, s *Subject, transmissibility float64) (float64, error) {
	ties, trials := slices.Collect(s.All()), 1
	if transmissibility < 1 && len(ties) > 0 {
		work := 4e6 // in nodes and ties visited
		if s.Rough {
			work = 2e5
		}
		trials, s.sampled = int(min(max(work/(s.size()+transmissibility*float64(len(ties))), 1), 2000)), true
	}
	sizes := make([]float64, trials)
	open := par.NewLocal[[]graph.Pair](s.Env.Cores(), nil)
	err := par.For(ctx, s.Env.Cores(), trials, func(worker, trial int) {
		kept := open.Get(worker)
		*kept = Percolate((*kept)[:0], ties, transmissibility, s.Env.Rand("outbreak", trial))
		if s.Arcs != nil {
			sizes[trial] = float64(largestReach(graph.NewDigraph(1, s.Graph.Nodes(), *kept)))
		} else {
			sizes[trial] = float64(largestComponent(s.Graph.Nodes(), slices.Values(*kept)))
		}
	})
	return floats.Sum(sizes) / float64(trials) / s.size(), err
}

// Percolate appends each of the ties to dst with the given chance. It skips geometric runs, so it costs O(ties kept).
func Percolate(dst, ties []graph.Pair, chance float64, rng *rand.Rand) []graph.Pair {
	rate := -math.Log1p(-chance)
	for at := math.Floor(rng.ExpFloat64() / rate); at < float64(len(ties)); at += 1 + math.Floor(rng.ExpFloat64()/rate) {
		dst = append(dst, ties[int(at)])
	}
	return dst
}

// largestReach returns how many nodes the largest strong component reaches, itself included.
func largestReach(d *graph.Digraph) int {
	if d.Nodes() == 0 {
		return 0
	}
	sizes, largest := make([]int32, d.Nodes()), graph.Node(0)
	for _, root := range strongComponents(d) {
		if sizes[root]++; sizes[root] > sizes[largest] {
			largest = root
		}
	}
	out, _ := d.Rows()
	return len(out.Spread(nil, largest, make([]bool, d.Nodes())))
}
