// Package netio reads samples and networks from files, and writes results.
//
// Its errors name the file, the line and the value at fault, and a file that
// it writes appears whole or not at all.
package netio

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unsample/unsample/netio/internal/stata"

	"github.com/unsample/unsample/run"
)

// Error is a fault in an input file.
type Error struct {
	File string
	// Line counts from 1; it is 0 when the fault is in the file as a whole.
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s, line %d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// input is an open file, as text. A workbook or another binary table reads as CSV.
type input struct {
	*bufio.Reader
	name string
	// binary names the format of a binary table, and headed says that its first row is a header.
	binary string
	headed bool
	stata  *stata.File
	// closers release what reading holds.
	closers []func()
}

func (in *input) errorf(line int, format string, args ...any) error {
	return &Error{in.name, line, fmt.Errorf(format, args...)}
}

// readError explains a failure to read on.
func (in *input) readError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return in.errorf(0, "the file is cut short; copy or export it again")
	}
	return in.errorf(0, "cannot be read: %w", err)
}

func (in *input) close() {
	for _, release := range slices.Backward(in.closers) {
		release()
	}
}

// watchedReader reports progress, and ends at cancellation.
type watchedReader struct {
	io.Reader
	ctx      context.Context
	progress run.Progress
}

func (r watchedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.progress.Add(int64(n))
	return n, cmp.Or(r.ctx.Err(), err)
}

const readBuffer = 1 << 18

// splitSheet parts a path from the #SHEET that may follow it.
func splitSheet(path string) (file, sheet string) {
	if _, err := os.Stat(path); err != nil {
		if at := strings.LastIndexByte(path, '#'); at > 0 {
			return path[:at], path[at+1:]
		}
	}
	return path, ""
}

// open opens a path, or standard input for "-".
func (l *loader) open(ctx context.Context, path string, kind tableKind) (*input, error) {
	if frame := l.Frames[path]; frame != nil {
		in, row := &input{name: path, binary: "memory", headed: true}, -2
		in.from(&csvReader{next: func() (cells []string, err error) {
			if row++; row == frame.Columns[0].Len() {
				return nil, io.EOF
			}
			for _, c := range frame.Columns {
				if row < 0 {
					cells = append(cells, c.Name)
				} else {
					cells = append(cells, c.Text(row))
				}
			}
			return cells, nil
		}})
		return in, nil
	}
	in := &input{name: "standard input"}
	raw, size := cmp.Or[io.Reader](l.Stdin, os.Stdin), 0
	name, sheet := splitSheet(path)
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, &Error{File: path, Err: fmt.Errorf("cannot be opened: %w", errors.Unwrap(err))}
		}
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = int(info.Size())
		}
		in.name, raw = path, file
		in.closers = append(in.closers, func() { _ = file.Close() }) // it was only read
	}
	progress := l.env.Start("reading "+in.name, size)
	in.closers = append(in.closers, progress.Done)
	in.from(watchedReader{raw, ctx, progress})
	err := in.decompress()
	if err == nil {
		err = l.convert(in, sheet, kind)
	}
	if err == nil && in.binary == "" {
		err = in.decode(l.Encoding)
	}
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

func (in *input) from(r io.Reader) { in.Reader = bufio.NewReaderSize(r, readBuffer) }

// first returns the first bytes. A failure comes back at the next read.
func (in *input) first(size int) []byte {
	head, err := in.Peek(size)
	if err != nil && !errors.Is(err, io.EOF) {
		in.from(io.MultiReader(bytes.NewReader(head), failedReader{err}))
	}
	return head
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

func (in *input) startsWith(magic string) bool { return string(in.first(len(magic))) == magic }

func (in *input) decompress() error {
	switch {
	case in.startsWith("\x1f\x8b"):
		unzipped, err := gzip.NewReader(in.Reader)
		if err != nil {
			return in.readError(err)
		}
		in.from(unzipped)
	case in.startsWith("\x28\xb5\x2f\xfd"):
		unzipped, err := zstd.NewReader(in.Reader, zstd.WithDecoderMaxWindow(1<<28))
		if err != nil {
			return in.readError(err)
		}
		in.closers = append(in.closers, unzipped.Close)
		in.from(unzipped)
	case in.startsWith("BZh9"):
		in.from(bzip2.NewReader(in.Reader))
	}
	return nil
}

// decode follows a byte order mark. Without one, and with no encoding named, the bytes pass unchanged.
func (in *input) decode(encoding string) error {
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return usagef("unknown encoding %q; use a name such as utf-8, utf-16le or windows-1252", encoding)
		}
		decoder = named.NewDecoder()
	}
	in.from(transform.NewReader(in.Reader, unicode.BOMOverride(decoder)))
	return nil
}
