package auto

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/trees"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/internal/features"
)

// typicalFeatures returns each feature's median over all pairs.
func typicalFeatures(e *trees.Table) []uint8 {
	typical := make([]uint8, len(e.Columns))
	for f, column := range e.Columns {
		var weights [256]float32
		var total float32
		for row, x := range column {
			weights[x], total = weights[x]+e.Weights[row], total+e.Weights[row]
		}
		for below := weights[0]; below < total/2 && typical[f] < 255; below += weights[typical[f]] {
			typical[f]++
		}
	}
	return typical
}

// lift is how much a group of features raises the logit above what typical values of them would give.
type lift struct {
	group   features.Group
	amounts [trees.BlockRows]float32
}

// lifts returns every group's lift for the rows of a block.
func (p *predictor) lifts(schema *features.Schema, block trees.Block) (all []lift) {
	var actual [trees.BlockRows]float32
	p.model.Predict(&actual, block)
	changed := slices.Clone(block)
	list := schema.List()
	for _, feature := range list {
		if feature.Group.Name == "" || slices.ContainsFunc(all, func(l lift) bool { return l.group == feature.Group }) {
			continue
		}
		copy(changed, block)
		schema.Neutralize(changed, list, feature.Group, p.typical)
		l := lift{group: feature.Group}
		p.model.Predict(&l.amounts, changed)
		for row := range l.amounts {
			l.amounts[row] = actual[row] - l.amounts[row]
		}
		all = append(all, l)
	}
	return all
}

// importance averages the lifts over up to a few thousand hidden ties.
func (p *predictor) importance(schema *features.Schema) (shares []link.Importance) {
	e, seen := &p.trained.Examples.Table, 0
	ties := e.Select(func(row int) bool {
		seen += int(indicator(e.Labels[row]))
		return e.Labels[row] && seen%(1+p.trained.Examples.Ties/2048) == 0
	})
	block, total := trees.NewBlock(len(p.typical)), 0.0
	for lo := 0; lo < ties.Rows(); lo += trees.BlockRows {
		ties.Load(block, lo)
		for g, l := range p.lifts(schema, block) {
			if lo == 0 {
				shares = append(shares, link.Importance{Feature: l.group.Name})
			}
			for _, amount := range l.amounts[:min(trees.BlockRows, ties.Rows()-lo)] {
				shares[g].Share += math.Abs(float64(amount))
				total += math.Abs(float64(amount))
			}
		}
	}
	for g := range shares {
		shares[g].Share /= cmp.Or(total, 1)
	}
	slices.SortStableFunc(shares, func(a, b link.Importance) int { return cmp.Compare(b.Share, a.Share) })
	return shares
}

// Explain names up to three groups of features that raise a pair's odds by a fifth or more, the strongest first.
func (s *scorer) Explain(pairs []graph.Pair, anonymous bool) (reasons []string) {
	const mostReasons, leastLift = 3, 0.18
	b := s.batch()
	defer s.batches.Put(b)
	for some := range slices.Chunk(slices.Clone(pairs), trees.BlockRows) {
		for i, p := range some {
			some[i] = s.arranged(p.U, p.V)
		}
		b.filler.Fill(b.block, some)
		lifts := s.lifts(s.view.Schema, b.block)
		order := make([]*lift, len(lifts))
		for row, p := range some {
			for g := range lifts {
				order[g] = &lifts[g]
			}
			slices.SortStableFunc(order, func(a, b *lift) int { return cmp.Compare(b.amounts[row], a.amounts[row]) })
			var phrases []string
			for _, l := range order {
				// Shared egos and nominations are always worth naming: they are what a reader can check.
				checkable := l.group == features.SharedEgos || l.group == features.Returned
				if !checkable && (l.amounts[row] <= leastLift || len(phrases) >= mostReasons) {
					continue
				}
				if phrase := s.phrase(l.group, p, anonymous); phrase != "" {
					phrases = append(phrases, phrase)
				}
			}
			reasons = append(reasons, cmp.Or(strings.Join(phrases, "; "), "nothing stands out"))
		}
	}
	return reasons
}

func (s *scorer) phrase(group features.Group, p graph.Pair, anonymous bool) string {
	named := func(v graph.Node) int { return s.sample.Graph.Degree(v) }
	if s.view.Ordered {
		named = func(v graph.Node) int { return len(s.sample.Arcs.In(v)) }
	}
	switch {
	case group.Attribute != nil:
		return attributePhrase(group.Attribute, p, anonymous)
	case group.Layer != nil:
		return s.layerPhrase(group.Layer, p)
	case group == features.Returned && !s.sample.Has(p.V, p.U):
		return ""
	case group == features.Returned:
		return "it would return a nomination"
	case group == features.SharedEgos:
		return link.SharedEgos(s.sample, p, anonymous)
	case group == features.RelatedEgos:
		return "named by egos in the same circle"
	case group == features.Position:
		return "close in the network's overall structure"
	case group == features.Degrees:
		return fmt.Sprintf("often named (%d and %d times)", max(named(p.U), named(p.V)), min(named(p.U), named(p.V)))
	}
	return "named by the kind of ego whose contacts are often tied"
}

func attributePhrase(a *graph.Attribute, p graph.Pair, anonymous bool) string {
	switch u, v := a.Level(p.U), a.Level(p.V); {
	case anonymous:
		return "their " + a.Name
	case min(u, v) == graph.Missing:
		return "a match in " + a.Name + " is likely"
	case u == v:
		return fmt.Sprintf("same %s (%s)", a.Name, a.Levels[u])
	default:
		return fmt.Sprintf("their %s (%s and %s)", a.Name, a.Levels[min(u, v)], a.Levels[max(u, v)])
	}
}

func (s *scorer) layerPhrase(layer *features.Layer, p graph.Pair) string {
	switch {
	case !layer.IsOther():
		return "the rank or strength of the nominations around them"
	case layer.Names(s.sample, p.U, p.V) || layer.Names(s.sample, p.V, p.U):
		return "tied in " + layer.Name
	}
	return "close in " + layer.Name
}
