package link

import (
	"context"
	"fmt"
	"math"
	"slices"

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

// Everyone returns the model with the nodes that have no id in its lists too, as estimates for the whole network need.
func (m *Model) Everyone() *Model {
	all := *m
	all.listed = m.Sample.Population()
	return &all
}

// In returns the model in another setting, such as another number of workers.
func (m *Model) In(env run.Env) *Model {
	moved := *m
	moved.env = env
	return &moved
}

// Bytes returns about how much memory the sample and the fit may hold.
func (m *Model) Bytes() int64 { return m.held }

// candidates returns the non-egos that have ids, in rising order.
func (m *Model) candidates() []graph.Node { return m.Sample.Unsampled(m.listed) }

// Listable returns the number of unobserved pairs of nodes that have ids.
func (m *Model) Listable() int64 {
	n := int64(m.listed - len(m.Sample.Sampled()))
	return n * (n - 1) / 2
}

// Score returns the score of each pair. An observed pair gets what was seen:
// 1 for a tie and 0 for a non-tie.
func (m *Model) Score(ctx context.Context, pairs []graph.Pair) ([]Link, error) {
	for _, p := range pairs {
		if s := p.Sorted(); s.U < 0 || int(s.V) >= m.Sample.Population() || s.U == s.V {
			return nil, fmt.Errorf("(%d, %d) is not a pair of different nodes of the sample", p.U, p.V)
		}
	}
	links := make([]Link, 0, len(pairs))
	progress := m.env.Start("scoring", len(pairs))
	defer progress.Done()
	for some := range slices.Chunk(pairs, 1<<20) {
		unobserved := slices.DeleteFunc(slices.Clone(some), func(p graph.Pair) bool { return m.Sample.Observed(p.U, p.V) })
		scores, err := ScorePairs(ctx, m.Scorer, m.Sample.Graph, unobserved, m.env.Cores())
		if err != nil {
			return nil, err
		}
		for _, p := range some {
			l := Link{Pair: p}
			if !m.Sample.Observed(p.U, p.V) {
				l.Score, scores = scores[0], scores[1:]
			}
			if m.Sample.Graph.Has(p.U, p.V) || m.Sample.IsKnown(p.U, p.V) {
				l.Score = 1
			}
			links = append(links, l)
		}
		progress.Add(int64(len(some)))
	}
	return links, nil
}

// stream passes emit the pairs of a share of the nodes with all later ones.
func (m *Model) stream(ctx context.Context, share run.Share, emit func([]Link) error) error {
	nodes := m.candidates()
	band := max(1, min(64, (1<<18)/max(1, len(nodes))))
	type buffers struct {
		scores []float64
		links  []Link
	}
	scratch := par.NewLocal[buffers](m.env.Cores(), nil)
	progress := m.env.Start("scoring", int(m.Listable())/max(1, share.Of))
	defer progress.Done()
	// Later bands have fewer pairs, so equal shares of the pairs are found by a square root.
	const whole = 1 << 30
	bandAt := func(part int) int {
		return int(float64(par.Count(len(nodes), band)) * (1 - math.Sqrt(1-float64(part)/whole)))
	}
	lo, hi := share.Span(whole)
	return par.Ordered(ctx, m.env.Cores(), bandAt(hi)-bandAt(lo), func(worker, task int) []Link {
		b, cols := scratch.Get(worker), nodes[(bandAt(lo)+task)*band:]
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

// Samples returns the samples of some models.
func Samples(models []*Model) (samples []*sample.Sample) {
	for _, m := range models {
		samples = append(samples, m.Sample)
	}
	return samples
}
