package graph

import "slices"

// Network is a graph with the ids and attributes of its nodes.
type Network struct {
	Graph *Graph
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
	return n.Graph.Bytes() + n.IDs.Bytes() + 4*int64(len(n.Attributes)*n.IDs.Len())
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
