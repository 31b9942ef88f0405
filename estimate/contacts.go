package estimate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// MixingBy estimates the ties between classes. From the diaries of anonymous alters it gives a contact matrix too.
func MixingBy(s *sample.Sample, by Classes, level float64, env run.Env) (*Mixing, error) {
	if err := by.Check(); err != nil {
		return nil, err
	}
	classes, err := by.ofNodes(s)
	switch {
	case err != nil:
		return nil, err
	case s.Anonymous():
		return contactMatrix(s, by, classes, level, env)
	case by.AlterColumns != nil || by.Margins != nil:
		return nil, run.OptionErrorf("mixing", "`alter-column` and `margins` are for diaries of `anonymous` alters; "+
			"where alters have ids, the roster gives their classes")
	case by.Bands != nil:
		network := s.Network
		network.Attributes = slices.Clone(s.Attributes)
		*network.Attribute(by.Attribute) = *classes
		s = sample.Assemble(network, s.Spec())
	}
	return MixingMatrix(s, by.Attribute, level)
}

// diaries hold each respondent's contacts by class.
type diaries struct {
	// byClass lists the diaries of each class of respondents, and weights sums theirs.
	byClass [][]diary
	weights []float64
	// margins are the sizes of the classes, or nil if the weights estimate them.
	margins []float64
	units   *units
	// unsampled is the share of the population that kept no diary.
	unsampled float64
}

type diary struct {
	weight   float64
	unit     int
	contacts []float64
}

// contactMatrix averages the two estimates of the contacts between two classes, one from the diaries of each,
// so that they balance (Wallinga, Teunis and Kretzschmar 2006). Cost: O(alters + respondents · classes + units · classes²).
func contactMatrix(s *sample.Sample, by Classes, classes *graph.Attribute, level float64, env run.Env) (*Mixing, error) {
	alters, err := by.ofAlters(s, classes.Levels)
	if err != nil {
		return nil, err
	}
	levels := alters.Levels
	if err := env.Afford("a contact matrix", 8*int64(len(levels))*int64(len(s.Sampled())), "use fewer `bands`"); err != nil {
		return nil, err
	}
	d := readDiaries(s, classes, alters, env)
	if class := slices.Index(d.weights, 0); class >= 0 {
		return nil, fmt.Errorf("no respondent with %s %s named an alter whose class is known, so that row of the contact "+
			"matrix cannot be estimated; join it with another class, as by `bands`", classes.Name, levels[class])
	}
	if by.Margins != nil {
		if d.margins, err = by.marginsOf(levels); err != nil {
			return nil, err
		}
		floats.Scale(float64(s.Population())/floats.Sum(d.margins), d.margins)
	}
	m := &Mixing{Attribute: classes.Name, Levels: levels}
	for i := range levels {
		m.Sizes = append(m.Sizes, interval.Number(d.size(i)))
		m.Ties = append(m.Ties, make([]interval.Estimate, len(levels)))
		m.Contacts = append(m.Contacts, make([]interval.Estimate, len(levels)))
		for j := range levels {
			m.Contacts[i][j] = d.cell(i, j, true).At(level)
			if m.Ties[i][j] = d.cell(min(i, j), max(i, j), false).At(level); i == j {
				m.Ties[i][j] = m.Ties[i][j].Scaled(0.5)
			}
		}
	}
	return m, nil
}

