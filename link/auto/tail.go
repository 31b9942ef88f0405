package auto

import (
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
)

// knees are the logits above which the tail's slope may change.
var knees = [...]float64{-1.5, -0.5, 1.5}

// tail calibrates the highest logits. Their pairs are too few to move the model, which mostly
// extrapolates there, yet they are the ones that are listed.
type tail struct {
	// Bends holds the change of slope at each knee.
	Bends [len(knees)]float64
	// Rows are the likely pairs of hidden egos, in the order of the egos.
	Rows []tailRow
}

type tailRow struct {
	Logit, Weight float64
	Tied          bool
	Ego           int32
}

// add keeps the likely ones of some examples.
func (t *tail) add(e *examples, logits []float32) {
	for row, logit := range logits {
		if x := float64(logit); x > knees[0]-1 {
			t.Rows = append(t.Rows, tailRow{x, float64(e.Table.Weights[row]), e.Table.Labels[row], e.Ego[row]})
		}
	}
}

func (t *tail) bend(logit float64) float64 {
	if logit <= knees[0] {
		return logit
	}
	bent := logit
	for k, knee := range knees {
		bent += t.Bends[k] * max(0, logit-knee)
	}
	return bent
}

// fit finds the bends by Newton's method, one at a time. A normal prior keeps them near 0, and a bound keeps the order.
func (t *tail) fit() {
	const precision, leastSlope, sweeps = 4, 0.2, 20
	slices.SortStableFunc(t.Rows, func(a, b tailRow) int { return int(a.Ego - b.Ego) })
	for step := range sweeps * len(knees) {
		k := step % len(knees)
		var gradient, curvature, variance float64
		for _, row := range t.Rows {
			if x := row.Logit - knees[k]; x > 0 {
				p := trees.Sigmoid(t.bend(row.Logit))
				information := row.Weight * p * (1 - p) * x * x
				gradient += row.Weight * (indicator(row.Tied) - p) * x
				curvature, variance = curvature+information, variance+row.Weight*information
			}
		}
		// The prior counts against the rows' effective number, whatever their weights.
		ridge := precision * (variance + 1e-9) / (curvature + 1e-9)
		t.Bends[k] += min(max((gradient-ridge*t.Bends[k])/(curvature+ridge), -0.3), 0.3)
		slope := 1.0
		for k, bend := range t.Bends {
			t.Bends[k] = max(bend, leastSlope-slope)
			slope += t.Bends[k]
		}
	}
}

// errors returns two variances of the logits of the pairs above a probability: of the error that all share,
// and of that which the pairs of one node share. Both come from the hidden egos' residuals, ego by ego.
func (t *tail) errors(least float64) (shared, byNode float64) {
	// Until the egos show otherwise, a node's error has this variance, with the weight of so many squared informations.
	const usualByNode, priorWeight = 0.25, 10
	var missSquares, noise, information, informationSquares float64
	var miss, ofEgo float64
	for i, row := range t.Rows {
		if p := trees.Sigmoid(t.bend(row.Logit)); p >= least {
			miss, ofEgo = miss+row.Weight*(indicator(row.Tied)-p), ofEgo+row.Weight*p*(1-p)
			noise += row.Weight * row.Weight * p * (1 - p)
		}
		if i == len(t.Rows)-1 || t.Rows[i+1].Ego != row.Ego {
			missSquares, information, informationSquares = missSquares+miss*miss, information+ofEgo, informationSquares+ofEgo*ofEgo
			miss, ofEgo = 0, 0
		}
	}
	byNode = (max(0, missSquares-noise) + usualByNode*priorWeight) / (informationSquares + priorWeight)
	precision := information * information / (noise + byNode*informationSquares + 1e-9)
	return 1 / (1 + precision), byNode
}

// Forecast implements link.Forecaster. The interval is symmetric in the log odds of the list's share of ties.
func (p *predictor) Forecast(links []link.Link, level float64) interval.Estimate {
	var expected, information, squares float64
	byNode, scores := map[graph.Node]float64{}, make([]float64, len(links))
	for i, l := range links {
		variance := l.Score * (1 - l.Score)
		expected, information, scores[i] = expected+l.Score, information+variance, l.Score
		for _, v := range []graph.Node{l.U, l.V} {
			squares += variance * (2*byNode[v] + variance)
			byNode[v] += variance
		}
	}
	if information == 0 {
		return interval.Exact(expected)
	}
	const mostHalfWidth = 6
	shared, ofNode := p.trained.Tail.errors(min(slices.Min(scores), 0.9))
	variance := information + shared*information*information + ofNode*squares
	count := float64(len(links))
	halfWidth := min(mostHalfWidth, interval.Critical(level, math.Inf(1))*math.Sqrt(variance)/(expected*(1-expected/count)))
	logOdds := math.Log(expected / (count - expected))
	return interval.Estimate{
		Value: expected, Low: math.Floor(count * trees.Sigmoid(logOdds-halfWidth)), High: math.Ceil(count * trees.Sigmoid(logOdds+halfWidth)),
	}
}
