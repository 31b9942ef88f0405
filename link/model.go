package link

import (
	"context"
	"errors"
	"fmt"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Model is a method fitted to a sample. It is safe for concurrent use.
//
// Its lists hold the unobserved pairs of nodes that have ids. Members of the
// population that were never listed count in the fit but cannot be named.
type Model struct {
	// Sample is padded.
	Sample *sample.Sample
	Scorer Scorer
	Info   Info
	// Exhaustive makes Top and PerNode score every pair, however many there are.
	Exhaustive bool

	env run.Env
	// listed is the number of nodes whose pairs are listed.
	listed int
	held   int64 // bytes that the sample and the fit may still hold
}

// Errors for samples that leave nothing to learn from or nothing to predict.
var (
	ErrNoTies = errors.New("the sample has no ties, so there is nothing to learn from; check the ties file")
	// ErrUnsuited marks a method's refusal of a kind of sample.
	ErrUnsuited    = errors.New("the method does not suit this sample")
	ErrAllObserved = errors.New("every pair is observed, because everyone (or all but one) is an ego; check the list of sampled nodes and the population")
)

// Plan returns the cost of fitting the method, the sample's own memory
// included, or the reason why it cannot be done.
func Plan(method Method, s *sample.Sample) (Cost, error) {
	switch {
	case s.Design != sample.Ego:
		return Cost{}, fmt.Errorf("link prediction needs an ego sample, and the design is %s; \"unsample degrees\" and \"unsample stats\" take any design, and \"unsample sample\" draws an ego sample from a whole network", s.Design)
	case s.Population > graph.MaxNodes:
		return Cost{}, fmt.Errorf("link prediction handles up to %d nodes, and the population is %d", graph.MaxNodes, s.Population)
	case s.Population-len(s.Sampled) < 2:
		return Cost{}, ErrAllObserved
	case s.Graph.Ties() == 0:
		return Cost{}, ErrNoTies
	}
	cost, err := method.Plan(s)
	cost.Bytes += s.Bytes()
	return cost, err
}

// Fit fits a method to an ego sample. It refuses work that would pass the memory budget.
func Fit(ctx context.Context, method Method, s *sample.Sample, env run.Env) (*Model, error) {
	cost, err := Plan(method, s)
	if err != nil {
		return nil, err
	}
	if err := env.Afford("method "+method.Name(), cost.Bytes, cost.Cheaper); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s = s.Padded()
	scorer, info, err := method.Fit(ctx, s, env.Child("fit", 0))
	if err != nil {
		return nil, err
	}
	switch info.Stop {
	case Converged:
		info.Summary = append(info.Summary, "The fit converged.")
	case OutOfTime:
		env.Warnf("the fit of method %s ran out of time, so its scores are unfinished; raise --time-limit", method.Name())
	case NotConverged, Degenerate:
		env.Warnf("the fit of method %s %s, so its scores are those of its last sound state", method.Name(), info.Stop)
	}
	return &Model{Sample: s, Scorer: scorer, Info: info, env: env, held: cost.Bytes, listed: s.IDs.Len()}, nil
}

// Everyone returns the model with the nodes that have no id in its lists too, as estimates for the whole network need.
func (m *Model) Everyone() *Model {
	all := *m
	all.listed = m.Sample.Population
	return &all
}

// Bytes returns about how much memory the sample and the fit may hold.
func (m *Model) Bytes() int64 { return m.held }

// candidates returns the non-egos that have ids, in rising order.
func (m *Model) candidates() []graph.Node { return m.Sample.Unsampled(m.listed) }

// Listable returns the number of unobserved pairs of nodes that have ids.
func (m *Model) Listable() int64 {
	n := int64(m.listed - len(m.Sample.Sampled))
	return n * (n - 1) / 2
}

// Score returns the score of each pair. An observed pair gets what was seen:
// 1 for a tie and 0 for a non-tie.
func (m *Model) Score(ctx context.Context, pairs []graph.Pair) ([]Link, error) {
	for _, p := range pairs {
		if s := p.Sorted(); s.U < 0 || int(s.V) >= m.Sample.Population || s.U == s.V {
			return nil, fmt.Errorf("(%d, %d) is not a pair of different nodes of the sample", p.U, p.V)
		}
	}
	links := make([]Link, len(pairs))
	progress := m.env.Start("scoring", len(pairs))
	defer progress.Done()
	err := par.Spans(ctx, m.env.Cores(), len(pairs), 1024, func(_, lo, hi int) {
		var unobserved []graph.Pair
		for _, p := range pairs[lo:hi] {
			if !m.Sample.Observed(p.U, p.V) {
				unobserved = append(unobserved, p)
			}
		}
		scores := make([]float64, len(unobserved))
		m.Scorer.Pairs(scores, unobserved)
		for i, p := range pairs[lo:hi] {
			links[lo+i].Pair = p
			if !m.Sample.Observed(p.U, p.V) {
				links[lo+i].Score, scores = scores[0], scores[1:]
			} else if m.Sample.Graph.Has(p.U, p.V) {
				links[lo+i].Score = 1
			}
		}
		progress.Add(int64(hi - lo))
	})
	if err != nil {
		return nil, err
	}
	return links, nil
}

// All passes every unobserved pair to emit, in batches and in the order of
// their nodes. emit must not keep a batch. Memory: O(nodes) for each worker.
func (m *Model) All(ctx context.Context, emit func([]Link) error) error {
	nodes := m.candidates()
	band := max(1, min(64, (1<<18)/max(1, len(nodes))))
	type buffers struct {
		scores []float64
		links  []Link
	}
	scratch := par.NewLocal[buffers](m.env.Cores(), nil)
	progress := m.env.Start("scoring", int(m.Listable()))
	defer progress.Done()
	return par.Ordered(ctx, m.env.Cores(), par.Count(len(nodes), band), func(worker, task int) []Link {
		b, cols := scratch.Get(worker), nodes[task*band:]
		rows := cols[:min(band, len(cols))]
		b.scores, b.links = resize(b.scores, len(rows)*len(cols)), b.links[:0]
		m.Scorer.Block(b.scores, rows, cols)
		for i, u := range rows {
			for j := i + 1; j < len(cols); j++ {
				b.links = append(b.links, Link{graph.Pair{U: u, V: cols[j]}, b.scores[i*len(cols)+j]})
			}
		}
		return b.links
	}, func(links []Link) error {
		progress.Add(int64(len(links)))
		return emit(links)
	})
}

func resize[T any](buffer []T, n int) []T {
	if n > cap(buffer) {
		return make([]T, n)
	}
	return buffer[:n]
}
