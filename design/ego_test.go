package design_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// meanAndCoverage returns the mean estimate of the ties over the truth, and how often its interval covers.
func meanAndCoverage(truth float64, repeats int, draw func(rng *rand.Rand) *sample.Sample) (mean, covered float64) {
	for seed := range repeats {
		ties := design.Ties(draw(run.Env{}.Rand("ego", seed))).At(0.95)
		if mean += ties.Value / truth / float64(repeats); ties.Covers(truth) {
			covered += 1 / float64(repeats)
		}
	}
	return mean, covered
}

func TestTiesAreUnbiasedAndCoveredHoweverRespondentsCame(t *testing.T) {
	whole := sampletest.Generate(t, "dcsbm", 1500, 12).Network
	whole.Attributes = nil
	selective := func(slope float64) func(*rand.Rand) *sample.Sample {
		return func(rng *rand.Rand) *sample.Sample {
			return sampletest.Answering(whole, sampletest.Selective(whole.Graph, 0.3, slope, rng), nil)
		}
	}
	complexly := func(how func(graph.Network, float64, *rand.Rand) ([]graph.Node, []sample.Answer)) func(*rand.Rand) *sample.Sample {
		return func(rng *rand.Rand) *sample.Sample {
			egos, answers := how(whole, 0.3, rng)
			return sampletest.Answering(whole, egos, answers)
		}
	}
	naming := func(chance float64, protocol sample.Protocol) func(*rand.Rand) *sample.Sample {
		return func(rng *rand.Rand) *sample.Sample {
			return sampletest.Naming(whole, design.Choose(rng, 1500, 450), chance, protocol, rng)
		}
	}
	for name, c := range map[string]struct {
		// share is that of the network's ties which are to be estimated.
		share float64
		draw  func(*rand.Rand) *sample.Sample
	}{
		"random":         {1, selective(0)},
		"rising":         {1, selective(0.6)},
		"falling":        {1, selective(-0.6)},
		"strata":         {1, complexly(sampletest.Stratified)},
		"clusters":       {1, complexly(sampletest.Clustered)},
		"either":         {1 - 0.4*0.4, naming(0.6, sample.Protocol{})},
		"both":           {0.6 * 0.6, naming(0.6, sample.Protocol{Ties: sample.Both})},
		"directed":       {2 * 0.6, naming(0.6, sample.Protocol{Ties: sample.Directed})},
		"symmetrised":    {1 - 0.4*0.4, naming(0.6, sample.Protocol{Symmetrised: true})},
		"rate estimated": {1, naming(0.6, sample.Protocol{ReportingRate: sample.EstimateRate})},
		"rate given":     {1, naming(0.6, sample.Protocol{ReportingRate: 0.6})},
		"cap":            {1, naming(1, sample.Protocol{MaxNominations: 12})},
	} {
		mean, covered := meanAndCoverage(c.share*float64(whole.Ties()), 40, c.draw)
		sampletest.Near(t, name+": mean over the truth", mean, 1, 0.035)
		sampletest.Near(t, name+": coverage", covered, 0.95, 0.11)
	}
}

func TestAnsweringByAnAttributeIsCorrected(t *testing.T) {
	// The old have three times the ties, and answer three times as often. Their alters are anonymous.
	whole := sampletest.Rule(900, func(u, v int) bool { return v-u <= 2 || v < 300 && v-u <= 6 })
	age := graph.Attribute{Name: "age", Levels: []string{"old", "young"}}
	for v := range int32(900) {
		age.Codes = append(age.Codes, min(v/300, 1))
	}
	whole.Attributes = []graph.Attribute{age}
	draw := func(rng *rand.Rand) *sample.Sample {
		spec := sample.Spec{Design: design.Ego, Population: 900, Protocol: sample.Protocol{Anonymous: true}}
		for v := range graph.Node(900) {
			if rng.Float64() < []float64{0.45, 0.15}[age.Level(v)] {
				spec.Sampled = append(spec.Sampled, v)
				spec.Answers = append(spec.Answers, sample.Answer{Listed: float64(whole.Graph.Degree(v))})
			}
		}
		return sample.Assemble(whole.WithTies(1), spec)
	}
	mean, _ := meanAndCoverage(float64(whole.Ties()), 10, draw)
	sampletest.Near(t, "mean over the truth", mean, 1, 0.03)
	withheld := sample.NewSurvey(draw(run.Env{}.Rand("age", 0))).Withholding("AGE").Samples[0]
	sampletest.Near(t, "without the attribute", design.Ties(withheld).Value/float64(whole.Ties()), 1.3, 0.1)
}

func TestOneRowMovesTheTiesLittle(t *testing.T) {
	whole, rng := sampletest.Generate(t, "dcsbm", 400, 10).Network, run.Env{}.Rand("row", 0)
	egos := design.Choose(rng, 400, 100)
	for _, chance := range []float64{1, 0.6, 0.2} {
		rows := slices.Collect(sampletest.Naming(whole, egos, chance, sample.Protocol{}, rng).Nominations().All())
		estimate := func(rows []graph.Pair) interval.Estimate {
			b, all := sample.Builder{Design: design.Ego}, sample.Rows{IDs: whole.IDs, Population: 400, Sampled: egos}
			all.Ties = [][]graph.Pair{rows}
			b.Add(all)
			return design.Ties(sampletest.Must(b.Build(t.Context(), run.Env{}))(t).Samples[0]).At(0.95)
		}
		before := estimate(rows)
		for at := 0; at < len(rows); at += 7 {
			reversed := slices.Clone(rows)
			reversed[at] = graph.Pair{U: rows[at].V, V: rows[at].U}
			for _, changed := range [][]graph.Pair{reversed, slices.Delete(slices.Clone(rows), at, at+1)} {
				sampletest.Near(t, "ties", estimate(changed).Value, before.Value, (before.High-before.Low)/4)
			}
		}
	}
}

func TestARepeatFallsShortAsTheSurveyDid(t *testing.T) {
	whole, rng := sampletest.Generate(t, "dcsbm", 1500, 12).Network, run.Env{}.Rand("repeat", 0)
	surveys := sampletest.Surveys(t, whole, design.Choose(rng, 1500, 500), rng)
	for _, kind := range []string{"plain", "weights", "clusters", "reporting rate", "cap", "totals"} {
		s := surveys[kind]
		again := sampletest.Must(design.Repeat(s, whole, rng))(t)
		sampletest.Must(sample.New(again.Network, again.Spec()))(t)
		sampletest.Near(t, kind+": egos", float64(len(again.Sampled())), 500, 1)
		if kind != "clusters" { // those here were drawn at random, where a repeat takes them to be neighbours
			sampletest.Near(t, kind+": ties seen", float64(again.Ties())/float64(s.Ties()), 1, 0.15)
		}
	}
	s := sampletest.Answering(whole, sampletest.Selective(whole.Graph, 0.3, 0.8, rng), nil)
	slope := 0.0
	for range 10 {
		slope += design.ResponseOf(sampletest.Must(design.Repeat(s, whole, rng))(t)).Slope / 10
	}
	sampletest.Near(t, "slope", slope, design.ResponseOf(s).Slope, 0.15)
}
