package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unsample/unsample/netio"
)

// Slurm holds what is passed on to sbatch. Zero values leave the cluster's defaults.
type Slurm struct {
	Partition, Account, Time, Memory string
	CPUs, MostRunning                int
	Extra                            []string
	// MergeArgs are added to the command line of the merge.
	MergeArgs []string
	DryRun    bool
	// Log gets a line for each submission.
	Log io.Writer
}

var plainWord = regexp.MustCompile(`\A[\w./:,=%+-]+\z`)

// Quote writes words for a POSIX shell, in which nothing between single quotes is special.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

var arrayLimits = regexp.MustCompile(`(?i)(?:MaxArraySize\s*|max_array_tasks)=\s*(\d+)`)

// arraySize returns how many indices, from 0, a job array may have (slurm.conf(5)).
func arraySize(ctx context.Context) (int, error) {
	const slurmDefault = 1001
	config, _ := exec.CommandContext(ctx, "scontrol", "show", "config").Output() // some sites hide it
	var limits []int
	for _, match := range arrayLimits.FindAllSubmatch(config, -1) {
		if limit, err := strconv.Atoi(string(match[1])); err == nil {
			limits = append(limits, limit)
		}
	}
	if limits == nil {
		return slurmDefault, nil
	} else if slices.Min(limits) == 0 {
		return 0, errors.New("this cluster allows no job arrays (MaxArraySize is 0); " +
			"start \"unsample cluster run\" for each shard from a script of your own")
	}
	return slices.Min(limits), nil
}

// Submit sends the unfinished shards as job arrays, and a merge that waits for them all to succeed.
func (s Slurm) Submit(ctx context.Context, f *Folder) error {
	status, err := f.Status(ctx)
	if err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	size, err := arraySize(ctx)
	if err != nil {
		return err
	}
	var jobs []string
	for left := slices.Sorted(slices.Values(slices.Concat(status.Missing, status.Damaged))); len(left) > 0; {
		// An index must be below the limit, so each array counts from an offset.
		offset := left[0] / size * size
		end, _ := slices.BinarySearch(left, offset+size)
		array := "--array=" + ranges(left[:end], offset)
		if s.MostRunning > 0 {
			array += "%" + strconv.Itoa(s.MostRunning)
		}
		line := fmt.Sprintf("%s --shard $((SLURM_ARRAY_TASK_ID + %d))", Quote(program, "cluster", "run", f.Dir), offset)
		job, err := s.sbatch(ctx, f, fmt.Sprint("shards-", offset), "%A_%a", line, array)
		if err != nil {
			return s.withQueued(err, jobs)
		}
		s.logf("Submitted shards %s as job %s.", ranges(left[:end], 0), job)
		jobs, left = append(jobs, job), left[end:]
	}
	var waits []string
	if jobs != nil { // if a shard fails, the merge is cancelled and does not wait for ever
		waits = []string{"--dependency=afterok:" + strings.Join(jobs, ":"), "--kill-on-invalid-dep=yes"}
	}
	merge := Quote(append([]string{program, "cluster", "merge", f.Dir}, s.MergeArgs...)...)
	job, err := s.sbatch(ctx, f, "merge", "%j", merge, waits...)
	if err == nil {
		s.logf("Submitted the merge as job %s.", job)
	}
	return s.withQueued(err, jobs)
}

func (s Slurm) withQueued(err error, jobs []string) error {
	if err == nil || jobs == nil {
		return err
	}
	return fmt.Errorf("%w; jobs %s are queued, so submit again when they have finished", err, strings.Join(jobs, ", "))
}

func (s Slurm) logf(format string, args ...any) {
	if !s.DryRun {
		_, _ = fmt.Fprintf(s.Log, format+"\n", args...) // the jobs stand whether or not this is seen
	}
}

// logPattern returns a log's name as sbatch(1) takes it, where % and \ are special.
func logPattern(dir, name, numbers string) string {
	if strings.Contains(dir, `\`) { // a backslash turns all patterns off
		return strings.ReplaceAll(filepath.Join(dir, name+".log"), `\`, `\\`)
	}
	return filepath.Join(strings.ReplaceAll(dir, "%", "%%"), name+"-"+numbers+".log")
}

// sbatch writes a script of one command, submits it, and returns the job's id.
// Options are arguments, so no shell reads them.
func (s Slurm) sbatch(ctx context.Context, f *Folder, name, numbers, line string, options ...string) (string, error) {
	script := filepath.Join(f.Dir, name+".sh")
	if err := netio.WriteFile(ctx, script, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "#!/bin/sh\nexec %s --workers \"${SLURM_CPUS_ON_NODE:-0}\"\n", line)
		return err
	}); err != nil {
		return "", err
	}
	args := append([]string{
		"--parsable", "--job-name=unsample-" + name, "--nodes=1", "--ntasks=1", "--open-mode=append",
		"--output=" + logPattern(filepath.Join(f.Dir, logsDir), name, numbers),
	}, options...)
	for _, option := range [][2]string{
		{"partition", s.Partition}, {"account", s.Account}, {"time", s.Time}, {"mem", s.Memory},
	} {
		if option[1] != "" {
			args = append(args, "--"+option[0]+"="+option[1])
		}
	}
	if s.CPUs > 0 {
		args = append(args, "--cpus-per-task="+strconv.Itoa(s.CPUs))
	}
	if args = append(append(args, s.Extra...), script); s.DryRun {
		_, err := fmt.Fprintln(s.Log, "sbatch", Quote(args...))
		return "JOB", err
	}
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, "sbatch", args...)
	command.Stderr = &complaint
	answer, err := command.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("sbatch was not found; submit from a login node of a Slurm cluster, " +
			"or do the shards with \"unsample cluster run\"")
	} else if err != nil {
		return "", fmt.Errorf("sbatch failed (%w): %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	match := jobID.FindSubmatch(answer)
	if match == nil {
		return "", fmt.Errorf("sbatch answered %q, where a job's id was expected", answer)
	}
	return string(match[1]), nil
}

// jobID finds "123" or "123;cluster", after anything else that a site's sbatch prints.
var jobID = regexp.MustCompile(`(\d+)(?:;\S+)?\s*\z`)
