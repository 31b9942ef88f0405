package netio

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// scratchBeside returns an unused hidden name on the same file system as path.
func scratchBeside(path string) string {
	return filepath.Join(filepath.Dir(path), ".unsample-"+rand.Text()[:10]+".tmp")
}

func writeError(path string, err error) error {
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		return fmt.Errorf("cannot write %s: %w", path, pathErr.Err)
	}
	return err
}

// CheckOutput finds, before any work is done, the usual reasons why WriteFile would fail.
func CheckOutput(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder; give the name of a file", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: the folder %s does not exist; make it first", path, filepath.Dir(path))
	}
	return nil
}

// WriteFile makes the file at path hold what write gives it, compressed if the name
// ends in .gz or .zst. If anything fails, or ctx ends, an existing file is left as it was.
func WriteFile(ctx context.Context, path string, write func(io.Writer) error) error {
	return writeError(path, replaceFile(ctx, path, func(w io.Writer) error {
		var zipped io.WriteCloser
		switch strings.ToLower(filepath.Ext(path)) {
		case ".gz":
			zipped = gzip.NewWriter(w)
		case ".zst":
			zipped, _ = zstd.NewWriter(w) // only options fail
		default:
			return write(w)
		}
		if err := write(zipped); err != nil {
			return err
		}
		return zipped.Close()
	}))
}

// namesDescriptor reports whether a path leads to an open file by its number, as /dev/stderr does.
func namesDescriptor(path string) bool {
	const mostLinks = 40
	for range mostLinks {
		dir, _ := filepath.EvalSymlinks(filepath.Dir(path)) // "" if there is none, and then nothing matches
		if dir, _ = filepath.Abs(dir); dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd" {
			return true
		}
		target, err := os.Readlink(path)
		if err != nil {
			return false
		}
		if path = target; !filepath.IsAbs(target) {
			path = filepath.Join(dir, target)
		}
	}
	return false
}

func replaceFile(ctx context.Context, path string, write func(io.Writer) error) error {
	existing, statErr := os.Stat(path)
	if statErr == nil && (!existing.Mode().IsRegular() || namesDescriptor(path)) {
		// A device or pipe cannot be replaced, only written to.
		device, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(device), device.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	scratch, mode := scratchBeside(path), fs.FileMode(0o666)
	if statErr == nil {
		mode = existing.Mode().Perm()
	}
	file, name, err := createScratch(scratch, mode)
	if err != nil {
		return err
	}
	defer removeWhenDone(ctx, scratch)()
	if statErr == nil {
		_ = file.Chmod(mode) // undoes the umask; some file systems have no modes
	}
	if err = write(file); err == nil {
		err = cmp.Or(file.Sync(), name())
	}
	if err = cmp.Or(ctx.Err(), err, file.Close()); err != nil {
		return err
	}
	return os.Rename(scratch, path)
}

// createNamed creates a scratch file that has its name from the start.
func createNamed(path string, mode fs.FileMode) (file *os.File, name func() error, err error) {
	file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return file, func() error { return nil }, err
}

// removeWhenDone removes scratch when ctx ends, even if the work is slow to
// notice, or when the returned function is called.
func removeWhenDone(ctx context.Context, scratch string) func() {
	remove := func() { _ = os.RemoveAll(scratch) } // it is gone already after a success
	stop := context.AfterFunc(ctx, remove)
	return func() {
		stop()
		remove()
	}
}

// WriteFolder gives fill an empty folder, and then moves its files to dir. The files that replaces accepts are those
// of an earlier result, and go only once the new ones are in place. Any other file stays, and is never overwritten.
func WriteFolder(ctx context.Context, dir string, replaces func(name string) bool, fill func(scratch string) error) error {
	dir = filepath.Clean(dir)
	existing, err := os.ReadDir(dir)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return writeError(dir, err)
	}
	scratch := scratchBeside(filepath.Join(dir, "file"))
	if isNew {
		scratch = scratchBeside(dir)
	}
	if err := os.MkdirAll(scratch, 0o777); err != nil {
		return writeError(dir, err)
	}
	defer removeWhenDone(ctx, scratch)()
	if err := fill(scratch); err != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), writeError(dir, err))
	}
	if isNew {
		return os.Rename(scratch, dir)
	}

	fresh, err := os.ReadDir(scratch)
	if err != nil {
		return err
	}
	for _, file := range fresh {
		if old, err := os.Lstat(filepath.Join(dir, file.Name())); err == nil && (old.IsDir() || !replaces(file.Name())) {
			return fmt.Errorf("%s already holds a file %s that is not from an earlier run; choose another folder", dir,
				file.Name())
		}
	}
	// In reverse order design.json comes last, so a folder that has it is complete.
	for i := len(fresh) - 1; i >= 0; i-- {
		if err := os.Rename(filepath.Join(scratch, fresh[i].Name()), filepath.Join(dir, fresh[i].Name())); err != nil {
			return err
		}
	}
	for _, file := range existing {
		_, isFresh := slices.BinarySearchFunc(fresh, file.Name(), func(f fs.DirEntry, name string) int {
			return strings.Compare(f.Name(), name)
		})
		if !isFresh && replaces(file.Name()) {
			if err := os.Remove(filepath.Join(dir, file.Name())); err != nil {
				return writeError(dir, err)
			}
		}
	}
	return nil
}
