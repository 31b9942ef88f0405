package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// IDs are the text ids of nodes 0 to Len()-1. Ids are opaque: 007 is not 7.
// Nodes are numbered in a fixed order of their ids (whole numbers by value,
// then other text by length and bytes), so the order of the rows in a file
// cannot change a result.
type IDs struct {
	numbers []int32 // ids that are small whole numbers cost four bytes
	texts   []string
	// prefix, if set, names the nodes from Len() on.
	prefix string
}

// NumberedIDs returns the ids "0" to n-1.
func NumberedIDs(n int) *IDs {
	ids := &IDs{numbers: make([]int32, n)}
	for v := range ids.numbers {
		ids.numbers[v] = int32(v)
	}
	return ids
}

// NewIDs numbers distinct ids, and returns the node of each. Cost: O(n log n).
func NewIDs(names []string) (ids *IDs, nodes []Node) {
	ids = &IDs{}
	for _, name := range names {
		if code, ok := NumberCode([]byte(name)); ok {
			ids.numbers = append(ids.numbers, code>>1)
		} else {
			ids.texts = append(ids.texts, name)
		}
	}
	slices.Sort(ids.numbers)
	slices.SortFunc(ids.texts, compareIDs)
	nodes = make([]Node, len(names))
	for i, name := range names {
		nodes[i], _ = ids.Lookup(name)
	}
	return ids, nodes
}

// Texts returns the ids that are not small whole numbers. The caller must not change them.
func (ids *IDs) Texts() []string { return ids.texts }

// WithUnnamed returns ids that call the later nodes unnamed-1, unnamed-2 and so on, or the like if such ids are taken.
func (ids *IDs) WithUnnamed() *IDs {
	all := &IDs{ids.numbers, ids.texts, "unnamed-"}
	for slices.ContainsFunc(ids.texts, func(id string) bool { return strings.HasPrefix(id, all.prefix) }) {
		all.prefix += "-"
	}
	return all
}

// Len returns the number of ids.
func (ids *IDs) Len() int { return len(ids.numbers) + len(ids.texts) }

// Bytes returns about how much memory the ids hold.
func (ids *IDs) Bytes() int64 { return int64(4*len(ids.numbers) + 32*len(ids.texts)) }

// Append appends the id of v to dst.
func (ids *IDs) Append(dst []byte, v Node) []byte {
	if int(v) < len(ids.numbers) {
		return strconv.AppendInt(dst, int64(ids.numbers[v]), 10)
	}
	if int(v) >= ids.Len() {
		return strconv.AppendInt(append(dst, ids.prefix...), int64(int(v)-ids.Len()+1), 10)
	}
	return append(dst, ids.texts[int(v)-len(ids.numbers)]...)
}

// Name returns the id of v.
func (ids *IDs) Name(v Node) string { return string(ids.Append(nil, v)) }

// Lookup returns the node with the given id. Cost: O(log n).
func (ids *IDs) Lookup(id string) (Node, bool) {
	if code, ok := NumberCode([]byte(id)); ok {
		at, found := slices.BinarySearch(ids.numbers, code>>1)
		return Node(at), found
	}
	at, found := slices.BinarySearchFunc(ids.texts, id, compareIDs)
	return Node(len(ids.numbers) + at), found
}

func compareIDs(a, b string) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return strings.Compare(a, b)
}
