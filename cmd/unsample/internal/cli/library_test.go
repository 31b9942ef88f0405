package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"path/filepath"
	"testing"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

// printed runs a command on a folder, and decodes the JSON that it prints. It is nil if the command stops.
func printed(t *testing.T, command, dir string) (result map[string]any) {
	t.Helper()
	var stdout bytes.Buffer
	if Run(t.Context(), []string{command, dir, "--format", "json", "--seed", "5"}, nil, &stdout, io.Discard) != 0 {
		return nil
	}
	if err := json.Unmarshal(stdout.Bytes(), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func checkSame(t *testing.T, what string, printed any, returned interval.Estimate) {
	t.Helper()
	var want any
	if err := json.Unmarshal(sampletest.Must(json.Marshal(returned))(t), &want); err != nil {
		t.Fatal(err)
	}
	got, _ := printed.(map[string]any)
	for _, part := range []string{"estimate", "low", "high"} {
		if got[part] != want.(map[string]any)[part] {
			t.Errorf("%s: the command gives %v, and the library %v", what, printed, want)
		}
	}
}

func TestTheCommandPrintsWhatTheLibraryReturns(t *testing.T) {
	count := 0
	sampletest.OddSamples(t, 7, func(name string, s *sample.Sample) {
		if count++; count%11 != 0 || s.Anonymous() { // a folder cannot hold anonymous alters
			return
		}
		t.Run(name, func(t *testing.T) {
			dir, env := filepath.Join(t.TempDir(), "sample"), run.Env{Seed: 5}
			if err := netio.WriteSample(t.Context(), dir, s); err != nil {
				t.Fatal(err)
			}
			analysis := unsample.Analyze(sampletest.Must(unsample.Read(t.Context(), unsample.Source{Ties: dir}, env))(t), unsample.Options{}, env)
			degrees, err := analysis.Degrees(t.Context(), nil)
			printedDegrees, printedStats := printed(t, "degrees", dir), printed(t, "stats", dir)
			if (err != nil) != (printedDegrees == nil) {
				t.Fatalf("the library's error is %v, and the command prints %v", err, printedDegrees)
			} else if err != nil {
				return
			}
			checkSame(t, "mean", printedDegrees["mean"], degrees[0].Mean)
			checkSame(t, "eigenvalue", printedDegrees["largest_eigenvalue"], degrees[0].LargestEigenvalue)
			table := sampletest.Must(analysis.Estimate(t.Context(), statistic.Default(statistic.Options{Dyads: s.Dyads()})...))(t)
			for _, name := range table.Names {
				checkSame(t, name, printedStats[name], table.Get(0, name))
			}
			shared := sampletest.Must(analysis.Estimate(t.Context(), statistic.MeanDegree, statistic.LargestEigenvalue))(t)
			checkSame(t, "the mean degree of stats", printedDegrees["mean"], shared.Get(0, "mean_degree"))
			checkSame(t, "the eigenvalue of stats", printedDegrees["largest_eigenvalue"], shared.Get(0, "largest_eigenvalue"))
		})
	})
}
