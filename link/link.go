// Package link predicts the ties that an ego sample or a crawl leaves unobserved.
//
// A Method fits a Scorer, and a Model does the rest once for all methods: the
// best pairs overall or for each node, chosen pairs, or a stream of all of them.
// No result is ever an N × N matrix. The methods are in package method.
package link

import (
	"context"
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Method is a way to score unobserved pairs. Its value holds settings only.
type Method interface {
	// Name is the method's name on the command line.
	Name() string
	// Plan estimates the cost of a fit, or refuses a sample that it cannot serve.
	Plan(*sample.Sample) (Cost, error)
	// Fit is given a padded ego sample that Plan accepted.
	Fit(context.Context, *sample.Sample, run.Env) (Scorer, Info, error)
}

// Pooler is a Method that can train one model on all the groups of a survey.
type Pooler interface {
	// PlanGroups returns the peak memory, that of the samples included.
	PlanGroups([]*sample.Sample) int64
	// FitGroups returns a scorer for each padded sample. Some may have no ties, or no unobserved pairs.
	FitGroups(context.Context, []*sample.Sample, run.Env) ([]Scorer, Info, error)
}

// Cost is what a fit needs beyond the sample itself.
type Cost struct {
	// Bytes is the peak memory on one core. More cores may use more, within the budget.
	Bytes int64
	// Cheaper tells the user how to need less, as in "use --rank 8".
	Cheaper string
}

// Versatile is a Method that says which ties it has a meaning for. Any other suits undirected ties of one mode.
type Versatile interface {
	Suits(graph.Dyads) bool
}

// Scorer scores Open pairs; higher means more likely tied. Scores are finite, and symmetric
// unless ties are directed, and the two methods agree. It is safe for concurrent use.
type Scorer interface {
	Pairs(dst []float64, pairs []graph.Pair)
	// Block sets dst[i*len(cols)+j] to the score of rows[i] and cols[j], which
	// is arbitrary where their pair is not open.
	Block(dst []float64, rows, cols []graph.Node)
}

// Screener is a Scorer that can rule out many pairs at once.
type Screener interface {
	// Reach bounds scores: none is above Reach(u) times Reach(v).
	Reach(v graph.Node) float64
	// Peaks sets dst[i] to the highest score that Block gives rows[i], or to a bound on it.
	Peaks(dst []float64, rows, cols []graph.Node)
}

// Shortlister is a Scorer that can name the pairs worth scoring, for when there are too many to score them all.
type Shortlister interface {
	// Shortlist prepares a search for the k best pairs, overall or of each node.
	Shortlist(ctx context.Context, k int, perNode bool, env run.Env) (Shortlist, error)
	// Core lists the nodes that have ids and open pairs, starting with the likeliest to pair well with anyone.
	Core() []graph.Node
	// Complete reports whether no pair left off a shortlist can outscore one on it.
	Complete() bool
}

// Shortlist names open pairs of nodes that have ids.
type Shortlist struct {
	// NewPartners returns, for one worker, a function that lists a non-respondent's partners,
	// each once. In an overall search, each pair is listed from one of its nodes only.
	NewPartners func() func(graph.Node) []graph.Node
}

// Nominator is a Scorer of ties that are made of one-way nominations. It scores the UndecidedPairs.
type Nominator interface {
	// Nominations returns the sample with direction, and its scorer.
	Nominations() (*sample.Sample, Scorer)
}

// Reciprocator is a Scorer of directed ties that knows how the two of a pair go together.
type Reciprocator interface {
	// Mutual returns the chance that two non-respondents name each other, given the chance of each.
	Mutual(p, q float64) float64
}

// Uncertain is a Scorer that knows how far its fit could have come out otherwise.
type Uncertain interface {
	// Variant returns another fit that the sample supports as well.
	Variant(*rand.Rand) Scorer
}

// Forecaster is a Scorer of probabilities that knows how well they hold.
type Forecaster interface {
	Forecast(links []Link, level float64) interval.Estimate
}

// Drawer is a Scorer whose ties depend on each other, and which draws them itself.
type Drawer interface {
	// Draw returns one set of ties among the non-egos.
	Draw(context.Context, *rand.Rand) ([]graph.Pair, error)
}

// Explainer is a Scorer that can say why a pair scores as it does.
type Explainer interface {
	// Explain returns a short phrase for each pair. If it is to be anonymous, it gives no id and no value of an attribute.
	Explain(pairs []graph.Pair, anonymous bool) []string
}

// Embedder is a Scorer whose score is a signed dot product of node coordinates.
type Embedder interface {
	// Signature counts the coordinates whose products are added, which come
	// first, and those whose products are subtracted.
	Signature() (positive, negative int)
	// Coordinates returns v's coordinates, which the caller must not change.
	Coordinates(v graph.Node) []float32
}

// Scale says what a method's scores mean.
type Scale int

// The scales, from the least to the most that they promise.
const (
	// Ranking scores only order the pairs.
	Ranking Scale = iota
	// Uncalibrated scores estimate probabilities once clipped to [0, 1].
	Uncalibrated
	// Calibrated scores are probabilities that match the frequency of ties.
	Calibrated
)

// Column returns the heading of a column of such scores.
func (s Scale) Column() string {
	if s == Calibrated {
		return "probability"
	}
	return "score"
}

// Stop is the reason why an iterative fit ended.
type Stop string

// The reasons. After any but the first, the scores are those of the soundest state.
const (
	Converged    Stop = "converged"
	NotConverged Stop = "did not converge"
	OutOfTime    Stop = "ran out of time"
	Degenerate   Stop = "degenerated"
)

// Info describes a fit.
type Info struct {
	Scale Scale
	// Summary describes the fit to a person, a sentence an entry.
	Summary []string
	// Stop says why an iterative method stopped; it is "" for the others.
	Stop Stop
	// Details holds the same facts and more for programs, and marshals to JSON.
	Details any
}

// Link is a pair with its score.
type Link struct {
	graph.Pair
	Score float64
}

// Compare orders links from the highest score down, and equal scores by their nodes.
func (a Link) Compare(b Link) int {
	switch {
	case a.Score > b.Score:
		return -1
	case a.Score < b.Score:
		return 1
	}
	return a.Pair.Compare(b.Pair)
}
