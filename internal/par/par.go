// Package par runs independent tasks on several cores.
package par

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// ErrElsewhere ends a task that another process will finish. It is no failure, so Try goes on with the other tasks.
var ErrElsewhere = errors.New("the rest of the work is done elsewhere")

// BeforeTask is called, if a test sets it, as a worker starts a task that runs beside others.
// The test can then upset the order of the tasks, and see that work was shared.
var BeforeTask func(worker, task int)

// Try runs do(worker, task) for every task below n on up to workers
// goroutines, starting tasks in order. It stops at cancellation or at an
// error, and returns the error of the lowest task that failed.
func Try(ctx context.Context, workers, n int, do func(worker, task int) error) error {
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failure  error
		failedAt = n
		partial  atomic.Bool
	)
	work := func(worker int) {
		for ctx.Err() == nil {
			task := int(next.Add(1)) - 1
			if task >= n {
				return
			}
			if BeforeTask != nil && min(workers, n) > 1 {
				BeforeTask(worker, task)
			}
			if err := do(worker, task); errors.Is(err, ErrElsewhere) {
				partial.Store(true)
			} else if err != nil {
				next.Store(int64(n))
				mu.Lock()
				if task < failedAt {
					failure, failedAt = err, task
				}
				mu.Unlock()
			}
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(workers, n); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	if err := ctx.Err(); err != nil {
		return err
	}
	if failure == nil && partial.Load() {
		return ErrElsewhere
	}
	return failure
}

// For is Try for tasks that cannot fail.
func For(ctx context.Context, workers, n int, do func(worker, task int)) error {
	return Try(ctx, workers, n, func(worker, task int) error {
		do(worker, task)
		return nil
	})
}

// Count returns how many spans of the given size cover n items.
func Count(n, size int) int { return (n + size - 1) / size }

// Spans runs do on consecutive spans [lo, hi) of at most size items that cover n.
func Spans(ctx context.Context, workers, n, size int, do func(worker, lo, hi int)) error {
	return For(ctx, workers, Count(n, size), func(worker, task int) {
		do(worker, task*size, min(n, (task+1)*size))
	})
}

// Sweep is Spans for one quick pass over data, too short to be worth cancelling.
func Sweep(workers, n, size int, do func(worker, lo, hi int)) {
	_ = Spans(context.Background(), workers, n, size, do) // only cancellation fails
}

// Pipeline takes items from next until it reports no more, runs work on them
// in parallel, and hands the results to emit in the order of the items. Calls
// of next never overlap, nor do calls of emit. A worker holds one item at a
// time, so it may reuse its buffers from item to item.
func Pipeline[In, Out any](ctx context.Context, workers int,
	next func(worker int) (item In, more bool, err error),
	work func(worker int, item In) Out,
	emit func(Out) error,
) error {
	var (
		taking  sync.Mutex
		drained bool
		taken   int
		failure atomic.Pointer[error]
	)
	// Each item waits for the one before it, so the first error in item order wins.
	last := make(chan struct{})
	close(last)
	step := func(worker int) bool {
		taking.Lock()
		if drained || failure.Load() != nil || ctx.Err() != nil {
			taking.Unlock()
			return false
		}
		item, more, err := next(worker)
		more = more && err == nil
		place := taken
		drained, taken = !more, taken+1
		before, done := last, make(chan struct{})
		last = done
		taking.Unlock()
		defer close(done)

		var result Out
		if more {
			if BeforeTask != nil && workers > 1 {
				BeforeTask(worker, place)
			}
			result = work(worker, item)
		}
		<-before
		if more && failure.Load() == nil {
			err = emit(result)
		}
		if err != nil {
			failure.CompareAndSwap(nil, &err)
		}
		return more
	}
	if err := For(ctx, workers, workers, func(_, worker int) {
		for more := true; more; {
			more = step(worker)
		}
	}); err != nil {
		return err
	}
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Ordered is Pipeline over the tasks below n.
func Ordered[Out any](ctx context.Context, workers, n int, work func(worker, task int) Out, emit func(Out) error) error {
	taken := 0
	return Pipeline(ctx, max(1, min(workers, n)), func(int) (int, bool, error) {
		taken++
		return taken - 1, taken <= n, nil
	}, work, emit)
}

// Local holds one lazily made scratch value for each worker.
type Local[T any] struct {
	values []*T
	create func() *T
}

// NewLocal returns scratch space for the given number of workers. A nil create makes zero values.
func NewLocal[T any](workers int, create func() *T) *Local[T] {
	if create == nil {
		create = func() *T { return new(T) }
	}
	return &Local[T]{values: make([]*T, max(1, workers)), create: create}
}

// Get returns the worker's value.
func (l *Local[T]) Get(worker int) *T {
	if l.values[worker] == nil {
		l.values[worker] = l.create()
	}
	return l.values[worker]
}

// Each visits the values that were made, once the workers have finished.
func (l *Local[T]) Each(visit func(*T)) {
	for _, value := range l.values {
		if value != nil {
			visit(value)
		}
	}
}

// Borrow takes scratch space from a pool, or makes some. Unlike a pool's own New, this works with its zero value.
func Borrow[T any](pool *sync.Pool, create func() *T) *T {
	if held, ok := pool.Get().(*T); ok {
		return held
	}
	return create()
}
