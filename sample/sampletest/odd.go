package sampletest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// OddNetworks are small networks on which estimators tend to give impossible answers.
func OddNetworks() map[string]graph.Network {
	return map[string]graph.Network{
		"one tie":     Rule(12, func(_, v int) bool { return v == 1 }),
		"star":        Rule(12, func(u, _ int) bool { return u == 0 }),
		"clique":      Rule(10, func(_, _ int) bool { return true }),
		"ring":        Rule(30, func(u, v int) bool { return v-u == 1 || v-u == 29 }),
		"two cliques": Rule(24, func(u, v int) bool { return u/12 == v/12 }),
		"even":        Rule(60, func(u, v int) bool { return (v-u)%60 <= 5 || v-u >= 55 }),
		"path":        Rule(3, func(u, v int) bool { return v == u+1 }),
	}
}

// Surveys returns an ego sample of a network for each way in which a survey can differ from the ideal.
func Surveys(t testing.TB, whole graph.Network, egos []graph.Node, rng *rand.Rand) map[string]*sample.Sample {
	t.Helper()
	answering := func(answer func(i int, degree float64) sample.Answer) *sample.Sample {
		var answers []sample.Answer
		for i, ego := range egos {
			answers = append(answers, answer(i, float64(whole.Graph.Degree(ego))))
		}
		return Answering(whole, egos, answers)
	}
	naming := func(chance float64, protocol sample.Protocol) *sample.Sample {
		return Naming(whole, egos, chance, protocol, rng)
	}
	changed := func(s *sample.Sample, network graph.Network, change func(*sample.Spec)) *sample.Sample {
		spec := s.Spec()
		change(&spec)
		return Must(sample.New(network, spec))(t)
	}
	totals := answering(func(_ int, degree float64) sample.Answer { return sample.Answer{Total: degree, HasTotal: true} })
	counts := answering(func(_ int, degree float64) sample.Answer { return sample.Answer{Listed: degree} })
	capped := naming(1, sample.Protocol{MaxNominations: 2})
	return map[string]*sample.Sample{
		"plain":          Answering(whole, egos, nil),
		"weights":        answering(func(i int, _ float64) sample.Answer { return sample.Answer{Weight: float64(1 + i%3)} }),
		"strata":         answering(func(i int, _ float64) sample.Answer { return sample.Answer{Stratum: fmt.Sprint(i % 2)} }),
		"clusters":       answering(func(i int, _ float64) sample.Answer { return sample.Answer{Cluster: fmt.Sprint(i / 3)} }),
		"one-way":        naming(0.7, sample.Protocol{}),
		"both":           naming(0.8, sample.Protocol{Ties: sample.Both}),
		"directed":       naming(0.7, sample.Protocol{Ties: sample.Directed}),
		"symmetrised":    naming(0.7, sample.Protocol{Symmetrised: true}),
		"reporting rate": naming(0.7, sample.Protocol{ReportingRate: sample.EstimateRate}),
		"cap":            capped,
		"totals":         changed(capped, capped.Network, func(spec *sample.Spec) { spec.Answers = totals.Spec().Answers }),
		"anonymous":      changed(counts, whole.WithTies(1), func(spec *sample.Spec) { spec.Anonymous = true }),
	}
}

// OddSamples visits samples of the OddNetworks, from one ego to all but one, of every design and kind of survey.
// Those that show no tie are left out.
func OddSamples(t testing.TB, seed int, visit func(name string, s *sample.Sample)) {
	t.Helper()
	networks := OddNetworks()
	for _, shape := range slices.Sorted(maps.Keys(networks)) {
		whole, rng := networks[shape], run.Env{}.Rand(shape, seed)
		nodes := whole.Graph.Nodes()
		for _, count := range slices.Compact([]int{1, nodes / 2, nodes - 1}) {
			samples := Surveys(t, whole, design.Choose(rng, nodes, count), rng)
			for _, d := range design.Table() {
				if s, err := d.Draw(whole, float64(count)/float64(nodes), rng); err == nil {
					samples[d.Name()] = s
				}
			}
			for _, kind := range slices.Sorted(maps.Keys(samples)) {
				if s := samples[kind]; s.Ties() > 0 || s.Anonymous() && s.Reported(0) > 0 {
					visit(fmt.Sprintf("%s, %d of %d, %s", shape, count, nodes, kind), s)
				}
			}
		}
	}
}
