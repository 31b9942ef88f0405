package method

import (
	"context"
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// NS is neighbourhood smoothing (Zhang, Levina and Zhu 2017). With S = A_inᵀ A_in,
// the distance of i and j is the largest |Sᵢₖ − Sⱼₖ| over other nodes k. A node's row is
// the mean of those of the egos within the √(ln n / n) quantile of its distances,
// and the result is made symmetric. Cost: O(nodes² · egos) at worst, and far less when sparse.
type NS struct{}

// Name implements link.Method.
func (NS) Name() string { return "ns" }

// Plan implements link.Method.
func (NS) Plan(s *sample.Sample) (link.Cost, error) { return quadratic(s, 12) }

// sharedRow is one row of S.
type sharedRow struct {
	counts []int32
	// falling lists the columns that are not zero, from the highest count down.
	falling []graph.Node
}

func newSharedRow(rows egos.Rows, v graph.Node) sharedRow {
	r, namers := sharedRow{counts: make([]int32, rows.Population)}, rows.Namers.Row(int(v))
	for _, a := range namers {
		for _, w := range rows.Graph.Neighbors(rows.Sampled[a]) {
			r.counts[w]++
		}
	}
	r.counts[v] = 0
	starts := make([]int, len(namers)+2)
	for _, count := range r.counts {
		starts[len(namers)-int(count)+1]++
	}
	for i := range len(namers) {
		starts[i+1] += starts[i]
	}
	r.falling = make([]graph.Node, starts[len(namers)])
	for w, count := range r.counts {
		if at := len(namers) - int(count); count > 0 {
			r.falling[starts[at]] = graph.Node(w)
			starts[at]++
		}
	}
	return r
}

// excess returns the most by which r is above other, apart from column skip, if
// that is more than least. It gives up once that is above limit. No column whose count is
// at most the excess so far can raise it, so it seldom reads far.
func (r sharedRow) excess(other sharedRow, skip graph.Node, least, limit int32) int32 {
	for _, k := range r.falling {
		if r.counts[k] <= least || least > limit {
			break
		}
		if k != skip {
			least = max(least, r.counts[k]-other.counts[k])
		}
	}
	return least
}

// Fit implements link.Method.
func (NS) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	rows, d, n := egos.NewRows(env.Cores(), s), newDense(s), len(s.Sampled)
	progress := env.Start("fitting", len(d.nodes))
	defer progress.Done()
	ofEgos := make([]sharedRow, n)
	if err := par.Spans(ctx, env.Cores(), n, 16, func(_, lo, hi int) {
		for a := lo; a < hi; a++ {
			ofEgos[a] = newSharedRow(rows, s.Sampled[a])
		}
	}); err != nil {
		return nil, link.Info{}, err
	}
	nearest := 1 + int(math.Sqrt(math.Log(float64(n))/float64(n))*float64(n-1))
	err := par.For(ctx, env.Cores(), len(d.nodes), func(_, place int) {
		v, distances := d.nodes[place], make([]int32, n)
		own := newSharedRow(rows, v)
		// The quantile can only fall as more egos are seen, so farther ones need no exact distance.
		quantile := newBar(nearest)
		for a, other := range ofEgos {
			limit := int32(min(-quantile.height, math.MaxInt32/2))
			distances[a] = other.excess(own, v, own.excess(other, s.Sampled[a], 0, limit), limit)
			quantile.offer(-float32(distances[a]))
		}
		quantile.settle()
		row, near := d.scores.Row(place), float32(0)
		for a, distance := range distances {
			if float32(distance) <= -quantile.height {
				near++
				for _, w := range s.Graph.Neighbors(s.Sampled[a]) {
					if !s.IsSampled(w) {
						row[d.places[w]]++
					}
				}
			}
		}
		for j := range row {
			row[j] /= near
		}
		progress.Add(1)
	})
	for i := range d.nodes {
		for j, row := i+1, d.scores.Row(i); j < len(row); j++ {
			row[j] = (row[j] + d.scores.Row(j)[i]) / 2
		}
	}
	return d, link.Info{Scale: link.Uncalibrated}, err
}
