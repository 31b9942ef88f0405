package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/unsample/unsample/cmd/unsample/internal/bridge"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

// console writes progress, the summary and warnings to standard error.
type console struct {
	out   io.Writer
	spell spelling
	// host, if set, is the Python or R package that gets all this instead.
	host *bridge.Host
	// quiet hides progress and the summary, and muted hides warnings.
	quiet, muted bool
	began        time.Time

	mu sync.Mutex
	// bars is set while a bar is showing; text must then go through it.
	bars *mpb.Progress
	// showing is held by the stage that has the line.
	showing sync.Mutex
}

func newConsole(out io.Writer) *console { return &console{out: out, began: time.Now()} }

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (c *console) print(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	out := c.out
	if c.bars != nil {
		out = c.bars
	}
	_, _ = fmt.Fprintln(out, c.spell.of(printable(line))) // there is nowhere left to report a failure
}

// printable spells out the control characters that a message may quote from a file, but keeps its lines.
func printable(message string) string {
	lines := strings.Split(message, "\n")
	for i := range lines {
		lines[i] = netio.Printable(lines[i])
	}
	return strings.Join(lines, "\n")
}

// sayf prints a line of the summary.
func (c *console) sayf(format string, args ...any) {
	if c.host != nil {
		c.host.Say(printable(fmt.Sprintf(format, args...)))
	} else if !c.quiet {
		c.print(fmt.Sprintf(format, args...))
	}
}

func (c *console) Warn(message string) {
	if c.host != nil {
		c.host.Warn(printable(message))
	} else if !c.muted {
		c.print("warning: " + message)
	}
}

func count[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// stage counts steps cheaply; a goroutine draws them.
type stage struct {
	steps    atomic.Int64
	finish   func()
	finished chan struct{}
	cleared  sync.WaitGroup
}

func (s *stage) Add(steps int64) { s.steps.Add(steps) }

func (s *stage) Done() {
	s.finish()
	s.cleared.Wait()
}

// Start shows a bar on a terminal, once the run has lasted long enough to need one.
func (c *console) Start(name string, total int64) run.Progress {
	s := &stage{finished: make(chan struct{})}
	s.finish = sync.OnceFunc(func() { close(s.finished) })
	if !c.quiet && (c.host != nil || isTerminal(c.out)) {
		s.cleared.Go(func() {
			select {
			case <-s.finished:
			case <-time.After(max(100*time.Millisecond, time.Second-time.Since(c.began))):
				c.show(s, name, total)
			}
		})
	}
	return s
}

func (c *console) show(s *stage, name string, total int64) {
	if !c.showing.TryLock() { // an outer stage has the line
		return
	}
	defer c.showing.Unlock()
	if c.host != nil {
		c.host.ShowProgress(name, s.steps.Load, total, s.finished)
	} else {
		c.draw(s, name, total)
	}
}

func (c *console) draw(s *stage, name string, total int64) {
	c.mu.Lock()
	bars := mpb.New(mpb.WithOutput(c.out), mpb.WithWidth(40))
	c.bars = bars
	c.mu.Unlock()

	var style mpb.BarFillerBuilder = mpb.SpinnerStyle().PositionLeft()
	after := decor.Elapsed(decor.ET_STYLE_GO)
	if total > 0 {
		style, after = mpb.BarStyle(), decor.Percentage()
	}
	bar := bars.New(total+1, style, mpb.PrependDecorators(decor.Name(name)), mpb.AppendDecorators(after))
	for running := true; running; {
		bar.SetCurrent(min(s.steps.Load(), total))
		select {
		case <-s.finished:
			running = false
		case <-time.After(100 * time.Millisecond):
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	bar.Abort(true)
	bars.Wait()
	c.bars = nil
}
