package choose

import (
	"container/heap"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/statistic"
)

// mostRounds is how often outbreaks are simulated afresh. Beyond that many picks, each round makes several.
const mostRounds = 50

// chooseVaccinees simulates outbreaks by bond percolation among those not yet chosen, and picks the person whose
// absence would have spared the most. Cost: O(nodes + ties) for each outbreak, which gives everyone's gain at once.
func chooseVaccinees(ctx context.Context, t *task) (picks []Pick, err error) {
	if t.Transmissibility == 0 {
		t.Transmissibility = doublingChance(t.draws)
	}
	ties := make([][]graph.Pair, len(t.draws))
	for d, network := range t.draws {
		ties[d] = slices.Collect(network.All())
	}
	rounds, vaccinated := min(t.Top, mostRounds), make([]bool, len(t.eligible))
	progress := t.env.Start("choosing", rounds)
	defer progress.Done()
	for round := range rounds {
		gains, err := t.meanSpared(ctx, ties, vaccinated, round, t.trials(4e7/float64(rounds)))
		if err != nil {
			return nil, err
		}
		queue := rank(t.eligible, func(v graph.Node) float64 { return gains[v] })
		for len(picks) < t.Top*(round+1)/rounds {
			pick := heap.Pop(queue).(Pick)
			picks, t.eligible[pick.Node], vaccinated[pick.Node] = append(picks, pick), false, true
		}
		progress.Add(1)
	}
	return picks, nil
}

// doublingChance returns the transmissibility at which a case leads to two more, were ties to meet at random
// (Newman 2002), or 1 if there is none.
func doublingChance(draws []graph.Network) float64 {
	var arrivals, onward float64
	for _, n := range draws {
		if n.Arcs == nil {
			arrivals, onward = arrivals+2*float64(n.Ties()), onward+2*n.Graph.Wedges()
			continue
		}
		out, in := n.Arcs.Rows()
		returning := 2 * (n.Arcs.Arcs() - n.Graph.Ties())
		arrivals, onward = arrivals+float64(n.Ties()), onward+floats.Dot(in.Degrees(), out.Degrees())-float64(returning)
	}
	if onward <= 2*arrivals {
		return 1
	}
	return 2 * arrivals / onward
}

// meanSpared returns how many infections each named node's vaccination would avert, over fresh outbreaks.
func (t *task) meanSpared(ctx context.Context, ties [][]graph.Pair, vaccinated []bool, round, trials int,
) ([]float64, error) {
	type worker struct {
		open []graph.Pair
		sums []int64 // whole numbers, so that their order does not matter
	}
	isVaccinated := func(v graph.Node) bool { return int(v) < len(vaccinated) && vaccinated[v] }
	workers := par.NewLocal(t.env.Cores(), func() *worker { return &worker{sums: make([]int64, len(vaccinated))} })
	err := par.For(ctx, t.env.Cores(), trials, func(id, trial int) {
		w, d, rng := workers.Get(id), trial%len(ties), t.env.Child("round", round).Rand("outbreak", trial)
		w.open = statistic.Percolate(w.open[:0], ties[d], t.Transmissibility, rng)
		w.open = slices.DeleteFunc(w.open, func(p graph.Pair) bool { return isVaccinated(p.U) || isVaccinated(p.V) })
		var spared []int32
		if nodes := t.draws[d].Graph.Nodes(); t.draws[d].Arcs != nil {
			spared = sparedDownstream(nodes, w.open, rng)
		} else {
			spared = sparedInLargest(nodes, w.open)
		}
		for v := range w.sums {
			w.sums[v] += int64(spared[v])
		}
	})
	gains := make([]float64, len(vaccinated))
	workers.Each(func(w *worker) {
		for v, sum := range w.sums {
			gains[v] += float64(sum)
		}
	})
	floats.Scale(1/float64(trials), gains)
	return gains, err
}
