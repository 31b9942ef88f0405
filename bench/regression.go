package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/regress"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

func init() {
	studies["regression"] = study{"regressions of simulated outcomes on terms of a node", regressionStudy}
	studies["regression-groups"] = study{"regressions of simulated outcomes on terms of a village", groupRegressionStudy}
	studies["regression-time"] = study{"time and memory of regress on the 75 villages", regressionTimeStudy}
}

// outcomesOfSample is how many outcomes are simulated for each sample and term. They share its draws.
const outcomesOfSample = 2

// keptDraws is a regress.Completer that draws once for many outcomes.
type keptDraws struct {
	*unsample.Analysis
	draws [][]graph.Network
}

func (k *keptDraws) Draws(ctx context.Context, lo, hi int, visit func(int, []graph.Network) error) error {
	if len(k.draws) < hi {
		check(k.Analysis.Draws(ctx, len(k.draws), hi, func(_ int, groups []graph.Network) error {
			k.draws = append(k.draws, groups)
			return nil
		}))
	}
	for d := lo; d < hi; d++ {
		check(visit(d, k.draws[d]))
	}
	return nil
}

// regressions returns a function that fits models to one survey. All must give the link model the same columns.
func (l *lab) regressions(samples []*sample.Sample, seed int) func(regress.Model) *regress.Result {
	kept, survey := map[uint64]*keptDraws{}, sample.NewSurvey(samples...)
	analyze := func(survey *sample.Survey, env run.Env) regress.Completer {
		if kept[env.Seed] == nil {
			kept[env.Seed] = &keptDraws{Analysis: unsample.Analyze(survey, unsample.Options{}, env)}
		}
		return kept[env.Seed]
	}
	return func(m regress.Model) *regress.Result {
		return must(regress.Fit(l.ctx, survey, m, analyze, 0.95, run.Env{Seed: uint64(seed), Workers: 1}))
	}
}

func numericColumn(name string, values []float64) graph.Attribute {
	a := graph.Attribute{Name: name, Numbers: slices.Compact(slices.Sorted(slices.Values(values)))}
	for _, x := range a.Numbers {
		a.Levels = append(a.Levels, strconv.FormatFloat(x, 'g', -1, 64))
	}
	for _, x := range values {
		code, _ := slices.BinarySearch(a.Numbers, x)
		a.Codes = append(a.Codes, int32(code))
	}
	return a
}

func valuesOf(n int, value func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value(i)
	}
	return values
}

func noise(n int, rng *rand.Rand) []float64 {
	return valuesOf(n, func(int) float64 { return rng.NormFloat64() })
}

// withCovariates gives a network only the columns x, of which a third of the variance is its community's, and treated.
func (l *lab) withCovariates(n graph.Network, rng *rand.Rand) (_ graph.Network, x []float64) {
	nodes := n.Graph.Nodes()
	community, ofCommunity := must(statistic.NewSubject(n, oneCore).Communities(l.ctx)), noise(nodes, rng)
	x = valuesOf(nodes, func(v int) float64 { return rng.NormFloat64() + ofCommunity[community[v]]/math.Sqrt2 })
	treated := valuesOf(nodes, func(int) float64 { return float64(rng.IntN(2)) })
	n.Attributes = []graph.Attribute{numericColumn("x", x), numericColumn("treated", treated)}
	return n, x
}

const peerEffect = "peer_mean(y)"

// simulateOutcome returns y = x + effect × term + noise. The effect is size standard deviations of the noise for one
// of the term, and a peer effect is 0.4 times size.
func (l *lab) simulateOutcome(s *statistic.Subject, x []float64, term string, size float64, rng *rand.Rand,
) (y []float64, effect float64) {
	own := noise(len(x), rng)
	floats.Add(own, x)
	if y = slices.Clone(own); term == peerEffect {
		for range 30 {
			floats.AddScaledTo(y, own, 0.4*size, s.PeerMeans(y))
		}
		return y, 0.4 * size
	}
	values := must(must(statistic.ParseMeasure(term)).OfNodes(l.ctx, s))
	effect = size / stat.StdDev(values, nil)
	return floats.AddScaledTo(y, own, effect, values), effect
}

func (t *tally) addCoefficient(c regress.Coefficient, effect, rate float64) {
	if effect == 0 {
		t.addIf(!c.Covers(0), "rejected", rate, c.Term)
		return
	}
	t.add((c.High-c.Low)/2/effect, "width", rate, c.Term)
	t.addIf(c.Covers(effect), "covered", rate, c.Term)
	t.addIf(c.Naive.Covers(effect), "naive covered", rate, c.Term)
}

func (t *tally) addError(c regress.Coefficient, effect, rate float64) {
	t.add(c.Value/effect-1, "error", rate, c.Term)
	t.add(c.Naive.Value/effect-1, "naive", rate, c.Term)
}

