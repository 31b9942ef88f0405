package diagnose

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// checkClusters finds an attribute whose classes were sampled whole or not at all. Ties within them are then seen too
// often or too seldom, and the sample is worth far fewer respondents than it has.
func checkClusters(groups []*sample.Sample) []Finding {
	const leastCorrelation, leastClasses = 0.7, 3
	if first := groups[0]; !isSurvey(groups) || first.Clustered() {
		return nil
	}
	for _, a := range groups[0].ModelAttributes() {
		// An analysis of variance of being sampled, between the classes of each group.
		var between, total, freedom, nodes float64
		for _, s := range groups {
			sizes, sampled := classSizes(s, s.Attribute(a.Name))
			all := floats.Sum(sizes)
			rate := floats.Sum(sampled) / all
			if !(rate > 0 && rate < 1) {
				continue
			}
			for class, size := range sizes {
				if size > 0 {
					between, freedom = between+math.Pow(sampled[class]-rate*size, 2)/size, freedom+1
				}
			}
			total, nodes, freedom = total+all*rate*(1-rate), nodes+all-1, freedom-1
		}
		if freedom < float64((leastClasses-1)*len(groups)) || nodes <= freedom {
			continue
		}
		ratio := between / freedom / max((total-between)/(nodes-freedom), 1e-12)
		correlation := (ratio - 1) / (ratio - 1 + nodes/freedom)
		if correlation > leastCorrelation && (distuv.F{D1: freedom, D2: nodes - freedom}).Survival(min(ratio, 1e6)) < significance/100 &&
			nodes-freedom >= 20 {
			return findingf(unlessStatedRandom(groups[0]), "those with the same %s were mostly sampled together or not at all; "+
				"give `clusters=%[1]s` if they were drawn so, or leave it out of `attributes` if it only records who answered", a.Name)
		}
	}
	return nil
}

// classSizes counts the nodes with each value of an attribute, and those of them that were sampled.
func classSizes(s *sample.Sample, a *graph.Attribute) (sizes, sampled []float64) {
	if a == nil {
		return nil, nil
	}
	sizes, sampled = make([]float64, len(a.Levels)), make([]float64, len(a.Levels))
	for v, level := range a.Codes {
		if level != graph.Missing {
			if sizes[level]++; s.IsSampled(graph.Node(v)) {
				sampled[level]++
			}
		}
	}
	return sizes, sampled
}

// checkModes finds an attribute of two values within which no tie falls, although many would by chance.
func checkModes(groups []*sample.Sample) []Finding {
	const leastExpected = 15
	if first := groups[0]; first.Mode != nil || first.Traits().Referrals || first.IsExact() {
		return nil
	}
	for _, a := range groups[0].ModelAttributes() {
		var within, expected float64
		for i := 0; i < len(groups) && within == 0; i++ {
			seen, byChance := tiesWithin(groups[i], groups[i].Attribute(a.Name))
			within, expected = within+seen, expected+byChance
		}
		if within == 0 && expected >= leastExpected {
			return findingf(Stop, "no tie joins two nodes with the same %s, where chance would give about %.0f; give `mode=%[1]s` "+
				"if no such tie can exist, or leave it out of `attributes` if one could", a.Name, expected)
		}
	}
	return nil
}

// tiesWithin looks for a tie within one of an attribute's two values. If it finds none,
// it returns how many there would be if each tie's second end were a random node.
func tiesWithin(s *sample.Sample, a *graph.Attribute) (found, expected float64) {
	sizes, _ := classSizes(s, a)
	if len(sizes) != 2 {
		return float64(len(sizes) / 3), 0
	}
	for tie := range s.Graph.All() {
		if s.IsSampled(tie.V) {
			tie.U, tie.V = tie.V, tie.U
		}
		switch level := a.Level(tie.U); {
		case level == graph.Missing || a.Level(tie.V) == graph.Missing:
		case level == a.Level(tie.V):
			return 1, 0
		default:
			expected += (sizes[level] - 1) / (sizes[0] + sizes[1] - 1)
		}
	}
	return 0, expected
}
