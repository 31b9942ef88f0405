package estimate_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// ages returns an attribute of whole numbers below 100, of which -1 is missing.
func ages(name string, values ...int32) graph.Attribute {
	a := graph.Attribute{Name: name, Codes: values}
	for age := range 100 {
		a.Levels, a.Numbers = append(a.Levels, strconv.Itoa(age)), append(a.Numbers, float64(age))
	}
	return a
}

func diariesOf(population int, own []int32, weights []float64, alters sample.Alters) *sample.Sample {
	spec := sample.Spec{Design: design.Ego, Population: population, Alters: &alters, Protocol: sample.Protocol{Anonymous: true}}
	for v, weight := range weights {
		spec.Sampled, spec.Answers = append(spec.Sampled, graph.Node(v)), append(spec.Answers, sample.Answer{Weight: weight})
	}
	for _, v := range alters.Of {
		spec.Answers[v].Listed++
	}
	return sample.Assemble(graph.Numbered(graph.New(len(own)), ages("age", own...)), spec)
}

func TestAContactMatrixMatchesACalculationByHand(t *testing.T) {
	s := diariesOf(1000, []int32{5, 10, 40}, []float64{1, 3, 1}, sample.Alters{
		Of: []graph.Node{0, 0, 1, 1, 2, 2, 2},
		Attributes: []graph.Attribute{
			ages("exact", 6, 35, 7, -1, 17, 18, -1),
			ages("least", -1, -1, -1, 10, -1, -1, -1),
			ages("most", -1, -1, -1, 14, -1, -1, -1),
		},
	})
	by := estimate.Classes{Attribute: "age", Bands: []float64{0, 18}, AlterColumns: []string{"exact", "least", "most"}}
	by.Margins = []estimate.Margin{{Label: "0-9", Count: 1}, {Label: "[10,18)", Count: 1}, {Label: "18+", Count: 8}}
	m := sampletest.Must(estimate.MixingBy(s, by, 0.95, run.Env{}))(t)
	// 200 children name 7/4 children and 1/4 adult each. 800 adults name 1.5 of each, their third contact being unknown.
	between := (200*0.25 + 800*1.5) / 2
	for i, want := range [][]float64{{1.75, between / 200}, {between / 800, 1.5}} {
		for j := range want {
			sampletest.Near(t, "contacts", m.Contacts[i][j].Value, want[j], 1e-9)
		}
	}
	sampletest.Near(t, "ties between", m.Ties[1][0].Value, between, 1e-6)
	sampletest.Near(t, "ties among children", m.Ties[0][0].Value, 200*1.75/2, 1e-6)

	for want, change := range map[string]func(*estimate.Classes){
		"`alter-column`":         func(c *estimate.Classes) { c.AlterColumns = nil },
		"must rise":              func(c *estimate.Classes) { c.Bands = []float64{18, 0} },
		"below the first band":   func(c *estimate.Classes) { c.Bands = []float64{6, 18} },
		"no respondent with age": func(c *estimate.Classes) { c.Bands = []float64{0, 18, 65} },
		"no size for the class": func(c *estimate.Classes) {
			c.Margins = []estimate.Margin{{Label: "0-19", Count: 1}, {Label: "20+", Count: 4}}
		},
	} {
		changed := by
		change(&changed)
		if _, err := estimate.MixingBy(s, changed, 0.95, run.Env{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestAContactMatrixCovers(t *testing.T) {
	// A quarter are children, who meet 6 children and 3 adults on average. Adults meet 1 child and 4 adults.
	want, ageOf := [2][2]float64{{6, 3}, {1, 4}}, [2]int32{8, 40}
	rng, covered, cells := rand.New(rand.NewPCG(1, 2)), 0.0, 0.0
	for repeat := range 200 {
		var own, others []int32
		var alters sample.Alters
		for v := range graph.Node(200) {
			class, activity := min(1, rng.IntN(4)), rng.ExpFloat64()
			for other, mean := range want[class] {
				count := int(activity*mean + rng.Float64())
				alters.Of = append(alters.Of, slices.Repeat([]graph.Node{v}, count)...)
				others = append(others, slices.Repeat(ageOf[other:other+1], count)...)
			}
			own = append(own, ageOf[class])
		}
		alters.Attributes = []graph.Attribute{ages("age", others...)}
		by := estimate.Classes{Attribute: "age", Bands: []float64{0, 18}}
		if repeat%2 == 0 {
			by.Margins = []estimate.Margin{{Label: "0", Count: 1}, {Label: "18", Count: 3}}
		}
		m := sampletest.Must(estimate.MixingBy(diariesOf(1e6, own, make([]float64, 200), alters), by, 0.95, run.Env{}))(t)
		for cell := range 4 {
			if cells++; m.Contacts[cell/2][cell%2].Covers(want[cell/2][cell%2]) {
				covered++
			}
		}
	}
	sampletest.Near(t, "coverage", covered/cells, 0.95, 0.03)
}
