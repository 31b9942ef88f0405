package design

import (
	"context"

	"github.com/unsample/unsample/design/internal/frontier"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// LocalClusteringEstimator is a design that shows the mean over all nodes of the share of their wedges that are closed.
type LocalClusteringEstimator interface {
	LocalClustering(ctx context.Context, s *sample.Sample, level float64, env run.Env) (interval.Estimate, error)
}

// closure is a glimpse of one node's wedges, from the contacts that it shares with some of its neighbours.
type closure struct {
	// weight is in proportion to the number of nodes that it stands for.
	weight, degree float64
	// shared is the mean number of contacts in common with a neighbour.
	shared float64
}

// closuresOf returns glimpses in the order of the crawl. A walk's next step is to a random neighbour, whose list is
// known too. Other crawls offer only the neighbours that they happened to query.
func closuresOf(ctx context.Context, s *sample.Sample) (closures []closure, walked bool, err error) {
	const mostNodes, mostNeighbors = 20_000, 8
	m := modelOf(s)
	var common []graph.Node
	shared := func(u, v graph.Node) float64 {
		common = graph.Common(common[:0], s.Graph.Neighbors(u), s.Graph.Neighbors(v))
		// Lists that were cut short show only some of the common contacts.
		return float64(len(common)) * m.Degrees[u] / float64(s.Graph.Degree(u)) * m.Degrees[v] / float64(s.Graph.Degree(v))
	}
	if visits := s.Order(); m.Gait == frontier.Walking && !m.CutShort {
		for i := 0; i+1 < len(visits) && ctx.Err() == nil; i += len(visits)/(5*mostNodes) + 1 {
			if u, v := visits[i], visits[i+1]; s.Graph.Has(u, v) {
				t := shared(u, v)
				closures = append(closures, closure{1 / m.Degrees[u], m.Degrees[u], t},
					closure{1 / m.Degrees[v], m.Degrees[v], t})
			}
		}
		return closures, true, ctx.Err()
	}
	order, weights := m.Order(), m.Weights(crawlEnds(s))
	var queried []graph.Node
	for i := 0; i < len(order) && ctx.Err() == nil; i += len(order)/mostNodes + 1 {
		u := order[i]
		queried = queried[:0]
		for _, v := range s.Graph.Neighbors(u) {
			if s.IsSampled(v) {
				queried = append(queried, v)
			}
		}
		sum, count := 0.0, 0.0
		for j := 0; j < len(queried); j += len(queried)/mostNeighbors + 1 {
			weight := weights[int(m.Degrees[queried[j]])]
			sum, count = sum+weight*shared(u, queried[j]), count+weight
		}
		if degree := m.Degrees[u]; count > 0 || degree < 2 {
			closures = append(closures, closure{weights[int(degree)], degree, sum / max(count, 1e-9)})
		}
	}
	return closures, false, ctx.Err()
}

// Clustering implements ClusteringEstimator.
func (*crawl) Clustering(ctx context.Context, s *sample.Sample, level float64, _ run.Env) (interval.Estimate, error) {
	return closedShare(ctx, s, level, func(c closure) float64 { return c.weight * c.degree * max(0, c.degree-1) })
}

// LocalClustering implements LocalClusteringEstimator.
func (*crawl) LocalClustering(ctx context.Context, s *sample.Sample, level float64, _ run.Env) (interval.Estimate, error) {
	return closedShare(ctx, s, level, func(c closure) float64 { return c.weight })
}

// closedShare returns a weighted mean of the nodes' shares of closed wedges.
func closedShare(
	ctx context.Context, s *sample.Sample, level float64, weight func(closure) float64,
) (interval.Estimate, error) {
	closures, walked, err := closuresOf(ctx, s)
	var series series
	for _, c := range closures {
		series.add(min(1, c.shared/max(c.degree-1, 1)), weight(c))
	}
	share := series.mean()
	population, ends := crawlEnds(s)
	m := modelOf(s)
	bias := m.OutsideError(population)
	if !walked {
		// The neighbours that were queried are the more closely knit ones.
		bias += fitted.CrawlClosureError.Value * (1 - interval.Moment(m.Seen(), 1)/ends)
	}
	share.AddVariance(bias * bias * share.Value * share.Value)
	return share.Within(0, 1).At(level), err
}
