package impute

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/fitted"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

const unlabelled = -1

// communities is a planted partition fitted to the ties seen: a tie stays in its community, or with the chance
// escape goes to any node of the region. A link model averages over the community that a node may be in, so ties
// drawn from it alone blur them. A draw first samples one partition, and then keeps to it.
//
// Labels are sampled and never optimised, so the share of ties that cross them is not overfitted. Trees say nothing
// of that share, so the fit is to the 2-core, and the other nodes are labelled outward from it.
type communities struct {
	seen, core *graph.Graph
	// listed counts the nodes that the sample lists.
	listed  int
	sorting sorting
	// coreNodes have ties in the core. outward lists the other nodes, each after the one that it hangs from.
	coreNodes, outward []graph.Node
	// fitted is the last state of the fit. The start stays its prior, or small communities would drift away.
	start, fitted    partition
	crossingVariance float64
	// regionOf is by label. The first labels are one for each region, for when it has no node in the core.
	regionOf []int32
	// nodeRegion is by node, and 0 where it is not known.
	nodeRegion []int32
	// inRegion and atLevel list the nodes of the core by region and by level. Place 0 of each lists them all.
	inRegion, atLevel [][]graph.Node
}

// partition is one sample of the labels.
type partition struct {
	labels []int32
	// crossing is the share of ties that join two communities.
	crossing, escape float64
	// shares are those of each label in the ends of its region.
	shares []float64
}

// fitCommunities runs stochastic EM (Celeux and Diebolt 1985) from Louvain's partition. Cost: O(nodes + ties).
func fitCommunities(ctx context.Context, s *sample.Sample, listed int, env run.Env) (*communities, error) {
	c := &communities{seen: s.Graph, listed: listed, sorting: findSorting(s)}
	c.peel()
	start, err := statistic.NewSubject(graph.Network{Graph: c.core}, env).Communities(ctx)
	if err != nil {
		return nil, err
	}
	c.label(start)
	sweeps := min(max(2_000_000/(c.core.Ties()+1), 6), 30)
	sampler := c.newSampler(&c.fitted, env.Rand("communities", 0))
	sampler.refit()
	c.start = partition{labels: slices.Clone(c.fitted.labels), shares: c.fitted.shares}
	for ; sweeps > 0 && ctx.Err() == nil; sweeps-- {
		sampler.sweep()
	}
	c.crossingVariance = c.varianceOfCrossing(s)
	return c, ctx.Err()
}

// varianceOfCrossing adds that of the cycles, which alone show how often ties cross, to that of drawing the egos.
func (c *communities) varianceOfCrossing(s *sample.Sample) float64 {
	var ends, squares float64
	for _, ego := range s.Sampled() {
		excess := 0.0
		for _, v := range c.core.Neighbors(ego) {
			ends, excess = ends+1, excess+float64(flag(c.fitted.labels[v] != c.fitted.labels[ego]))-c.fitted.crossing
		}
		squares += excess * excess
	}
	cycles := float64(max(0, c.core.Ties()-len(c.coreNodes)))
	return c.fitted.crossing*(1-c.fitted.crossing)/(cycles+2) + squares/max(ends*ends, 1)
}

// peel removes nodes of degree 1 until none is left.
func (c *communities) peel() {
	g := c.seen
	degrees := make([]int32, c.listed)
	for v := range graph.Node(c.listed) {
		if degrees[v] = int32(g.Degree(v)); degrees[v] <= 1 {
			c.outward = append(c.outward, v)
		}
	}
	for i := 0; i < len(c.outward); i++ {
		for _, v := range g.Neighbors(c.outward[i]) {
			if degrees[v]--; degrees[v] == 1 {
				c.outward = append(c.outward, v)
			}
		}
	}
	slices.Reverse(c.outward)
	c.core = g.Filter(func(u, v graph.Node) bool { return degrees[u] > 1 && degrees[v] > 1 })
	for v, degree := range degrees {
		if degree > 1 {
			c.coreNodes = append(c.coreNodes, graph.Node(v))
		}
	}
}

// label numbers the starting communities of the core, and lists its nodes.
func (c *communities) label(start []int32) {
	var regions int
	c.nodeRegion, regions = findRegions(c.seen, &c.sorting)
	for region := range int32(regions) {
		c.regionOf = append(c.regionOf, region)
	}
	c.inRegion, c.atLevel = make([][]graph.Node, regions), make([][]graph.Node, len(c.sorting.Levels)+1)
	c.fitted.labels = slices.Repeat([]int32{unlabelled}, c.listed)
	numbers := map[int32]int32{}
	for _, v := range c.coreNodes {
		region, level := c.nodeRegion[v], c.sorting.level(v)
		if regions > 1 && region == 0 { // a small component, which is placed like a tree
			c.outward = append(c.outward, v)
			continue
		}
		if _, found := numbers[start[v]]; !found {
			numbers[start[v]], c.regionOf = int32(len(c.regionOf)), append(c.regionOf, region)
		}
		c.fitted.labels[v] = numbers[start[v]]
		c.inRegion[region], c.atLevel[level] = append(c.inRegion[region], v), append(c.atLevel[level], v)
	}
	c.coreNodes = slices.DeleteFunc(c.coreNodes, func(v graph.Node) bool { return c.fitted.labels[v] == unlabelled })
	c.inRegion[0], c.atLevel[0] = c.coreNodes, c.coreNodes
}

