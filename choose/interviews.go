package choose

import (
	"context"

	"github.com/unsample/unsample/graph"
)

// chooseInterviews makes each unseen tie of each draw a prize, which either end can show, or only its sender if it
// is directed.
func chooseInterviews(ctx context.Context, t *task) ([]Pick, error) {
	c, seen := &cover{eligible: t.eligible}, t.sample
	for _, network := range t.draws {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for tie := range network.All() {
			named := int(max(tie.U, tie.V)) < t.sample.IDs.Len()
			if named && (seen.Has(tie.U, tie.V) || seen.IsKnown(tie.U, tie.V)) {
				continue
			}
			ends := []graph.Node{tie.U, tie.V}
			if network.Arcs != nil {
				ends = ends[:1]
			}
			c.add(1, ends)
		}
	}
	return c.greedy(ctx, t.Top, float64(len(t.draws)))
}
