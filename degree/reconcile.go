package degree

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/interval"
)

// reconcile makes a distribution and its moments agree, and both possible where no degree exceeds most and the
// second moment is at least leastSecond. It tilts the counts beyond the known ones, by the least Kullback-Leibler divergence, to have the moments' values. Where the
// counts cannot have the second moment, it follows them.
func reconcile(d *Distribution, known []float64, most int, leastSecond float64) *Distribution {
	total, top := floats.Sum(d.Counts), float64(most)
	mean := movedTo(d.Mean, min(d.Mean.Value, top)).Clamped(0, top)
	free := make([]float64, max(len(known), min(most+1, len(d.Counts)+int(2*mean.Value)+2)))
	for k, count := range d.Counts {
		free[min(k, len(free)-1)] += count
	}
	floats.Sub(free[:len(known)], known)
	freeTotal := floats.Sum(free)
	target := min(max(d.SecondMoment.Value, leastSecond), mean.Value*top)
	if most == int(math.Round(total))-1 { // no network's second moment exceeds the square of Stanley's bound
		target = min(target, math.Pow(stanley(mean.Value*total/2), 2))
	}
	if freeTotal > 1e-9 {
		sumOfFree := func(moment float64, power int) float64 { return moment*total - interval.Moment(known, power) }
		tilt(free, sumOfFree(mean.Value, 1)/freeTotal, sumOfFree(target, 2)/freeTotal)
	}
	floats.Add(free[:len(known)], known)
	for len(free) > len(d.Counts) && free[len(free)-1] < 1e-12 {
		free = free[:len(free)-1]
	}
	tilted := interval.NewDistribution(free)
	for k := 0; k < len(free) && d.Low != nil; k++ {
		before, after := d.Share(k), tilted.CDF[k]
		tilted.Low, tilted.High = append(tilted.Low, min(before.Low, after)), append(tilted.High, max(before.High, after))
	}
	second := d.SecondMoment
	if second.Value > tilted.SecondMoment.Value {
		second = movedTo(second, tilted.SecondMoment.Value)
	}
	second = holding(second, tilted.SecondMoment.Value)
	if math.Abs(tilted.Mean.Value-mean.Value) > 1e-9*mean.Value {
		mean = holding(mean, tilted.Mean.Value)
	}
	tilted.Mean, tilted.Details = mean, d.Details
	tilted.SecondMoment = atLeast(second, squared(mean)).Clamped(min(leastSecond, second.Value), top*top)
	return tilted
}

// movedTo returns the estimate lowered to a value that is possible. Its interval reaches as far below that as it did.
func movedTo(e interval.Estimate, value float64) interval.Estimate {
	if value < e.Value {
		e.Value, e.Low = value, e.Low*value/e.Value
	}
	return e
}

func squared(e interval.Estimate) interval.Estimate {
	return interval.Estimate{Value: e.Value * e.Value, Low: e.Low * e.Low, High: e.High * e.High}
}

// atLeast raises each part of an estimate to that of another, where the other has it.
func atLeast(e, least interval.Estimate) interval.Estimate {
	raise := func(x, floor float64) float64 {
		if floor > x {
			return floor
		}
		return x
	}
	return interval.Estimate{Value: raise(e.Value, least.Value), Low: raise(e.Low, least.Low), High: raise(e.High, least.High), Note: e.Note}
}

// holding returns the estimate with another value, which its interval holds.
func holding(e interval.Estimate, value float64) interval.Estimate {
	return interval.Estimate{Value: value, Low: min(e.Low, value), High: max(e.High, value), Note: e.Note}
}

