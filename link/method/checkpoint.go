package method

import (
	"context"
	"fmt"

	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

type fitFunc func(context.Context, *sample.Sample, run.Env) (link.Scorer, link.Info, error)

// checkpoint makes a fit once for all the processes of a job. Its scorer is an S and its details, if any, a D.
// Both must be plain data. A fit with a time limit has to go through here, since it could come out otherwise.
func checkpoint[S link.Scorer, D any](
	ctx context.Context, m link.Method, fit fitFunc, s *sample.Sample, env run.Env,
) (link.Scorer, link.Info, error) {
	type fitted struct {
		Scorer  S
		Scale   link.Scale
		Summary []string
		Stop    link.Stop
		Details []D // one or none
	}
	// A method may be fitted to a sample and to a part of it with one seed.
	name := fmt.Sprintf("%s %+v on %d egos and %d ties", m.Name(), m, len(s.Sampled()), s.Graph.Ties())
	f, err := run.Checkpoint(env, name, func(env run.Env) (fitted, error) {
		scorer, info, err := fit(ctx, s, env)
		if err != nil {
			return fitted{}, err
		}
		f := fitted{Scorer: scorer.(S), Scale: info.Scale, Summary: info.Summary, Stop: info.Stop}
		if info.Details != nil {
			f.Details = []D{info.Details.(D)}
		}
		return f, nil
	})
	if err != nil {
		return nil, link.Info{}, err
	}
	info := link.Info{Scale: f.Scale, Summary: f.Summary, Stop: f.Stop}
	if f.Details != nil {
		info.Details = f.Details[0]
	}
	return f.Scorer, info, nil
}
