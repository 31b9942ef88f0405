package impute

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
)

// stubModel draws how many further ties each node has, or how many arcs it sends or receives.
// Its lists are by node, and their last entry stands for all the nodes that the sample does not list.
type stubModel struct {
	named []int32
	// means need no link model.
	means []float32
	// activities and classes are by mode.
	activities [2]*activity
	classes    [2][]*class
	// shifts place each node among its class by what the link model expects of it, in standard deviations.
	shifts []float32
	// fixed marks the respondents who gave their totals.
	fixed []bool
}

// newStubModel describes the arcs that nodes receive, or else those that they send, which are all ties without direction.
func (im *Imputer) newStubModel(receiving bool) *stubModel {
	size := im.listed + 1
	m := &stubModel{named: make([]int32, size), means: make([]float32, size), fixed: make([]bool, size)}
	for _, ego := range im.sample.Sampled() {
		for _, v := range listOf(im.sample, ego) {
			m.named[v]++
		}
	}
	var donors [2][]donor
	if !receiving {
		donors = im.learnFromRespondents(m)
	}
	var named [2][]float64
	for v := range graph.Node(im.sample.Population()) {
		named[im.mode(v)] = append(named[im.mode(v)], float64(at(m.named, v)))
	}
	for mode, odds := range im.unseenOdds() {
		const leastDonors = 5
		if len(donors[mode]) < leastDonors {
			donors[mode] = nil
		}
		if len(named[mode]) > 0 {
			m.activities[mode] = newActivity(named[mode], odds, donors[mode], !im.dyads.Directed)
		}
	}
	for v := range graph.Node(len(m.means)) {
		if receiving || !im.answered(v) {
			m.means[v] = float32(m.activities[im.mode(v)].mean(float64(m.named[v])))
		}
	}
	if byNode, unnamed, isCrawl := design.HiddenTies(im.sample); isCrawl && !receiving {
		for _, v := range im.sample.Unsampled(im.listed) {
			m.means[v] = float32(byNode[v])
		}
		m.means[im.listed] = float32(unnamed)
	}
	return m
}

// unseenOdds returns, by the mode of those named, how many nominations non-respondents would make for each one seen.
func (im *Imputer) unseenOdds() (odds [2]float64) {
	var seen [2]float64
	for i, weight := range design.Weights(im.sample) {
		ego := im.sample.Sampled()[i]
		mode, count := im.mode(ego)^flag(im.dyads.Mode != nil), float64(len(listOf(im.sample, ego)))
		odds[mode], seen[mode] = odds[mode]+max(weight-1, 0)*count, seen[mode]+count
	}
	for mode := range odds {
		odds[mode] = max(odds[mode]/max(seen[mode], 1), 0.01)
	}
	return odds
}

// learnFromRespondents sets the means of the ties that respondents' lists lack, and returns the donors by mode.
func (im *Imputer) learnFromRespondents(m *stubModel) (donors [2][]donor) {
	s, rng := im.sample, im.env.Rand("donors", 0)
	expected, weights := expectedDegrees(s), design.Weights(s)
	for i, ego := range s.Sampled() {
		// certain are the ties that the ego is known to have, and seen those that would show had it not answered.
		certain, seen := float64(s.Graph.Degree(ego)), float64(m.named[ego])
		switch {
		case im.dyads.Directed:
			certain, seen = float64(s.Named(ego)), s.Received(ego).Returned
		case im.mutual:
			certain = s.Received(ego).Returned
			seen = certain
		}
		lacking := max(expected[i]-certain, 0)
		if m.fixed[ego] = s.Answer(i).HasTotal && !s.AtCap(i); im.respondentsOpen {
			m.means[ego] = float32(max(expected[i]-max(certain, float64(s.Named(ego))), 0))
		}
		if lacking > 0 && !m.fixed[ego] {
			lacking = distuv.Poisson{Lambda: lacking, Src: rng}.Rand()
		}
		if weights[i] > 1 && !s.Traits().Adaptive {
			d := donor{float64(m.named[ego]), max(certain+lacking-seen, 0), weights[i] - 1}
			donors[im.mode(ego)] = append(donors[im.mode(ego)], d)
		}
	}
	return donors
}

// scaleMeans makes the means of the non-respondents, or of everyone, add up to a total.
func (im *Imputer) scaleMeans(m *stubModel, total float64) {
	var sums [2]float64
	for v := range graph.Node(im.sample.Population()) {
		sums[im.side(v)] += float64(at(m.means, v))
	}
	for v := range m.means {
		if sum := sums[im.side(graph.Node(v))]; sum > 0 {
			m.means[v] *= float32(total / sum)
		}
	}
}

