package cli

import (
	"bytes"
	"context"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"unsample": func() { os.Exit(Main()) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// fails CODE PATTERN ARGS... runs unsample and checks its exit code and message.
		"fails": func(ts *testscript.TestScript, _ bool, args []string) {
			err := ts.Exec("unsample", args[2:]...)
			if err == nil || err.Error() != "exit status "+args[0] || !strings.Contains(ts.ReadFile("stderr"), args[1]) || ts.ReadFile("stdout") != "" {
				ts.Fatalf("got %v, want exit status %s and %q", err, args[0], args[1])
			}
		},
		// shared K ARGS... checks that a command gives the same bytes in K shards as by itself.
		"shared": func(ts *testscript.TestScript, _ bool, args []string) {
			do := func(args ...string) string {
				ts.Check(ts.Exec("unsample", args...))
				return ts.ReadFile("stdout")
			}
			do(append([]string{"cluster", "split", "it's a job", "--shards", args[0], "--"}, args[1:]...)...)
			for shard := range int(args[0][0] - '0') {
				do("cluster", "run", "it's a job", "--shard", strconv.Itoa(shard))
			}
			if merged, local := do("cluster", "merge", "it's a job"), do(args[1:]...); merged != local || local == "" {
				ts.Fatalf("the merged result differs")
			}
			ts.Check(os.RemoveAll(ts.MkAbs("it's a job")))
		},
	}})
}

func TestInterruptExits130(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var stdout, stderr bytes.Buffer
	if code := Run(ctx, []string{"generate", "er"}, nil, &stdout, &stderr); code != exitInterrupt || stdout.Len() > 0 {
		t.Errorf("exit code %d, output %q", code, stdout.String())
	}
}
