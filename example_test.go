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
