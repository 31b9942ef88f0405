package auto

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
)

// Details are the link.Info details of a fit.
type Details struct {
	// TrainingTies counts the examples of ties.
	TrainingTies int `json:"training_ties"`
	// Attributes names those that were used.
	Attributes []string `json:"attributes"`
	// Relations names the other questions and earlier waves that were used.
	Relations []string `json:"relations,omitempty"`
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

func (v *survey) details(p *predictor) Details {
	e := &p.trained.Examples
	d := Details{TrainingTies: e.Ties, Attributes: v.attributeNames(), Expected: expect(p.trained),
		Importance: p.importance(v.schemas[0])}
	for _, layer := range v.schemas[0].Layers {
		if layer.IsOther() {
			d.Relations = append(d.Relations, layer.Name)
		}
	}
	if d.Expected != nil {
		d.Rivals = e.rankRivals(v.rivals)
	}
	return d
}

func expect(trained *ensemble) *Expected {
	const leastTies = 5
	e := &trained.Examples
	probabilities := make([]float32, e.Table.Rows())
	for row, logit := range trained.Unseen {
		probabilities[row] = float32(probability(trained.Scale*logit + trained.Shift))
	}
	ranking := accuracy.RankRows(&e.Table, probabilities)
	if e.Ties < leastTies || ranking == nil {
		return nil
	}
	measures := ranking.Measures(1)
	return &Expected{measures.AUC, measures.AveragePrecision, measures.BaseRate, ranking.Reliability(20), ranking}
}

func (d Details) describe(v *survey, ignoredAttributes bool) (lines []string) {
	s, measuredOn := v.samples[0], "hidden egos"
	if s.Traits().Adaptive {
		measuredOn = "the latest nodes of the crawl, which are easier than those that it never reached"
	} else if v.merges() {
		measuredOn = "the nominations of hidden egos"
	}
	if x := d.Expected; x == nil {
		lines = append(lines, "There are too few ties to measure accuracy; "+
			"the probabilities rest mostly on degrees and shared egos.")
	} else {
		lines = append(lines, fmt.Sprintf("Expect ROC AUC %.2f and average precision %.2g, "+
			"against a base rate of %.2g (measured on %s).",
			x.AUC, x.AveragePrecision, x.BaseRate, measuredOn), link.DescribeImportance(d.Importance))
	}
	var attributes, relations []string
	for _, a := range s.ModelAttributes() {
		if !ignoredAttributes && (s.Mode == nil || a.Name != s.Mode.Name) {
			attributes = append(attributes, a.Name)
		}
	}
	for _, r := range s.OtherRelations() {
		relations = append(relations, r.Name)
	}
	return slices.Concat(lines, leftOut("Attributes", attributes, d.Attributes),
		leftOut("Other answers", relations, d.Relations))
}

// leftOut returns a sentence on those of all that were not used, if there are any.
func leftOut(kind string, all, used []string) []string {
	unused := slices.DeleteFunc(all, func(name string) bool { return slices.Contains(used, name) })
	if len(unused) == 0 {
		return nil
	}
	return []string{kind + " left out for showing little relation to the ties: " + strings.Join(unused, ", ") + "."}
}
