package features

import (
	"math"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/kernel"
)

// lifted lists the channels that are compared with what chance would give. A raw
// channel is 0 both for two nodes known to be far apart and for a node that nobody
// named; its lift, (channel + c) / (chance + c), is low for the first and 1 for the second.
var lifted = [...]int{threeSteps, diffusion2, diffusion4, diffusion8, voteOfFirst}

// egoTraits are what the node features need of each ego.
type egoTraits struct {
	degree, clustering []float32
	// votes is the total of each ego's resemblance to the others.
	votes []float32
	// If egos named nodes at random, a lifted channel would average the product of the two nodes' sums of masses.
	masses [][len(lifted)]float32
	// steadying is the c of each lift: a fraction of one typical term.
	steadying [len(lifted)]float32
}

func (t *egoTraits) weighChance(k *egoKernel) {
	const fraction, tiny = 0.07, 1e-12
	t.masses = make([][len(lifted)]float32, len(t.degree))
	var totals, squares, sums [len(lifted)]float64
	for a := range t.masses {
		lines, related := k.row(int32(a))
		var mass, sum, square [len(lifted)]float32
		for i, b := range related {
			line := (*[kernel.Line]float32)(lines.Data[i*kernel.Line:])
			for l, channel := range lifted {
				x := line[channel]
				mass[l], sum[l], square[l] = mass[l]+x*t.degree[b], sum[l]+x, square[l]+x*x
			}
		}
		t.masses[a] = mass
		for l := range lifted {
			totals[l] += float64(mass[l] * t.degree[a])
			sums[l], squares[l] = sums[l]+float64(sum[l]), squares[l]+float64(square[l])
		}
	}
	for l := range lifted {
		t.steadying[l] = float32(fraction * (squares[l] + tiny) / (sums[l] + tiny))
		scale := float32(1 / math.Sqrt(totals[l]+tiny))
		for a := range t.masses {
			t.masses[a][l] *= scale
		}
	}
}

// nodeTraits describe one node by the egos that named it.
type nodeTraits struct {
	masses                                     [len(lifted)]float32
	degree, namerShare, namerClustering, votes uint8
	// norms are the roots of the node's diffusion channels with itself.
	norms [diffusions]uint8
}

func (v *View) describeNode(described graph.Node) (node nodeTraits) {
	var shares, clustering, votes float32
	namers, traits, scale := v.sources.Row(int(described)), &v.traits, v.scale
	for _, a := range namers {
		shares, clustering, votes = shares+1/traits.degree[a], clustering+traits.clustering[a], votes+traits.votes[a]
		for l := range lifted {
			node.masses[l] += traits.masses[a][l]
		}
	}
	named := float32(len(namers))
	node.degree, node.namerShare = logByte((named+1)*scale), logByte(shares*scale)
	node.namerClustering, node.votes = logByte(clustering/max(1, named)), logByte(votes)
	return node
}
