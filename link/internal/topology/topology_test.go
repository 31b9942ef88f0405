package topology

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample/sampletest"
)

// The graph has a clustered component, a path and an isolated node.
func TestFeaturesMatchNetworkX(t *testing.T) {
	var want struct {
		Nodes int
		Ties  []graph.Pair
		Pairs []struct {
			graph.Pair
			Features []float64
		}
	}
	if err := json.Unmarshal(sampletest.Must(os.ReadFile("testdata/networkx.json"))(t), &want); err != nil {
		t.Fatal(err)
	}
	features := sampletest.Must(New(t.Context(), graph.New(want.Nodes, want.Ties), run.Env{}))(t)
	for _, pair := range want.Pairs {
		got := features.Append(nil, pair.U, pair.V)
		if len(got) != 41 || len(Names()) != 41 {
			t.Fatalf("there are %d features and %d names", len(got), len(Names()))
		}
		for f, value := range pair.Features {
			sampletest.Near(t, fmt.Sprint(Names()[f], " of ", pair.Pair), got[f], value, 1e-4+1e-3*math.Abs(value))
		}
	}
}