// classify gives each class of non-respondents its donors, and each node its place among them.
func (im *Imputer) classify(m *stubModel) {
	type sums struct{ count, ratios, squares float64 }
	byClass := map[*class]*sums{}
	each := func(visit func(v graph.Node, c *class, ratio float64)) {
		for v := range graph.Node(len(m.named)) {
			if c := m.class(im, v); c != nil {
				visit(v, c, float64(im.out.expected(v)/max(m.means[v], 1e-9)))
			}
		}
	}
	for v := range graph.Node(len(m.named)) {
		mode, place := im.mode(v), classOf(m.named[v])
		if a := m.activities[mode]; !im.answered(v) && a.donors != nil && m.class(im, v) == nil {
			m.classes[mode] = append(m.classes[mode], make([]*class, max(0, place+1-len(m.classes[mode])))...)
			m.classes[mode][place] = a.newClass(float64(m.named[v]), im.dyads.Directed)
			byClass[m.classes[mode][place]] = &sums{}
		}
	}
	each(func(_ graph.Node, c *class, ratio float64) {
		byClass[c].count++
		byClass[c].ratios += ratio
	})
	m.shifts = make([]float32, len(m.named))
	each(func(v graph.Node, c *class, ratio float64) {
		a, named, s := m.activities[im.mode(v)], float64(m.named[v]), byClass[c]
		shift := (ratio*s.count/max(s.ratios, 1e-9) - 1) * a.mean(named) / (a.spread(named)*c.spread + 1e-9)
		if im.candidates.Partial {
			shift /= 2 // a node with more of its ties on the shortlist has fewer off it
		}
		shift = min(max(shift, -2.5), 2.5)
		ofDonors := max(1+a.spread(named)*c.mean/a.mean(named), 0.1)
		// The model may differ by the noise in the count of namings, which is slight for a hub.
		noise := 0.5 / math.Sqrt(named+1)
		c.byModel = min(max(s.ratios/s.count/ofDonors, 1-noise), 1+noise)
		m.shifts[v], s.squares = float32(shift), s.squares+shift*shift/s.count
	})
	const mostExplained = 0.6
	each(func(v graph.Node, c *class, _ float64) {
		c.explained = min(byClass[c].squares, mostExplained)
		m.shifts[v] *= float32(math.Sqrt(c.explained / (byClass[c].squares + 1e-12)))
	})
}

// class returns that of a non-respondent with donors, or nil.
func (m *stubModel) class(im *Imputer, v graph.Node) *class {
	classes, place := m.classes[im.mode(v)], classOf(at(m.named, v))
	if im.answered(v) || place >= len(classes) {
		return nil
	}
	return classes[place]
}

// drawSent draws the further ties of so many nodes, before they are fitted to a total. A Gaussian copula lets the
// model say who has more, while the donors say how many have each number.
func (im *Imputer) drawSent(nodes int, rng *rand.Rand) []float64 {
	m, counts, adaptive := im.sent, make([]float64, nodes), im.sample.Traits().Adaptive
	trust := math.Sqrt(rng.Float64()) // in the model's means of the classes, beside the donors'
	var isolates [2]float64
	var errors [2][]float64
	for mode, classes := range m.classes {
		for _, c := range classes {
			if errors[mode] = append(errors[mode], 0); c != nil {
				errors[mode][len(errors[mode])-1] = rng.NormFloat64() / math.Sqrt(float64(c.donors))
			}
		}
		if classes != nil && !im.dyads.Directed {
			isolates[mode] = m.activities[mode].drawIsolates(rng)
		}
	}
	for v := range graph.Node(nodes) {
		mode, named, c := im.mode(v), at(m.named, v), m.class(im, v)
		a, x := m.activities[mode], float64(named)
		switch {
		case at(m.fixed, v):
			counts[v] = float64(m.means[v])
		case im.answered(v):
			counts[v] = drawCount(float64(m.means[v]), a.shape+float64(im.sample.Graph.Degree(v)), rng)
		case c == nil && adaptive: // a crawl tells only of the nodes that it could have reached
			least := float64(flag(named == 0 && !im.dyads.Directed))
			counts[v] = least + drawCount(float64(im.out.expected(v))-least, a.shape+x, rng)
		case c == nil:
			counts[v] = drawCount(float64(im.out.expected(v)), a.shape+x, rng)
		default:
			latent := float64(at(m.shifts, v)) + math.Sqrt(1-c.explained)*rng.NormFloat64()
			share, least := distuv.UnitNormal.CDF(latent+errors[mode][classOf(named)]), 0.0
			if named == 0 && !im.dyads.Directed {
				if share, least = (share-isolates[mode])/(1-isolates[mode]), 1; !(share >= 0) {
					continue
				}
			}
			counts[v] = max((a.mean(x)+a.spread(x)*c.residual(share))*(1+trust*(c.byModel-1)), least)
		}
	}
	return counts
}

// drawReceived draws the one-way arcs that so many nodes receive, where the given share of those sent are returned.
func (im *Imputer) drawReceived(nodes int, returned float64, rng *rand.Rand) []float64 {
	m, counts := im.received, make([]float64, nodes)
	for v := range graph.Node(nodes) {
		all := float64(im.in.expected(v))
		oneWay := max(all-returned*float64(at(im.sent.means, v)), all*(1-returned)/4)
		counts[v] = drawCount(oneWay, m.activities[im.mode(v)].shape+float64(at(m.named, v)), rng)
	}
	return counts
}
