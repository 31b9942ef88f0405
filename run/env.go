// Package run carries what every computation needs from its caller: a seed, a
// number of workers, a memory budget, and somewhere to report progress and warnings.
package run

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"runtime"

	"github.com/dustin/go-humanize"
)

// Env is the setting of one computation. The zero value uses seed 0 and all
// cores, has no memory budget, and reports nothing.
type Env struct {
	// Seed fixes every random choice. Results never depend on Workers.
	Seed uint64
	// Workers is the number of cores to use; 0 means all.
	Workers int
	// MaxMemory is the memory budget in bytes; 0 means none.
	MaxMemory int64
	// Observer receives progress and warnings; it may be nil.
	Observer Observer
	// Store is nil unless the computation is one process of a cluster's job.
	Store Store

	// beside counts the other tasks that Split runs at once with this one, on the same budget.
	beside int
}

// Observer receives progress and warnings. It must be safe for concurrent use.
type Observer interface {
	// Start announces a stage of total steps; total is 0 when it is not known.
	Start(stage string, total int64) Progress
	Warn(message string)
}

// Progress follows one stage. It must be safe for concurrent use.
type Progress interface {
	Add(steps int64)
	Done()
}

// Cores returns the number of goroutines that a computation should keep busy.
func (e Env) Cores() int {
	cores := e.Workers
	if cores <= 0 {
		cores = runtime.GOMAXPROCS(0)
	}
	if e.MaxMemory > 0 {
		const workerBytes = 64 << 20 // each worker has scratch space that no forecast counts
		cores = min(cores, max(1, int(e.MaxMemory/workerBytes)))
	}
	return cores
}

// Rand returns the random stream of one task. Streams belong to tasks, never
// to workers, so scheduling cannot change a result.
func (e Env) Rand(task string, index int) *rand.Rand {
	seed := e.Child(task, index).Seed
	return rand.New(rand.NewPCG(seed, Mix(seed)))
}

// Child returns an Env whose streams are independent of e's and of other children's.
func (e Env) Child(task string, index int) Env {
	name := fnv.New64a()
	_, _ = name.Write([]byte(task)) // a hash never fails
	e.Seed = Mix(Mix(Mix(e.Seed)^name.Sum64()) + uint64(index))
	return e
}

// ForGroup returns the Env of one of several networks. The first has e's own
// streams, so that a single network needs no case of its own.
func (e Env) ForGroup(index int) Env {
	if index == 0 {
		return e
	}
	return e.Child("group", index)
}

// Quiet returns an Env that reports nothing, for the inner steps of a stage.
func (e Env) Quiet() Env {
	e.Observer = nil
	return e
}

// Split shares the cores among tasks that each hold bytesEach of memory on top
// of bytesShared. It returns how many to run at once and the quiet Env of each.
// Afford still judges each by the whole budget, so that success never depends on the number of workers.
func (e Env) Split(tasks int, bytesShared, bytesEach int64) (atOnce int, each Env) {
	atOnce = max(1, min(e.Cores(), tasks))
	if e.MaxMemory > 0 && bytesEach > 0 {
		atOnce = max(1, min(atOnce, int((e.MaxMemory/int64(e.beside+1)-bytesShared)/bytesEach)))
	}
	each = e.Quiet()
	each.Workers, each.beside = max(1, e.Cores()/atOnce), (e.beside+1)*atOnce-1
	return atOnce, each
}

// Mix scrambles x with the SplitMix64 finaliser (Steele, Lea and Flood 2014).
func Mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Start announces a stage to the Observer.
func (e Env) Start(stage string, total int) Progress {
	if e.Observer == nil {
		return unobserved{}
	}
	return e.Observer.Start(stage, int64(total))
}

// Warnf sends a warning to the Observer.
func (e Env) Warnf(format string, args ...any) {
	if e.Observer != nil {
		e.Observer.Warn(fmt.Sprintf(format, args...))
	}
}

type unobserved struct{}

func (unobserved) Add(int64) {}
func (unobserved) Done()     {}

// MemoryError is the refusal of work that would pass the memory budget.
type MemoryError struct {
	Work         string
	Need, Budget int64
	// Remedy names something cheaper, if anything is.
	Remedy string
}

func (e *MemoryError) Error() string {
	remedy := "raise `max-memory`"
	if e.Remedy != "" {
		remedy = e.Remedy + ", or " + remedy
	}
	return fmt.Sprintf("%s needs about %s of memory and the budget is %s; %s",
		e.Work, humanize.IBytes(uint64(e.Need)), humanize.IBytes(uint64(e.Budget)), remedy)
}

// Afford returns a *MemoryError if work that needs the given bytes would pass the budget.
func (e Env) Afford(work string, bytes int64, remedy string) error {
	if e.MaxMemory > 0 && bytes > e.MaxMemory {
		return &MemoryError{Work: work, Need: bytes, Budget: e.MaxMemory, Remedy: remedy}
	}
	return nil
}
