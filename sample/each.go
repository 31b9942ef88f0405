package sample

import (
	"context"
	"fmt"

	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
)

// EachGroup runs do on each of a survey's samples, with an Env of its own. Small
// groups run side by side. Errors and warnings get the name of their group.
func EachGroup(ctx context.Context, samples []*Sample, stage string, env run.Env, do func(i int, env run.Env) error) error {
	if len(samples) == 1 {
		return samples[0].InGroup(do(0, env))
	}
	const large = 200_000 // so many ties keep all cores busy by themselves
	tasks, held, largest := len(samples), int64(0), int64(0)
	for _, s := range samples {
		held, largest = held+s.Bytes(), max(largest, s.Bytes())
		if s.Graph.Ties() > large {
			tasks = 1
		}
	}
	const growth = 50 // completing a sample takes about so many times its memory
	atOnce, each := env.Split(tasks, held, growth*largest)
	progress := env.Start(stage, len(samples))
	defer progress.Done()
	return par.Try(ctx, atOnce, len(samples), func(_, i int) error {
		defer progress.Add(1)
		own := each.ForGroup(i)
		own.Observer = groupObserver{env, samples[i].Group()}
		return samples[i].InGroup(do(i, own))
	})
}

// MapGroups is EachGroup that collects a result for each sample.
func MapGroups[T any](ctx context.Context, samples []*Sample, stage string, env run.Env, do func(i int, env run.Env) (T, error)) ([]T, error) {
	results := make([]T, len(samples))
	return results, EachGroup(ctx, samples, stage, env, func(i int, env run.Env) (err error) {
		results[i], err = do(i, env)
		return err
	})
}

// groupObserver passes on warnings, but no progress.
type groupObserver struct {
	outer run.Env
	group string
}

func (o groupObserver) Start(stage string, _ int64) run.Progress { return run.Env{}.Start(stage, 0) }
func (o groupObserver) Warn(message string)                      { o.outer.Warnf("group %s: %s", o.group, message) }

// InGroup adds the sample's group, if it has one, to an error, if there is one.
func (s *Sample) InGroup(err error) error { return inGroup(s.Group(), err) }

func inGroup(group string, err error) error {
	if err == nil || group == "" {
		return err
	}
	return fmt.Errorf("group %s: %w", group, err)
}
