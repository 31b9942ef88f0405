// Package frontier estimates what a crawl left unseen.
//
// A crawl picks each node from what it has seen, so it is its own training set (Thompson and Frank 2000): of each
// queried node we know what showed of it beforehand, and how many ties it then turned out to hide. That predicts
// the ties hidden by the frontier, the nodes that were named but not queried. The nodes never named are inferred
// from those named once.
package frontier

import (
	"math"
	"math/bits"

	"github.com/unsample/unsample/graph"
)

// Crawl is what was queried and answered.
type Crawl struct {
	// Lists gives the nodes that each queried node named, and Namers the reverse.
	// They may be one graph without direction.
	Lists, Namers *graph.Graph
	// Visits has the queried nodes in order, with a walk's repeats.
	Visits []graph.Node
	// Degrees are those of the queried nodes, by node. They exceed the lists where those are CutShort.
	Degrees  []float64
	CutShort bool
	// Directed says that a degree counts only a node's own list, and not its namers.
	Directed bool
}

// queries returns the first visit to each node.
func (c Crawl) queries() (order []graph.Node) {
	seen := make([]bool, c.Lists.Nodes())
	for _, v := range c.Visits {
		if !seen[v] {
			seen[v], order = true, append(order, v)
		}
	}
	return order
}

// shown returns how much of a node's degree shows in its being named so many times.
func (c Crawl) shown(named float64) float64 {
	if c.Directed {
		return 0
	}
	return named
}

// The features of a node that has been named.
const (
	intercept = iota
	logNamed
	namedOnce
	// logProgress is that of the share of the crawl's ties that were seen by then.
	logProgress
	// The others are means over its namers: of their log degree, of that of their queried contacts,
	// of how often their contacts have been named, and of the share of those that have been queried.
	namerDegree
	siblingDegree
	siblingNamed
	siblingQueried
	featureCount
)

type features = [featureCount]float64

// replay goes through a crawl query by query, and can describe any node as it showed at the time.
// Cost: O(ties).
type replay struct {
	Crawl
	queried []bool
	named   []int32
	namers  []namer
	// ends sums the degrees queried so far, and allEnds those of the whole crawl.
	ends, allEnds float64
}

// namer sums over the list of a queried node.
type namer struct{ logDegree, queried, logDegrees, doublings float32 }

func newReplay(c Crawl, order []graph.Node) *replay {
	nodes := c.Lists.Nodes()
	r := &replay{Crawl: c, queried: make([]bool, nodes), named: make([]int32, nodes), namers: make([]namer, nodes)}
	for _, v := range order {
		r.allEnds += c.Degrees[v]
	}
	return r
}

func (r *replay) query(v graph.Node) {
	own := namer{logDegree: float32(math.Log(max(r.Degrees[v], 1)))}
	for _, u := range r.Namers.Neighbors(v) {
		if r.queried[u] {
			r.namers[u].queried++
			r.namers[u].logDegrees += own.logDegree
		}
	}
	for _, w := range r.Lists.Neighbors(v) {
		if r.queried[w] {
			own.queried++
			own.logDegrees += r.namers[w].logDegree
		}
		// Telling a node's namers only when its count doubles keeps the cost linear.
		if r.named[w]++; r.named[w] > 1 && bits.OnesCount32(uint32(r.named[w])) == 1 {
			for _, u := range r.Namers.Neighbors(w) {
				r.namers[u].doublings++
			}
		}
		own.doublings += float32(bits.Len32(uint32(r.named[w])) - 1)
	}
	r.queried[v], r.namers[v] = true, own
	r.ends += r.Degrees[v]
}

// describe returns the features of a node that has been named.
func (r *replay) describe(v graph.Node) (x features) {
	var logDegrees, queried float64
	for _, u := range r.Namers.Neighbors(v) {
		if n, listed := r.namers[u], float64(r.Lists.Degree(u)); r.queried[u] {
			x[namerDegree] += float64(n.logDegree)
			x[siblingNamed] += float64(n.doublings) / listed
			x[siblingQueried] += float64(n.queried) / listed
			logDegrees, queried = logDegrees+float64(n.logDegrees), queried+float64(n.queried)
		}
	}
	named := float64(r.named[v])
	for _, mean := range [...]int{namerDegree, siblingNamed, siblingQueried} {
		x[mean] /= named
	}
	// Where few of a namer's contacts were queried, the namer's own degree stands in for two of theirs.
	x[siblingDegree] = (logDegrees/named + 2*x[namerDegree]) / (queried/named + 2)
	x[intercept], x[logNamed], x[logProgress] = 1, math.Log(named), math.Log((r.ends+1)/(r.allEnds+1))
	if named == 1 {
		x[namedOnce] = 1
	}
	return x
}
