package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/choose"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

func init() {
	studies["choose"] = study{"seeds, vaccination and interviews, judged on the true network", chooseStudy}
}

// chosenOn chooses on the given draws, and returns the nodes and the transmissibility.
func (l *lab) chosenOn(s *sample.Sample, draw choose.Drawer, goal choose.Goal) (nodes []graph.Node, chance float64) {
	choice := must(choose.Among(l.ctx, []*sample.Sample{s}, draw, goal, oneCore))[0]
	for _, pick := range choice.Picks {
		nodes = append(nodes, pick.Node)
	}
	return nodes, choice.Transmissibility
}

// chosenKnowing chooses as if the network were known to be the one given.
func (l *lab) chosenKnowing(n graph.Network, goal choose.Goal) ([]graph.Node, float64) {
	goal.Draws = 1
	itself := func(_ context.Context, _, _ int, visit func(int, []graph.Network) error) error {
		return visit(0, []graph.Network{n})
	}
	return l.chosenOn(draw(n, design.Ego, 1, 0), itself, goal)
}

func highestObserved(s *sample.Sample, among []graph.Node, top int) []graph.Node {
	slices.SortStableFunc(among, func(u, v graph.Node) int { return cmp.Compare(s.Graph.Degree(v), s.Graph.Degree(u)) })
	return among[:top]
}

func reachOf(g *graph.Graph, seeds []graph.Node) float64 {
	reached := slices.Clone(seeds)
	for _, v := range seeds {
		reached = append(reached, g.Neighbors(v)...)
	}
	return float64(len(slices.Compact(slices.Sorted(slices.Values(reached)))))
}

func (l *lab) outbreakWithout(n graph.Network, vaccinated []graph.Node, chance float64) float64 {
	left := n.Keep(func(u, v graph.Node) bool { return !slices.Contains(vaccinated, u) && !slices.Contains(vaccinated, v) })
	return must(statistic.Evaluate(l.ctx, left, oneCore, must(statistic.OutbreakSize(chance))))[0]
}

// chooseStudy takes ten seeds, vaccinates one in twenty, and interviews a further tenth.
func chooseStudy(l *lab) {
	var t tally
	rates, repeats := l.ratesOr(0.2, 0.5), l.repeatsOr(1)
	for _, name := range l.names("small", "medium") {
		whole := plain(l.network(name))
		nodes := whole.Graph.Nodes()
		seeds := choose.Goal{For: choose.Reach, Top: 10}
		vaccines := choose.Goal{For: choose.Vaccination, Top: nodes / 20}
		bestSeeds, _ := l.chosenKnowing(whole, seeds)
		var bestVaccines []graph.Node
		bestVaccines, vaccines.Transmissibility = l.chosenKnowing(whole, vaccines)
		outbreak := func(vaccinated []graph.Node) float64 {
			return l.outbreakWithout(whole, vaccinated, vaccines.Transmissibility)
		}
		least := outbreak(bestVaccines)
		l.inParallel(repeats*len(rates), func(task int) {
			rate := rates[task/repeats]
			s := draw(whole, design.Ego, rate, task)
			draws := &keptDraws{Analysis: unsample.Analyze(sample.NewSurvey(s), unsample.Options{}, run.Env{Workers: 1})}
			ours := func(goal choose.Goal) []graph.Node {
				chosen, _ := l.chosenOn(s, draws.Draws, goal)
				return chosen
			}
			seenSeeds, _ := l.chosenKnowing(s.Network, seeds)
			t.add(reachOf(whole.Graph, ours(seeds))/reachOf(whole.Graph, bestSeeds), "reach", rate)
			t.add(reachOf(whole.Graph, seenSeeds)/reachOf(whole.Graph, bestSeeds), "reach seen", rate)

			everyone := slices.Concat(s.Sampled(), s.Unsampled(nodes))
			t.add(outbreak(ours(vaccines))-least, "outbreak", rate)
			t.add(outbreak(highestObserved(s, everyone, vaccines.Top))-least, "outbreak by degree", rate)

			shown := func(asked []graph.Node) float64 {
				return float64(design.Egos(whole, slices.Concat(s.Sampled(), asked)).Ties() - s.Ties())
			}
			mostNamed := highestObserved(s, s.Unsampled(nodes), nodes/10)
			t.add(shown(ours(choose.Goal{For: choose.Interviews, Top: nodes / 10}))/shown(mostNamed), "shown", rate)
		})
	}
	heading("Rate", "Reach, of that chosen on the true network", "chosen on the seen network",
		"Vaccination: gap closed", "New ties, over those of the most named", "at worst")
	for _, rate := range rates {
		closed := 1 - t.mean("outbreak", rate)/t.mean("outbreak by degree", rate)
		row(rate, t.percent("reach", rate), t.percent("reach seen", rate), fmt.Sprintf("%.0f%%", 100*closed),
			t.mean("shown", rate), t.get("shown", rate)[0])
	}
}
