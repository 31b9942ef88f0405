package estimate

import (
	"context"
	"math"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/statistic"
)

// closure returns the clustering or the triangles, which are a third of the clustering times the wedges.
func (e *estimator) closure(ctx context.Context, term *statistic.Term) (interval.Estimate, error) {
	clustering, err := e.clustering(ctx)
	if err != nil || !clustering.Defined() {
		return clustering, err
	}
	wedges, err := e.wedges(ctx)
	if err != nil || !(wedges.Value > 0) {
		return interval.Undefined("no wedge was seen"), err
	}
	least, most, err := e.possibleTriangles(ctx)
	if err != nil {
		return clustering, err
	}
	// Where a bound on the triangles moves the estimate, the interval keeps its length on the open side.
	possible := min(max(clustering.Value, 3*least.Value/wedges.Value), 3*most.Value/wedges.Value, 1)
	move := possible - clustering.Value
	clustering.Value, clustering.Low, clustering.High = possible, clustering.Low+min(0, move), clustering.High+max(0, move)
	if clustering = clustering.Clamped(3*least.Low/wedges.High, 1); term == statistic.Clustering {
		return clustering, nil
	}
	correlation := 0.0
	if e.imputer != nil {
		correlation = e.imputer.Structure().WedgeCorrelation
	}
	return product(clustering, wedges.Scaled(1.0/3), correlation).Clamped(least.Low, most.High), nil
}

func (e *estimator) clustering(ctx context.Context) (interval.Estimate, error) {
	if e.imputer == nil && e.Traits().Egocentric && !e.Anonymous() && !e.Traits().Adaptive {
		return interval.Undefined(e.whyUnshown()), nil
	}
	own, found := design.Offered[design.ClusteringEstimator](e.Design())
	if found && (e.imputer == nil || e.Traits().Adaptive) {
		return own.Clustering(ctx, e.Sample, e.level, e.env)
	}
	s := e.imputer.Structure()
	switch {
	case e.Mode != nil:
		return interval.Exact(0), nil
	case len(e.Sampled()) < 2:
		return interval.Undefined("it needs two egos or more"), nil
	case math.IsNaN(s.Clustering + s.Guard):
		return interval.Undefined("no wedge was seen that two respondents could have shown closed"), nil
	}
	factor := math.Exp(interval.Critical(e.level, s.Freedom) * s.LogError)
	guarded := s.Clustering + s.Guard
	c := interval.Estimate{Value: s.Clustering, Low: guarded/factor - s.Guard, High: guarded*factor - s.Guard}
	// Where few wedges were seen closed, or few open, the next ones that could have been set the end.
	unseen := 1 - e.Rate()*e.Rate()*(3-2*e.Rate())
	least := -math.Log((1-e.level)/2) * 2 * s.Guard * math.Sqrt(unseen)
	c.Low, c.High = min(c.Low, 1-least), max(c.High, c.Value+least)
	return c.Clamped(0, 1), nil
}

// wedges returns the estimate that goes with the second moment of the degrees, which ignore direction.
func (e *estimator) wedges(ctx context.Context) (interval.Estimate, error) {
	if e.imputer != nil && e.Arcs != nil {
		s, ties := e.imputer.Structure(), design.Ties(e.Sample).At(e.level)
		square := func(x float64) float64 { return s.Wedges * x * x / (ties.Value * ties.Value) }
		return interval.Estimate{Value: s.Wedges, Low: square(ties.Low), High: square(ties.High)}, nil
	}
	if counter, counts := design.Offered[design.WedgeCounter](e.Design()); counts && e.Arcs == nil {
		return counter.Wedges(e.Sample).At(e.level), nil
	}
	degrees, err := e.fitDegrees(ctx, false)
	if degrees == nil {
		return interval.Undefined(noTies), err
	}
	second := degrees.SecondMoment
	perNode := second.Scaled((second.Value - degrees.Mean.Value) / second.Value / 2)
	return product(perNode, design.Population(e.Sample).At(e.level), 0), nil
}

// possibleTriangles returns the fewest and the most that go with the estimate of the ties and with its interval.
// They include those that are certain and those that so many ties force (Moon and Moser 1962), and are
// at most those of a clique (Kruskal 1963, Katona 1968).
func (e *estimator) possibleTriangles(ctx context.Context) (least, most interval.Estimate, _ error) {
	subject := statistic.NewSubject(graph.Network{Graph: design.CertainTies(e.Sample)}, e.env)
	certain, err := statistic.Triangles.Value(ctx, subject)
	if err != nil {
		return least, most, err
	}
	ties, err := e.count(ctx, statistic.Ties)
	population := math.Inf(1)
	if e.PopulationKnown() {
		population = float64(e.Population())
	}
	forced := func(ties float64) float64 {
		if e.Arcs != nil || !(4*ties > population*population) {
			return certain
		}
		return max(certain, ties*(4*ties-population*population)/(3*population))
	}
	inClique := func(ties float64) float64 {
		nodes := population
		if !math.IsNaN(ties) {
			nodes = min(nodes, (1+math.Sqrt(1+8*ties))/2)
		}
		return max(certain, nodes*(nodes-1)*(nodes-2)/6)
	}
	least = interval.Estimate{Value: forced(ties.Value), Low: forced(ties.Low)}
	return least, interval.Estimate{Value: inClique(ties.Value), High: inClique(ties.High)}, err
}

// product multiplies two estimates that are not negative, whose errors have the given correlation.
// On each side the relative distances to the ends combine as standard errors do (Zou and Donner 2008).
func product(a, b interval.Estimate, correlation float64) interval.Estimate {
	combine := func(x, y float64) float64 { return math.Sqrt(x*x + y*y + 2*correlation*x*y) }
	p := interval.Estimate{Value: a.Value * b.Value, High: a.High * b.High, Note: a.Note}
	if a.Low > 0 && b.Low > 0 {
		p.Low = p.Value / math.Exp(combine(math.Log(a.Value/a.Low), math.Log(b.Value/b.Low)))
	}
	if p.Value > 0 {
		p.High = p.Value * math.Exp(combine(math.Log(a.High/a.Value), math.Log(b.High/b.Value)))
	}
	if math.IsNaN(p.High) {
		p.Low = p.High
	}
	return p
}
