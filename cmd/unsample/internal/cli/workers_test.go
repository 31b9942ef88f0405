package cli

import (
	"bytes"
	"crypto/sha256"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/unsample/unsample/internal/par"
)

// parallelLines run on the network and the sample of each size that TestWorkersChangeNoByte makes.
// The large one outgrows the spans of nodes and ties that loops keep on one worker.
var parallelLines = []string{
	"generate dcsbm --nodes 20000 --degree 16",
	"sample large --rate 0.3",
	"check large --design whole",
	"degrees large-sample",
	"stats large --design whole",
	"predict large-sample --method se --rank 4 --per-node 1",
	"predict large-sample --method ra",
	"predict sparse-sample",
	"predict small-sample --all",
	"stats small-sample --statistics all",
	"nodes small-sample --draws 12",
	"regress small-sample --formula block=1~degree+centrality --draws 6",
	"choose small-sample --for vaccination --top 2 --draws 4",
	"impute small-sample --draws 4",
	"report small-sample",
	"evaluate small --design whole --method auto,se --repeats 3",
	"plan small --design whole --repeats 2 --respondents 40",
}

// serialCommands have no work to share, or are compared with a local run in testdata/cluster.txtar.
var serialCommands = []string{"demo", "cluster"}

func runHere(t *testing.T, line string) {
	t.Helper()
	var printed bytes.Buffer
	if code := Run(t.Context(), strings.Fields(line), nil, &printed, &printed); code != 0 {
		t.Fatalf("%s: exit %d: %s", line, code, &printed)
	}
}

// result runs a command line, and returns the checksums of the files that it wrote.
func result(t *testing.T, line string) map[string][sha256.Size]byte {
	t.Helper()
	runHere(t, line+" -o result")
	sums := map[string][sha256.Size]byte{}
	err := filepath.WalkDir("result", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		sums[path] = sha256.Sum256(content)
		return err
	})
	if err != nil || len(sums) == 0 || os.RemoveAll("result") != nil {
		t.Fatalf("%s wrote no result: %v", line, err)
	}
	return sums
}

// Left alone, one worker may finish short tasks in order before the others start. So the test holds some tasks
// back while later ones overtake them, and fails unless other workers did take part.
func TestWorkersChangeNoByte(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, size := range map[string]string{"small": "300 --degree 10", "sparse": "9000 --degree 3", "large": "20000 --degree 16"} {
		runHere(t, "generate dcsbm --nodes "+size+" -o "+name)
		runHere(t, "sample "+name+" --rate 0.3 -o "+name+"-sample")
	}
	var byOthers atomic.Int64
	par.BeforeTask = func(worker, task int) {
		if worker > 0 {
			byOthers.Add(1)
		}
		for range 8 >> (2 * (task % 3)) {
			runtime.Gosched()
		}
	}
	defer func() { par.BeforeTask = nil }()

	tested := slices.Clone(serialCommands)
	for _, line := range parallelLines {
		tested = append(tested, strings.Fields(line)[0])
		byOthers.Store(0)
		alone := result(t, line+" --workers 1")
		if byOthers.Load() > 0 {
			t.Errorf("%s uses other workers when it is given one", line)
		}
		if !maps.Equal(result(t, line+" --workers 5"), alone) {
			t.Errorf("%s writes other bytes on 5 workers than on 1", line)
		}
		if byOthers.Load() == 0 {
			t.Errorf("%s did not share its work, so it shows nothing", line)
		}
	}
	for _, command := range (&app{console: newConsole(os.Stderr)}).rootCommand().Commands() {
		if !command.Hidden && !slices.Contains(tested, command.Name()) {
			t.Errorf("add a line for %s", command.Name())
		}
	}
}
