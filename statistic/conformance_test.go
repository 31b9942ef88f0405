package statistic_test

import (
	"context"
	"errors"
	"testing"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
	"github.com/unsample/unsample/statistic/statistictest"
)

// everyKind makes "all" give the whole table.
var everyKind = statistic.Options{Dyads: graph.Dyads{Directed: true, Mode: &graph.Attribute{}}, Transmissibility: 1}

func TestTermsConform(t *testing.T) {
	list := "all, mean(x), mean(degree,flag), mean(clustering), mean(peer_mean(x),flag)"
	terms := sampletest.Must(statistic.Parse(list, everyKind))(t)
	terms = append(terms, statistic.Func("own", func(n graph.Network) float64 { return -n.Graph.Wedges() }))
	for _, term := range terms {
		t.Run(term.Names()[0], func(t *testing.T) { statistictest.Run(t, term) })
	}
}

func TestMeasuresConform(t *testing.T) {
	list := "all, clustering, diffusion(3,0.2), peer_mean(x), peer_sum(x), peer_mean(x=4)"
	for _, m := range sampletest.Must(statistic.ParseMeasures(list, everyKind))(t) {
		t.Run(m.Name(), func(t *testing.T) { statistictest.RunMeasure(t, m) })
	}
}

func TestTermsStopWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, term := range sampletest.Must(statistic.Parse("all", everyKind))(t) {
		_, err := statistic.Evaluate(ctx, statistictest.Networks()["dense"], run.Env{}, term)
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%v gave %v", term.Names(), err)
		}
	}
}
