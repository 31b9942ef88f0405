package features

import (
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/trees"
)

// The features. The first ones are the channels, with those of diffusion as lifts.
const (
	DegreeProduct = iota + cosineChannel + 1
	degreeLow
	degreeHigh
	namerShareLow
	namerShareHigh
	namerClusteringLow
	namerClusteringHigh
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

// The two votes are sorted, so that the order of the nodes does not matter.
const voteLow = voteOfFirst

// Allocation is the feature of the resource allocation index.
const Allocation = allocation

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
	// Attribute is set for the features of one attribute.
	Attribute *graph.Attribute
}

// The groups of the features that come from ties alone.
var (
	SharedEgos  = Group{Name: "shared egos"}
	RelatedEgos = Group{Name: "related egos"}
	Position    = Group{Name: "latent position"}
	Degrees     = Group{Name: "degrees"}
	Namers      = Group{Name: "kinds of egos"}
)

// Feature describes a column.
type Feature struct {
	Group Group
	// Rising says that a higher value can only make a tie more likely.
	Rising bool
}

// Neutralize sets a group's features in a block to their typical values.
func Neutralize(block trees.Block, list []Feature, group Group, typical []uint8) {
	for f, feature := range list {
		if feature.Group != group {
			continue
		}
		column, total := block.Column(f), block.Column(len(list)-1)
		kind := (f - structural) % perAttribute
		for row, x := range column {
			if column[row] = typical[f]; f >= structural && (kind == mixing || kind == profile) {
				total[row] = clampByte(int32(total[row]) + (int32(typical[f])-int32(x))/2)
			}
		}
	}
}

// List describes the features that a View with these attributes has. After the
// attributes' own comes one for all of them together, which has no group.
func List(attributes []*Attribute) []Feature {
	list := make([]Feature, structural)
	for f := range list {
		switch {
		case f <= closure || f == cosine || f == overlap:
			list[f] = Feature{SharedEgos, true}
		case f < firstLatent || f >= threeStepsCosine:
			list[f] = Feature{RelatedEgos, true}
		case f < DegreeProduct:
			list[f] = Feature{Position, true}
		case f <= degreeHigh:
			list[f] = Feature{Degrees, true}
		default:
			list[f] = Feature{Namers, false}
		}
	}
	for _, a := range attributes {
		group := Group{a.Name, a.Attribute}
		list = append(list, Feature{group, false}, Feature{group, true}, Feature{group, true}, Feature{group, true})
	}
	if len(attributes) > 0 {
		list = append(list, Feature{Rising: true})
	}
	return list
}
