package cli

import (
	"context"

	"github.com/unsample/unsample/cmd/unsample/internal/cluster"
	"github.com/unsample/unsample/run"
)

// Every step of a cluster's job runs the job's own command line, and so reads the input again.
// What is dear to compute comes from the job's store (run.Checkpoint), so a cluster gives the bytes of a local run.

// step says what to do with a job. Its zero value does it all here.
type step struct {
	name   string // split, run or merge
	folder *cluster.Folder
	store  *cluster.Store
	shard  int
}

func (s step) split(ctx context.Context, inputs []string, prepare func() error) error {
	if err := s.folder.Watch(ctx, inputs); err != nil {
		return err
	}
	return s.store.Split(ctx, prepare)
}

// job is a command that cuts its work into shares itself. A local run does it as one share.
type job[State, Part any] struct {
	inputs []string
	// prepare does what all shares have in common, such as reading and fitting.
	prepare func() (*State, error)
	work    func(state *State, share run.Share, emit func(Part) error) error
	// finish writes the result from the parts of all shares, which come in order. It must not keep a part.
	finish func(state *State, parts func(visit func(Part) error) error) error
}

func (j job[State, Part]) do(ctx context.Context, a *app) error {
	if a.step.name == "split" {
		return a.step.split(ctx, j.inputs, withoutResult(j.prepare))
	}
	state, err := j.prepare()
	if err != nil {
		return err
	}
	switch folder := a.step.folder; a.step.name {
	case "run":
		return cluster.WriteShard(ctx, folder, a.step.shard, func(emit func(Part) error) error {
			return j.work(state, run.Share{Index: a.step.shard, Of: folder.Shards}, emit)
		})
	case "merge":
		return j.finish(state, func(visit func(Part) error) error { return cluster.ReadShards(ctx, folder, visit) })
	}
	return j.finish(state, func(visit func(Part) error) error { return j.work(state, run.Share{}, visit) })
}

// shared runs a command whose draws the library shares out (run.Shared). compute reads the inputs too.
func shared[R any](ctx context.Context, a *app, inputs []string, compute func() (R, error), write func(R) error) error {
	switch store := a.step.store; a.step.name {
	case "split":
		return a.step.split(ctx, inputs, func() error { return store.UpToTasks(withoutResult(compute)) })
	case "run":
		return store.RunTasks(ctx, a.step.shard, withoutResult(compute))
	case "merge":
		if err := store.OpenTasks(); err != nil {
			return err
		}
	}
	result, err := compute()
	if err != nil {
		return err
	}
	return write(result)
}

func withoutResult[R any](compute func() (R, error)) func() error {
	return func() error {
		_, err := compute()
		return err
	}
}
