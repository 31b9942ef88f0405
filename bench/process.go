package main

import (
	"bytes"
	"log"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// outcome is what one process did.
type outcome struct {
	seconds, megabytes float64
	stdout, stderr     []byte
}

// execute runs a command under GNU time. A child of this process would inherit its peak memory.
func (l *lab) execute(args ...string) outcome {
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(l.ctx, "time", append([]string{"-f", "\n%M"}, args...)...)
	command.Stdout, command.Stderr = &stdout, &stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		log.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	seconds, text := time.Since(start).Seconds(), bytes.TrimSpace(stderr.Bytes())
	last := bytes.LastIndexByte(text, '\n') + 1
	return outcome{seconds, must(strconv.ParseFloat(string(text[last:]), 64)) * 1024 / 1e6, stdout.Bytes(), text[:last]}
}

// unsample runs the command, built from this checkout.
func (l *lab) unsample(args ...string) outcome {
	if l.binary == "" {
		l.binary = filepath.Join(l.work, "unsample")
		l.execute("go", "build", "-o", l.binary, "github.com/unsample/unsample/cmd/unsample")
	}
	return l.execute(append([]string{l.binary}, args...)...)
}

// python runs a script with the baselines' libraries.
func (l *lab) python(args ...string) outcome {
	return l.execute(append([]string{l.sharedPath("peers", "python")}, args...)...)
}

// sideBySide alternates two processes, and returns the median time and memory of each.
func sideBySide(repeats int, ours, peer func() outcome) (a, b outcome) {
	var seconds, megabytes [2][]float64
	for range repeats {
		for side, process := range []func() outcome{ours, peer} {
			o := process()
			seconds[side], megabytes[side] = append(seconds[side], o.seconds), append(megabytes[side], o.megabytes)
		}
	}
	return outcome{seconds: median(seconds[0]), megabytes: median(megabytes[0])}, outcome{seconds: median(seconds[1]), megabytes: median(megabytes[1])}
}

// timed returns the seconds that work takes in this process.
func timed(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}
