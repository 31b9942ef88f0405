package cluster

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/unsample/unsample/netio"
)

// seal starts the checksum that ends a file. It covers the job and the file's name, so a stray file fails too.
func (f *Folder) seal(path string) hash.Hash {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	_, _ = fmt.Fprintf(sum, "%q %d %q %q", f.ID, f.Shards, filepath.Base(path), f.Args) // a hash never fails
	return sum
}

func (f *Folder) writeSealed(ctx context.Context, path string, write func(io.Writer) error) error {
	return netio.WriteFile(ctx, path, func(file io.Writer) error {
		sum := f.seal(path)
		buffered := bufio.NewWriterSize(io.MultiWriter(file, sum), 1<<20)
		if err := errors.Join(write(buffered), buffered.Flush()); err != nil {
			return err
		}
		_, err := file.Write(sum.Sum(nil))
		return err
	})
}

// readSealed gives read the content of a file, without its seal.
func readSealed(ctx context.Context, path string, read func(io.Reader) error) error {
	return withSeal(path, func(content *io.SectionReader, _ []byte) error { return read(cancellable{ctx, content}) })
}

var errSeal = errors.New("its checksum is wrong")

func withSeal(path string, read func(content *io.SectionReader, seal []byte) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return err
	}
	seal, size := make([]byte, crc32.Size), info.Size()-crc32.Size
	if _, err := file.ReadAt(seal, size); err != nil {
		return errSeal
	}
	return read(io.NewSectionReader(file, 0, size), seal)
}

func (f *Folder) checkSeal(ctx context.Context, path string) error {
	return withSeal(path, func(content *io.SectionReader, seal []byte) error {
		sum := f.seal(path)
		_, err := io.CopyBuffer(sum, cancellable{ctx, content}, make([]byte, 1<<18))
		if err == nil && !bytes.Equal(sum.Sum(nil), seal) {
			return errSeal
		}
		return err
	})
}

func (f *Folder) shardPath(shard int) string {
	return filepath.Join(f.Dir, shardsDir, fmt.Sprintf("shard-%05d.bin", shard))
}

// WriteShard stores the parts that work emits, all or none. Running a shard again replaces it with the same.
func WriteShard[Part any](ctx context.Context, f *Folder, shard int, work func(emit func(Part) error) error) error {
	return f.writeSealed(ctx, f.shardPath(shard), func(w io.Writer) error {
		encoder := gob.NewEncoder(w)
		return work(func(part Part) error { return encoder.Encode(part) })
	})
}

// ReadShards passes visit the parts of all shards, in order. Call CheckDone first.
func ReadShards[Part any](ctx context.Context, f *Folder, visit func(Part) error) (err error) {
	for shard := 0; shard < f.Shards && err == nil; shard++ {
		err = readSealed(ctx, f.shardPath(shard), func(r io.Reader) error {
			for decoder := gob.NewDecoder(r); ; {
				var part Part
				if err := decoder.Decode(&part); errors.Is(err, io.EOF) {
					return nil
				} else if err != nil {
					return fmt.Errorf("shard %d cannot be read; run it again: %w", shard, err)
				}
				if err := visit(part); err != nil {
					return err
				}
			}
		})
	}
	return err
}

// Status says which shards are left to do.
type Status struct {
	Shards  int   `json:"shards"`
	Done    int   `json:"done"`
	Missing []int `json:"missing"`
	Damaged []int `json:"damaged"`
}

// Status checks every shard. Cost: linear in their size.
func (f *Folder) Status(ctx context.Context) (Status, error) {
	s := Status{Shards: f.Shards, Missing: []int{}, Damaged: []int{}}
	for shard := range f.Shards {
		switch err := f.checkSeal(ctx, f.shardPath(shard)); {
		case err == nil:
			s.Done++
		case errors.Is(err, fs.ErrNotExist):
			s.Missing = append(s.Missing, shard)
		case errors.Is(err, errSeal):
			s.Damaged = append(s.Damaged, shard)
		default:
			return s, err
		}
	}
	return s, nil
}

func (s Status) String() string {
	text := fmt.Sprintf("%d of %d shards are done", s.Done, s.Shards)
	if len(s.Missing) > 0 {
		text += "; missing: " + ranges(s.Missing, 0)
	}
	if len(s.Damaged) > 0 {
		text += "; damaged: " + ranges(s.Damaged, 0)
	}
	return text
}

// CheckDone returns an error unless every shard is there and sound.
func (f *Folder) CheckDone(ctx context.Context) error {
	s, err := f.Status(ctx)
	if err == nil && s.Done < s.Shards {
		err = fmt.Errorf("only %v; run those shards, or submit again", s)
	}
	return err
}

// ranges writes rising numbers, less an offset, as in 0-3,7.
func ranges(numbers []int, offset int) string {
	var runs []string
	for hi := 0; hi < len(numbers); hi++ {
		lo := hi
		for hi+1 < len(numbers) && numbers[hi+1] == numbers[hi]+1 {
			hi++
		}
		if runs = append(runs, strconv.Itoa(numbers[lo]-offset)); hi > lo {
			runs[len(runs)-1] += "-" + strconv.Itoa(numbers[hi]-offset)
		}
	}
	return strings.Join(runs, ",")
}
