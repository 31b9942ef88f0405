package bridge

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

// Host is the package at the other end of the pipes. It is safe for concurrent use.
type Host struct {
	in *bufio.Reader
	// replies carries what the package sends after the call.
	replies chan message

	sending sync.Mutex
	out     io.Writer

	call     *call
	function function
	spelling spelling
	inputs
	// scratch is a private folder, made only for a command that reads or writes a sample folder.
	scratch string

	// networks is held for the whole of an exchange about one network.
	networks sync.Mutex
	nodes    nodeSet
}

// NewHost returns the Host that writes to in and reads out.
func NewHost(in io.Reader, out io.Writer) *Host {
	return &Host{in: bufio.NewReader(in), out: out, replies: make(chan message), inputs: newInputs()}
}

// Serve reads one call, has execute run its command line under root, and tells the package how that ended.
// execute's context ends when the package closes its pipe.
func (h *Host) Serve(ctx context.Context, root *cobra.Command, execute func(context.Context, []string) error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	line, err := h.accept(ctx, root)
	if err == nil {
		go h.listen(ctx, cancel)
		err = execute(ctx, line)
	}
	if h.removeScratch(); err != nil {
		h.tell(message{Event: "error", Text: h.reword(err.Error()), Usage: errors.As(err, new(*run.OptionError))})
	} else {
		h.tell(message{Event: "done"})
	}
}

// accept reads the inputs and the call, and returns the command line.
func (h *Host) accept(ctx context.Context, root *cobra.Command) ([]string, error) {
	var received []message
	for h.call == nil {
		m, err := readMessage(h.in)
		if err != nil {
			return nil, fmt.Errorf("the call cannot be read: %w", err)
		}
		received, h.call = append(received, m), m.Call
	}
	l, all := map[string]language{python.name: python, r.name: r}[h.call.Language], functions(root)
	at := slices.IndexFunc(all, func(f function) bool { return strings.Join(f.Words, "_") == h.call.Function })
	if h.call.Protocol != protocol || at < 0 || l.name == "" {
		return nil, fmt.Errorf("this package does not fit version %s of the command; install both of one version", root.Version)
	}
	h.function, h.spelling = all[at], newSpelling(l, root)
	for _, m := range received[:len(received)-1] {
		if err := h.take(ctx, m); err != nil {
			return nil, err
		}
	}
	if err := h.chooseOutput(ctx); err != nil {
		return nil, err
	}
	return h.call.commandLine(h.function, l, h.paths)
}

func (h *Host) take(ctx context.Context, m message) error {
	if m.Event == "folder" {
		return h.unpackFolder(ctx, m)
	}
	return h.addTable(m)
}

// chooseOutput sees that a result which the command would put in a file comes back instead.
func (h *Host) chooseOutput(ctx context.Context) (err error) {
	switch {
	case h.Wrote():
	case h.function.Handler == "report":
		h.paths["output"] = "-"
	case h.call.Arguments["format"] != nil:
		err = run.OptionErrorf("format", "`format` is that of a file; give `output` too, or leave it out")
	case h.function.Handler == "sample":
		h.paths["output"], err = h.scratchPath(ctx, "output")
	}
	return err
}

// Wrote reports whether the caller named a path for the result.
func (h *Host) Wrote() bool { return h.call.Arguments["output"] != nil }

func (h *Host) listen(ctx context.Context, hangUp func()) {
	defer hangUp()
	for {
		m, err := readMessage(h.in)
		if err != nil {
			return
		}
		select {
		case h.replies <- m:
		case <-ctx.Done():
			return
		}
	}
}

func (h *Host) send(m message) error {
	h.sending.Lock()
	defer h.sending.Unlock()
	return m.write(h.out)
}

// tell is send without the error: a package that is gone has closed its pipe too, and that ends the work.
func (h *Host) tell(m message) { _ = h.send(m) }

// Say sends a line of the summary, unless it tells of a folder that the caller never sees.
func (h *Host) Say(line string) {
	if h.scratch == "" || !strings.Contains(line, h.scratch) {
		h.tell(message{Event: "say", Text: h.reword(line)})
	}
}

// Warn sends a warning.
func (h *Host) Warn(warning string) { h.tell(message{Event: "warning", Text: h.reword(warning)}) }

// reword names things as the caller knows them.
func (h *Host) reword(text string) string {
	if text = h.linesAsRows(text); h.scratch != "" {
		text = strings.ReplaceAll(text, filepath.Join(h.scratch, sampleFolder), "<sample>")
	}
	return h.spelling.of(strings.Replace(text, "Flags that", "Arguments that", 1))
}

// Frames returns the tables that the package sent, by their paths. A nil Host has none.
func (h *Host) Frames() map[string]*netio.Frame {
	if h == nil {
		return nil
	}
	return h.frames
}
