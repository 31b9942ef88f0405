package sample

import (
	"math/rand/v2"

	"github.com/unsample/unsample/graph"
)

// A Design says how a sample came about, and can repeat that on any whole network.
// Package design holds the designs, and the optional interfaces by which one offers estimators.
type Design interface {
	// Name is the design's name in options and in sample folders.
	Name() string
	Traits() Traits
	// Observed reports whether a sample holds an answer on the pair.
	Observed(s *Sample, p graph.Pair) bool
	// Draw samples the given share of a whole network.
	Draw(whole graph.Network, rate float64, rng *rand.Rand) (*Sample, error)
}

// Traits are what other code may know of a design, in place of its name.
type Traits struct {
	// Holds says what the file of ties holds, as in "every tie of a sampled node".
	Holds string
	// Summary is a format for a phrase on a sample. Its arguments are the ties, the count sampled and the nodes.
	Summary string
	// Unobserved completes "A and B are tied but", for a pair that the design cannot see.
	Unobserved string
	// DegreeMethod says how degrees are estimated, for a paragraph on methods.
	DegreeMethod string

	// ListsNodes says that a sample comes with a list of sampled nodes.
	ListsNodes bool
	// Egocentric says that the sampled nodes list all their ties, and that nothing else is seen.
	// Ties can then be predicted, and networks completed.
	Egocentric bool
	// Adaptive says that later nodes were found through earlier ones, so that their order matters.
	Adaptive bool
	// Steps says that the rows of ties are steps, whose order and direction matter.
	Steps bool
	// Referrals says that the steps run from recruiter to recruit, in a table with a row for each respondent.
	Referrals bool
	// Census says that every pair is observed.
	Census bool
	// NeedsRate says that a sample does not show its own rate.
	NeedsRate bool
	// EstimatesPopulation says that the population need not be given.
	EstimatesPopulation bool
}

// Checker is a Design with conditions of its own. New has checked already that every tie is Observed.
type Checker interface {
	Check(*Sample) error
}

// Contradiction is a tie or a step that the design could not have seen.
type Contradiction struct {
	// Tie has its lower node first.
	Tie graph.Pair
	// Step is the place of a walk's step, or -1.
	Step    int
	Message string
}

func (c *Contradiction) Error() string { return c.Message }
