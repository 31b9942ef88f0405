package cli

import (
	"bytes"
	"context"
	"os"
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
