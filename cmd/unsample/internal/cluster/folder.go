// Package cluster keeps a job that is split into shards in a folder, and submits it to Slurm.
// It knows nothing of what a shard computes.
package cluster

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/unsample/unsample/netio"
)

// MostShards is far above what any queue takes.
const MostShards = 100_000

const (
	jobFile   = "job.json"
	stateFile = "state.bin"
	shardsDir = "shards"
	logsDir   = "logs"
)

// Folder is a job folder. Its paths are absolute.
type Folder struct {
	Dir string `json:"-"`
	// ID is new for every split, so that no shard of another passes for one of this.
	ID     string `json:"id"`
	Build  string `json:"build"`
	Shards int    `json:"shards"`
	// Args is the command line, whose paths are relative to WorkDir.
	Args    []string `json:"command"`
	WorkDir string   `json:"directory"`
	Inputs  []input  `json:"inputs"`
}

type input struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// cancellable ends a long read at cancellation.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (r cancellable) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p[:min(len(p), 1<<24)])
}

// digest returns the SHA-256 of a file, or "" if there is none.
func digest(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // it was only read
	sum := sha256.New()
	_, err = io.Copy(sum, cancellable{ctx, file})
	return hex.EncodeToString(sum.Sum(nil)), err
}

func buildID(ctx context.Context) (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return digest(ctx, path)
}

// New describes a job that is yet to be created. It refuses a folder that holds anything.
func New(dir string, shards int, args []string) (f *Folder, err error) {
	f = &Folder{ID: rand.Text(), Shards: shards, Args: args}
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is there already, and is not an empty folder; "+
			"delete it if it is an old job, or choose another name", dir)
	}
	if f.Dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	f.WorkDir, err = os.Getwd()
	return f, err
}

// Watch records the content of the job's input files, and which of them are absent.
func (f *Folder) Watch(ctx context.Context, paths []string) error {
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		info, err := os.Stat(path)
		if path == "" || err == nil && info.IsDir() {
			continue
		} else if path == "-" || err == nil && !info.Mode().IsRegular() {
			return errors.New("a job cannot be split from standard input or a pipe; save it to a file")
		}
		in := input{}
		if in.Path, err = filepath.Abs(path); err == nil {
			in.SHA256, err = digest(ctx, path)
		}
		if err != nil {
			return err
		}
		f.Inputs = append(f.Inputs, in)
	}
	return nil
}

// create writes the folder, whole or not at all, with the state that all shards start from.
func (f *Folder) create(ctx context.Context, state []byte) (err error) {
	if f.Build, err = buildID(ctx); err != nil {
		return err
	}
	return netio.WriteFolder(ctx, f.Dir, func(string) bool { return false }, func(scratch string) error {
		return errors.Join(
			f.writeSealed(ctx, filepath.Join(scratch, stateFile), func(w io.Writer) error {
				_, err := w.Write(state)
				return err
			}),
			os.Mkdir(filepath.Join(scratch, shardsDir), 0o777),
			os.Mkdir(filepath.Join(scratch, logsDir), 0o777),
			netio.WriteFile(ctx, filepath.Join(scratch, jobFile), func(w io.Writer) error { return netio.WriteJSON(w, f) }),
		)
	})
}

// Open opens a job. It refuses one that another build split, or whose input has changed since.
func Open(ctx context.Context, dir string) (*Folder, error) {
	f := &Folder{}
	text, err := os.ReadFile(filepath.Join(dir, jobFile))
	if err != nil || json.Unmarshal(text, f) != nil || f.Shards < 1 || f.Shards > MostShards || len(f.Args) == 0 {
		return nil, fmt.Errorf("%s has no sound %s, so it is not a job folder; "+
			"make one with \"unsample cluster split\"", dir, jobFile)
	}
	if f.Dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if build, err := buildID(ctx); err != nil {
		return nil, err
	} else if build != f.Build {
		return nil, fmt.Errorf("%s was split by another build of unsample; use that build, or split again", dir)
	}
	for _, in := range f.Inputs {
		if sum, err := digest(ctx, in.Path); err != nil {
			return nil, err
		} else if sum != in.SHA256 {
			return nil, fmt.Errorf("the input %s has changed since the job was split; restore it, or split again", in.Path)
		}
	}
	return f, nil
}

// Files returns the job's inputs and its own files, which no output may replace.
func (f *Folder) Files() []string {
	files := []string{filepath.Join(f.Dir, jobFile), filepath.Join(f.Dir, stateFile)}
	for _, in := range f.Inputs {
		files = append(files, in.Path)
	}
	for shard := range f.Shards {
		files = append(files, f.shardPath(shard))
	}
	return files
}
