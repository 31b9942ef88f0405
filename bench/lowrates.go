package main

import (
	"context"
	"maps"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["low-rates"] = study{"the second moment and λ₁ from 50 to 1,000 egos of large networks", lowRateStudy}
}

func lowRateStudy(l *lab) {
	var t tally
	sizes, kinds := []int{50, 200, 1000}, map[string][]string{"real": l.names("large")}
	kinds["even degrees"] = l.halved([]string{"er-50000-6", "block-40000-12", "distance-30000-10", "er-100000-20"})
	kinds["ruled by hubs"] = l.halved([]string{"ba-50000-6", "ba-100000-10"})
	for kind, names := range kinds {
		for _, name := range names {
			whole := plain(l.network(name))
			want := l.truthOf(whole)
			l.inParallel(len(sizes)*l.repeatsOr(10), func(task int) {
				size := sizes[task%len(sizes)]
				egos := design.Choose(run.Env{}.Rand(name, task), whole.Graph.Nodes(), size)
				for _, anonymous := range []bool{false, true} {
					l.judge(&t, unlisted(whole, egos, anonymous), want, name, kind, size, anonymous)
				}
			})
		}
	}
	heading(append([]any{"Networks", "Egos", "Anonymous", "λ₁: high over low"}, judgedColumns...)...)
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		for _, anonymous := range []bool{false, true} {
			for _, size := range sizes {
				key := []any{kind, size, anonymous}
				cells := []any{kind, size, anonymous, t.median("eigenvalue width", kind, size, anonymous)}
				row(append(cells, t.judged(key...)...)...)
			}
		}
	}
}

// unlisted returns an ego sample without a roster, as a national survey has it.
func unlisted(whole graph.Network, egos []graph.Node, anonymous bool) *sample.Sample {
	b := sample.Builder{Design: design.Ego, Direction: sample.Nominations, Protocol: sample.Protocol{Anonymous: anonymous}}
	group := b.Group("", whole.Graph.Nodes())
	for _, ego := range egos {
		group.Respondent(whole.IDs.Name(ego), sample.Answer{Listed: float64(whole.Graph.Degree(ego))})
		for i := 0; i < whole.Graph.Degree(ego) && !anonymous; i++ {
			group.Tie(whole.IDs.Name(ego), whole.IDs.Name(whole.Graph.Neighbors(ego)[i]))
		}
	}
	return must(b.Build(context.Background(), oneCore)).Samples[0]
}

// lowRateDegrees is the part of the degree study at rates too low for the medium networks.
func (l *lab) lowRateDegrees() {
	var t tally
	designs, rates := []sample.Design{design.Ego, design.Snowball, design.Incident}, []float64{0.001, 0.01}
	for _, name := range l.names("large") {
		whole := plain(l.network(name))
		want := l.truthOf(whole)
		l.inParallel(len(designs)*len(rates)*l.repeatsOr(5), func(task int) {
			d, rate := designs[task%len(designs)], rates[task%len(rates)]
			l.judge(&t, draw(whole, d, rate, task), want, name, d, rate)
		})
	}
	heading(append([]any{"Design", "Rate"}, judgedColumns...)...)
	for _, d := range designs {
		for _, rate := range rates {
			row(append([]any{d, rate}, t.judged(d, rate)...)...)
		}
	}
}
