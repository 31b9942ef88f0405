package netio

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// part is one network of a survey, with its nodes numbered.
type part struct {
	label string
	graph.Network
	population int
	sampled    []graph.Node
	answers    map[graph.Node]*sample.Answer
	relation
	lines lineLog
	// others are the other relations and earlier waves.
	others []*relation
	alters *sample.Alters
}

// number gathers the nodes of all files, as one network.
func (l *loader) number() *part {
	everyone := &l.inTies
	if l.roster != nil {
		everyone = &l.roster.members
	} else if l.sampled != nil {
		for _, code := range l.sampled.codes {
			everyone.Add(code)
		}
	}
	numbering := l.ids.Number(everyone)
	p := &part{
		Network: graph.Network{IDs: numbering.IDs, Origin: l.origin}, relation: l.relation, lines: l.lines,
		answers: map[graph.Node]*sample.Answer{}, others: l.numberLayers(numbering,
			everyone), alters: l.numberAlters(numbering),
	}
	lists := []*nodeList{l.roster, l.declared, l.modes}
	if l.sampled != nil {
		for _, code := range l.sampled.drawn(l.Design.Traits().Adaptive) {
			if p.sampled = append(p.sampled, numbering.Node(code)); len(l.answers) > 0 {
				p.answers[numbering.Node(code)] = l.answersOf(code)
			}
		}
		if l.Design.Traits().Referrals || l.anonymous {
			lists = append(lists, l.sampled) // nothing is known of anyone else
		}
	}
	for _, list := range lists {
		if list == nil {
			continue
		}
		for _, a := range list.attributes(numbering, everyone, l.warnf) {
			if list == l.roster || p.Attribute(a.Name) == nil {
				p.Attributes = append(p.Attributes, a)
			}
		}
	}
	p.ties.number(l.env.Cores(), numbering)
	l.relation, l.layers = relation{}, nil
	return p
}

// numberLayers returns what the respondents said of known nodes in other relations and earlier waves, the largest of them.
func (l *loader) numberLayers(numbering *graph.Numbering, everyone *graph.CodeSet) (others []*relation) {
	const mostLayers = 16
	names := slices.SortedFunc(maps.Keys(l.layers), func(a, b string) int {
		return cmp.Or(l.layers[b].ties.count-l.layers[a].ties.count, strings.Compare(a, b))
	})
	for _, name := range values(names[:min(len(names), mostLayers)]) {
		layer, numbered := l.layers[name], &relation{name: name}
		for index, tie := range layer.ties.all {
			if everyone.Has(tie.U) && everyone.Has(tie.V) &&
				(l.sampled.has(tie.U) || l.sampled.has(tie.V) && !l.Directed && !l.nominations) {
				numbered.copyTie(graph.Pair{U: numbering.Node(tie.U), V: numbering.Node(tie.V)}, layer, index)
			}
		}
		if numbered.ties.count > 0 && !l.anonymous {
			others = append(others, numbered)
		}
	}
	return others
}

// splitGroups parts a network whose ids carry their groups. Cost: O(ties + nodes log nodes).
func (l *loader) splitGroups(all *part) ([]*part, error) {
	members, names := map[string][]graph.Node{}, map[string][]string{}
	for v := range graph.Node(all.IDs.Len()) {
		label, id := l.split(all.IDs.Name(v))
		members[label], names[label] = append(members[label], v), append(names[label], id)
	}
	labels, _ := graph.NewIDs(slices.Collect(maps.Keys(members)))
	parts := make([]*part, labels.Len())
	partOf, within := make([]*part, all.IDs.Len()), make([]graph.Node, all.IDs.Len())
	for i := range parts {
		p := &part{label: labels.Name(graph.Node(i)), answers: map[graph.Node]*sample.Answer{}}
		var nodes []graph.Node
		p.IDs, nodes = graph.NewIDs(names[p.label])
		ordered := make([]graph.Node, len(nodes))
		for j, v := range members[p.label] {
			partOf[v], within[v], ordered[nodes[j]] = p, nodes[j], v
		}
		for a := range all.Attributes {
			p.Attributes = append(p.Attributes, all.Attributes[a].Pick(ordered))
		}
		parts[i] = p
	}
	for _, v := range all.sampled {
		p := partOf[v]
		if p.sampled = append(p.sampled, within[v]); all.answers[v] != nil {
			p.answers[within[v]] = all.answers[v]
		}
	}
	for index, tie := range all.ties.all {
		p, q := partOf[tie.U], partOf[tie.V]
		if p != q {
			return nil, &Error{l.tiesName, all.lines.at(index),
				fmt.Errorf("%q of %s %s is tied to %q of %s %s, and no tie may cross groups; "+
					"correct it, or leave `group` out",
					p.IDs.Name(within[tie.U]), l.column, p.label, q.IDs.Name(within[tie.V]), l.column, q.label)}
		}
		p.copyTie(graph.Pair{U: within[tie.U], V: within[tie.V]}, &all.relation, index)
		p.lines.add(all.lines.at(index))
	}
	all.splitDetails(parts, partOf, within)
	return parts, nil
}

// splitDetails deals out a network's other relations and anonymous alters, given each node's part and its number there.
func (p *part) splitDetails(parts []*part, partOf []*part, within []graph.Node) {
	for i, other := range p.others {
		for _, q := range parts {
			q.others = append(q.others, &relation{name: other.name})
		}
		for index, tie := range other.ties.all {
			if q := partOf[tie.U]; q == partOf[tie.V] {
				q.others[i].copyTie(graph.Pair{U: within[tie.U], V: within[tie.V]}, other, index)
			}
		}
	}
	if p.alters == nil {
		return
	}
	places := map[*part][]graph.Node{}
	for alter, ego := range p.alters.Of {
		places[partOf[ego]] = append(places[partOf[ego]], graph.Node(alter))
	}
	for _, q := range parts {
		q.alters = &sample.Alters{}
		for _, alter := range places[q] {
			q.alters.Of = append(q.alters.Of, within[p.alters.Of[alter]])
		}
		for _, a := range p.alters.Attributes {
			q.alters.Attributes = append(q.alters.Attributes, a.Pick(places[q]))
		}
	}
}

// sharePopulation gives each group its ids, and deals out the nodes that have none so
// that the groups' sampling rates are as equal as their ids allow.
func sharePopulation(parts []*part, population int) {
	size := func(p *part, scale float64) float64 {
		return max(float64(p.IDs.Len()), scale*float64(cmp.Or(len(p.sampled), p.IDs.Len())))
	}
	const steps = 1 << 50
	scaleAt := func(step int) float64 { return float64(population) * float64(step) / steps }
	scale := scaleAt(sort.Search(steps, func(step int) bool {
		total := 0.0
		for _, p := range parts {
			total += size(p, scaleAt(step))
		}
		return total >= float64(population)
	}))
	due, dealt := 0.0, 0
	for i, p := range parts {
		if due += size(p, scale); i == len(parts)-1 {
			due = float64(population)
		}
		p.population = max(p.IDs.Len(), int(math.Round(due))-dealt)
		dealt += p.population
	}
}
