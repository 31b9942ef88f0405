package par

import (
	"context"
	"errors"
	"fmt"
	"testing"
)

func TestTryReportsTheLowestFailure(t *testing.T) {
	err := Try(t.Context(), 4, 1000, func(_, task int) error {
		if task >= 500 {
			return fmt.Errorf("task %d", task)
		}
		return nil
	})
	if err == nil || err.Error() != "task 500" {
		t.Errorf("got %v", err)
	}
}

func TestOrderedKeepsOrderAndStops(t *testing.T) {
	stop, next := errors.New("stop"), 0
	err := Ordered(t.Context(), 4, 1000, func(_, task int) int { return task }, func(task int) error {
		if task != next {
			t.Errorf("got task %d, want %d", task, next)
		}
		if next++; task == 700 {
			return stop
		}
		return nil
	})
	if !errors.Is(err, stop) || next != 701 {
		t.Errorf("got %v after %d tasks", err, next)
	}
}

func TestForStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if err := For(ctx, 3, 1<<62, func(_, _ int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
