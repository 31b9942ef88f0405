package features

import (
	"cmp"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/link/internal/egos"
	"github.com/unsample/unsample/sample"
)

const (
	mostAttributes = 12
	// mostClasses is the most values for which every pair of them gets a rate of its own.
	mostClasses = 127
	// numberClasses is the number of ranges into which numbers with more values are grouped.
	numberClasses = 12
	// profileBytes caps the tables of each node's leaning to each class.
	profileBytes = 128 << 20
)

// Attribute is a roster column that says something about ties.
type Attribute struct {
	*graph.Attribute
	// class groups the levels; rare ones share a class, and the last is for missing values.
	class   []uint8 // of each node
	classes int
	// level is -1 where missing, and rank is the node's percentile, 1 to 255, if the levels are numbers.
	level []int32
	rank  []uint8
	// sizes counts the nodes of each level.
	sizes []float64
}

// usefulAttributes returns, for each group, the attributes whose values are related to the ties seen
// over all groups, the strongest first. Leaving the others out means that they cannot add noise.
func usefulAttributes(samples []*sample.Sample) [][]*Attribute {
	type candidate struct {
		inGroups []*Attribute
		signal   float64
	}
	var candidates []candidate
	groups := float64(len(samples))
	columns := make([][]graph.Attribute, len(samples))
	for g, s := range samples {
		columns[g] = slices.DeleteFunc(s.ModelAttributes(), func(a graph.Attribute) bool {
			return s.Mode != nil && a.Name == s.Mode.Name
		})
	}
	for i := range columns[0] {
		var c candidate
		var skew float64
		for g, s := range samples {
			a := newAttribute(s, &columns[g][i])
			if c.inGroups = append(c.inGroups, a); len(a.Levels) > 0 {
				c.signal, skew = c.signal+a.measure(s)/groups, skew+a.skew(s)/groups
			}
		}
		// The largest of several z-scores is above 1 by chance.
		if c.signal > 1.2+2.3/math.Sqrt(groups) && skew < 0.5 {
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.signal, a.signal) })
	useful := make([][]*Attribute, len(samples))
	for _, c := range candidates[:min(len(candidates), mostAttributes)] {
		for g, a := range c.inGroups {
			useful[g] = append(useful[g], a)
		}
	}
	return useful
}

// skew returns the largest gap between a class's share of the egos and of the others, beyond chance. What
// is learnt from an attribute that only respondents have, or that marks them, would not hold for the others.
func (a *Attribute) skew(s *sample.Sample) (gap float64) {
	egos, others := float64(len(s.Sampled())), float64(s.Population()-len(s.Sampled()))
	gaps := make([]float64, a.classes)
	for v, class := range a.class {
		if s.IsSampled(graph.Node(v)) {
			gaps[class] += 1 / egos
		} else {
			gaps[class] -= 1 / others
		}
	}
	return max(0, max(slices.Max(gaps), -slices.Min(gaps))-0.5/math.Sqrt(min(egos, others)))
}

func newAttribute(s *sample.Sample, column *graph.Attribute) *Attribute {
	a := &Attribute{Attribute: column, class: make([]uint8, s.Population()), level: make([]int32, s.Population()),
		sizes: make([]float64, len(column.Levels))}
	known := 0.0
	for v := range a.level {
		if a.level[v] = column.Level(graph.Node(v)); a.level[v] != graph.Missing {
			a.sizes[a.level[v]]++
			known++
		}
	}
	classOf, rankOf, below := make([]uint8, len(a.sizes)), make([]uint8, len(a.sizes)), 0.0
	for level, size := range a.sizes {
		rankOf[level], below = uint8(1+254*(below+size/2)/(known+1)), below+size
	}
	// Numbers that few nodes share are measurements; the others may be codes.
	if a.Numbers != nil && len(a.sizes) > numberClasses && a.isMeasurement(s) {
		for level, rank := range rankOf {
			classOf[level] = uint8(int(rank) * numberClasses / 256)
		}
		a.classes = numberClasses + 1
	} else {
		bySize := make([]int, len(a.sizes))
		for level := range bySize {
			bySize[level] = level
		}
		slices.SortStableFunc(bySize, func(x, y int) int { return cmp.Compare(a.sizes[y], a.sizes[x]) })
		for place, level := range bySize {
			classOf[level] = uint8(min(place, mostClasses-1))
		}
		a.classes = min(len(bySize), mostClasses) + 1
	}
	if a.Numbers != nil && len(a.sizes) > 2 {
		a.rank = make([]uint8, s.Population())
	}
	for v, level := range a.level {
		if a.class[v] = uint8(a.classes - 1); level != graph.Missing {
			if a.class[v] = classOf[level]; a.rank != nil {
				a.rank[v] = rankOf[level]
			}
		}
	}
	return a
}

