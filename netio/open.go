// Package netio reads samples and networks from files, and writes results.
//
// Its errors name the file, the line and the value at fault, and a file that
// it writes appears whole or not at all.
package netio

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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

// input is an open file, decompressed.
type input struct {
	*bufio.Reader
	name     string
	file     *os.File // nil for standard input
	progress run.Progress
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
	in.progress.Done()
	if in.file != nil {
		_ = in.file.Close() // it was only read
	}
}

type countingReader struct {
	io.Reader
	progress run.Progress
}

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.progress.Add(int64(n))
	return n, err
}

const readBuffer = 1 << 18

// open opens a path, or standard input for "-".
func (src *Source) open(path string, env run.Env) (*input, error) {
	in := &input{name: "standard input"}
	raw, size := cmp.Or[io.Reader](src.Stdin, os.Stdin), 0
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, &Error{File: path, Err: fmt.Errorf("cannot be opened: %w", errors.Unwrap(err))}
		}
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = int(info.Size())
		}
		in.name, in.file, raw = path, file, file
	}
	in.progress = env.Start("reading "+in.name, size)
	in.Reader = bufio.NewReaderSize(countingReader{raw, in.progress}, readBuffer)
	if in.startsWith("\x1f\x8b") {
		unzipped, err := gzip.NewReader(in.Reader)
		if err != nil {
			in.close()
			return nil, in.readError(err)
		}
		in.Reader = bufio.NewReaderSize(unzipped, readBuffer)
	}
	return in, nil
}

func (in *input) startsWith(magic string) bool {
	head, _ := in.Peek(len(magic)) // a failure comes back at the next read
	return bytes.HasPrefix(head, []byte(magic))
}

// text decodes the input. A byte order mark decides; without one, and with no
// encoding named, the bytes pass unchanged.
func (in *input) text(encoding string) (io.Reader, error) {
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fmt.Errorf("unknown encoding %q; use a name such as utf-8, utf-16le or windows-1252", encoding)
		}
		decoder = named.NewDecoder()
	}
	return transform.NewReader(in.Reader, unicode.BOMOverride(decoder)), nil
}
