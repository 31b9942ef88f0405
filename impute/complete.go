package impute

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
)

// aim is what one draw is to have: a network that the estimates and their errors leave possible.
type aim struct {
	nodes int
	// ties are arcs if the network is directed. wedges is NaN if there is no estimate.
	ties, wedges, reciprocity, closure float64
}

// centralAim is that of the estimates themselves.
func (im *Imputer) centralAim(closure float64) aim {
	return aim{im.sample.Population(), im.ties.Value, im.wedges.Value, im.returns.Value, closure}
}

// drawAim moves each estimate by one possible error. Draws come in pairs with opposite errors,
// so that a mean over a few of them is close to the estimate.
func (im *Imputer) drawAim(draw int) aim {
	rng, sign := im.env.Rand("aim", draw/2), float64(1-2*(draw%2))
	normal := func() float64 { return sign * rng.NormFloat64() }
	a, ofTies := im.centralAim(im.tuning.closure(normal())), normal()
	// An error in the ties is mostly one in the population, if that is not known, and brings twice as much in wedges.
	along := func(m interval.Measured, power float64) float64 {
		correlation := min(1, power*relativeError(im.ties)/max(relativeError(m), 1e-12))
		return perturb(m, correlation*ofTies+math.Sqrt(1-correlation*correlation)*normal())
	}
	a.ties, a.wedges = perturb(im.ties, ofTies), along(im.wedges, 2)
	if im.population.Variance() > 0 {
		a.nodes = max(im.listed, int(math.Round(along(im.population, 1))))
	}
	if share := a.reciprocity; share > 0 && share < 1 {
		logit := math.Log(share/(1-share)) + normal()*math.Sqrt(im.returns.Variance)/(share*(1-share))
		a.reciprocity = 1 / (1 + math.Exp(-logit))
	}
	return a
}

var normalCritical = interval.Critical(interval.DefaultLevel, math.Inf(1))

// standardError allows for the degrees of freedom of an estimate's variance.
func standardError(m interval.Measured) float64 {
	return m.HalfWidth(interval.DefaultLevel) / normalCritical
}

func relativeError(m interval.Measured) float64 { return standardError(m) / max(m.Value, 1e-12) }

// perturb moves an estimate by so many standard errors, on a log scale above its floor, and keeps its mean.
func perturb(m interval.Measured, errors float64) float64 {
	excess := m.Value - m.Floor
	spread := min(standardError(m)/max(excess, 1e-12), 1)
	value := m.Floor + excess*math.Exp(spread*errors-spread*spread/2)
	if spread == 1 { // at the floor, the mean cannot be kept without leaving the error out
		value = max(value, m.Value+standardError(m)*(errors-1))
	}
	if m.Ceiling > 0 {
		return min(value, m.Ceiling)
	}
	return value
}

// complete draws one network: first the returns of the nominations seen, then each node's stubs, then their partners.
func (im *Imputer) complete(ctx context.Context, a aim, env run.Env) (graph.Network, error) {
	rng, nodes := env.Rand("ties", 0), im.nodesOf(a.nodes)
	certain, returned := im.certain, im.returns.draw(a.reciprocity*float64(len(im.returns.arcs)), rng)
	settled := im.base.Grow(a.nodes)
	if len(returned) > 0 || a.nodes < settled.Graph.Nodes() {
		returned = im.withinCap(returned)
		settled = nodes.WithTies(env.Cores(), certain, returned)
	}
	hidden, counts := max(0, a.ties-float64(settled.Ties())), im.drawSent(a.nodes, rng)
	if known := im.sample.Known(); known != nil {
		for v := range graph.Node(known.Nodes()) {
			counts[v] = max(0, counts[v]-float64(known.Degree(v)))
		}
	}
	bounds := im.sendingLimits(settled, counts)
	im.fitTotal(counts, bounds, im.endsOf(hidden))
	if !math.IsNaN(a.wedges) {
		fitWedges(counts, settled.Graph, bounds, a.wedges)
		im.fitTotal(counts, bounds, im.endsOf(hidden))
	}
	var drawn []graph.Pair
	var err error
	if stubs := round(counts, rng); im.dyads.Directed {
		drawn, err = im.drawArcs(ctx, settled, stubs, a, rng)
	} else {
		drawn, err = im.newWiring(settled.Graph, stubs, a.closure, rng).join(ctx, stubs, nil, false)
	}
	return nodes.WithTies(env.Cores(), certain, returned, drawn), err
}

