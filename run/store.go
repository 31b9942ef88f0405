package run

import (
	"context"
	"fmt"

	"github.com/unsample/unsample/internal/par"
)

// Store carries results between the processes of one job. They all run the same computation, on the same
// input and seed, so each may take a result from the store in place of computing it.
// It must be safe for concurrent use.
type Store interface {
	// Load fills what value points to, if a result was saved under the key.
	Load(key string, value any) (found bool, err error)
	// Save keeps a result for later processes. It refuses a value that it could not give back whole.
	Save(key string, value any) error
	// Share returns the tasks of Shared that fall to this process, if it is to do no more than those.
	Share() (share Share, partial bool)
}

// ErrShared ends a computation whose process has done its share. Other processes do the rest.
var ErrShared = par.ErrElsewhere

// Checkpoint returns the result of a dear step, which the Store may hold already. The name and env's seed
// must together identify the step, and T must be plain data: exported fields, or a BinaryMarshaler.
func Checkpoint[T any](env Env, name string, compute func(Env) (T, error)) (T, error) {
	return checkpoint(env, env.key(name, 0), compute)
}

func (e Env) key(name string, task int) string { return fmt.Sprintf("%s %x %d", name, e.Seed, task) }

// outcome is a step's result with the warnings that it gave, which are given again where it is loaded.
type outcome[T any] struct {
	Result   T
	Warnings []string
}

func checkpoint[T any](env Env, key string, compute func(Env) (T, error)) (T, error) {
	if env.Store == nil {
		return compute(env)
	}
	var o outcome[T]
	found, err := env.Store.Load(key, &o)
	if found || err != nil {
		for _, warning := range o.Warnings {
			env.Warnf("%s", warning)
		}
		return o.Result, err
	}
	inner, warnings := env.Collect()
	inner.Store = nil // what the step holds is saved with it
	if o.Result, err = compute(inner); err != nil {
		return o.Result, err
	}
	o.Warnings = warnings.List()
	return o.Result, env.Store.Save(key, &o)
}

// Shared runs the tasks below n, atOnce at a time, and passes visit their results in order, until it returns
// an error. Each task is a Checkpoint. Where the Store gives this process only a share of the tasks, it does
// those, visits none and returns ErrShared. So a computation should share out one loop, its dearest.
func Shared[T any](ctx context.Context, env Env, name string, atOnce, n int,
	work func(env Env, worker, task int) (T, error), visit func(task int, result T) error,
) error {
	do := func(worker, task int) (T, error) {
		return checkpoint(env, env.key(name, task), func(env Env) (T, error) { return work(env, worker, task) })
	}
	if env.Store != nil {
		if share, partial := env.Store.Share(); partial {
			return doShare(ctx, share, int(env.Seed%(1<<20)), atOnce, n, do)
		}
	}
	type finished struct {
		task   int
		result T
		err    error
	}
	return par.Ordered(ctx, atOnce, n, func(worker, task int) finished {
		result, err := do(worker, task)
		return finished{task, result, err}
	}, func(f finished) error {
		if f.err != nil {
			return f.err
		}
		return visit(f.task, f.result)
	})
}

// doShare deals the tasks out from a first share, so that the short loops of many groups spread over all shares.
func doShare[T any](ctx context.Context, share Share, first, atOnce, n int, do func(worker, task int) (T, error)) error {
	if err := par.Try(ctx, atOnce, n, func(worker, task int) (err error) {
		if share.Has(first + task) {
			_, err = do(worker, task)
		}
		return err
	}); err != nil {
		return err
	}
	return ErrShared
}