// draw samples a partition of so many nodes. The model's candidates help to place those that were named little.
func (c *communities) draw(nodes int, model *margins, rng *rand.Rand) *partition {
	p := c.fitted
	p.labels = append(slices.Clone(p.labels), slices.Repeat([]int32{unlabelled}, nodes-len(p.labels))...)
	p.shares = slices.Clone(p.shares)
	sampler := c.newSampler(&p, rng)
	sampler.sweep()
	for _, v := range c.outward {
		sampler.place(v, model)
	}
	for v := c.listed; v < nodes; v++ {
		p.labels[v] = p.anyOf(c.coreNodes, p.labels[rng.IntN(c.listed)], rng)
	}
	further := fitted.FurtherCrossing.Value * p.crossing * (1 - p.crossing)
	p.crossing = Share{p.crossing + further, c.crossingVariance}.quantile(rng.Float64())
	return &p
}

// labelSampler takes Gibbs steps on a partition.
type labelSampler struct {
	*communities
	*partition
	rng *rand.Rand
	// gains hold, by label, the log of the factor that one neighbour in it puts on its odds.
	gains, weights []float64
	votes, voted   []int32
}

func (c *communities) newSampler(p *partition, rng *rand.Rand) *labelSampler {
	labels := len(c.regionOf)
	s := &labelSampler{communities: c, partition: p, rng: rng}
	s.gains, s.votes = make([]float64, labels), make([]int32, labels)
	s.setGains()
	return s
}

func (s *labelSampler) setGains() {
	for label, share := range s.shares {
		s.gains[label] = math.Log1p((1 - s.escape) / (s.escape * share))
	}
}

// refit sets the shares and the chance of escape to those of the labels.
func (s *labelSampler) refit() {
	volumes, totals := make([]float64, len(s.regionOf)), make([]float64, len(s.inRegion))
	var ends, crossed, byChance float64
	for _, u := range s.coreNodes {
		label, degree := s.labels[u], float64(s.core.Degree(u))
		volumes[label] += degree
		totals[s.regionOf[label]] += degree
		for _, v := range s.core.Neighbors(u) {
			if ends++; s.labels[v] != label {
				crossed++
			}
		}
	}
	s.shares = volumes
	for label, volume := range volumes {
		s.shares[label] = (volume + 1) / (totals[s.regionOf[label]] + 1)
		byChance += volume * (1 - s.shares[label])
	}
	const priorEnds = 80
	s.escape = min((crossed+priorEnds*fitted.UsualEscape.Value)/(byChance+priorEnds), 0.999)
	s.crossing = s.escape * byChance / max(ends, 1)
	s.setGains()
}

func (s *labelSampler) sweep() {
	for _, u := range s.coreNodes {
		for _, v := range s.core.Neighbors(u) {
			s.vote(v)
		}
		s.labels[u] = s.elect(&s.start, s.inRegion[s.nodeRegion[u]], s.nodeRegion[u])
	}
	s.refit()
}

// place labels a node outside the core from the one that it hangs from, and from two partners that the model expects.
func (s *labelSampler) place(u graph.Node, model *margins) {
	region := s.nodeRegion[u]
	for _, v := range s.seen.Neighbors(u) {
		if s.vote(v); s.labels[v] != unlabelled {
			region = s.regionOf[s.labels[v]]
		}
	}
	for range 2 {
		v, found := model.pick(u, s.rng)
		if found && s.labels[v] != unlabelled && (region == 0 || s.regionOf[s.labels[v]] == region) {
			s.vote(v)
			region = s.regionOf[s.labels[v]]
		}
	}
	peers := s.inRegion[region]
	if alike := s.atLevel[s.sorting.level(u)]; region == 0 && len(alike) > 0 {
		peers = alike
	}
	s.labels[u] = s.elect(s.partition, peers, region)
}

func (s *labelSampler) vote(v graph.Node) {
	if label := s.labels[v]; label != unlabelled {
		if s.votes[label]++; s.votes[label] == 1 {
			s.voted = append(s.voted, label)
		}
	}
}

// elect samples a label given the votes, which it clears. A priori it is that of a random peer in a partition.
func (s *labelSampler) elect(prior *partition, peers []graph.Node, region int32) int32 {
	peak := 0.0
	for _, label := range s.voted {
		peak = max(peak, float64(s.votes[label])*s.gains[label])
	}
	unvoted := math.Exp(-peak)
	total := unvoted
	s.weights = s.weights[:0]
	for _, label := range s.voted {
		const negligible = -16
		if logOdds := float64(s.votes[label])*s.gains[label] - peak; logOdds > negligible {
			total += prior.shares[label] * (math.Exp(logOdds) - unvoted)
		}
		s.weights, s.votes[label] = append(s.weights, total), 0
	}
	voted, point := s.voted, s.rng.Float64()*total
	if s.voted = s.voted[:0]; point < unvoted {
		return prior.anyOf(peers, region, s.rng)
	}
	at, _ := slices.BinarySearch(s.weights, point)
	return voted[at]
}

// anyOf returns the label of a random one of some nodes of the core, or if there are none that of the region.
func (p *partition) anyOf(peers []graph.Node, region int32, rng *rand.Rand) int32 {
	if len(peers) == 0 {
		return region
	}
	return p.labels[peers[rng.IntN(len(peers))]]
}
