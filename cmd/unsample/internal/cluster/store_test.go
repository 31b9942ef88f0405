package cluster

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample/sampletest"
)

const groups, draws = 3, 7

// computation fits and then draws in each of several groups, and counts how often it does either.
type computation struct {
	fits, draws atomic.Int64
	results     [groups][]float64
	warnings    []string
}

func (c *computation) run(t *testing.T, store run.Store) error {
	t.Helper()
	env, warnings := run.Env{Store: store}.Collect()
	defer func() { c.warnings = warnings.List() }()
	return par.Try(t.Context(), 2, groups, func(_, g int) error {
		fit, err := run.Checkpoint(env.ForGroup(g), "fit", func(env run.Env) (float64, error) {
			c.fits.Add(1)
			env.Warnf("the fit of group %d", g)
			return env.Rand("fit", 0).Float64(), nil
		})
		if err != nil {
			return err
		}
		return run.Shared(t.Context(), env.ForGroup(g), "draws", 2, draws, func(env run.Env, _, i int) (float64, error) {
			c.draws.Add(1)
			env.Warnf("draw %d", i)
			return fit + env.Rand("draw", i).Float64(), nil
		}, func(_ int, result float64) error {
			c.results[g] = append(c.results[g], result)
			return nil
		})
	})
}

func newFolder(t *testing.T, shards int) *Folder {
	t.Helper()
	return sampletest.Must(New(filepath.Join(t.TempDir(), "job"), shards, []string{"stats"}))(t)
}

func TestEachPieceOfWorkIsDoneInOneStep(t *testing.T) {
	const shards = 4
	folder := newFolder(t, shards)
	step := func(do func(store *Store, compute func() error) error) *computation {
		c, store := &computation{}, folder.NewStore()
		if err := do(store, func() error { return c.run(t, store) }); err != nil {
			t.Fatal(err)
		}
		return c
	}
	split := step(func(store *Store, compute func() error) error {
		return store.Split(t.Context(), func() error { return store.UpToTasks(compute) })
	})
	if split.fits.Load() != groups || split.draws.Load() != 0 {
		t.Errorf("split made %d fits and %d draws", split.fits.Load(), split.draws.Load())
	}
	var drawn int64
	for shard := range shards {
		c := step(func(store *Store, compute func() error) error {
			return errors.Join(store.OpenState(t.Context()), store.RunTasks(t.Context(), shard, compute))
		})
		if drawn += c.draws.Load(); c.fits.Load() != 0 || c.draws.Load() > 2*groups {
			t.Errorf("shard %d made %d fits and %d draws", shard, c.fits.Load(), c.draws.Load())
		}
	}
	merged := step(func(store *Store, compute func() error) error {
		return errors.Join(store.OpenState(t.Context()), folder.CheckDone(t.Context()), store.OpenTasks(), compute())
	})
	if drawn != groups*draws || merged.fits.Load()+merged.draws.Load() != 0 {
		t.Errorf("the shards made %d draws, and the merge %d", drawn, merged.draws.Load())
	}
	var local computation
	if err := local.run(t, nil); err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(merged.results[:], local.results[:], slices.Equal) || !slices.Equal(merged.warnings, local.warnings) {
		t.Errorf("the merge gave %v and %q, want %v and %q", merged.results, merged.warnings, local.results, local.warnings)
	}
}

func TestTwoStepsUnderOneKeyAreRefused(t *testing.T) {
	store := newFolder(t, 1).NewStore()
	fit := func() error {
		_, err := run.Checkpoint(run.Env{Store: store}, "fit", func(run.Env) (int, error) { return 1, nil })
		return err
	}
	err := store.Split(t.Context(), func() error { return errors.Join(fit(), fit()) })
	if err == nil || !strings.Contains(err.Error(), "two steps") {
		t.Errorf("got %v", err)
	}
}
