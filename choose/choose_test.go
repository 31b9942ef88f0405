package choose_test

import (
	"context"
	"slices"
	"testing"

	"github.com/unsample/unsample/choose"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// picks chooses with every draw being the true network.
func picks(t *testing.T, whole graph.Network, egos []graph.Node, goal choose.Goal) []choose.Pick {
	draw := func(_ context.Context, lo, hi int, visit func(int, []graph.Network) error) (err error) {
		for d := lo; d < hi && err == nil; d++ {
			err = visit(d, []graph.Network{whole})
		}
		return err
	}
	goal.Draws = 2
	samples := []*sample.Sample{design.Egos(whole, egos)}
	return sampletest.Must(choose.Among(t.Context(), samples, draw, goal, run.Env{}))(t)[0].Picks
}

// hubs has the nodes 0 and 1 both tied to 3 up to 9, the node 0 also to 10, and the node 2 to 11 up to 14.
func hubs() graph.Network {
	return sampletest.Rule(15, func(u, v int) bool { return u < 2 && v >= 3 && v <= 10-u || u == 2 && v > 10 })
}

func directed(n graph.Network) graph.Network {
	return n.WithArcs(graph.NewDigraph(1, n.Graph.Nodes(), slices.Collect(n.All())))
}

func TestGainsDoNotCountAnythingTwice(t *testing.T) {
	for _, c := range []struct {
		whole graph.Network
		goal  choose.Goal
		want  [][2]float64 // nodes and their gains
	}{
		{hubs(), choose.Goal{For: choose.Reach, Top: 2}, [][2]float64{{0, 9}, {2, 5}}},
		{hubs(), choose.Goal{For: choose.Reach, Top: 2, Transmissibility: 1}, [][2]float64{{0, 10}, {2, 5}}},
		{directed(hubs()), choose.Goal{For: choose.Reach, Top: 3, Transmissibility: 1}, [][2]float64{{0, 9}, {2, 5}, {1, 1}}},
		{hubs(), choose.Goal{For: choose.Vaccination, Top: 2, Transmissibility: 1}, [][2]float64{{0, 2}, {1, 3}}},
		{hubs(), choose.Goal{For: choose.Interviews, Top: 3}, [][2]float64{{0, 7}, {1, 6}, {2, 4}}},
	} {
		var got [][2]float64
		for _, pick := range picks(t, c.whole, []graph.Node{3}, c.goal) {
			got = append(got, [2]float64{float64(pick.Node), pick.Gain})
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v gives %v, want %v", c.goal, got, c.want)
		}
	}
}

func TestACascadeFromTheCentreOfAStar(t *testing.T) {
	star := sampletest.Rule(41, func(u, _ int) bool { return u == 0 })
	for _, whole := range []graph.Network{star, directed(star)} {
		got := picks(t, whole, []graph.Node{3}, choose.Goal{For: choose.Reach, Top: 1, Transmissibility: 0.25})[0]
		sampletest.Near(t, "the reach of the centre", got.Gain, 1+0.25*40, 0.2)
	}
}
