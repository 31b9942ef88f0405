package graph

import (
	"iter"
	"slices"
	"strings"
)

// Network is a graph with the ids and attributes of its nodes.
type Network struct {
	// Graph holds the ties. In a directed network those are the pairs with an arc either way.
	Graph *Graph
	// Arcs is nil unless the network is directed.
	Arcs *Digraph
	// Mode is nil unless the network has two modes; see Dyads.
	Mode *Attribute
	// IDs name the first IDs.Len() nodes. Any later node is known only to exist.
	IDs        *IDs
	Attributes []Attribute
	// Origin says how a generated network can be made again; it is "" for any other.
	Origin string
}

// Numbered returns the network whose ids are its node numbers.
func Numbered(g *Graph, attributes ...Attribute) Network {
	return Network{Graph: g, IDs: NumberedIDs(g.Nodes()), Attributes: attributes}
}

// Bytes returns about how much memory the network holds.
func (n Network) Bytes() int64 {
	bytes := n.Graph.Bytes() + n.IDs.Bytes() + 4*int64(len(n.Attributes)*n.IDs.Len())
	if n.Arcs != nil {
		bytes += n.Arcs.Bytes()
	}
	return bytes
}

// Dyads says which of the network's pairs can be tied.
func (n Network) Dyads() Dyads { return Dyads{Directed: n.Arcs != nil, Mode: n.Mode} }

// Ties returns the number of ties, or of arcs if the network is directed.
func (n Network) Ties() int {
	if n.Arcs != nil {
		return n.Arcs.Arcs()
	}
	return n.Graph.Ties()
}

// All yields each tie, or each arc if the network is directed, in rising order.
func (n Network) All() iter.Seq[Pair] {
	if n.Arcs != nil {
		return n.Arcs.All()
	}
	return n.Graph.All()
}

// Has reports whether u and v are tied, or whether u points to v if the network is directed.
func (n Network) Has(u, v Node) bool {
	if n.Arcs != nil {
		return n.Arcs.Has(u, v)
	}
	return n.Graph.Has(u, v)
}

// WithArcs returns the directed network of the same nodes with the given arcs.
func (n Network) WithArcs(arcs *Digraph) Network {
	n.Graph, n.Arcs = arcs.Either(), arcs
	return n
}

// WithTies returns the network of the same nodes and dyads with the given ties, or arcs if it is directed.
func (n Network) WithTies(workers int, batches ...[]Pair) Network {
	if n.Arcs != nil {
		return n.WithArcs(NewDigraph(workers, n.Graph.Nodes(), batches...))
	}
	n.Graph = Build(workers, n.Graph.Nodes(), batches...)
	return n
}

// Keep returns the network of the ties, or arcs, that keep accepts. Without direction, keep must be symmetric.
func (n Network) Keep(keep func(u, v Node) bool) Network {
	if n.Arcs != nil {
		return n.WithArcs(n.Arcs.Filter(keep))
	}
	n.Graph = n.Graph.Filter(keep)
	return n
}

// Grow returns the network with isolated, nameless nodes added to make the given number.
func (n Network) Grow(nodes int) Network {
	if n.Graph = n.Graph.Grow(nodes); n.Arcs != nil {
		n.Arcs = n.Arcs.Grow(nodes)
	}
	return n
}

// Attribute returns the attribute with the given name, in any letter case, or nil.
func (n Network) Attribute(name string) *Attribute {
	for i := range n.Attributes {
		if strings.EqualFold(n.Attributes[i].Name, name) {
			return &n.Attributes[i]
		}
	}
	return nil
}

// Missing is the level of a node whose attribute is not known.
const Missing = -1

// Attribute is one column of a roster.
type Attribute struct {
	Name string
	// Levels are the distinct values, as they were written.
	Levels []string
	// Numbers are the values of the levels, rising, or nil unless all are numbers.
	Numbers []float64
	// Codes give each named node's index in Levels, or Missing.
	Codes []int32
}

// Level returns v's index in Levels, or Missing.
func (a *Attribute) Level(v Node) int32 {
	if int(v) >= len(a.Codes) {
		return Missing
	}
	return a.Codes[v]
}

// Pick returns the attribute of a network made of the given nodes, with only the levels that they have.
func (a *Attribute) Pick(nodes []Node) Attribute {
	picked := Attribute{Name: a.Name, Codes: make([]int32, len(nodes))}
	for i, v := range nodes {
		picked.Codes[i] = a.Level(v)
	}
	levels := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(picked.Codes))), func(level int32) bool { return level == Missing })
	for _, level := range levels {
		if picked.Levels = append(picked.Levels, a.Levels[level]); a.Numbers != nil {
			picked.Numbers = append(picked.Numbers, a.Numbers[level])
		}
	}
	for i, level := range picked.Codes {
		if at, found := slices.BinarySearch(levels, level); found {
			picked.Codes[i] = int32(at)
		}
	}
	return picked
}
