package estimate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

const noTies = "no tie was seen"

// isCount reports whether a statistic follows from the degrees and the eigenvalue, which every design estimates.
func isCount(s statistic.Statistic) bool {
	term, _ := s.(*statistic.Term)
	return term != nil && slices.Contains([]string{
		"nodes", "ties", "density", "largest_eigenvalue",
		"mean_degree", "mean(degree)", "mean(in_degree)", "mean(out_degree)",
	}, term.Name())
}

// needsNoTies reports whether a term of the table is the same whatever the ties.
func needsNoTies(s *sample.Sample, st statistic.Statistic) bool {
	term, isTerm := st.(*statistic.Term)
	if !isTerm {
		return false
	}
	traits := term.Traits(s.Network)[0]
	return traits.Meaningless || traits.Trend == statistic.Fixed
}

// byDesign returns the estimates of a statistic, unless they are to be taken over completed networks.
func (e *estimator) byDesign(ctx context.Context, s statistic.Statistic) (_ []interval.Estimate, found bool, err error) {
	var estimate interval.Estimate
	term, _ := s.(*statistic.Term)
	_, countsClosure := design.Offered[design.ClusteringEstimator](e.Design())
	aims := e.imputer != nil && e.imputer.Aims()
	if e.imputer != nil {
		// Where the respondents show no wedge, known ties still may, and the draws hold them.
		countsClosure = aims && (e.Known() == nil || !math.IsNaN(e.imputer.Structure().Clustering))
	}
	switch local, showsLocal := e.Design().(design.LocalClusteringEstimator); {
	case term == statistic.Nodes:
		estimate = design.Population(e.Sample).At(e.level)
	case needsNoTies(e.Sample, s):
		estimate, err = e.withoutTies(ctx, term)
	case isCount(s):
		estimate, err = e.count(ctx, term)
	case (term == statistic.Clustering || term == statistic.Triangles) && countsClosure:
		estimate, err = e.closure(ctx, term)
	case (term == statistic.Reciprocity || term == statistic.Transitivity) && aims:
		estimate = e.overLinks(term)
	case term == statistic.LocalClustering && showsLocal:
		estimate, err = local.LocalClustering(ctx, e.Sample, e.level, e.env)
	case e.imputer == nil:
		return slices.Repeat([]interval.Estimate{interval.Undefined(e.whyUnshown())}, len(s.Names())), true, nil
	default:
		return nil, false, nil
	}
	return []interval.Estimate{estimate}, true, err
}

func (e *estimator) whyUnshown() string {
	switch {
	case e.Anonymous():
		return "it needs alters that are identified across respondents"
	case e.Graph.Ties() == 0:
		return noTies
	case e.Traits().Egocentric:
		return "the sample shows too little of so large a network"
	}
	return fmt.Sprintf("the %s design does not show it; an ego sample or a crawl would", e.Design().Name())
}

// count returns a term that isCount.
func (e *estimator) count(ctx context.Context, term *statistic.Term) (interval.Estimate, error) {
	ties, nodes := design.Ties(e.Sample), float64(e.Population())
	perNode := 2 / nodes
	if e.Arcs != nil {
		perNode /= 2
	}
	perDyad := 1 / e.Dyads().Count(e.Population())
	scale, isTotal := map[*statistic.Term]float64{statistic.Ties: 1, statistic.Density: perDyad}[term]
	if !isTotal {
		scale = perNode
	}
	if term.Name() == "mean(degree)" {
		scale = 2 / nodes
	}
	if math.IsInf(scale, 0) {
		return interval.Undefined(term.Traits(e.Network)[0].Undefined), nil
	}
	// The error of an estimated population goes with that of the ties, and partly cancels in a ratio of the two.
	if term != statistic.LargestEigenvalue && !math.IsNaN(ties.Value) && (e.PopulationKnown() || term == statistic.Ties) {
		estimate := ties.At(e.level)
		if isTotal { // ties come in whole numbers
			estimate.Low, estimate.High = math.Floor(estimate.Low), math.Ceil(estimate.High)
		}
		return estimate.Scaled(scale), nil
	}
	degrees, err := e.fitDegrees(ctx, term == statistic.LargestEigenvalue)
	switch {
	case degrees == nil:
		return interval.Undefined(noTies), err
	case term == statistic.LargestEigenvalue:
		return degrees.LargestEigenvalue, nil
	}
	estimate := degrees.Mean.Scaled(scale / perNode)
	if size := design.Population(e.Sample).At(e.level); isTotal && size.High > size.Low && estimate.Low > 0 {
		estimate = estimate.Widened(math.Log(size.High/size.Low) / 2)
	}
	return estimate, nil
}

// overLinks returns the reciprocity or the transitivity, which the arcs between respondents show.
func (e *estimator) overLinks(term *statistic.Term) interval.Estimate {
	of := impute.Transitivity
	if term == statistic.Reciprocity {
		of = impute.Reciprocity
	}
	share := of(e.Sample)
	if math.IsNaN(share.Value) {
		return interval.Undefined("no respondent named another who named anyone else")
	}
	return share.At(e.level, float64(len(e.Sampled())-1))
}

// fitDegrees returns the default estimate of the degrees, or nil if the sample supports none.
func (e *estimator) fitDegrees(ctx context.Context, withEigenvalue bool) (*degree.Result, error) {
	if e.degrees != nil && (e.hasEigenvalue || !withEigenvalue) {
		return e.degrees, nil
	}
	observed, err := degree.Observe(e.Sample)
	if err != nil {
		return nil, err
	}
	fit := degree.Fit
	if withEigenvalue {
		fit = degree.Estimate
	}
	result, err := fit(ctx, observed, degree.Options{Level: e.level}, e.env)
	if errors.Is(err, degree.ErrNoEstimate) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	e.degrees, e.hasEigenvalue = result, withEigenvalue
	return result, nil
}
