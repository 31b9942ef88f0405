package degree

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/internal/qp"
	"github.com/unsample/unsample/run"
)

// wlsSystem is the quadratic programme in terms of the counts at some knots,
// between which they are linear. A diagonal operator has a knot at every degree.
// A thinning operator blurs degree k over about √k others, so knots a seventh of
// that apart lose little where nodes are few, and keep the Hessian's band narrow.
type wlsSystem struct {
	knots              []int
	data, penalty      *qp.Band
	columns            []column // of P times each knot's hat function
	observed, variance []float64
	linear, weights    []float64
	population         float64
	// probe writes, for one knot, its entry of Pᵀb for every probe b and then of PᵀC⁻¹b.
	probe func(dst []float64, knot int)
}

// column is a run of entries from row first on.
type column struct {
	first   int
	entries []float64
}

func (c column) end() int { return c.first + len(c.entries) }

func (c *column) add(scale float64, entries []float64, first int) {
	if c.entries == nil {
		c.first = first
	}
	if more := first + len(entries) - c.end(); more > 0 {
		c.entries = append(c.entries, make([]float64, more)...)
	}
	skipped := max(0, c.first-first)
	floats.AddScaled(c.entries[first+skipped-c.first:][:len(entries)-skipped], scale, entries[skipped:])
}

// newWLSSystem leaves at most about the share gap of the nodes between two knots.
func newWLSSystem(ctx context.Context, o *Observed, p operator, top int, gap float64, env run.Env) (*wlsSystem, error) {
	s := &wlsSystem{observed: make([]float64, top+1), population: float64(o.Population)}
	copy(s.observed, o.Counts)
	smooth, seen := smoothCounts(s.observed), o.Seen()
	s.variance = slices.Clone(smooth)
	floats.AddConst(max((slices.Max(s.variance)-weightCondition*slices.Min(s.variance))/(weightCondition-1), 1e-9), s.variance)

	for k := 0; k < top; {
		s.knots = append(s.knots, k)
		if k++; !p.isDiagonal() {
			blur, crowding := math.Sqrt(float64(k)*(1-p.TieChance)/p.TieChance), smooth[int(float64(k)*p.TieChance)]*p.TieChance/seen
			k += max(0, int(min(0.05*float64(k), 0.15*blur, gap/crowding))-1)
		}
	}
	s.knots = append(s.knots, top)
	n := len(s.knots)
	s.columns, s.weights, s.linear = make([]column, n), make([]float64, n), make([]float64, n)
	var entries []float64
	for k, share := range s.shares {
		if k%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		var first int
		entries, first = p.column(entries, k)
		s.columns[share.knot].add(1-share.next, entries, first)
		s.weights[share.knot] += 1 - share.next
		if share.next > 0 {
			s.columns[share.knot+1].add(share.next, entries, first)
			s.weights[share.knot+1] += share.next
		}
	}
	s.assemble(env.Cores())
	if p.Counted(0) == 0 {
		s.data.Add(0, 0, 1e6) // a walk reaches no isolated node
	}
	s.drawProbes(p.isDiagonal(), env)
	return s, nil
}

// knotShare places a degree between a knot and the next, which has the share next of it.
type knotShare struct {
	knot int
	next float64
}

func (s *wlsSystem) shares(yield func(int, knotShare) bool) {
	for knot, from := range s.knots {
		to := from + 1
		if knot+1 < len(s.knots) {
			to = s.knots[knot+1]
		}
		for k := from; k < to; k++ {
			if !yield(k, knotShare{knot, float64(k-from) / float64(to-from)}) {
				return
			}
		}
	}
}

func (s *wlsSystem) counts(values []float64) []float64 {
	counts := make([]float64, len(s.observed))
	for k, share := range s.shares {
		if counts[k] = (1 - share.next) * values[share.knot]; share.next > 0 {
			counts[k] += share.next * values[share.knot+1]
		}
	}
	return counts
}