// readDiaries shares out the contacts whose class is not known like the others of the respondent's class.
// A class without any contact whose class is known gets no weight.
func readDiaries(s *sample.Sample, classes, alters *graph.Attribute, env run.Env) *diaries {
	count := len(alters.Levels)
	d := &diaries{byClass: make([][]diary, count), weights: make([]float64, count), units: unitsOf(s), unsampled: 1 - s.Rate()}
	contacts, unknownAlters := make([]float64, count*len(s.Sampled())), 0
	for a, respondent := range s.Alters().Of {
		if i, answered := slices.BinarySearch(s.Sampled(), respondent); answered && alters.Codes[a] != graph.Missing {
			contacts[i*count+int(alters.Codes[a])]++
		} else if answered {
			unknownAlters++
		}
	}
	reported, known, unknownRespondents := make([]float64, count), make([]float64, count), 0
	for i, weight := range design.Weights(s) {
		class, own := classes.Level(s.Sampled()[i]), contacts[i*count:(i+1)*count]
		if class == graph.Missing {
			unknownRespondents++
			continue
		}
		d.byClass[class] = append(d.byClass[class], diary{weight, d.units.of[i], own})
		d.weights[class] += weight
		reported[class], known[class] = reported[class]+weight*s.Reported(i), known[class]+weight*floats.Sum(own)
	}
	scale := float64(s.Population()) / floats.Sum(d.weights)
	for class, ofClass := range d.byClass {
		if d.weights[class] *= scale; known[class] == 0 && reported[class] > 0 {
			d.weights[class] = 0
		}
		for i := range ofClass {
			ofClass[i].weight *= scale
			floats.Scale(max(1, reported[class]/max(known[class], 1e-300)), ofClass[i].contacts)
		}
	}
	if unknownRespondents+unknownAlters > 0 {
		env.Warnf("the contact matrix leaves out %d respondents whose %s is missing, and shares out %d such alters "+
			"like the others", unknownRespondents, classes.Name, unknownAlters)
	}
	return d
}

func (d *diaries) size(class int) float64 {
	if d.margins != nil {
		return d.margins[class]
	}
	return d.weights[class]
}

// cell estimates the contacts from class i to class j, in all or for each person of i, with the linearised variance.
func (d *diaries) cell(i, j int, perPerson bool) (m interval.Measured) {
	influences, heaviest := make([]float64, len(d.units.stratum)), 0.0
	for _, pair := range [2][2]int{{i, j}, {j, i}} {
		from, to := pair[0], pair[1]
		half, mean := d.size(from)/d.weights[from]/2, 0.0
		for _, one := range d.byClass[from] {
			mean += one.weight * one.contacts[to] / d.weights[from]
		}
		m.Value += d.size(from) * mean / 2
		heaviest = max(heaviest, d.size(from)/float64(len(d.byClass[from]))/2)
		// With margins, how many respondents a class happens to have is of no account.
		if d.margins == nil {
			mean = 0
		}
		for _, one := range d.byClass[from] {
			influences[one.unit] += half * one.weight * (one.contacts[to] - mean)
		}
	}
	if perPerson && d.margins == nil {
		for _, one := range d.byClass[i] {
			influences[one.unit] -= one.weight * m.Value / d.weights[i]
		}
	}
	m.Spread = d.units.spread(influences).Scaled(math.Sqrt(d.unsampled))
	// One contact more could have been named, which keeps the interval of an empty cell open.
	m.AddVariance(max(0, 2*d.unsampled*heaviest*heaviest-m.Variance()))
	if perPerson {
		return m.Scaled(1 / d.size(i))
	}
	return m
}

// units are what was drawn independently: clusters or else respondents, within strata.
type units struct {
	// of gives each respondent's unit, stratum each unit's stratum, and sizes each stratum's units.
	of, stratum []int
	sizes       []float64
}

func unitsOf(s *sample.Sample) *units {
	u, strata, clusters := &units{}, map[string]int{}, map[[2]string]int{}
	for i := range s.Sampled() {
		answer := s.Answer(i)
		if _, met := strata[answer.Stratum]; !met {
			strata[answer.Stratum], u.sizes = len(u.sizes), append(u.sizes, 0)
		}
		key := [2]string{answer.Stratum, answer.Cluster}
		if _, met := clusters[key]; !met || !s.Clustered() {
			clusters[key], u.stratum = len(u.stratum), append(u.stratum, strata[answer.Stratum])
			u.sizes[strata[answer.Stratum]]++
		}
		u.of = append(u.of, clusters[key])
	}
	return u
}

// spread centres the units' influences within their strata. A stratum's only unit is left as it is.
func (u *units) spread(influences []float64) (spread interval.Spread) {
	means := make([]float64, len(u.sizes))
	for unit, influence := range influences {
		means[u.stratum[unit]] += influence / u.sizes[u.stratum[unit]]
	}
	for unit, influence := range influences {
		if size := u.sizes[u.stratum[unit]]; size > 1 {
			spread.Add(influence-means[u.stratum[unit]], size/(size-1))
		} else {
			spread.Add(influence, 1)
		}
	}
	return spread
}
