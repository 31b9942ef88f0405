package features

import (
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/trees"
)

// The features of the network's structure. The first ones are the channels, with those of diffusion as lifts.
// Of two that hold a value for each node, the first has the lower value or, where the order of a pair matters,
// that of the one who would name or of the first mode.
const (
	degreeProduct = iota + cosineChannel + 1
	firstDegree
	secondDegree
	firstNamerShare
	_
	firstNamerClustering
	_
	cosine
	overlap
	threeStepsCosine
	threeStepsLift
	voteLift
	firstDiffusionCosine
	structural = firstDiffusionCosine + diffusions
)

const diffusions = diffusion8 - diffusion2 + 1

// liftColumns says where the lift of each lifted channel goes.
var liftColumns = [len(lifted)]int{threeStepsLift, diffusion2, diffusion4, diffusion8, voteLift}

// The features of each attribute.
const (
	likeness = iota
	mixing
	profile
	activity
	perAttribute
)

// Group is a set of features that are explained together.
type Group struct {
	Name string
	// Attribute is set for the features of one attribute, and Layer for those of one relation.
	Attribute *graph.Attribute
	Layer     *Layer
}

// The groups of the features that come from the ties' structure.
var (
	SharedEgos  = Group{Name: "shared egos"}
	RelatedEgos = Group{Name: "related egos"}
	Position    = Group{Name: "latent position"}
	Degrees     = Group{Name: "degrees"}
	Namers      = Group{Name: "kinds of egos"}
	Returned    = Group{Name: "returned nominations"}
)

// Feature describes a column.
type Feature struct {
	Group Group
	// Rising says that a higher value can only make a tie more likely.
	Rising bool
	// Loose says that its effect may well be large, so that little evidence should move it.
	Loose bool
	// Quick says that a QuickScorer can use it.
	Quick bool
}

// List describes the columns: those of structure, of the layers, and of the attributes.
// After those comes one for all attributes together, which has no group.
func (s *Schema) List() []Feature {
	list := make([]Feature, structural)
	for f := range list {
		switch {
		case f <= closure || f == cosine || f == overlap:
			list[f].Group = SharedEgos
		case f < firstLatent || f >= threeStepsCosine:
			list[f].Group = RelatedEgos
		case f < degreeProduct:
			list[f].Group = Position
		case f <= secondDegree:
			list[f].Group = Degrees
		default:
			list[f].Group = Namers
		}
		list[f].Rising = list[f].Group != Namers
	}
	list[firstDegree].Rising = !s.Ordered // one who is often named may spread no more nominations over more people
	for _, f := range []int{common, s.nearness(), degreeProduct, firstDegree} {
		list[f].Quick = true
	}
	for _, layer := range s.Layers {
		list = append(list, layer.list()...)
	}
	for _, a := range s.Attributes {
		group := Group{Name: a.Name, Attribute: a.Attribute}
		rising := Feature{Group: group, Rising: true}
		list = append(list, Feature{Group: group}, Feature{Group: group, Rising: true, Quick: true}, rising, rising)
	}
	if len(s.Attributes) > 0 {
		list = append(list, Feature{Rising: true})
	}
	return list
}

// nearness returns the column that counts the shortest walks that can join an open pair, weighted by degree.
func (s *Schema) nearness() int {
	if s.mode != nil {
		return threeSteps
	}
	return allocation
}

// IsNear reports whether a row of a table has a walk that a shortlist would find.
func (s *Schema) IsNear(t *trees.Table, row int) bool { return t.Columns[s.nearness()][row] > 0 }

// firstAttribute returns the first column of the attributes.
func (s *Schema) firstAttribute() int {
	first := structural
	for _, layer := range s.Layers {
		first += len(layer.columns)
	}
	return first
}

// Neutralize sets a group's features in a block to their typical values.
func (s *Schema) Neutralize(block trees.Block, list []Feature, group Group, typical []uint8) {
	first := s.firstAttribute()
	for f, feature := range list {
		if feature.Group != group {
			continue
		}
		column, total := block.Column(f), block.Column(len(list)-1)
		kind := (f - first) % perAttribute
		for row, x := range column {
			if column[row] = typical[f]; f >= first && (kind == mixing || kind == profile) {
				total[row] = clampByte(int32(total[row]) + (int32(typical[f])-int32(x))/2)
			}
		}
	}
}

// perByte is the natural logarithm of the factor that one step of a logByte stands for.
const perByte = math.Ln2 / 8

// Prior returns the model before any label. Ties go with the degrees and with nearness, nominations are returned as
// often as among the respondents, and ties are as common as among the observed pairs. It changes floors.
func (s *Schema) Prior(floors []float32) trees.Linear {
	prior := trees.Linear{Floors: floors, Slopes: make([]float32, len(floors))}
	prior.Floors[degreeProduct], prior.Slopes[degreeProduct] = 0, perByte
	near := s.nearness()
	prior.Floors[near], prior.Slopes[near] = min(prior.Floors[near], float32(logByte(0.25))), 0.3*perByte
	logOdds := func(p float64) float64 { return math.Log(p / (1 - p)) }
	typical := float64(logByte(float32(s.density*float64(s.sample.Population()) + 0.5/s.sample.Rate())))
	prior.Intercept = float32(logOdds(s.density) - perByte*typical - 0.3)
	if s.Ordered {
		prior.Slopes[structural] = float32(max(0, logOdds(s.Reciprocity)-logOdds(s.density)-1) / flagStep)
	}
	return prior
}
