// Package accuracy measures how well scores rank hidden ties above hidden non-ties.
package accuracy

import (
	"cmp"
	"math"
	"slices"

	"github.com/unsample/unsample/internal/trees"
)

// Ranking tallies how scores rank ties against non-ties. It holds the ties'
// scores only, so any number of non-ties can stream through it.
type Ranking struct {
	levels []float64 // the ties' distinct scores, falling
	ties   []float64 // the weight of ties at each level
	// nonTies[2i] is the weight of non-ties between levels i-1 and i, and nonTies[2i+1] that at level i.
	nonTies []float64
	// Sum is the weighted sum of all scores, which for probabilities is the number of ties expected.
	Sum         float64
	reliability reliability
}

// NewRanking starts a tally from the scores of the ties, each of the given weight.
func NewRanking(tieScores []float64, weight float64) *Ranking {
	r := &Ranking{}
	for _, score := range slices.SortedFunc(slices.Values(tieScores), func(a, b float64) int { return cmp.Compare(b, a) }) {
		if n := len(r.levels); n == 0 || r.levels[n-1] != score {
			r.levels, r.ties = append(r.levels, score), append(r.ties, 0)
		}
		r.ties[len(r.ties)-1] += weight
		r.note(score, weight, true)
	}
	r.nonTies = make([]float64, 2*len(r.levels)+1)
	return r
}

// slot returns the place of a score in nonTies, in O(log ties).
func (r *Ranking) slot(score float64) int {
	above, size := 0, len(r.levels)
	for size > 1 {
		half := size / 2
		// This form compiles to a conditional move; a branch here would be a coin toss.
		step := 0
		if r.levels[above+half-1] > score {
			step = half
		}
		above, size = above+step, size-half
	}
	if size == 1 && r.levels[above] > score {
		above++
	}
	if above < len(r.levels) && r.levels[above] == score {
		return 2*above + 1
	}
	return 2 * above
}

// AddNonTie counts a non-tie.
func (r *Ranking) AddNonTie(score, weight float64) {
	r.nonTies[r.slot(score)] += weight
	r.note(score, weight, false)
}

// threshold is the state after accepting every pair down to one score.
type threshold struct {
	ties, nonTies           float64 // accepted so far
	tiesAdded, nonTiesAdded float64 // at this score
}

func (r *Ranking) thresholds(yield func(threshold) bool) {
	var t threshold
	for slot, nonTies := range r.nonTies {
		t.tiesAdded, t.nonTiesAdded = 0, nonTies
		if slot%2 == 1 {
			t.tiesAdded = r.ties[slot/2]
		}
		t.ties, t.nonTies = t.ties+t.tiesAdded, t.nonTies+t.nonTiesAdded
		if t.tiesAdded+t.nonTiesAdded > 0 && !yield(t) {
			return
		}
	}
}

// Totals returns the weight of all ties and of all non-ties.
func (r *Ranking) Totals() (ties, nonTies float64) {
	for t := range r.thresholds {
		ties, nonTies = t.ties, t.nonTies
	}
	return ties, nonTies
}

// AUC returns the area under the ROC curve: the chance that a tie outscores a
// non-tie, with equal scores counting half. It needs both kinds of pair.
func (r *Ranking) AUC() float64 {
	wins := 0.0
	for t := range r.thresholds {
		wins += t.nonTiesAdded * (t.ties - t.tiesAdded/2)
	}
	ties, nonTies := r.Totals()
	return wins / (ties * nonTies)
}

// AveragePrecision returns the mean, over ties, of the precision among all
// pairs that score at least as high. Equal scores are accepted together.
func (r *Ranking) AveragePrecision() float64 {
	sum, ties := 0.0, 0.0
	for t := range r.thresholds {
		sum, ties = sum+t.tiesAdded*t.ties/(t.ties+t.nonTies), t.ties
	}
	return sum / ties
}

// PrecisionAt returns the share of ties among the k best pairs, or among all if
// there are fewer. Equal scores at the cut count as if in random order.
func (r *Ranking) PrecisionAt(k int) float64 {
	var last threshold
	for last = range r.thresholds {
		if surplus := last.ties + last.nonTies - float64(k); surplus >= 0 {
			return (last.ties - surplus*last.tiesAdded/(last.tiesAdded+last.nonTiesAdded)) / float64(k)
		}
	}
	return last.ties / (last.ties + last.nonTies)
}

// CurvePoint lies on both the ROC curve and the precision-recall curve.
type CurvePoint struct {
	Recall            float64 `json:"recall"`
	FalsePositiveRate float64 `json:"false_positive_rate"`
	Precision         float64 `json:"precision"`
}

// Curve returns the curves at the recalls 1/points, 2/points, … 1. Within a run
// of equal scores it follows their random order: straight in ROC space, and
// bent as it should be in precision (Davis and Goadrich 2006).
func (r *Ranking) Curve(points int) []CurvePoint {
	allTies, allNonTies := r.Totals()
	curve := make([]CurvePoint, 0, points)
	for t := range r.thresholds {
		for t.tiesAdded > 0 && len(curve) < points {
			recall := float64(len(curve)+1) / float64(points)
			ties := recall * allTies
			if ties > t.ties*(1+1e-12) {
				break
			}
			nonTies := t.nonTies - t.nonTiesAdded*math.Max(0, t.ties-ties)/t.tiesAdded
			curve = append(curve, CurvePoint{recall, nonTies / allNonTies, ties / (ties + nonTies)})
		}
	}
	return curve
}

// Measures are those of one ranking.
type Measures struct {
	AUC              float64 `json:"auc"`
	AveragePrecision float64 `json:"average_precision"`
	PrecisionAtK     float64 `json:"precision_at_k"`
	// BaseRate is the share of hidden pairs that are ties, which is the precision of guessing.
	BaseRate float64 `json:"base_rate"`
}

// Measures returns the ranking's measures.
func (r *Ranking) Measures(k int) Measures {
	ties, nonTies := r.Totals()
	return Measures{r.AUC(), r.AveragePrecision(), r.PrecisionAt(k), ties / (ties + nonTies)}
}

// RankRows tallies the scores of a table's rows, or returns nil if they are all of one kind.
func RankRows(t *trees.Table, scores []float32) *Ranking {
	var tieScores []float64
	tieWeight := 0.0
	for row, tied := range t.Labels {
		if tied {
			tieScores, tieWeight = append(tieScores, float64(scores[row])), tieWeight+float64(t.Weights[row])
		}
	}
	if len(tieScores) == 0 || len(tieScores) == t.Rows() {
		return nil
	}
	ranking := NewRanking(tieScores, tieWeight/float64(len(tieScores)))
	for row, tied := range t.Labels {
		if !tied {
			ranking.AddNonTie(float64(scores[row]), float64(t.Weights[row]))
		}
	}
	return ranking
}
