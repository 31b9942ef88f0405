package demo

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/statistic"
)

const villages = 30

// district returns the tables of a survey of many villages, after Banerjee et al. (2013): half of each village is
// asked, and its take-up rises by 0.05 with the mean diffusion centrality of its leaders.
func district(ctx context.Context, env run.Env) (tables, error) {
	var ties, roster, takeup [][]any
	for i := range villages {
		rng, name := env.Rand("district", i), fmt.Sprintf("V%02d", i+1)
		_, g := newVillage(70+rng.IntN(50), rng)
		network := graph.Numbered(g)
		diffusion, err := statistic.Diffusion.OfNodes(ctx, statistic.NewSubject(network, env))
		if err != nil {
			return nil, err
		}
		const leaders = 5 // the first people
		takeup = append(takeup, []any{name, rounded(0.05 + 0.05*stat.Mean(diffusion[:leaders], nil) + 0.03*rng.NormFloat64())})
		s := design.Egos(network, design.Choose(rng, g.Nodes(), g.Nodes()/2))
		for v := range graph.Node(g.Nodes()) {
			roster = append(roster, []any{name, id(v), flag(s.IsSampled(v)), flag(v < leaders)})
		}
		for _, ego := range s.Sampled() {
			for _, v := range g.Neighbors(ego) {
				ties = append(ties, []any{name, id(ego), id(v)})
			}
		}
	}
	return tables{
		districtTiesFile:   {[]string{"village", "source", "target"}, ties},
		districtRosterFile: {[]string{"village", "id", "surveyed", "leader"}, roster},
		districtTakeupFile: {[]string{"village", "takeup"}, takeup},
	}, nil
}
