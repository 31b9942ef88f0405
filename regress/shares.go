package regress

import (
	"context"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// measureInShares is measureDraws for a cluster. Its shards pass on values only, so the networks
// that are needed again are drawn again.
func (f *frame) measureInShares(ctx context.Context, c Completer, draws int, env run.Env) (*measured, error) {
	m, err := f.measureDraws(ctx, c, 0, 0, env) // this fits the model, once for all shards
	if err != nil {
		return nil, err
	}
	type result struct {
		Values  values
		Sampled bool
	}
	kept := 0
	if err := run.Shared(ctx, env, "regressors", 1, draws, func(env run.Env, _, number int) (result, error) {
		one, err := f.measureDraws(ctx, c, number, number+1, env)
		if err != nil {
			return result{}, err
		}
		return result{one.draws[0].values, one.sampled}, nil
	}, func(number int, r result) error {
		if m.draws, m.sampled = append(m.draws, draw{values: r.Values}), m.sampled || r.Sampled; f.keepsNetworks(number) {
			kept++
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return m, c.Draws(ctx, 0, kept, func(number int, networks []graph.Network) error {
		m.draws[number].networks = slices.Clone(networks)
		return nil
	})
}
