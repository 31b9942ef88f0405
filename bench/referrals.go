package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func init() {
	studies["referrals"] = study{"prevalence from 500 referrals against successive sampling and the tree bootstrap",
		referralStudy}
	losses[fitted.ReferralTempering] = func(l *lab) float64 { return l.judgeReferrals().geomean("ratio") }
	losses[fitted.ReferralCoreError] = func(l *lab) float64 { return math.Abs(l.judgeReferrals().mean("eigenvalue") - 0.95) }
}

const referralCount = 500

// commonTraits returns, for up to five attributes' commonest values, which nodes have them.
func commonTraits(whole graph.Network) (traits [][]float64) {
	for _, a := range whole.Attributes {
		counts := make([]int, len(a.Levels))
		for _, code := range a.Codes {
			if code != graph.Missing {
				counts[code]++
			}
		}
		for range min(2, len(a.Levels)-1) {
			level := slices.Index(counts, slices.Max(counts))
			trait := make([]float64, len(a.Codes))
			for v, code := range a.Codes {
				if int(code) == level {
					trait[v] = 1
				}
			}
			if share := stat.Mean(trait, nil); share > 0.08 && share < 0.93 {
				traits = append(traits, trait)
			}
			counts[level] = 0
		}
	}
	return traits[:min(5, len(traits))]
}

func (l *lab) judgeReferrals() *tally {
	var t tally
	for _, name := range l.names("medium", "large") {
		whole := l.network(name)
		traits, nodes := commonTraits(whole), float64(whole.Graph.Nodes())
		if traits == nil {
			continue
		}
		want := l.truthOf(plain(whole))
		l.inParallel(l.repeatsOr(100), func(task int) {
			rng := run.Env{}.Rand(name, task)
			s := must(design.Referral.Draw(plain(whole), referralCount/nodes, rng))
			l.judge(&t, s, want, name)
			t.addIf(design.Population(sampletest.Uncounted(s)).At(0.95).Covers(nodes), "population")
			standard := must(design.WithMethod(s, design.SuccessiveSampling))
			for i, trait := range traits {
				e, share := meanOf(s, trait), stat.Mean(trait, nil)
				t.add(math.Abs(e.Value-share), "error", name, i)
				t.add(math.Abs(meanOf(standard, trait).Value-share), "baseline", name, i)
				for method, e := range map[string]interval.Estimate{"default": e, "bootstrap": treeBootstrap(s, trait, rng)} {
					t.addIf(e.Covers(share), "covered", method)
					t.add(e.High-e.Low, "width", method)
				}
			}
		})
		for i := range traits {
			t.add(t.mean("error", name, i)/t.mean("baseline", name, i), "ratio")
		}
	}
	return &t
}

func meanOf(s *sample.Sample, values []float64) interval.Estimate {
	return s.Design().(design.MeanEstimator).Mean(s, values, 0.95)
}

func referralStudy(l *lab) {
	t := l.judgeReferrals()
	heading("Traits", "Error over successive sampling's", "Worst trait", "Covered", "Width", "Tree bootstrap covered",
		"Its width")
	row(len(t.get("ratio")), t.geomean("ratio"), slices.Max(t.get("ratio")), t.percent("covered", "default"),
		t.mean("width", "default"), t.percent("covered", "bootstrap"), t.mean("width", "bootstrap"))
	heading(append(slices.Clone(judgedColumns), "Population covered")...)
	row(append(t.judged(), t.percent("population"))...)
}

// treeBootstrap resamples the seeds, and then each respondent's recruits (Baraff, McCormick and Raftery 2016).
// Each resample gives a Volz-Heckathorn estimate, which counts by its sum of weights.
func treeBootstrap(s *sample.Sample, values []float64, rng *rand.Rand) interval.Estimate {
	const resamples = 400
	recruits, seeds := map[graph.Node][]graph.Node{}, slices.Clone(s.Order())
	recruited := map[graph.Node]bool{}
	for _, step := range s.Steps() {
		recruits[step.U], recruited[step.V] = append(recruits[step.U], step.V), true
	}
	seeds = slices.DeleteFunc(seeds, func(v graph.Node) bool { return recruited[v] })
	_, degrees := visitsOf(s)
	means, weights := make([]float64, resamples), make([]float64, resamples)
	for i := range means {
		var resample func(from []graph.Node)
		resample = func(from []graph.Node) {
			for range from {
				v := from[rng.IntN(len(from))]
				means[i], weights[i] = means[i]+values[v]/float64(degrees[v]), weights[i]+1/float64(degrees[v])
				resample(recruits[v])
			}
		}
		resample(seeds)
		means[i] /= weights[i]
	}
	stat.SortWeighted(means, weights)
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, means, weights) }
	return interval.Estimate{Value: quantile(0.5), Low: quantile(0.025), High: quantile(0.975)}
}