// tilt multiplies counts by exp(a·k + b·k²) to give them a mean and, as nearly as they can have it, a mean square.
// It keeps their sum. a and b minimise a convex dual, by Newton's method. Cost: O(len(counts)) a step.
func tilt(counts []float64, mean, square float64) {
	total, top := floats.Sum(counts), float64(len(counts)-1)
	mean = min(max(mean, 0), top)
	// Whole numbers with this mean have at least the variance of its two neighbours, and at most that of 0 and the top.
	fraction, variance := mean-math.Floor(mean), square-mean*mean
	least, most := fraction*(1-fraction), mean*(top-mean)
	if most-least < 1e-9 {
		clear(counts)
		counts[int(mean)], counts[int(math.Ceil(mean))] = 0, total*fraction
		counts[int(mean)] += total * (1 - fraction)
		return
	}
	const margin, faint = 1e-4, 1e-11
	variance = min(max(variance, least+margin*min(most-least, 1)), most-margin*(most-least))
	t := tilting{logs: make([]float64, len(counts)), chances: counts, mean: mean, spread: math.Sqrt(variance)}
	for k, count := range counts {
		t.logs[k] = math.Log(max(count, 0)/total + faint/math.Pow(1+math.Abs(t.standard(k)), 4))
	}
	t.solve()
	shiftMean(counts, mean)
	floats.Scale(total, counts)
}

// shiftMean moves a share of every chance one degree up or down, for what a tilt could not reach.
func shiftMean(chances []float64, mean float64) {
	last := len(chances) - 1
	for range last {
		gap := mean - interval.Moment(chances, 1)
		if math.Abs(gap) < 1e-10*(1+mean) {
			return
		}
		if gap < 0 {
			slices.Reverse(chances)
		}
		share := min(1, math.Abs(gap)/(1-chances[last]))
		for k := last - 1; k >= 0; k-- {
			chances[k+1], chances[k] = chances[k+1]+share*chances[k], (1-share)*chances[k]
		}
		if gap < 0 {
			slices.Reverse(chances)
		}
		if !(share >= 1) {
			return
		}
	}
}

// tilting is the dual problem, in the standard score z of the degree: the tilted z and z² − 1 must average 0.
type tilting struct {
	logs, chances []float64
	mean, spread  float64
}

func (t *tilting) standard(k int) float64 { return (float64(k) - t.mean) / t.spread }

// set tilts the chances, and returns the dual's value.
func (t *tilting) set(a, b float64) float64 {
	for k, log := range t.logs {
		z := t.standard(k)
		t.chances[k] = log + a*z + b*(z*z-1)
	}
	peak, sum := floats.Max(t.chances), 0.0
	for k, log := range t.chances {
		t.chances[k] = math.Exp(log - peak)
		sum += t.chances[k]
	}
	floats.Scale(1/sum, t.chances)
	return peak + math.Log(sum)
}

func (t *tilting) solve() {
	const mostSteps = 200
	a, b, value := 0.0, 0.0, t.set(0, 0)
	for range mostSteps {
		var m [5]float64 // the moments of z
		for k, chance := range t.chances {
			z := t.standard(k)
			m[1], m[2], m[3], m[4] = m[1]+chance*z, m[2]+chance*z*z, m[3]+chance*z*z*z, m[4]+chance*z*z*z*z
		}
		if math.Abs(m[1]) < 1e-12 && math.Abs(m[2]-1) < 1e-9 {
			return
		}
		aa, ab, bb := m[2]-m[1]*m[1]+1e-12, m[3]-m[1]*m[2], m[4]-m[2]*m[2]+1e-12
		determinant := max(aa*bb-ab*ab, 1e-12*aa*bb)
		stepA, stepB := (ab*(m[2]-1)-bb*m[1])/determinant, (ab*m[1]-aa*(m[2]-1))/determinant
		// No step multiplies a chance by more than e³⁰, which a faint tail could not bear.
		far := max(math.Abs(t.standard(0)), t.standard(len(t.logs)-1))
		length := min(1, 30/(math.Abs(stepA)*far+max(stepB, 0)*far*far+1e-300), 30/(math.Abs(stepB)+1e-300))
		for ; length > 1e-12; length /= 2 {
			if tried := t.set(a+length*stepA, b+length*stepB); tried <= value+1e-14 {
				a, b, value = a+length*stepA, b+length*stepB, tried
				break
			}
		}
	}
	t.set(a, b)
}
