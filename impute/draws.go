package impute

import (
	"context"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
)

// Draws passes visit the draws from lo up to hi, in order, each with a network for every group. They
// run side by side as far as the cores and the memory budget allow.
func Draws(ctx context.Context, imputers []*Imputer, lo, hi int, env run.Env,
	visit func(draw int, groups []graph.Network) error,
) error {
	var held, ofDraw int64
	for _, im := range imputers {
		held, ofDraw = held+im.Bytes(), ofDraw+im.DrawBytes()
	}
	atOnce, each := env.Split(hi-lo, held, ofDraw)
	progress := env.Start("drawing networks", hi-lo)
	defer progress.Done()
	type outcome struct {
		draw   int
		groups []graph.Network
		err    error
	}
	return par.Ordered(ctx, atOnce, hi-lo, func(_, i int) outcome {
		o := outcome{draw: lo + i, groups: make([]graph.Network, len(imputers))}
		atOnce, each := each.Split(len(imputers), 0, 0)
		o.err = par.Try(ctx, atOnce, len(imputers), func(_, g int) (err error) {
			o.groups[g], err = imputers[g].Network(ctx, o.draw, each.Cores())
			return imputers[g].sample.InGroup(err)
		})
		return o
	}, func(o outcome) error {
		if progress.Add(1); o.err != nil {
			return o.err
		}
		return visit(o.draw, o.groups)
	})
}

// Measure passes visit, in order and until it returns an error, what work makes of each of the first so many draws.
// The draws may be shared out over a cluster, so T must be plain data. Each has a quiet Env with streams of its own.
func Measure[T any](ctx context.Context, im *Imputer, draws int, env run.Env,
	work func(graph.Network, run.Env) (T, error), visit func(T) error,
) error {
	atOnce, each := env.Split(draws, im.Bytes(), im.DrawBytes())
	progress := env.Start("drawing networks", draws)
	defer progress.Done()
	return run.Shared(ctx, each, "draws", atOnce, draws, func(env run.Env, _, draw int) (result T, _ error) {
		n, err := im.Network(ctx, draw, env.Cores())
		if err != nil {
			return result, err
		}
		return work(n, env.Child("measure", draw))
	}, func(_ int, result T) error {
		progress.Add(1)
		return visit(result)
	})
}

// DrawsFor returns how many draws hold about so many ties and nodes together, within bounds.
func (im *Imputer) DrawsFor(size float64, least, most int) int {
	return min(max(2*int(size/im.size()/2), least), most)
}
