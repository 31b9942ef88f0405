package auto

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/sample"
)

// Details are the link.Info details of an Method fit.
type Details struct {
	// TrainingTies counts the examples of ties.
	TrainingTies int `json:"training_ties"`
	// Attributes names those that were used.
	Attributes []string `json:"attributes"`
	// Expected is nil if the sample is too small to measure it.
	Expected   *Expected         `json:"expected"`
	Importance []link.Importance `json:"importance"`
	// Rivals is set if Method.Rivals is, and Expected is not nil.
	Rivals []Rival `json:"-"`
}

// Expected is the accuracy on hidden egos, each scored by a model that did not learn from it.
type Expected struct {
	AUC              float64                     `json:"auc"`
	AveragePrecision float64                     `json:"average_precision"`
	BaseRate         float64                     `json:"base_rate"`
	Reliability      []accuracy.ReliabilityPoint `json:"reliability"`
	// Ranking gives the curves.
	Ranking *accuracy.Ranking `json:"-"`
}

func expect(e *examples, trained *ensemble) *Expected {
	const leastTies = 5
	probabilities := make([]float32, e.Rows())
	for row, logit := range trained.unseen {
		probabilities[row] = float32(probability(logit))
	}
	ranking := accuracy.RankRows(e.Table, probabilities)
	if e.ties < leastTies || ranking == nil {
		return nil
	}
	measures := ranking.Measures(1)
	return &Expected{measures.AUC, measures.AveragePrecision, measures.BaseRate, ranking.Reliability(20), ranking}
}

func (d Details) describe(s *sample.Sample, ignoredAttributes bool) (lines []string) {
	if x := d.Expected; x == nil {
		lines = append(lines, "There are too few ties to measure accuracy; the probabilities rest mostly on degrees and shared egos.")
	} else {
		lines = append(lines, fmt.Sprintf("Expect ROC AUC %.2f and average precision %.2g, against a base rate of %.2g (measured on hidden egos).", x.AUC, x.AveragePrecision, x.BaseRate))
		lines = append(lines, link.DescribeImportance(d.Importance))
	}
	var unused []string
	for _, a := range s.ModelAttributes() {
		if !slices.Contains(d.Attributes, a.Name) && !ignoredAttributes {
			unused = append(unused, a.Name)
		}
	}
	if unused != nil {
		lines = append(lines, "Attributes left out for showing little relation to the ties: "+strings.Join(unused, ", ")+".")
	}
	return lines
}
