package impute

import (
	"math"
	"slices"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/auto"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

func prepared(t *testing.T, s *sample.Sample, workers int) *Imputer {
	t.Helper()
	var model *link.Model
	env := run.Env{Workers: workers}
	if NeedsModel(s) {
		model = sampletest.Must(link.Fit(t.Context(), auto.Method{}, s, env))(t)
	}
	return sampletest.Must(New(t.Context(), s, model, env))(t)
}

// meanOfDraws returns the statistics' means over four draws, each of which must hold every tie that is certain.
func meanOfDraws(t *testing.T, im *Imputer, inspect func(graph.Network), statistics ...statistic.Statistic) []float64 {
	t.Helper()
	means := make([]float64, len(statistics))
	for i := range 4 {
		n := sampletest.Must(im.Network(t.Context(), i, 0))(t)
		for tie := range im.Certain().All() {
			if !n.Has(tie.U, tie.V) {
				t.Fatalf("draw %d lost %v", i, tie)
			}
		}
		if inspect != nil {
			inspect(n)
		}
		for k, value := range values(t, n, statistics...) {
			means[k] += value / 4
		}
	}
	return means
}

func values(t *testing.T, n graph.Network, statistics ...statistic.Statistic) []float64 {
	t.Helper()
	return sampletest.Must(statistic.Evaluate(t.Context(), n, run.Env{}, statistics...))(t)
}

// checkFaithful compares draws with the truth, to within a share of it.
func checkFaithful(t *testing.T, im *Imputer, whole graph.Network, inspect func(graph.Network),
	within map[*statistic.Term]float64,
) {
	t.Helper()
	var terms []statistic.Statistic
	for term := range within {
		terms = append(terms, term)
	}
	truth := values(t, whole, terms...)
	for i, mean := range meanOfDraws(t, im, inspect, terms...) {
		term := terms[i].(*statistic.Term)
		sampletest.Near(t, term.Name(), mean, truth[i], within[term]*truth[i]+1e-3)
	}
}

// keepsObserved returns the test that a draw has no tie where the sample saw none.
func keepsObserved(t *testing.T, s *sample.Sample) func(graph.Network) {
	return func(n graph.Network) {
		if got := n.Keep(s.Observed).Ties(); got != s.Ties() {
			t.Errorf("a draw has %d observed ties, of %d", got, s.Ties())
		}
	}
}

// The larger network is drawn from a shortlist.
func TestDrawsAreFaithfulOnAnyWorkers(t *testing.T) {
	for _, nodes := range []int{600, 2500} {
		whole := sampletest.Geometric(nodes, 10)
		s := sampletest.Draw(t, whole, design.Ego, 0.3, 1)
		im := prepared(t, s, 2)
		if im.candidates.Partial != (nodes > 1000) {
			t.Fatalf("%d nodes: partial is %v", nodes, im.candidates.Partial)
		}
		checkFaithful(t, im, whole, keepsObserved(t, s), map[*statistic.Term]float64{
			statistic.Ties: 0.05, statistic.Clustering: 0.08, statistic.Modularity: 0.04, statistic.GiantComponent: 0.03,
		})
		one, other := sampletest.Must(im.Draw(t.Context(), 0))(t), sampletest.Must(prepared(t, s, 1).Draw(t.Context(), 0))(t)
		if !slices.Equal(slices.Collect(one.All()), slices.Collect(other.All())) {
			t.Error("a draw depends on the workers")
		}
	}
}

func TestDrawsKeepComponentsApartAndIsolatesAsTheyAre(t *testing.T) {
	rng := run.Env{}.Rand("villages", 0)
	whole := sampletest.Rule(1000, func(u, v int) bool { return u/200 == v/200 && v < 800 && rng.Float64() < 0.04 })
	checkFaithful(t, prepared(t, sampletest.Draw(t, whole, design.Ego, 0.3, 1), 2), whole, nil,
		map[*statistic.Term]float64{statistic.GiantComponent: 0.1, statistic.Isolates: 0.1})
}

func TestDirectedDrawsKeepReciprocityTriplesAndTheCap(t *testing.T) {
	whole, rng := sampletest.Geometric(500, 12), run.Env{}.Rand("arcs", 0)
	lists := sampletest.Lists{Chance: 0.7, Protocol: sample.Protocol{Ties: sample.Directed, MaxNominations: 8}}
	whole = sampletest.Must(lists.Survey(whole, 1, rng))(t).Network
	spec := sampletest.Draw(t, whole, design.Ego, 0.4, 1).Spec()
	spec.MaxNominations = 8
	s := sample.Assemble(whole.WithArcs(spec.Relation.Arcs), spec)
	checkFaithful(t, prepared(t, s, 2), whole, func(n graph.Network) {
		keepsObserved(t, s)(n)
		if out, _ := n.Arcs.Rows(); slices.Max(out.Degrees()) > 8 {
			t.Error("a list is longer than the cap")
		}
	}, map[*statistic.Term]float64{statistic.Ties: 0.04, statistic.Reciprocity: 0.07, statistic.Transitivity: 0.1})
}

func TestTwoModeDrawsHaveNoTieWithinAMode(t *testing.T) {
	rng := run.Env{}.Rand("modes", 0)
	whole := sampletest.Rule(400, func(u, v int) bool {
		return u < 300 && v >= 300 && rng.Float64() < 0.02+0.1*float64(flag(u%4 == v%4))
	})
	whole.Mode = &graph.Attribute{Name: "kind", Levels: []string{"person", "event"}, Codes: make([]int32, 400)}
	copy(whole.Mode.Codes[300:], slices.Repeat([]int32{1}, 100))
	for _, asked := range []int{400, 300} {
		s := design.Egos(whole, design.Choose(rng, asked, 120))
		checkFaithful(t, prepared(t, s, 2), whole, func(n graph.Network) {
			keepsObserved(t, s)(n)
			if n.Keep(n.Dyads().Allows).Ties() != n.Ties() {
				t.Error("a tie lies within a mode")
			}
		}, map[*statistic.Term]float64{statistic.Ties: 0.08})
	}
}

func TestDrawsAddWhatListsLack(t *testing.T) {
	whole := sampletest.Geometric(500, 14)
	for name, c := range map[string]struct {
		rate float64
		sampletest.Lists
	}{
		"either":        {0.4, sampletest.Lists{Chance: 0.6}},
		"both":          {0.4, sampletest.Lists{Chance: 0.8, Protocol: sample.Protocol{Ties: sample.Both}}},
		"symmetrised":   {0.5, sampletest.Lists{Chance: 0.6, Protocol: sample.Protocol{Symmetrised: true}}},
		"capped census": {1, sampletest.Lists{Chance: 1, Totals: true, Protocol: sample.Protocol{MaxNominations: 6}}},
	} {
		t.Run(name, func(t *testing.T) {
			rng, want := run.Env{}.Rand(name, 0), whole
			if !c.Totals {
				want = sampletest.Must(c.Survey(whole, 1, rng))(t).Network
			}
			s := sampletest.Must(c.Survey(whole, c.rate, rng))(t)
			amongRespondents := func(n graph.Network) int {
				return n.Keep(func(u, v graph.Node) bool { return s.IsSampled(u) && s.IsSampled(v) }).Ties()
			}
			checkFaithful(t, prepared(t, s, 2), want, func(n graph.Network) {
				if !c.Totals && amongRespondents(n) != amongRespondents(s.Network) {
					t.Error("a draw tied two respondents who named neither each other")
				}
			}, map[*statistic.Term]float64{statistic.Ties: 0.1, statistic.Clustering: 0.15})
		})
	}
}

func TestDrawsOfACrawlVaryInTheirPopulation(t *testing.T) {
	whole := sampletest.Generate(t, "dcsbm", 1500, 8).Network
	s := sampletest.Draw(t, whole, design.WalkCrawl, 0.2, 1)
	met := shuffledNodes(1500, run.Env{}.Rand("ids", 0))
	met = slices.DeleteFunc(met, func(v graph.Node) bool { return s.Graph.Degree(v) == 0 })
	seen, _ := graph.Renumber(s.Graph, s.Graph, met)
	spec := s.Spec()
	for i, v := range spec.Sampled {
		spec.Sampled[i] = graph.Node(slices.Index(met, v))
	}
	spec.Population, spec.PopulationUnknown = len(met), true
	sizes := map[int]bool{}
	im := prepared(t, design.Settle(sample.Assemble(graph.Numbered(seen), spec), run.Env{}), 2)
	checkFaithful(t, im, whole, func(n graph.Network) { sizes[n.Graph.Nodes()] = true },
		map[*statistic.Term]float64{statistic.Nodes: 0.15, statistic.Ties: 0.15})
	if len(sizes) < 2 {
		t.Errorf("the draws have %v nodes", sizes)
	}
}

func TestWeightedCountsAreUnbiased(t *testing.T) {
	g := sampletest.Geometric(300, 14)
	whole, means := sampletest.Must(newTruth(t.Context(), g, run.Env{}))(t), make([]float64, 3)
	const repeats = 300
	for seed := range repeats {
		rng, spec := run.Env{}.Rand("egos", seed), sample.Spec{Design: design.Ego, Population: 300}
		for v := range graph.Node(300) {
			if chance := 0.2 + 0.3*float64(flag(g.Graph.Degree(v) > 13)); rng.Float64() < chance {
				spec.Sampled, spec.Answers = append(spec.Sampled, v), append(spec.Answers, sample.Answer{Weight: 1 / chance})
			}
		}
		s := sample.Assemble(design.Egos(g, spec.Sampled).Network, spec)
		o, clustering := (&Imputer{wholeLists: true}).observeRepeat(s, whole), 3*whole.triangles/whole.wedges
		for i, ratio := range []float64{o.wedges / whole.wedges, o.clustering / clustering, o.assisted / clustering} {
			means[i] += ratio / repeats
		}
	}
	for _, mean := range means {
		sampletest.Near(t, "mean estimate over the truth", mean, 1, 0.03)
	}
}

func TestPerturbedEstimatesKeepTheirMean(t *testing.T) {
	m := design.Ties(sampletest.Draw(t, sampletest.Geometric(100, 6), design.Ego, 0.1, 1))
	rng, mean := run.Env{}.Rand("z", 0), 0.0
	for range 4000 {
		mean += perturb(m, rng.NormFloat64()) / 4000
	}
	sampletest.Near(t, "mean", mean, m.Value, 4*standardError(m)/math.Sqrt(4000))
}