// isMeasurement tells an age from a dormitory's number: unless ties join equal
// values far more often than neighbouring ones, the values' order is what matters.
func (a *Attribute) isMeasurement(s *sample.Sample) bool {
	var equal, next, equalPairs, nextPairs float64
	for tie := range s.Graph.All() {
		if u, v := a.level[tie.U], a.level[tie.V]; min(u, v) != graph.Missing {
			equal, next = equal+indicator(u == v), next+indicator(u-v == 1 || v-u == 1)
		}
	}
	for level, size := range a.sizes {
		if equalPairs += size * (size - 1) / 2; level > 0 {
			nextPairs += size * a.sizes[level-1]
		}
	}
	return equal < 10 || equal*nextPairs < 2*(next+1)*equalPairs
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// measure returns the largest z-score among tests of whether ties join equal
// values, near values, or particular classes, and whether classes differ in degree.
func (a *Attribute) measure(s *sample.Sample) float64 {
	counts, ends, levelEnds := make([]float64, a.classes*a.classes), make([]float64, a.classes), make([]float64, len(a.sizes))
	var ties, equal, known, sum, squares, products float64
	for tie := range s.Graph.All() {
		u, v := a.class[tie.U], a.class[tie.V]
		counts[int(min(u, v))*a.classes+int(max(u, v))]++
		ends[u]++
		ends[v]++
		ties++
		if x, y := a.level[tie.U], a.level[tie.V]; min(x, y) != graph.Missing {
			levelEnds[x]++
			levelEnds[y]++
			if known, equal = known+1, equal+indicator(x == y); a.rank != nil {
				x, y := float64(a.rank[tie.U]), float64(a.rank[tie.V])
				sum, squares, products = sum+x+y, squares+x*x+y*y, products+2*x*y
			}
		}
	}
	chance := 0.0
	for _, count := range levelEnds {
		chance += count * count / (4*known*known + 1e-9)
	}
	z := 2 * (math.Sqrt(equal) - math.Sqrt(known*chance)) / math.Sqrt(max(1-chance, 0.05))
	if r := graph.Correlation(2*known, sum, squares, products); !math.IsNaN(r) {
		z = max(z, r*math.Sqrt(known))
	}
	return max(math.Abs(z)*indicator(z > 0 || len(a.sizes) <= numberClasses), a.mixingZ(counts, ends, ties), a.degreeZ(s))
}

// chiZ turns a chi-squared statistic into a z-score (Wilson and Hilferty 1931).
func chiZ(statistic, freedom float64) float64 {
	if freedom < 1 {
		return 0
	}
	return (math.Cbrt(statistic/freedom) - 1 + 2/(9*freedom)) / math.Sqrt(2/(9*freedom))
}

func (a *Attribute) mixingZ(counts, ends []float64, ties float64) float64 {
	var statistic, cells float64
	for i := range a.classes {
		for j := i; j < a.classes; j++ {
			if expected := ends[i] * ends[j] / (2 * ties) / (1 + indicator(i == j)); expected >= 5 {
				statistic, cells = statistic+math.Pow(counts[i*a.classes+j]-expected, 2)/expected, cells+1
			}
		}
	}
	return chiZ(statistic/2, cells) // ties of one ego are not independent
}

// degreeZ is an analysis of variance of how often the nodes of each class were named.
func (a *Attribute) degreeZ(s *sample.Sample) float64 {
	sizes, sums := make([]float64, a.classes), make([]float64, a.classes)
	var n, total, squares, between, groups float64
	for v, class := range a.class {
		if !s.IsSampled(graph.Node(v)) {
			x := math.Sqrt(float64(s.Graph.Degree(graph.Node(v))))
			sizes[class], sums[class], n, total, squares = sizes[class]+1, sums[class]+x, n+1, total+x, squares+x*x
		}
	}
	for class, size := range sizes {
		if size > 0 {
			between, groups = between+size*math.Pow(sums[class]/size-total/n, 2), groups+1
		}
	}
	return chiZ(between/(squares/n-total*total/(n*n)+1e-9)/2, groups-1)
}

// attributeView is what one set of egos shows of an attribute. Its bytes are log
// rates, eight to a doubling, relative to what the degrees alone would give.
type attributeView struct {
	*Attribute
	mixing []int8 // for each pair of classes
	// profile holds, for each node and class, how much more the node is named by that class than its own class is.
	profile []int8
	// activity is the mean degree of each class.
	activity []uint8
}

func logRatio(x float64) int8 { return int8(min(max(int(logByte(float32(x)))-logOne, -60), 60)) }

// view shrinks each pair of classes to a model in which a tie either stays in its class or ignores classes.
func (a *Attribute) view(workers int, rows egos.Rows, sources kernel.Pattern, withProfile bool) attributeView {
	k := a.classes
	counts, egoEnds, ends, sizes := make([]float64, k*k), make([]float64, k), make([]float64, k), make([]float64, k)
	total := float64(len(rows.Namers.Index)) + 1e-9
	for _, ego := range rows.Sampled() {
		for _, v := range rows.Graph.Neighbors(ego) {
			counts[int(a.class[ego])*k+int(a.class[v])]++
			egoEnds[a.class[ego]]++
			ends[a.class[v]]++
		}
	}
	for _, class := range a.class {
		sizes[class]++
	}
	view := attributeView{Attribute: a, mixing: make([]int8, k*k), activity: make([]uint8, k)}
	shares, stays, chance, meanNamed := make([]float64, k), 0.0, 0.0, total/float64(rows.Population())
	for i := range k {
		relative := (ends[i] + egoEnds[i]/4 + 15) / (sizes[i]*meanNamed*1.25 + 15)
		view.activity[i], shares[i] = logByte(float32(relative*relative)), relative*sizes[i]/float64(rows.Population())+1e-9
		stays, chance = stays+counts[i*k+i]/total, chance+egoEnds[i]/total*shares[i]
	}
	homophily := min(max((stays-chance)/max(1-chance, 1e-9), 0), 0.99)
	rates := make([]float64, k*k)
	for i := range k {
		for j := range k {
			prior := 1 - homophily + homophily*indicator(i == j)/shares[i]
			expected, strength := egoEnds[i]*shares[j]+egoEnds[j]*shares[i], 8*(1+indicator(i == j))
			rates[i*k+j] = prior * (counts[i*k+j] + counts[j*k+i] + strength) / (prior*expected + strength)
			view.mixing[i*k+j] = logRatio(rates[i*k+j])
		}
	}
	if !withProfile {
		return view
	}
	view.profile = make([]int8, rows.Population()*k)
	par.Sweep(workers, rows.Population(), 1024, func(_, lo, hi int) {
		strength, named := 1.5, make([]float64, k)
		for v := lo; v < hi; v++ {
			namers := sources.Row(v)
			for _, ego := range namers {
				named[a.class[rows.Sampled()[ego]]]++
			}
			for class, count := range named {
				expected := float64(len(namers)) * egoEnds[class] / total * rates[class*k+int(a.class[v])]
				view.profile[v*k+class], named[class] = logRatio((count+strength)/(expected+strength)), 0
			}
		}
	})
	return view
}
