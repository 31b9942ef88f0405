package estimate

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Classes say how people are sorted for a mixing matrix.
type Classes struct {
	// Attribute is that of the nodes, or of the respondents.
	Attribute string
	// Bands are the rising lower ends of the classes of a numeric attribute. Without them each value is a class.
	Bands []float64
	// AlterColumns give the attribute of anonymous alters: by the first, or where that is missing by the mean of
	// the others, such as the ends of a guessed range. The default is the column named like the Attribute.
	AlterColumns []string
	// Margins are the population's counts or shares, by class or by bands that lie within the classes.
	Margins []Margin
}

// Margin is the size of a class. The label of a band starts with its lower end, as in 5, 5-9, [5,10) or 65+.
type Margin struct {
	Label string
	Count float64
}

// Check finds the faults that show without a sample.
func (c Classes) Check() error {
	for i, end := range c.Bands {
		if math.IsNaN(end) || math.IsInf(end, 0) || i > 0 && end <= c.Bands[i-1] {
			return run.OptionErrorf("bands",
				"`bands` are the lower ends of the classes, and must rise, as in `bands=0,5,18,65`")
		}
	}
	if len(c.Bands) > MostLevels {
		return run.OptionErrorf("bands", "there are %d `bands`, and a mixing matrix takes up to %d", len(c.Bands), MostLevels)
	}
	return nil
}

// bandLabels writes bands as [5,18), and the last as 65+.
func bandLabels(ends []float64) (labels []string) {
	for i, end := range ends[1:] {
		labels = append(labels, fmt.Sprintf("[%v,%v)", ends[i], end))
	}
	return append(labels, fmt.Sprintf("%v+", ends[len(ends)-1]))
}

// bandOf returns the place of a value's band, or Missing.
func bandOf(ends []float64, value float64) int32 {
	at, isEnd := slices.BinarySearch(ends, value)
	if math.IsNaN(value) {
		return graph.Missing
	} else if isEnd {
		return int32(at)
	}
	return int32(at) - 1
}

// numbersOf returns the values of a numeric attribute, with NaN for those missing.
func numbersOf(a *graph.Attribute) ([]float64, error) {
	if a.Numbers == nil && len(a.Levels) > 0 {
		text := slices.IndexFunc(a.Levels, func(level string) bool {
			_, err := strconv.ParseFloat(level, 64)
			return err != nil
		})
		return nil, fmt.Errorf("bands need numbers, and %s has the value %q; correct it, or name it with `missing`",
			a.Name, a.Levels[max(text, 0)])
	}
	numbers := slices.Repeat([]float64{math.NaN()}, len(a.Codes))
	for i, code := range a.Codes {
		if code != graph.Missing {
			numbers[i] = a.Numbers[code]
		}
	}
	return numbers, nil
}

// banded returns an attribute whose levels are the bands. The further columns stand in where the first is missing.
func banded(ends []float64, columns ...*graph.Attribute) (*graph.Attribute, error) {
	numbers := make([][]float64, len(columns))
	for c, column := range columns {
		var err error
		if numbers[c], err = numbersOf(column); err != nil {
			return nil, err
		}
	}
	a := &graph.Attribute{Name: columns[0].Name, Levels: bandLabels(ends), Codes: make([]int32, len(numbers[0]))}
	for i, value := range numbers[0] {
		sum, count := 0.0, 0.0
		for _, other := range numbers[1:] {
			if !math.IsNaN(other[i]) {
				sum, count = sum+other[i], count+1
			}
		}
		if math.IsNaN(value) {
			value = sum / count
		}
		if value < ends[0] {
			return nil, fmt.Errorf("%s has the value %v, below the first band; start `bands` lower, or name it with "+
				"`missing` if it stands for no answer", a.Name, value)
		}
		a.Codes[i] = bandOf(ends, value)
	}
	return a, nil
}

// relevelled returns an attribute with the given levels, in any letter case, and any others of its own after them.
// The further columns stand in where the first is missing.
func relevelled(levels []string, columns ...*graph.Attribute) *graph.Attribute {
	a := &graph.Attribute{Name: columns[0].Name, Levels: slices.Clone(levels)}
	a.Codes = slices.Repeat([]int32{graph.Missing}, len(columns[0].Codes))
	for _, column := range columns {
		places := make([]int32, len(column.Levels))
		for code, level := range column.Levels {
			if findLabel(a.Levels, level) < 0 {
				a.Levels = append(a.Levels, level)
			}
			places[code] = int32(findLabel(a.Levels, level))
		}
		for i, code := range column.Codes {
			if code != graph.Missing && a.Codes[i] == graph.Missing {
				a.Codes[i] = places[code]
			}
		}
	}
	return a
}

func findLabel(labels []string, label string) int {
	return slices.IndexFunc(labels, func(other string) bool { return strings.EqualFold(other, strings.TrimSpace(label)) })
}

// ofNodes returns the nodes' classes.
func (c Classes) ofNodes(s *sample.Sample) (*graph.Attribute, error) {
	if a := s.Attribute(c.Attribute); a != nil && c.Bands != nil {
		return banded(c.Bands, a)
	}
	return findAttribute(s, c.Attribute)
}

// ofAlters returns the anonymous alters' classes, which start with those of the respondents.
func (c Classes) ofAlters(s *sample.Sample, levels []string) (*graph.Attribute, error) {
	var all graph.Network
	if s.Alters() != nil {
		all.Attributes = s.Alters().Attributes
	}
	names := c.AlterColumns
	if len(names) == 0 {
		names = []string{c.Attribute}
	}
	var columns []*graph.Attribute
	for _, name := range names {
		column := all.Attribute(name)
		if column == nil {
			var present []string
			for _, a := range all.Attributes {
				present = append(present, a.Name)
			}
			return nil, run.OptionErrorf("alter-column", "the alters have no column %q; name the one with their %s by "+
				"`alter-column`; their rows have %s",
				name, c.Attribute, cmp.Or(strings.Join(present, ", "), "no other columns"))
		}
		if columns = append(columns, column); c.Bands == nil && len(column.Levels) > MostLevels {
			return nil, fmt.Errorf("the alters' %s has %d values; group them, as with `bands`", name, len(column.Levels))
		}
	}
	if c.Bands != nil {
		return banded(c.Bands, columns...)
	}
	return relevelled(levels, columns...), nil
}

var lowerEnd = regexp.MustCompile(`^\s*[\[(]?\s*(-?\d+(?:\.\d+)?)`)

// marginsOf returns the margins by class.
func (c Classes) marginsOf(levels []string) ([]float64, error) {
	sizes, startsBand := make([]float64, len(levels)), make([]bool, len(levels))
	for _, margin := range c.Margins {
		class, end := findLabel(levels, margin.Label), math.NaN()
		if found := lowerEnd.FindStringSubmatch(margin.Label); c.Bands != nil && found != nil {
			end, _ = strconv.ParseFloat(found[1], 64)
			class = int(bandOf(c.Bands, end))
		}
		if class < 0 {
			return nil, fmt.Errorf("the margin %q is none of the classes %s; correct `margins`",
				margin.Label, strings.Join(levels, ", "))
		}
		sizes[class] += margin.Count
		startsBand[class] = startsBand[class] || c.Bands == nil || end == c.Bands[class]
	}
	for class, size := range sizes {
		if !(size > 0) || math.IsInf(size, 0) || !startsBand[class] {
			return nil, fmt.Errorf("`margins` gives no size for the class %s; give a count above 0 for every class, "+
				"or for bands that start where the classes do", levels[class])
		}
	}
	return sizes, nil
}
