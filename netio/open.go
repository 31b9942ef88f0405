// Package netio reads samples and networks from files, and writes results.
//
// Reading takes three steps. A format gives a table (open.go, table.go). Recognition gives the table a schema, with a
// role for every column; it guesses from names, and holds each guess to the values (schema*.go). Reading then follows
// the schema strictly (read*.go), and stops where the rows show that the file could be meant in another way (stops*.go).
//
// Errors name the file, the line and the value at fault, and a file that is written appears whole or not at all.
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
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unsample/unsample/netio/internal/tabular"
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

func fileErrorf(file, format string, args ...any) error {
	return &Error{File: file, Err: fmt.Errorf(format, args...)}
}

func (e *Error) Unwrap() error { return e.Err }

// input is an open file: text, or a typed table.
type input struct {
	*bufio.Reader
	name string
	// group and partitions are as in a file.
	group      []byte
	partitions []string

	// format names the format, unless that is delimited text.
	format string
	typed  *tabular.Table
	// blank is the code that the file declares for a missing value.
	blank string
	// nodes is set where a table of nodes comes with that of the ties.
	nodes      *tabular.Table
	undirected bool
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

func (r watchedReader) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.Reader.(io.ReaderAt).ReadAt(p, offset)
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

// open opens a file, a frame, or standard input for "-".
func (l *loader) open(ctx context.Context, f file, kind tableKind) (*input, error) {
	if frame := l.Frames[f.path]; frame != nil {
		return frame.open(f.path), nil
	}
	in := &input{name: "standard input", partitions: f.partitions}
	if f.group != "" {
		in.group = []byte(f.group)
	}
	raw, size := cmp.Or[io.Reader](l.Stdin, os.Stdin), int64(0)
	name, sheet := splitSheet(f.path)
	if name != "-" {
		opened, err := l.openFile(name)
		if err != nil {
			return nil, &Error{File: f.path, Err: fmt.Errorf("cannot be opened: %w", err)}
		}
		if info, err := opened.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
		in.name, raw = f.path, opened
		in.closers = append(in.closers, func() { _ = opened.Close() }) // it was only read
	}
	progress := l.env.Start("reading "+in.name, int(size))
	in.closers = append(in.closers, progress.Done)
	if err := l.recognise(in, watchedReader{raw, ctx, progress}, size, sheet, kind); err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// recognise unpacks and decodes a file, and opens it as a typed table if its content is that of one.
func (l *loader) recognise(in *input, raw watchedReader, size int64, sheet string, kind tableKind) error {
	in.from(raw)
	packed, err := in.decompress()
	if err != nil {
		return err
	}
	if format := tabular.Detect(in.first(tabular.HeadBytes)); format != nil {
		var direct *io.SectionReader
		if _, anyOrder := raw.Reader.(io.ReaderAt); anyOrder && size > 0 && !packed {
			direct = io.NewSectionReader(raw, 0, size)
		}
		err = l.openBinary(in, format, direct, sheet, kind)
	} else if err = l.decode(in); err == nil && tabular.IsJSON(in.first(tabular.HeadBytes)) {
		err = l.openJSON(in, sheet, kind)
	}
	if err == nil && sheet != "" && in.format != "Excel" && in.format != "JSON" {
		return in.errorf(0, "the file is not a workbook, so it has no sheet %q", sheet)
	}
	return err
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

var bzip2Start = regexp.MustCompile(`\ABZh[1-9]1AY&SY`)

func (in *input) decompress() (packed bool, err error) {
	switch {
	case in.startsWith("\x1f\x8b"):
		unzipped, err := gzip.NewReader(in.Reader)
		if err != nil {
			return true, in.readError(err)
		}
		in.from(unzipped)
	case in.startsWith("\x28\xb5\x2f\xfd"):
		unzipped, err := zstd.NewReader(in.Reader, zstd.WithDecoderMaxWindow(1<<28))
		if err != nil {
			return true, in.readError(err)
		}
		in.closers = append(in.closers, unzipped.Close)
		in.from(unzipped)
	case bzip2Start.Match(in.first(10)):
		in.from(bzip2.NewReader(in.Reader))
	default:
		return false, nil
	}
	return true, nil
}

// encoding returns the one that the Source names, or nil.
func (src *Source) encoding() (encoding.Encoding, error) {
	named, err := htmlindex.Get(src.Encoding)
	if err != nil && src.Encoding != "" {
		return nil, usagef("unknown encoding %q; use a name such as utf-8, utf-16le or windows-1252", src.Encoding)
	}
	return named, nil
}

// decode follows a byte order mark. Without one, and with no encoding named, the bytes pass unchanged.
func (l *loader) decode(in *input) error {
	named, err := l.encoding()
	in.from(transform.NewReader(in.Reader, unicode.BOMOverride(cmp.Or(named, encoding.Nop).NewDecoder())))
	return err
}
