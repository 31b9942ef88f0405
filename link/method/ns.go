package method

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// NS is neighbourhood smoothing (Zhang, Levina and Zhu 2017). With S = A_inᵀ A_in,
// the distance of i and j is the largest |Sᵢₖ − Sⱼₖ| over other nodes k. A node's row is
// the mean of those of the egos within the √(ln n / n) quantile of its distances,
// and the result is made symmetric. Cost: O(nodes² · egos).
type NS struct{}

// Name implements link.Method.
func (NS) Name() string { return "ns" }

// Plan implements link.Method.
func (NS) Plan(s *sample.Sample) (link.Cost, error) {
	if len(s.Sampled()) > math.MaxInt16 {
		return link.Cost{}, fmt.Errorf("%w: ns takes up to %d egos; use `method=auto` or `method=se`",
			link.ErrUnsuited, math.MaxInt16)
	}
	return quadratic(s, 4)
}

// sharedRow returns a row of S, with 0 on the diagonal, padded for the kernel.
func sharedRow(rows egos.Rows, v graph.Node) []uint16 {
	counts := make([]uint16, (rows.Population()+31)&^31)
	for _, a := range rows.Namers.Row(int(v)) {
		for _, w := range rows.Graph.Neighbors(rows.Sampled()[a]) {
			counts[w]++
		}
	}
	counts[v] = 0
	return counts
}

// smooth sets a node's row of scores to the mean of the rows of the egos within the quantile of its distances.
func (d *dense) smooth(s *sample.Sample, place int, distances []uint16) {
	n := float64(len(distances))
	counts := make([]int, int(slices.Max(distances))+1)
	for _, distance := range distances {
		counts[distance]++
	}
	near, reach := counts[0], 0
	for near <= int(math.Sqrt(math.Log(n)/n)*(n-1)) {
		reach++
		near += counts[reach]
	}
	row := d.Scores.Row(place)
	for a, distance := range distances {
		if int(distance) <= reach {
			for _, w := range s.Graph.Neighbors(s.Sampled()[a]) {
				if !s.IsSampled(w) {
					row[d.Places[w]] += 1 / float32(near)
				}
			}
		}
	}
}

// Fit implements link.Method.
func (m NS) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	return checkpoint[*dense, struct{}](ctx, m, m.fit, s, env)
}

func (NS) fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	rows, d, n := egos.NewRows(env.Cores(), s), newDense(s), len(s.Sampled())
	progress := env.Start("fitting", len(d.Nodes))
	defer progress.Done()
	ofEgos := make([][]uint16, n)
	if err := par.Spans(ctx, env.Cores(), n, 16, func(_, lo, hi int) {
		for a := lo; a < hi; a++ {
			ofEgos[a] = sharedRow(rows, s.Sampled()[a])
		}
	}); err != nil {
		return nil, link.Info{}, err
	}
	const together = 8 // nodes that meet an ego's row while it is in cache
	if err := par.Spans(ctx, env.Cores(), len(d.Nodes), together, func(_, lo, hi int) {
		var own, distances [together][]uint16
		for i, v := range d.Nodes[lo:hi] {
			own[i], distances[i] = sharedRow(rows, v), make([]uint16, n)
		}
		for a, other := range ofEgos {
			for i, v := range d.Nodes[lo:hi] {
				// Matching the two nodes' own columns leaves them out.
				ego, kept := s.Sampled()[a], own[i][s.Sampled()[a]]
				own[i][v], own[i][ego] = other[v], 0
				distances[i][a] = kernel.LargestGap(own[i], other)
				own[i][ego] = kept
			}
		}
		for i := range hi - lo {
			d.smooth(s, lo+i, distances[i])
		}
		progress.Add(int64(hi - lo))
	}); err != nil {
		return nil, link.Info{}, err
	}
	for i := range d.Nodes {
		for j, row := i+1, d.Scores.Row(i); j < len(row); j++ {
			row[j] = (row[j] + d.Scores.Row(j)[i]) / 2
		}
	}
	return d, link.Info{Scale: link.Uncalibrated}, nil
}
