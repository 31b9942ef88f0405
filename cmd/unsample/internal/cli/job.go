package cli

import (
	"context"

	"github.com/unsample/unsample/cmd/unsample/internal/cluster"
	"github.com/unsample/unsample/run"
)

// job is a command whose work can be shared out. A local run does it as one share, so a cluster gives the same bytes.
type job[State, Part any] struct {
	inputs []string
	// prepare does what all shares have in common, such as reading and fitting.
	prepare func() (*State, error)
	work    func(state *State, share run.Share, emit func(Part) error) error
	// finish writes the result from the parts of all shares, which come in order. It must not keep a part.
	finish func(state *State, parts func(visit func(Part) error) error) error
}

// step says what to do with a job. Its zero value does it all here.
type step struct {
	name   string // split, run or merge
	folder *cluster.Folder
	shard  int
}

func (j job[State, Part]) do(ctx context.Context, a *app) (err error) {
	state, folder := new(State), a.step.folder
	if a.step.name == "" || a.step.name == "split" {
		if folder != nil {
			if err := folder.Watch(ctx, j.inputs); err != nil {
				return err
			}
		}
		state, err = j.prepare()
	} else {
		err = folder.LoadState(ctx, state, a.env)
	}
	switch {
	case err != nil:
		return err
	case a.step.name == "split":
		return folder.Create(ctx, state)
	case a.step.name == "run":
		return cluster.WriteShard(ctx, folder, a.step.shard, func(emit func(Part) error) error {
			return j.work(state, run.Share{Index: a.step.shard, Of: folder.Shards}, emit)
		})
	case a.step.name == "merge":
		return j.finish(state, func(visit func(Part) error) error { return cluster.ReadShards(ctx, folder, visit) })
	}
	return j.finish(state, func(visit func(Part) error) error { return j.work(state, run.Share{}, visit) })
}
