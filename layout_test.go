package unsample_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/unsample/unsample/sample/sampletest"
)

// layers is the table of docs/architecture.md. A package belongs to the layer of its top folder.
var layers = [][]string{
	{"internal"},
	{"graph", "run", "interval"},
	{"statistic"},
	{"sample", "design", "gen"},
	{"netio"},
	{"degree", "link"},
	{"impute", "estimate", "diagnose", "eval", "regress", "choose"},
	{""},
	{"cmd", "bench"},
}

const module = "github.com/unsample/unsample"

func layerOf(path string) int {
	top, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(path, module), "/"), "/")
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, top) })
}

func TestImportsPointOnlyUpTheTable(t *testing.T) {
	listed := sampletest.Must(exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output())(t)
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		if strings.HasSuffix(paths[0], "test") { // a conformance suite may use anything
			continue
		}
		if layerOf(paths[0]) < 0 {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) && layerOf(imported) > layerOf(paths[0]) {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}
