// Package cli is the command line: flags and printing only.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/unsample/unsample/run"
)

// Exit codes.
const (
	exitFailure   = 1
	exitUsage     = 2
	exitInterrupt = 130
)

// usageError is a fault in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// asUsage marks an error, if there is one, as a fault in the command line.
func asUsage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// Main runs the process's command line and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	signal.Ignore(syscall.SIGPIPE) // a closed pipe then fails a write, and scratch files are removed
	code := make(chan int, 1)
	go func() { code <- Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr) }()
	select {
	case c := <-code:
		return c
	case <-ctx.Done():
	}
	// A read from a silent pipe cannot be cancelled, so do not wait for long.
	select {
	case c := <-code:
		return c
	case <-time.After(500 * time.Millisecond):
		_, _ = fmt.Fprintln(os.Stderr, "\nunsample: interrupted") // there is nowhere left to report a failure
		return exitInterrupt
	}
}

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, console: newConsole(stderr)}
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		a.console.print("unsample: interrupted")
		return exitInterrupt
	case errors.Is(err, syscall.EPIPE):
		return exitFailure // the reader, such as head, has all that it wants
	}
	a.console.print("unsample: " + err.Error())
	if !a.started || errors.As(err, new(usageError)) || errors.As(err, new(*run.OptionError)) {
		a.console.print(fmt.Sprintf("See \"%s --help\".", command.CommandPath()))
		return exitUsage
	}
	return exitFailure
}
