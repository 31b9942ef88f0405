package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/run"
)

func TestWorkThatOutgrowsTheBudgetIsStopped(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	command := &cobra.Command{}
	command.SetContext(t.Context())
	// Both take five times the room that there is, but only one keeps it.
	for _, keeps := range []bool{false, true} {
		debug.FreeOSMemory()
		const room, block = 64 << 20, 4 << 20
		err := withinBudget(command, resident()+room, func(ctx context.Context) error {
			blocks := make([][]byte, 5*room/block)
			for i := 0; i < len(blocks) && ctx.Err() == nil; i++ {
				if blocks[i] = make([]byte, block); !keeps {
					blocks[i] = nil
				}
				time.Sleep(5 * time.Millisecond)
			}
			if keeps {
				select {
				case <-ctx.Done():
				case <-time.After(time.Minute):
				}
			}
			runtime.KeepAlive(blocks)
			return ctx.Err()
		})
		if errors.As(err, new(*run.MemoryError)) != keeps || !keeps && err != nil {
			t.Errorf("keeping the blocks is %v, and the result %v", keeps, err)
		}
	}
}

func TestRefusalNamesOnlyOptionsOfTheCommand(t *testing.T) {
	refusal := fmt.Errorf("group a: %w", &run.MemoryError{Work: "it", Need: 2, Budget: 1, Remedy: "use `method=ra`"})
	command := &cobra.Command{}
	for _, hasMethod := range []bool{false, true} {
		if hasMethod {
			command.Flags().String("method", "", "")
		}
		text := withAcceptedRemedy(command, refusal).Error()
		if strings.Contains(text, "method=ra") != hasMethod || !strings.HasPrefix(text, "group a: it needs") {
			t.Errorf("got %q", text)
		}
	}
}

func TestTasksSideBySideMayEachUseTheWholeBudget(t *testing.T) {
	const budget = 1 << 30
	for _, workers := range []int{1, 4, 4096} {
		atOnce, each := run.Env{Workers: workers, MaxMemory: budget}.Split(4, 0, 0)
		if err := each.Afford("a group", budget, ""); err != nil {
			t.Errorf("%d workers: %v", workers, err)
		}
		if inner, _ := each.Split(99, 0, budget/8); atOnce*inner > 8 || atOnce*each.Cores() > 16 {
			t.Errorf("%d workers: %d tasks of %d each run at once, on %d cores", workers, atOnce, inner, each.Cores())
		}
	}
}
