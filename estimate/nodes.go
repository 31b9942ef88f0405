package estimate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/impute"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

// Nodes holds the measures of each node of one group, in O(nodes) memory for each measure.
type Nodes struct {
	// Names are those of the measures.
	Names []string

	sample   *sample.Sample
	measures []*measured
	draws    int
	// critical is the half-width of an interval, in standard deviations of the draws.
	critical float64
}

// measured sums one measure over the draws.
type measured struct {
	statistic.Traits
	nodes []nodeSums
	// least is nil, or holds the values on the ties that are certain, for a measure that rises with the ties.
	least []float64
	// stretch scales what the draws add to least, so that degrees add up to the estimate of the ties.
	stretch float64
	// typical is the mean variance at the nodes where there is any. variesAtRespondents says that one of those answered.
	typical             float64
	variesAtRespondents bool
}

// nodeSums are over the draws that gave a node a value. shift and square are those of its departures from the first.
type nodeSums struct {
	sum, first     float64
	shift, square  float64
	count, leading int32
}

// NodesOf measures the nodes over completed networks, at a level where 0 means 95%.
// Draws of 0 means 100, and fewer for a large network.
func NodesOf(ctx context.Context, im *impute.Imputer, draws int, level float64, env run.Env,
	measures ...statistic.Measure,
) (*Nodes, error) {
	s, level := im.Sample(), cmp.Or(level, interval.DefaultLevel)
	n := &Nodes{sample: s}
	for _, m := range measures {
		n.Names = append(n.Names, m.Name())
		n.measures = append(n.measures, &measured{Traits: statistic.DescribeMeasure(s.Network, m), stretch: 1})
	}
	bytes := im.Bytes() + im.DrawBytes() + 64*int64(len(measures))*int64(s.Population())
	if err := cmp.Or(interval.CheckLevel(level), env.Afford("measuring the nodes", bytes, "")); err != nil {
		return nil, err
	}
	if s.IsExact() {
		return n, n.measureCensus(ctx, level, env, measures)
	}
	err := impute.Measure(ctx, im, cmp.Or(draws, im.DrawsFor(2.5e6, 8, 100)), env,
		func(whole graph.Network, env run.Env) ([][]float64, error) {
			return measureNodes(ctx, rough(whole, env), measures)
		}, n.add)
	if err != nil {
		return nil, err
	}
	count := float64(n.draws)
	n.critical = interval.Critical(level, count-1) * math.Sqrt(1+1/count)
	return n, n.finish(ctx, im, env, measures)
}

func measureNodes(ctx context.Context, subject *statistic.Subject, measures []statistic.Measure,
) (all [][]float64, _ error) {
	for _, m := range measures {
		values, err := m.OfNodes(ctx, subject)
		if err != nil {
			return nil, err
		}
		all = append(all, values)
	}
	return all, nil
}

// measureCensus measures once, or several times if that rests on random sources. The interval is then that of the mean.
func (n *Nodes) measureCensus(ctx context.Context, level float64, env run.Env, measures []statistic.Measure) error {
	defer env.Start("measuring", 0).Done()
	for seed, sampled := 0, true; seed < censusSeeds && sampled; seed++ {
		subject := statistic.NewSubject(n.sample.Network, env.Child("sources", seed))
		values, err := measureNodes(ctx, subject, measures)
		if err != nil {
			return err
		}
		sampled, _ = subject.Sampled(), n.add(values)
	}
	n.critical = interval.Critical(level, float64(n.draws-1)) / math.Sqrt(float64(n.draws))
	return nil
}

// even maps a value to the scale on which its spread is most even: the root, for one that is never negative.
func (m *measured) even(x float64) float64 {
	if m.Scale == statistic.Real || m.Scale == statistic.Signed {
		return x
	}
	return math.Sqrt(max(x, 0))
}

func (m *measured) fromEven(x float64) float64 {
	if m.Scale == statistic.Real || m.Scale == statistic.Signed {
		return x
	}
	return max(x, 0) * max(x, 0)
}

func (n *Nodes) add(draw [][]float64) error {
	n.draws++
	for i, m := range n.measures {
		if m.nodes == nil {
			m.nodes = make([]nodeSums, n.sample.Population())
		}
		values := draw[i][:min(len(draw[i]), len(m.nodes))]
		for v, x := range values {
			if sums := &m.nodes[v]; !math.IsNaN(x) {
				if sums.count++; sums.count == 1 {
					sums.first = x
				}
				departure := m.even(x) - m.even(sums.first)
				sums.sum, sums.shift, sums.square = sums.sum+x, sums.shift+departure, sums.square+departure*departure
			}
		}
		for _, v := range highest(values, n.Leaders()) {
			m.nodes[v].leading++
		}
	}
	return nil
}

