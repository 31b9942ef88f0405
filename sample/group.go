package sample

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/unsample/unsample/graph"
)

// Group gathers one network of a survey by the ids of its nodes. Any id that it is given becomes a node.
type Group struct {
	name        string
	population  int
	ids         map[string]bool
	respondents []string
	answers     []Answer
	ties        [][2]string
	// attributes maps a name and an id to a value.
	attributes map[string]map[string]string
}

// Group starts a network. Its name is "" if it is the only one. A population of 0 means just the nodes given.
func (b *Builder) Group(name string, population int) *Group {
	g := &Group{name: name, population: population, ids: map[string]bool{}, attributes: map[string]map[string]string{}}
	b.groups = append(b.groups, g)
	return g
}

// Nodes adds members of the population.
func (g *Group) Nodes(ids ...string) {
	for _, id := range ids {
		g.ids[id] = true
	}
}

// Respondent adds a sampled node, and the alters that it named.
func (g *Group) Respondent(id string, answer Answer, alters ...string) {
	g.Nodes(id)
	g.respondents, g.answers = append(g.respondents, id), append(g.answers, answer)
	for _, alter := range alters {
		g.Tie(id, alter)
	}
}

// Tie adds a tie, a nomination or the next step of a walk.
func (g *Group) Tie(from, to string) {
	g.Nodes(from, to)
	g.ties = append(g.ties, [2]string{from, to})
}

// Attribute gives a node a value. An attribute is numeric if all its values are numbers.
func (g *Group) Attribute(id, name, value string) {
	if g.Nodes(id); g.attributes[name] == nil {
		g.attributes[name] = map[string]string{}
	}
	g.attributes[name][id] = value
}

// numbered returns the group's rows, with the named attributes.
func (g *Group) numbered(attributes []string) Rows {
	ids, _ := graph.NewIDs(slices.Collect(maps.Keys(g.ids)))
	node := func(id string) graph.Node {
		v, _ := ids.Lookup(id)
		return v
	}
	rows := Rows{Group: g.name, IDs: ids, Population: cmp.Or(g.population, ids.Len()), Answers: g.answers}
	for _, id := range g.respondents {
		rows.Sampled = append(rows.Sampled, node(id))
	}
	ties := make([]graph.Pair, len(g.ties))
	for i, tie := range g.ties {
		ties[i] = graph.Pair{U: node(tie[0]), V: node(tie[1])}
	}
	rows.Ties = [][]graph.Pair{ties}
	for _, name := range attributes {
		a := newAttribute(name, slices.Collect(maps.Values(g.attributes[name])))
		codes := map[string]int32{}
		for code, level := range a.Levels {
			codes[level] = int32(code)
		}
		a.Codes = slices.Repeat([]int32{graph.Missing}, ids.Len())
		for id, value := range g.attributes[name] {
			a.Codes[node(id)] = codes[value]
		}
		rows.Attributes = append(rows.Attributes, a)
	}
	return rows
}

// newAttribute returns an attribute with the levels of some values, and no codes yet.
func newAttribute(name string, values []string) graph.Attribute {
	a := graph.Attribute{Name: name, Levels: slices.Compact(slices.Sorted(slices.Values(values)))}
	numbers := map[string]float64{}
	for _, level := range a.Levels {
		number, err := strconv.ParseFloat(level, 64)
		if err != nil {
			return a
		}
		numbers[level] = number
	}
	slices.SortStableFunc(a.Levels, func(x, y string) int { return cmp.Compare(numbers[x], numbers[y]) })
	for _, level := range a.Levels {
		a.Numbers = append(a.Numbers, numbers[level])
	}
	return a
}
