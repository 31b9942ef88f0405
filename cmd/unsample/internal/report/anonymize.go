package report

import (
	"bufio"
	secure "crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/sample"
)

// anonymize puts the groups and their people in a secret order, and numbers the groups by it.
func (r *results) anonymize() {
	rng := rand.New(rand.NewChaCha8(secretOf(r.groups)))
	rng.Shuffle(len(r.groups), func(i, j int) { r.groups[i], r.groups[j] = r.groups[j], r.groups[i] })
	for i, g := range r.groups {
		if g.rank = rng.Perm(g.IDs.Len()); g.name != "" {
			g.name = fmt.Sprint("Group ", i+1)
		}
	}
}

// secretOf returns a key that the roster, the seed and the page do not give: a hash of who is tied to whom, so that
// the same survey gets the same page. Where a reader could try all the ways to name the picture, the key is random.
func secretOf(groups []*group) (key [sha256.Size]byte) {
	const safeBits = 128
	hash, bits := sha256.New(), 0.0
	buffer := bufio.NewWriter(hash) // writing to a hash never fails
	for i, g := range groups {
		for tie := range g.All() {
			record := binary.LittleEndian.AppendUint32(buffer.AvailableBuffer(), uint32(i))
			_, _ = buffer.Write(binary.LittleEndian.AppendUint64(record, uint64(tie.U)<<32|uint64(tie.V)))
		}
		bits += namingBits(g)
	}
	if _ = buffer.Flush(); bits < safeBits {
		_, _ = secure.Read(key[:]) // it never fails
		return key
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// namingBits bounds from below the log₂ of the number of networks that one picture could be, to a reader who knows
// who was sampled: by the ways to deal the observed degrees among the sampled, and among the rest.
func namingBits(g *group) (bits float64) {
	type class struct {
		sampled bool
		degree  int
	}
	inClass, inRole := map[class]float64{}, map[bool]float64{}
	for v := range graph.Node(g.IDs.Len()) {
		c := class{g.IsSampled(v), g.Graph.Degree(v)}
		inClass[c]++
		inRole[c.sampled]++
		bits += math.Log2(inRole[c.sampled] / inClass[c]) // one factor of the multinomial coefficients
	}
	return bits
}

// withOneMore returns the query whose answer shows the score at which that of q is cut off.
func withOneMore(q link.Query) link.Query {
	if q.PerNode > 0 {
		return link.Query{PerNode: q.PerNode + 1}
	}
	return link.Query{Top: q.Top + 1}
}

// aboveCutOff takes the answer to withOneMore(q), and returns the links that score above the first one that q leaves
// out. Among equal scores a list favours the lowest ids, so who made it in would betray their order.
func aboveCutOff(s *sample.Sample, links []link.Link, q link.Query) []link.Link {
	if q.PerNode == 0 {
		if len(links) <= q.Top {
			return links
		}
		cutOff := links[q.Top].Score
		return slices.DeleteFunc(links, func(l link.Link) bool { return l.Score <= cutOff })
	}
	// A link is in the lists of its ends that were not sampled, or of its sender alone.
	owners := func(l link.Link) []graph.Node {
		if s.Dyads().Directed {
			return []graph.Node{l.U}
		}
		return slices.DeleteFunc([]graph.Node{l.U, l.V}, s.IsSampled)
	}
	seen, cutOff := map[graph.Node]int{}, map[graph.Node]float64{}
	for _, l := range links {
		for _, owner := range owners(l) {
			if seen[owner]++; seen[owner] == q.PerNode+1 {
				cutOff[owner] = l.Score
			}
		}
	}
	return slices.DeleteFunc(links, func(l link.Link) bool {
		return !slices.ContainsFunc(owners(l), func(owner graph.Node) bool { return l.Score > cutOff[owner] })
	})
}