// assemble forms PᵀC⁻¹P, PᵀC⁻¹N* and DᵀD on the knots.
func (s *wlsSystem) assemble(workers int) {
	n, width := len(s.knots), 2
	for i, j := 0, 0; i < n; i++ {
		for s.columns[j].end() <= s.columns[i].first {
			j++
		}
		width = max(width, i-j)
	}
	s.data, s.penalty = qp.NewBand(n, width), qp.NewBand(n, width)
	par.Sweep(workers, n, 256, func(_, lo, hi int) {
		var weighted []float64
		for i := lo; i < hi; i++ {
			c := s.columns[i]
			weighted = append(weighted[:0], c.entries...)
			floats.Div(weighted, s.variance[c.first:c.end()])
			s.linear[i] = floats.Dot(weighted, s.observed[c.first:c.end()])
			for j := i; j >= max(0, i-width) && s.columns[j].end() > c.first; j-- {
				other := s.columns[j]
				if from, to := max(c.first, other.first), min(c.end(), other.end()); from < to {
					s.data.Add(i, j, floats.Dot(weighted[from-c.first:to-c.first], other.entries[from-other.first:to-other.first]))
				}
			}
		}
	})
	// A smooth curve spreads each change of slope over the degrees around its knot.
	for i := 1; i+1 < n; i++ {
		before, after := float64(s.knots[i]-s.knots[i-1]), float64(s.knots[i+1]-s.knots[i])
		bend := [3]float64{1 / before, -1/before - 1/after, 1 / after}
		for a := range bend {
			for b := range a + 1 {
				s.penalty.Add(i-1+a, i-1+b, bend[a]*bend[b]*2/(before+after))
			}
		}
	}
}

// drawProbes uses random signs, which estimate a trace with less noise than normal draws.
func (s *wlsSystem) drawProbes(diagonal bool, env run.Env) {
	const patterns = 1 << 10
	rng, group := env.Rand("probes", 0), sureProbes/10
	table, picks := make([]float64, patterns*group), make([]uint16, 10*len(s.observed))
	for i := range table {
		table[i] = float64(1 - 2*(i/group>>(i%group)&1))
	}
	for i := range picks {
		picks[i] = uint16(rng.IntN(patterns))
	}
	signs := func(dst []float64, row int) {
		for i, pick := range picks[10*row:][:10] {
			copy(dst[i*group:], table[int(pick)*group:][:group])
		}
	}
	if diagonal {
		s.probe = func(dst []float64, k int) {
			signs(dst, k)
			floats.Scale(s.columns[k].entries[0], dst[:sureProbes])
			floats.ScaleTo(dst[sureProbes:], 1/s.variance[k], dst[:sureProbes])
		}
		return
	}
	images := make([]float64, 2*sureProbes*len(s.knots))
	par.Sweep(env.Cores(), len(s.knots), 16, func(_, lo, hi int) {
		b := make([]float64, sureProbes)
		for knot := lo; knot < hi; knot++ {
			image, c := images[2*sureProbes*knot:][:2*sureProbes], s.columns[knot]
			for i, entry := range c.entries {
				signs(b, c.first+i)
				floats.AddScaled(image[:sureProbes], entry, b)
				floats.AddScaled(image[sureProbes:], entry/s.variance[c.first+i], b)
			}
		}
	})
	s.probe = func(dst []float64, knot int) { copy(dst, images[2*sureProbes*knot:]) }
}

// solve returns the counts at the knots and the SURE of one λ, or nothing if ctx ends.
func (s *wlsSystem) solve(ctx context.Context, lambda float64) (values []float64, risk float64) {
	h := qp.NewBand(s.data.Size, s.data.Width)
	h.SetSum(s.data, lambda, s.penalty)
	solution, err := qp.Problem{H: h, Linear: s.linear, Weights: s.weights, Total: s.population}.Solve(ctx, interiorPointGap)
	if err != nil {
		return nil, 0
	}
	fitted := make([]float64, len(s.observed))
	for knot, c := range s.columns {
		floats.AddScaled(fitted[c.first:c.end()], solution.X[knot], c.entries)
	}
	for k, value := range fitted {
		risk += value * (value - 2*s.observed[k]) / s.variance[k]
	}
	return solution.X, risk + 2*solution.Sensitivity(sureProbes, s.probe)/sureProbes
}
