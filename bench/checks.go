package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/diagnose"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["checks"] = study{"how often the design checks stop random samples, and crawls given as ego samples", checkStudy}
}

// declared returns a sample's ties as a file of them would read under another design, with nothing else stated.
func declared(s *sample.Sample, d sample.Design, order []graph.Node, lostDirection bool) *sample.Sample {
	spec := sample.Spec{Design: d, Population: s.Population(), Sampled: order, LostDirection: lostDirection}
	return sample.Assemble(s.Keep(sample.Assemble(s.Network, spec).Observed), spec)
}

func stops(s *sample.Sample) bool {
	return slices.ContainsFunc(diagnose.Check([]*sample.Sample{s}), func(f diagnose.Finding) bool { return f.Severity == diagnose.Stop })
}

func checkStudy(l *lab) {
	var t tally
	var rows []string
	rates := l.ratesOr(0.1, 0.2, 0.5)
	for _, name := range l.names("small", "medium") {
		whole := l.network(name)
		cases := checkCases(whole)
		rows = slices.Sorted(maps.Keys(cases))
		for _, kind := range rows {
			repeats := l.repeatsOr(10)
			l.inParallel(len(rates)*repeats, func(task int) {
				rate := rates[task/repeats]
				stopped := stops(cases[kind](rate, task))
				t.addIf(stopped, kind, rate)
				if stopped && l.only != "" {
					fmt.Println(name, kind, rate)
				}
			})
		}
	}
	columns := []any{"Sample: share stopped at the rate"}
	for _, rate := range rates {
		columns = append(columns, rate)
	}
	heading(columns...)
	for _, kind := range rows {
		cells := []any{kind}
		for _, rate := range rates {
			cells = append(cells, t.percent(kind, rate))
		}
		row(cells...)
	}
}

func checkCases(whole graph.Network) map[string]func(rate float64, seed int) *sample.Sample {
	shuffled := func(d sample.Design, lostDirection bool) func(float64, int) *sample.Sample {
		return func(rate float64, seed int) *sample.Sample {
			s := draw(whole, d, rate, seed)
			order := slices.Clone(s.Sampled())
			run.Env{}.Rand("order", seed).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
			return declared(s, d, order, lostDirection)
		}
	}
	cases := map[string]func(float64, int) *sample.Sample{
		"random, as nominations": shuffled(design.Ego, false), "random, without direction": shuffled(design.Ego, true),
		"random, induced": shuffled(design.Induced, true),
		"slope 0.5, as nominations": func(rate float64, seed int) *sample.Sample {
			return selective(whole, rate, 0.5, run.Env{}.Rand("response", seed))
		},
		"forest-fire as induced": func(rate float64, seed int) *sample.Sample {
			s := draw(whole, design.ForestFire, rate, seed)
			return declared(s, design.Induced, s.Order(), true)
		},
	}
	for _, d := range []sample.Design{design.BreadthFirst, design.ForestFire, design.Waves, design.WalkCrawl} {
		cases[d.Name()+" as ego, in order"] = func(rate float64, seed int) *sample.Sample {
			s := draw(whole, d, rate, seed)
			return declared(s, design.Ego, s.Order(), false)
		}
		cases[d.Name()+" as ego, sorted"] = func(rate float64, seed int) *sample.Sample {
			s := draw(whole, d, rate, seed)
			return declared(s, design.Ego, s.Sampled(), false)
		}
	}
	return cases
}
