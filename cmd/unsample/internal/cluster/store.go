package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/unsample/unsample/internal/plain"
	"github.com/unsample/unsample/run"
)

// Store is the run.Store of one step of a job. What split saves goes to the state file, and what a shard saves
// to its own. Both are lists of records: a header, a key and a value.
type Store struct {
	folder *Folder
	// places says where the records of earlier steps lie. Their values are read when they are asked for.
	places map[string]place
	// share is nil unless the step stops at its share of the tasks.
	share *run.Share

	saving sync.Mutex
	// out is nil where nothing is saved.
	out   io.Writer
	saved map[string]bool
}

type header struct{ KeyBytes, ValueBytes int64 }

type place struct {
	path         string
	offset, size int64
}

// NewStore returns a store that holds nothing and saves nothing.
func (f *Folder) NewStore() *Store {
	return &Store{folder: f, places: map[string]place{}, saved: map[string]bool{}}
}

// Split runs what all shards have in common, and writes the folder with what that saves.
func (s *Store) Split(ctx context.Context, prepare func() error) error {
	var state bytes.Buffer
	s.out = &state
	if err := prepare(); err != nil {
		return err
	}
	return s.folder.create(ctx, state.Bytes())
}

// OpenState makes what Split saved available.
func (s *Store) OpenState(ctx context.Context) error {
	path := filepath.Join(s.folder.Dir, stateFile)
	if err := s.folder.checkSeal(ctx, path); err != nil {
		return fmt.Errorf("%s is missing or damaged; split again: %w", path, err)
	}
	return s.index(path)
}

// UpToTasks runs a computation as far as its shared tasks, and does none of them.
func (s *Store) UpToTasks(compute func() error) error {
	return s.doTasks(run.Share{Index: -1, Of: 1}, compute)
}

// RunTasks runs a computation for one shard's share of its tasks, and stores their results, all or none.
func (s *Store) RunTasks(ctx context.Context, shard int, compute func() error) error {
	return s.folder.writeSealed(ctx, s.folder.shardPath(shard), func(w io.Writer) error {
		s.out = w
		return s.doTasks(run.Share{Index: shard, Of: s.folder.Shards}, compute)
	})
}

func (s *Store) doTasks(share run.Share, compute func() error) error {
	s.share = &share
	if err := compute(); !errors.Is(err, run.ErrShared) {
		return err
	}
	return nil
}

// OpenTasks makes what all shards saved available. Call CheckDone first.
func (s *Store) OpenTasks() error {
	for shard := range s.folder.Shards {
		if err := s.index(s.folder.shardPath(shard)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) index(path string) error {
	return withSeal(path, func(content *io.SectionReader, _ []byte) error {
		for {
			var h header
			if err := binary.Read(content, binary.LittleEndian, &h); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			key, err := io.ReadAll(io.LimitReader(content, h.KeyBytes))
			if err != nil {
				return err
			}
			end, err := content.Seek(h.ValueBytes, io.SeekCurrent)
			if err != nil {
				return err
			}
			s.places[string(key)] = place{path, end - h.ValueBytes, h.ValueBytes}
		}
	})
}

// Load implements run.Store.
func (s *Store) Load(key string, value any) (bool, error) {
	at, found := s.places[key]
	if !found {
		return false, nil
	}
	file, err := os.Open(at.path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }() // it was only read
	encoded := make([]byte, at.size)
	if _, err := file.ReadAt(encoded, at.offset); err != nil {
		return false, err
	}
	return true, plain.Unmarshal(encoded, value)
}

// Save implements run.Store.
func (s *Store) Save(key string, value any) error {
	if s.out == nil {
		return nil
	}
	encoded, err := plain.Marshal(value)
	if err != nil {
		return err
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	if s.saved[key] {
		return fmt.Errorf("two steps of the job have the key %q, so one would be taken for the other", key)
	}
	s.saved[key] = true
	for _, part := range []any{header{int64(len(key)), int64(len(encoded))}, []byte(key), encoded} {
		if err := binary.Write(s.out, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return nil
}

// Share implements run.Store.
func (s *Store) Share() (run.Share, bool) {
	if s.share == nil {
		return run.Share{}, false
	}
	return *s.share, true
}
