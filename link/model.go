package link

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Model is a method fitted to a sample. It is safe for concurrent use.
//
// Its lists hold the open pairs of nodes that have ids. Members of the
// population that were never listed count in the fit but cannot be named.
type Model struct {
	// Sample is padded.
	Sample *sample.Sample
	// Open holds the pairs that the Scorer scores.
	Open   Open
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

// nodes returns all those that have ids, in rising order.
func (m *Model) nodes() []graph.Node { return kernel.Count(m.listed) }

// Listable returns the number of open pairs of nodes that have ids.
func (m *Model) Listable() int64 { return m.Open.Count(m.listed) }

// Nominations returns the model of who would have named whom, if this one's ties are made of that, and else nil.
func (m *Model) Nominations() *Model {
	nominator, ok := m.Scorer.(Nominator)
	if !ok {
		return nil
	}
	directed := *m
	directed.Sample, directed.Scorer = nominator.Nominations()
	directed.Open = OpenPairs(directed.Sample)
	return &directed
}

// Forecast returns how many of some of the model's links to expect to be ties, with an interval at the level.
func (m *Model) Forecast(links []Link, level float64) interval.Estimate {
	if forecaster, ok := m.Scorer.(Forecaster); ok {
		return forecaster.Forecast(links, cmp.Or(level, interval.DefaultLevel))
	}
	return interval.Undefined("the method does not know how well its scores hold")
}

// Score returns the score of each pair. One that is not open gets what was seen:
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
		open := slices.DeleteFunc(slices.Clone(some), func(p graph.Pair) bool { return !m.Open.Has(p.U, p.V) })
		scores, err := ScorePairs(ctx, m.Scorer, m.Sample.Graph, open, m.env.Cores())
		if err != nil {
			return nil, err
		}
		for _, p := range some {
			l := Link{Pair: p}
			if m.Open.Has(p.U, p.V) {
				l.Score, scores = scores[0], scores[1:]
			}
			if m.Open.IsTie(p.U, p.V) {
				l.Score = 1
			}
			links = append(links, l)
		}
		progress.Add(int64(len(some)))
	}
	return links, nil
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