// nodesOf returns a network with the sample's ids, attributes and dyads, and so many nodes, for its ties to be set.
func (im *Imputer) nodesOf(nodes int) graph.Network {
	n := im.sample.Network
	if nodes != n.Graph.Nodes() {
		n.Graph = graph.New(nodes)
	}
	return n
}

// withinCap drops the returns that would make a non-respondent's list longer than the cap.
func (im *Imputer) withinCap(returned []graph.Pair) []graph.Pair {
	limit := int32(im.sample.Protocol().MaxNominations)
	if limit == 0 || im.addsUnreported {
		return returned
	}
	lengths := make([]int32, im.listed)
	return slices.DeleteFunc(returned, func(arc graph.Pair) bool {
		lengths[arc.U]++
		return lengths[arc.U] > limit
	})
}

// drawArcs draws the mutual pairs that give the reciprocity aimed at, and then the one-way arcs.
func (im *Imputer) drawArcs(ctx context.Context, settled graph.Network, sends []int32, a aim, rng *rand.Rand) ([]graph.Pair, error) {
	total := 0.0
	for _, count := range sends {
		total += float64(count)
	}
	settledMutual := 2 * float64(settled.Ties()-settled.Graph.Ties())
	share := clip((a.reciprocity*(float64(settled.Ties())+total) - settledMutual) / max(total, 1))
	mutual := thin(sends, share, rng)
	received := im.drawReceived(len(sends), share, rng)
	open := limits{make([]float64, len(sends)), slices.Repeat([]float64{float64(len(sends) - 1)}, len(sends))}
	im.fitTotal(received, open, (1-share)*total)
	receives, further := round(received, rng), slices.Clone(sends)
	for v := range further {
		further[v], sends[v] = further[v]+receives[v], sends[v]-mutual[v]
	}

	// Mutual ties are the strong ones, and close more triangles (Granovetter 1973).
	const mutualPull = 3
	w := im.newWiring(settled.Graph, further, mutualPull*a.closure, rng)
	pairs, err := w.join(ctx, mutual, nil, true)
	if err != nil {
		return nil, err
	}
	for v, left := range mutual {
		sends[v], receives[v] = sends[v]+left, receives[v]+left
	}
	w.closure, w.named = float32(a.closure), make([][]graph.Node, len(sends))
	for v := range graph.Node(len(sends)) {
		w.named[v] = slices.DeleteFunc(slices.Clone(w.neighbors[v]), func(other graph.Node) bool {
			return sends[v] == 0 || settled.Has(other, v) && !settled.Has(v, other)
		})
	}
	arcs, err := w.join(ctx, receives, sends, false)
	for _, pair := range pairs {
		arcs = append(arcs, pair, graph.Pair{U: pair.V, V: pair.U})
	}
	return arcs, err
}

// thin keeps each stub with the chance given, and so many in all.
func thin(stubs []int32, share float64, rng *rand.Rand) []int32 {
	counts := make([]float64, len(stubs))
	for v, count := range stubs {
		counts[v] = float64(count)
	}
	left := floats.Sum(counts)
	kept, wanted := make([]int32, len(stubs)), math.Round(share*left)
	for v, count := range stubs {
		for range count { // Knuth's selection sampling
			if rng.Float64()*left < wanted {
				kept[v]++
				wanted--
			}
			left--
		}
	}
	return kept
}
