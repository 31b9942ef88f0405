package cli

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/unsample/unsample/sample/sampletest"
)

// workplace returns a folder with the sample s, whose every pair takes long to list, and a file old.csv.
func workplace(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	shell(t, dir, "unsample generate er --nodes 40000 --degree 5 -o n && unsample sample n --rate 0.2 -o s && echo old >old.csv")
	return dir
}

// checkUntouched fails unless the folder is as workplace left it.
func checkUntouched(t *testing.T, dir string) {
	t.Helper()
	if entries := sampletest.Must(os.ReadDir(dir))(t); len(entries) != 3 || string(sampletest.Must(os.ReadFile(filepath.Join(dir, "old.csv")))(t)) != "old\n" {
		t.Errorf("the folder holds %v, or old.csv has changed", entries)
	}
}

// startWorking starts a command, and returns once it has printed its first line.
func startWorking(t *testing.T, dir, line string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), "unsample", strings.Fields(line)...)
	command.Dir = dir
	summary := bufio.NewReader(sampletest.Must(command.StderrPipe())(t))
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	sampletest.Must(summary.ReadString('\n'))(t)
	return command
}

func TestInterruptStopsAnyCommand(t *testing.T) {
	dir := workplace(t)
	for _, line := range []string{
		"predict s --all --method ra -o old.csv", "predict s --exact -o old.csv", "stats s --plug-in -o old.csv",
		"nodes s --draws 99999 -o old.csv", "nodes n --design whole --measures betweenness -o old.csv",
		"impute s --draws 99999 -o draws", "choose s --for vaccination --top 999 -o old.csv",
		"evaluate n --repeats 9999 -o old.csv", "evaluate n --task degrees --repeats 9999 -o old.csv",
		"plan n --repeats 9999 -o old.csv", "report s -o report.html", "cluster split job --shards 2 -- predict s",
	} {
		command := startWorking(t, dir, line)
		if err := command.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		sent := time.Now()
		if err := command.Wait(); command.ProcessState.ExitCode() != exitInterrupt {
			t.Errorf("%s: got %v", line, err)
		}
		// On a busy machine the clock also counts waiting for a core, so both measures must be long.
		if took := time.Since(sent); min(took, command.ProcessState.UserTime()) > time.Second {
			t.Errorf("%s took %v to stop", line, took)
		}
		checkUntouched(t, dir)
	}
}

func TestInterruptEndsAWaitForInput(t *testing.T) {
	command := exec.CommandContext(t.Context(), "unsample", "check", "-", "--design", "whole")
	input := sampletest.Must(command.StdinPipe())(t)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	sampletest.Must(input.Write([]byte(strings.Repeat("1,2\n", 1<<18))))(t) // more than a pipe holds, so the command is reading
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); command.ProcessState.ExitCode() != exitInterrupt {
		t.Errorf("got %v", err)
	}
}

func TestKillLeavesNothing(t *testing.T) {
	dir := workplace(t)
	command := startWorking(t, dir, "predict s --all --method ra -o old.csv")
	for written := 0; written < 1<<20; time.Sleep(5 * time.Millisecond) {
		counts := string(sampletest.Must(os.ReadFile(fmt.Sprintf("/proc/%d/io", command.Process.Pid)))(t))
		sampletest.Must(fmt.Sscanf(counts, "rchar: %d\nwchar: %d", new(int), &written))(t)
	}
	if err := command.Process.Kill(); err != nil || command.Wait() == nil {
		t.Fatalf("the command was not killed: %v", err)
	}
	checkUntouched(t, dir)
}

func TestFullDiskAndClosedPipe(t *testing.T) {
	dir := workplace(t)
	// A limit on the size of files fails a write as a full disk does.
	const limited = "trap '' XFSZ; ulimit -f 8; "
	for _, line := range []string{
		limited + "unsample predict s --method ra -o old.csv", limited + "unsample predict s --method ra --format parquet --top 9999 -o old.csv",
		limited + "unsample demo -o new", limited + "unsample sample n --rate 0.5 -o s", limited + "unsample cluster split job --shards 2 -- predict s",
		"unsample predict s --method ra >/dev/full", "unsample generate er --format graphml >/dev/full",
	} {
		if out := shell(t, dir, line+"; echo exit $?"); !strings.HasSuffix(out, "exit 1\n") || !strings.Contains(out, "too large") && !strings.Contains(out, "no space") {
			t.Errorf("%s: got %s", line, out)
		}
		checkUntouched(t, dir)
	}
	if out := shell(t, dir, "unsample predict s --all --method ra -q | head -1"); out != "source,target,score\n" {
		t.Errorf("with its pipe closed, the command gave %q", out)
	}
}

func TestMemoryBudgetHolds(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector takes memory of its own")
	}
	dir, refused := workplace(t), 0
	lines := []string{"predict s", "predict s --method se", "predict s --method ns", "stats s", "degrees s", "report s"}
	for _, line := range lines {
		for _, mebibytes := range []int64{60, 200} {
			if !fitsBudget(t, dir, line+" --workers 32", mebibytes) {
				refused++
			}
		}
	}
	if refused < 2 || refused > 8 {
		t.Errorf("%d of 12 runs were refused", refused)
	}
}

// fitsBudget reports whether a command succeeds. It must otherwise be refused, and either way keep within a tenth.
func fitsBudget(t *testing.T, dir, line string, mebibytes int64) bool {
	t.Helper()
	args := append(strings.Fields(line), fmt.Sprintf("--max-memory=%dMiB", mebibytes))
	command := exec.CommandContext(t.Context(), "unsample", args...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil && !strings.Contains(string(out), "the budget is") {
		t.Errorf("%s: %s", line, out)
	}
	if peak := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10; peak > mebibytes+mebibytes/10 {
		t.Errorf("%s took %d MiB of %d", line, peak, mebibytes)
	}
	return err == nil
}
