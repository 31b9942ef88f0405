package netio

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"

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
	ties       pairStore
	lines      lineLog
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
	p := &part{Network: graph.Network{IDs: numbering.IDs, Origin: l.origin}, ties: l.ties, lines: l.lines, answers: map[graph.Node]*sample.Answer{}}
	lists := []*nodeList{l.roster, l.declared}
	if l.sampled != nil {
		for _, code := range l.sampled.drawn(l.Design.Traits().Adaptive) {
			if p.sampled = append(p.sampled, numbering.Node(code)); len(l.answers) > 0 {
				p.answers[numbering.Node(code)] = l.answersOf(code)
			}
		}
		if len(l.sampled.codes) == numbering.IDs.Len() && !l.Design.Traits().Egocentric || l.anonymous {
			lists = append(lists, l.sampled) // the respondents are all the nodes that are known
		}
	}
	for _, list := range lists {
		if list == nil {
			continue
		}
		for _, a := range list.attributes(numbering) {
			if list == l.roster || p.Attribute(a.Name) == nil {
				p.Attributes = append(p.Attributes, a)
			}
		}
	}
	p.ties.number(l.env.Cores(), numbering)
	l.ties = pairStore{}
	return p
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
			return nil, &Error{l.tiesName, all.lines.at(index), fmt.Errorf("%q of %s %s is tied to %q of %s %s, and no tie may cross groups; correct it, or leave `group` out",
				p.IDs.Name(within[tie.U]), l.column, p.label, q.IDs.Name(within[tie.V]), l.column, q.label)}
		}
		p.ties.add(graph.Pair{U: within[tie.U], V: within[tie.V]})
		p.lines.add(all.lines.at(index))
	}
	return parts, nil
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
