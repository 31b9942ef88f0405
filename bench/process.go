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
	// cpu is the seconds that all cores spent on it.
	seconds, cpu, megabytes float64
	stdout, stderr          []byte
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
	cpu := (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
	megabytes := must(strconv.ParseFloat(string(text[last:]), 64)) * 1024 / 1e6
	return outcome{seconds, cpu, megabytes, stdout.Bytes(), text[:last]}
}

// built returns the path of the command, built from this checkout.
func (l *lab) built() string {
	if l.binary == "" {
		l.binary = filepath.Join(l.work, "unsample")
		l.execute("go", "build", "-o", l.binary, "github.com/unsample/unsample/cmd/unsample")
	}
	return l.binary
}

func (l *lab) unsample(args ...string) outcome {
	return l.execute(append([]string{l.built()}, args...)...)
}

// python runs a script with the baselines' libraries.
func (l *lab) python(args ...string) outcome {
	return l.execute(append([]string{l.sharedPath("peers", "python")}, args...)...)
}

// sideBySide alternates two processes, and returns the median time and memory of each.
func sideBySide(repeats int, ours, peer func() outcome) (a, b outcome) {
	var seconds, cpu, megabytes [2][]float64
	for range repeats {
		for side, process := range []func() outcome{ours, peer} {
			o := process()
			seconds[side], megabytes[side] = append(seconds[side], o.seconds), append(megabytes[side], o.megabytes)
			cpu[side] = append(cpu[side], o.cpu)
		}
	}
	medians := func(side int) outcome {
		return outcome{seconds: median(seconds[side]), cpu: median(cpu[side]), megabytes: median(megabytes[side])}
	}
	return medians(0), medians(1)
}

// timed returns the seconds that work takes in this process.
func timed(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}
