package linktest

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/unsample/unsample/internal/plain"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// memoryStore encodes results as a cluster's job folder does.
type memoryStore struct {
	saved sync.Map
	// full says that a first fit is over, so that a second has nothing left to save.
	full bool
}

func (s *memoryStore) Load(key string, value any) (bool, error) {
	encoded, found := s.saved.Load(key)
	if !found || !s.full {
		return false, nil
	}
	return true, plain.Unmarshal(encoded.([]byte), value)
}

func (s *memoryStore) Save(key string, value any) error {
	encoded, err := plain.Marshal(value)
	if _, taken := s.saved.LoadOrStore(key, encoded); taken || s.full {
		return fmt.Errorf("the step %q is saved twice, or by the second fit alone", key)
	}
	return err
}

func (*memoryStore) Share() (run.Share, bool) { return run.Share{}, false }

// CheckStore checks that a fit which loads the checkpoints of another gives the same lists, reasons,
// description and warnings as a fit without any.
func CheckStore(t *testing.T, method link.Method, s *sample.Sample) {
	t.Helper()
	describe := func(store run.Store) ([]link.Link, string) {
		env, warnings := run.Env{Seed: 1, Store: store}.Collect()
		model, err := link.Fit(t.Context(), method, s, env)
		if err != nil {
			t.Fatal(err)
		}
		top, err := model.Top(t.Context(), 500)
		if err != nil {
			t.Fatal(err)
		}
		text, err := json.Marshal([]any{model.Info, model.Explain(top, false), warnings.List()})
		if err != nil {
			t.Fatal(err)
		}
		return top, string(text)
	}
	store := &memoryStore{}
	want, wantText := describe(nil)
	describe(store)
	store.full = true
	if got, text := describe(store); !slices.Equal(got, want) || text != wantText {
		t.Errorf("the fit from checkpoints differs: it is described as\n%.999s\nand not as\n%.999s", text, wantText)
	}
}