func (t *tally) printCoefficients(rates []float64, terms []string) {
	heading("Rate", "Term", "Bias", "Covered", "Half-width", "Zero rejected", "Naive: bias", "covered")
	signed := func(share float64) string { return fmt.Sprintf("%+.1f%%", 100*share) }
	for _, rate := range rates {
		for _, term := range terms {
			row(rate, "`"+term+"`", signed(t.mean("error", rate, term)), t.percent("covered", rate, term),
				fmt.Sprintf("%.0f%%", 100*t.median("width", rate, term)), t.percent("rejected", rate, term),
				signed(t.mean("naive", rate, term)), t.percent("naive covered", rate, term))
		}
	}
}

func regressionStudy(l *lab) {
	var t tally
	terms := []string{"peer_mean(treated)", "degree", "centrality", peerEffect}
	rates := l.ratesOr(0.2, 0.5)
	for _, name := range l.names("small", "medium") {
		network := l.network(name)
		repeats := l.repeatsOr(min(max(10000/network.Ties(), 1), 5)) // a small network's results vary more
		l.inParallel(repeats*len(rates), func(task int) {
			rate, rng := rates[task/repeats], run.Env{}.Rand(name, task)
			whole, x := l.withCovariates(network, rng)
			fit := l.regressions([]*sample.Sample{draw(whole, design.Ego, rate, task)}, task)
			truth := statistic.NewSubject(whole, oneCore)
			for i := range 2 * outcomesOfSample * len(terms) {
				term, size := terms[i%len(terms)], float64(i/len(terms)%2)
				y, effect := l.simulateOutcome(truth, x, term, size, rng)
				model := regress.Model{Formula: "y ~ x + treated + " + term, ByNode: [][]graph.Attribute{{numericColumn("y", y)}}}
				c := fit(model).Get(term)
				if t.addCoefficient(c, effect, rate); effect != 0 {
					t.addError(c, effect, rate)
				}
			}
		})
	}
	t.printCoefficients(rates, terms)
}

// villages returns the villages of india_villages_all, in each of which a random eighth are leaders.
func (l *lab) villages() []*sample.Sample {
	path := l.sharedPath("data", "networks", "india_villages_all")
	source := netio.Source{Ties: path + ".csv.gz", Nodes: path + ".nodes.csv", Group: "village", Design: design.Whole}
	villages, rng := must(netio.Read(l.ctx, source, run.Env{})).Samples, run.Env{}.Rand("leaders", 0)
	for g, s := range villages {
		network := s.Network
		leaders := valuesOf(s.Graph.Nodes(), func(int) float64 { return float64(rng.IntN(8) / 7) })
		network.Attributes = []graph.Attribute{numericColumn("leader", leaders)}
		villages[g] = sample.Assemble(network, s.Spec())
	}
	return villages
}

func groupRegressionStudy(l *lab) {
	var t tally
	terms := []string{"mean_degree", "clustering", "mean(centrality,leader)", "mean(diffusion,leader)"}
	rates, repeats, villages := l.ratesOr(0.2, 0.5), l.repeatsOr(4), l.villages()
	truths := map[string][]float64{}
	for _, term := range terms {
		truths[term] = valuesOf(len(villages), func(g int) float64 {
			return must(must(statistic.Parse(term, statistic.Options{}))[0].Of(l.ctx, villages[g].Network))[0]
		})
	}
	l.inParallel(repeats*len(rates), func(task int) {
		rate, rng := rates[task/repeats], run.Env{}.Rand("villages", task)
		fit := l.regressions(must(design.DrawGroups(villages, design.Ego, rate, run.Env{Seed: uint64(task)})), task)
		for _, term := range terms {
			coefficient := func(effect float64, y []float64) regress.Coefficient {
				floats.AddScaled(y, effect, truths[term])
				columns := []graph.Attribute{numericColumn("y", y)}
				return fit(regress.Model{Formula: "y ~ " + term, ByGroup: columns, Attributes: []string{"leader"}}).Get(term)
			}
			// The estimate is linear in the outcome, so one without noise gives its mean over all noise.
			effect := 1 / stat.StdDev(truths[term], nil)
			t.addError(coefficient(effect, make([]float64, len(villages))), effect, rate)
			for _, effect := range slices.Repeat([]float64{effect, 0}, 2*outcomesOfSample) {
				t.addCoefficient(coefficient(effect, noise(len(villages), rng)), effect, rate)
			}
		}
	})
	t.printCoefficients(rates, terms)
}

func regressionTimeStudy(l *lab) {
	path := func(name string) string { return l.sharedPath("data", "villages_as_surveyed", name) }
	heading("Formula", "Seconds", "MB")
	for _, formula := range []string{
		"mf ~ nodes + mean(diffusion,leader)", "room_no ~ bed_no + degree + peer_mean(room_no)",
	} {
		o := l.unsample("regress", path("households.csv.gz"), "--nodes", path("households.nodes.csv"), "--group", "village",
			"--sampled-column", "hhSurveyed", "--symmetrised", "--data", path("cross_sectional.csv"), "--formula", formula)
		row("`"+formula+"`", o.seconds, o.megabytes)
	}
}