// highest returns the places of the k highest values. Cost: O(values × k) at worst.
func highest(values []float64, k int) (places []int) {
	for v, x := range values {
		if !math.IsNaN(x) && (len(places) < k || x > values[places[k-1]]) {
			at, _ := slices.BinarySearchFunc(places, x, func(place int, x float64) int {
				return cmp.Or(cmp.Compare(x, values[place]), -1)
			})
			places = slices.Insert(places, at, v)
			places = places[:min(k, len(places))]
		}
	}
	return places
}

func (s nodeSums) variance() float64 {
	if s.count < 2 {
		return 0
	}
	return max(0, s.square-s.shift*s.shift/float64(s.count)) / float64(s.count-1)
}

func (n *Nodes) finish(ctx context.Context, im *impute.Imputer, env run.Env, measures []statistic.Measure) (err error) {
	certain := statistic.NewSubject(im.Certain(), env)
	for i, m := range n.measures {
		varying := 0.0
		for v, sums := range m.nodes {
			if variance := sums.variance(); variance > 0 {
				varying, m.typical = varying+1, m.typical+variance
				m.variesAtRespondents = m.variesAtRespondents || n.sample.IsSampled(graph.Node(v))
			}
		}
		if m.typical /= max(varying, 1); m.Trend != statistic.Rises {
			continue
		}
		if m.least, err = measures[i].OfNodes(ctx, certain); err != nil {
			return err
		}
		term, _ := measures[i].(*statistic.NodeTerm)
		ends := map[*statistic.NodeTerm]float64{statistic.Degree: 2, statistic.InDegree: 1, statistic.OutDegree: 1}[term]
		if im.Aims() && ends > 0 && (n.sample.Arcs != nil || ends == 2) && n.sample.PopulationKnown() {
			m.addUpTo(ends*design.Ties(n.sample).Value, n.sample)
		}
	}
	return nil
}

// addUpTo takes out the small error that the mean of a few draws has in its total.
func (m *measured) addUpTo(total float64, s *sample.Sample) {
	added := 0.0
	for v, sums := range m.nodes {
		if mean := sums.sum / float64(sums.count); m.isCertain(s, graph.Node(v)) || sums.variance() == 0 {
			total -= mean
		} else {
			total, added = total-m.least[v], added+mean-m.least[v]
		}
	}
	if added > 0 && total >= 0 {
		m.stretch = total / added
	}
}

// isCertain reports whether a node's own answers settle a measure.
func (m *measured) isCertain(s *sample.Sample, v graph.Node) bool {
	return m.nodes[v].variance() == 0 && (m.typical == 0 || s.IsSampled(v) && !m.variesAtRespondents)
}

// Of returns a node's mean measure, given by its place in Names, and the interval for its true value.
// It is the mean over the draws in which the measure is defined.
func (n *Nodes) Of(v graph.Node, measure int) interval.Estimate {
	m := n.measures[measure]
	sums, count := m.nodes[v], float64(m.nodes[v].count)
	switch {
	case count == 0:
		return interval.Undefined(m.Undefined)
	case m.isCertain(n.sample, v):
		return interval.Exact(sums.first)
	case count < 3 && n.draws > 2 && m.Scale == statistic.Share:
		return interval.Estimate{Value: sums.sum / count, High: 1}
	}
	mean, least, variance := sums.sum/count, m.Least, sums.variance()
	if m.least != nil && !math.IsNaN(m.least[v]) {
		if least = m.least[v]; variance > 0 {
			mean = least + m.stretch*(mean-least)
		}
	}
	// Where all draws agree, one more might have departed as far as is typical.
	halfWidth := n.critical * math.Sqrt(cmp.Or(variance, m.typical/count))
	centre := m.even(sums.first) + sums.shift/count
	low, high := m.fromEven(centre-halfWidth), m.fromEven(centre+halfWidth)
	if m.Scale == statistic.Count {
		if low, high = math.Round(low), math.Round(high); high <= max(low, least) {
			high = max(low, least) + 1
		}
	}
	return interval.Estimate{Value: mean, Low: min(mean, low), High: max(mean, high)}.Clamped(least, m.Most)
}

// Leaders returns how many nodes count as the highest in Leading: a tenth of them, and at most 10.
func (n *Nodes) Leaders() int { return min(10, (n.sample.Population()+9)/10) }

// Leading returns the chance that a node is among the Leaders by a measure.
func (n *Nodes) Leading(v graph.Node, measure int) float64 {
	return float64(n.measures[measure].nodes[v].leading) / float64(n.draws)
}
