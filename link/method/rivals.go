package method

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/auto"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Rivals are the usual methods to compare the default with: subspace estimation and resource allocation,
// or the baselines of directed ties or of two modes.
type Rivals struct{}

// Choose implements auto.RivalChooser.
func (Rivals) Choose(ctx context.Context, samples []*sample.Sample, env run.Env) ([]auto.Contender, error) {
	switch dyads := samples[0].Dyads(); {
	case dyads.Directed:
		return []auto.Contender{untuned("Returned nominations", Returned{})}, nil
	case dyads.Mode != nil:
		return []auto.Contender{untuned("Paths of length three", ThreeSteps{}), untuned("Degree product", DegreeProduct{})}, nil
	}
	rank, err := rivalRank(ctx, samples, env)
	se := auto.Contender{Name: fmt.Sprintf("Subspace estimation (rank %d)", rank), For: func(s *sample.Sample) link.Method {
		return SE{Rank: min(rank, len(s.Sampled()))}
	}}
	return []auto.Contender{se, untuned("Resource allocation", ResourceAllocation)}, err
}

func untuned(name string, method link.Method) auto.Contender {
	return auto.Contender{Name: name, For: func(*sample.Sample) link.Method { return method }}
}

// Baselines returns the methods that the default is usually evaluated against, for a kind of ties.
func Baselines(dyads graph.Dyads, options Options) []link.Method {
	switch {
	case dyads.Directed:
		return []link.Method{Returned{}}
	case dyads.Mode != nil:
		return []link.Method{SE{Rank: options.Rank}, ThreeSteps{}, DegreeProduct{}}
	}
	return []link.Method{SE{Rank: options.Rank}, ResourceAllocation}
}

// rivalRank tunes the rank of subspace estimation once, on the largest group, as the method itself would.
func rivalRank(ctx context.Context, samples []*sample.Sample, env run.Env) (int, error) {
	const mostTuned, usual = 1_000_000, 16 // tuning more would cost more than the default's whole fit
	s := slices.MaxFunc(samples, func(a, b *sample.Sample) int { return cmp.Compare(a.Graph.Ties(), b.Graph.Ties()) })
	if s.Graph.Ties() > mostTuned {
		return usual, nil
	}
	_, info, err := SE{}.Fit(ctx, s, env.Quiet())
	if err != nil {
		return 0, err
	}
	return info.Details.(SEDetails).Rank, nil
}
