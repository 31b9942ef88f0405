package regress

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/statistic"
)

// peerEffect is the term Gy in y = ρGy + Xβ + ε, where G takes the mean or the sum over each node's peers.
type peerEffect struct {
	gather func(*statistic.Subject, []float64) []float64
	// sums says that G's largest eigenvalue is the network's, and not 1.
	sums bool
}

func peerEffectNamed(term, outcome string) *peerEffect {
	switch {
	case strings.EqualFold(term, "peer_mean("+outcome+")"):
		return &peerEffect{gather: (*statistic.Subject).PeerMeans}
	case strings.EqualFold(term, "peer_sum("+outcome+")"):
		return &peerEffect{gather: (*statistic.Subject).PeerSums, sums: true}
	}
	return nil
}

// peerEffect returns its place among the regressors, or -1.
func (f *frame) peerEffect() int {
	return slices.IndexFunc(f.regressors, func(x regressor) bool { return x.peers != nil })
}

func (f *frame) noInstrument() error {
	return fmt.Errorf("%s has no instrument in the %s that are used; add a column that varies between nodes and moves "+
		"the outcome", f.regressors[f.peerEffect()].name, f.countOfRows())
}

// instrumentPeers sets the column and the instrument of the peer effect from the latest coefficients. It takes and
// returns each draw's equilibrium μ = (I − ρG)⁻¹Xβ, which is the outcome to expect on that network.
//
// Peers' outcomes hold the node's own error, so the instrument is Gμ, which holds none (Lee 2003). And the outcome
// arose on the true network, which a draw's ties had no part in. So each draw's column is G(y + μ − μ̄): it moves the
// outcome by what that draw would have changed. This gives the moments of Boucher and Houndetoungan.
func (p *problem) instrumentPeers(ctx context.Context, s *solution, equilibria [][]float64, env run.Env,
) ([][]float64, error) {
	j := p.peerEffect()
	variesByNode := func(x regressor) bool { return x.peers == nil && !x.ofGroup && x.name != Intercept }
	if !slices.ContainsFunc(p.regressors, variesByNode) {
		return nil, p.noInstrument()
	}
	own, start := s.ownPart(j), p.startingOutcomes()
	for len(equilibria) < len(p.draws) {
		equilibria = append(equilibria, slices.Clone(start))
	}
	effect := p.regressors[j].peers
	if err := par.Try(ctx, env.Cores(), len(p.draws), func(_, d int) error {
		drawn := s.shift(d, j)
		floats.Add(drawn, own)
		return p.equilibrate(ctx, effect, d, s.coefficients[j], drawn, equilibria[d])
	}); err != nil {
		return nil, err
	}
	mean := columnOf(equilibria).mean
	columns, instruments := make([][]float64, len(p.draws)), make([][]float64, len(p.draws))
	err := par.For(ctx, env.Cores(), len(p.draws), func(_, d int) {
		moved := difference(equilibria[d], mean)
		floats.Add(moved, p.outcome.fixed)
		for g, network := range p.draws[d].networks {
			subject := statistic.NewSubject(network, env)
			columns[d] = append(columns[d], effect.overRows(subject, p.of(g, moved))...)
			instruments[d] = append(instruments[d], effect.overRows(subject, p.of(g, equilibria[d]))...)
		}
	})
	if err == nil {
		p.columns[j], p.instruments[j] = columnOf(columns), columnOf(instruments)
	}
	return equilibria, err
}

// ownPart returns Xβ with the group effects, and without the peer effect, whose place is given.
func (s *solution) ownPart(peers int) []float64 {
	own := s.fitted()
	residuals := difference(s.outcome.fixed, own)
	floats.Add(own, difference(residuals, s.centred(residuals)))
	if s.columns[peers].mean != nil {
		floats.AddScaled(own, -s.coefficients[peers], s.columns[peers].mean)
	}
	return own
}

func (f *frame) knownOutcomes() []float64 {
	return slices.DeleteFunc(slices.Clone(f.outcome.fixed), math.IsNaN)
}

// startingOutcomes returns the mean outcome wherever there is one. The rows that are not used keep it.
func (p *problem) startingOutcomes() []float64 {
	outcomes := slices.Clone(p.outcome.fixed)
	mean := stat.Mean(p.knownOutcomes(), nil)
	for row, y := range outcomes {
		if !math.IsNaN(y) {
			outcomes[row] = mean
		}
	}
	return outcomes
}

// overRows gathers values that only the named nodes have.
func (e *peerEffect) overRows(s *statistic.Subject, values []float64) []float64 {
	rows := len(values)
	if nameless := s.Graph.Nodes() - rows; nameless > 0 {
		values = slices.Concat(values, slices.Repeat([]float64{math.NaN()}, nameless))
	}
	return e.gather(s, values)[:rows]
}

// equilibrate iterates μ = own + ρGμ in each group of a draw, with ρ held where that converges.
// Cost: O(ties) a step.
func (p *problem) equilibrate(ctx context.Context, e *peerEffect, d int, rho float64, own, equilibrium []float64) error {
	const mostContraction, mostSteps, tolerance = 0.95, 300, 1e-3
	spread := stat.StdDev(p.knownOutcomes(), nil)
	for g, network := range p.draws[d].networks {
		subject, limit := statistic.NewSubject(network, run.Env{Workers: 1}), mostContraction
		if subject.Rough = true; e.sums {
			eigenvalue, err := statistic.LargestEigenvalue.Value(ctx, subject)
			if err != nil {
				return err
			}
			limit /= max(1, eigenvalue)
		}
		held, mu, first := min(max(rho, -limit), limit), p.of(g, equilibrium), p.starts[g]
		for step, change := 0, math.Inf(1); step < mostSteps && change > tolerance*spread && ctx.Err() == nil; step++ {
			change = 0
			for v, peers := range e.overRows(subject, mu) {
				if next := own[first+v] + held*peers; p.used[first+v] {
					mu[v], change = next, max(change, math.Abs(next-mu[v]))
				}
			}
		}
	}
	return nil
}
