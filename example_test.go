package unsample_test

import (
	"context"
	"fmt"
	"log"

	"github.com/unsample/unsample"
)

// In the survey, a5 and a6 were not asked, but the same respondents named them both.
func ExamplePredict() {
	ctx, env := context.Background(), unsample.Env{}
	s, err := unsample.Load(ctx, unsample.Source{Ties: "testdata/ties.csv", Sampled: "testdata/respondents.csv", Nodes: "testdata/roster.csv"}, env)
	if err != nil {
		log.Fatal(err)
	}
	model, err := unsample.Predict(ctx, s, env)
	if err != nil {
		log.Fatal(err)
	}
	links, err := model.Top(ctx, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.IDs.Name(links[0].U), s.IDs.Name(links[0].V))
	// Output: a5 a6
}

func load() *unsample.Sample {
	s, err := unsample.Load(context.Background(), unsample.Source{Ties: "testdata/ties.csv", Sampled: "testdata/respondents.csv", Nodes: "testdata/roster.csv"}, unsample.Env{})
	if err != nil {
		log.Fatal(err)
	}
	return s
}

func ExampleDegrees() {
	degrees, err := unsample.Degrees(context.Background(), load(), unsample.Env{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mean degree %.0f, epidemic threshold %.1f\n", degrees.Mean.Value, degrees.EpidemicThreshold.Value)
	// Output: mean degree 4, epidemic threshold 0.2
}

func ExampleStats() {
	stats, err := unsample.Stats(context.Background(), load(), unsample.Env{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("density %.1f, at least %.0f ties\n", stats.Density.Value, stats.Ties.Low)
	// Output: density 0.3, at least 19 ties
}

// A completed network keeps every tie that was observed.
func ExampleImpute() {
	s := load()
	imputer, err := unsample.Impute(context.Background(), s, unsample.Env{})
	if err != nil {
		log.Fatal(err)
	}
	completed, err := imputer.Draw(context.Background(), 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(completed.Filter(s.Observed).Ties(), "of", s.Graph.Ties())
	// Output: 19 of 19
}
