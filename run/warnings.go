package run

import (
	"slices"
	"sync"
)

// Warnings keeps the warnings of a computation, so that its result can carry them. It is safe for concurrent use.
type Warnings struct {
	outer Env
	mu    sync.Mutex
	list  []string
}

// Collect returns an Env whose warnings are kept. Each different one also reaches e's Observer, once.
func (e Env) Collect() (Env, *Warnings) {
	w := &Warnings{outer: e}
	e.Observer = w
	return e, w
}

// Start implements Observer.
func (w *Warnings) Start(stage string, total int64) Progress { return w.outer.Start(stage, int(total)) }

// Warn implements Observer.
func (w *Warnings) Warn(message string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if at, found := slices.BinarySearch(w.list, message); !found {
		w.list = slices.Insert(w.list, at, message)
		w.outer.Warnf("%s", message)
	}
}

// List returns the warnings so far, in an order that does not depend on scheduling. It is never nil.
func (w *Warnings) List() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return append([]string{}, w.list...)
}
