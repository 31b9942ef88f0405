package cli

import (
	"context"
	"errors"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/internal/mem"
	"github.com/unsample/unsample/run"
)

// programBytes is about how much of the program's own file is resident, which the runtime does not count.
const programBytes = 16 << 20

// withinBudget runs a command's body. The library refuses beforehand what it knows to be too large.
// Where its forecast falls short, this stops the work as soon as it outgrows the budget.
func withinBudget(command *cobra.Command, budget int64, body func(context.Context) error) error {
	if budget == 0 {
		return body(command.Context())
	}
	debug.SetMemoryLimit(max(budget/10*9-programBytes, programBytes)) // the collector works harder from there on
	ctx, cancel := context.WithCancel(command.Context())
	defer cancel()
	finished := make(chan error, 1)
	go func() { finished <- body(ctx) }()

	for {
		// No process fills memory faster than this, so the budget cannot be passed unseen.
		const bytesPerNanosecond = 10
		select {
		case err := <-finished:
			return withAcceptedRemedy(command, err)
		case <-time.After(max(time.Millisecond, time.Duration((budget-resident())/bytesPerNanosecond))):
		}
		if resident() > budget {
			debug.FreeOSMemory()
		}
		if need := resident(); need > budget+budget/20 {
			cancel()
			if awaitStop(finished, budget+budget/10) {
				return nil
			}
			return &run.MemoryError{Work: "even the work so far", Need: need, Budget: budget}
		}
	}
}

func resident() int64 { return mem.Held() + programBytes }

// awaitStop gives cancelled work time to remove its scratch files, unless it goes on growing.
// It reports whether the work had succeeded after all.
func awaitStop(finished <-chan error, mostBytes int64) (succeeded bool) {
	mostBytes = max(mostBytes, resident())
	for range 500 {
		select {
		case err := <-finished:
			return err == nil
		case <-time.After(time.Millisecond):
		}
		if resident() > mostBytes {
			break
		}
	}
	return false
}

// withAcceptedRemedy leaves out a refusal's remedy if it names an option that the command does not have.
func withAcceptedRemedy(command *cobra.Command, err error) error {
	refusal, ok := errors.AsType[*run.MemoryError](err)
	if !ok {
		return err
	}
	plainer := *refusal
	run.Respell(refusal.Remedy, func(name, _ string) string {
		if !strings.HasPrefix(name, "unsample") && command.Flags().Lookup(name) == nil {
			plainer.Remedy = ""
		}
		return ""
	})
	return errors.New(strings.Replace(err.Error(), refusal.Error(), plainer.Error(), 1))
}
