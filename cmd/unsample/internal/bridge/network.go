package bridge

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/statistic"
)

// Network is a network to send: a draw's only one, or that of one group.
type Network struct {
	graph.Network
	Group string
	// Sampled may list the nodes that were sampled.
	Sampled []graph.Node
}

// nodeSet identifies the nodes that were last sent. The networks of one sample share them.
type nodeSet struct {
	ids        *graph.IDs
	nodes      int
	attributes *graph.Attribute
}

// SendNetworks sends one draw: each group's nodes, unless the package has them already, and its ties.
func (h *Host) SendNetworks(networks []Network) error {
	h.networks.Lock()
	defer h.networks.Unlock()
	for i, n := range networks {
		if err := h.sendNetwork(n, i == len(networks)-1); err != nil {
			return err
		}
	}
	return nil
}

func (h *Host) sendNetwork(n Network, last bool) error {
	nodes := nodeSet{ids: n.IDs, nodes: n.Graph.Nodes()}
	if len(n.Attributes) > 0 {
		nodes.attributes = &n.Attributes[0]
	}
	if nodes != h.nodes {
		if err := h.send(message{Event: "nodes", Columns: h.nodeColumns(n)}); err != nil {
			return err
		}
		h.nodes = nodes
	}
	// The ends are rows of the nodes, counted from 0.
	sources, targets := make([]byte, 0, 4*n.Ties()), make([]byte, 0, 4*n.Ties())
	for tie := range n.All() {
		sources = binary.LittleEndian.AppendUint32(sources, uint32(tie.U))
		targets = binary.LittleEndian.AppendUint32(targets, uint32(tie.V))
	}
	return h.send(message{Event: "network", Group: n.Group, Last: last, Undirected: n.Arcs == nil, Columns: []column{
		{Name: "source", Type: int32Type, data: sources}, {Name: "target", Type: int32Type, data: targets},
	}})
}

// nodeColumns returns the ids, any group, who was sampled if that is known, and the attributes.
func (h *Host) nodeColumns(n Network) []column {
	size, ids := n.Graph.Nodes(), n.IDs.WithUnnamed()
	names := netio.Column{Name: "id", Texts: make([]string, size)}
	for v := range names.Texts {
		names.Texts[v] = ids.Name(graph.Node(v))
	}
	columns := []column{h.encodeLike(names, h.ids)}
	if n.Group != "" {
		groups := netio.Column{Name: netio.GroupColumn, Texts: slices.Repeat([]string{n.Group}, size)}
		columns = append(columns, h.encodeLike(groups, h.groups))
	}
	if n.Sampled != nil {
		sampled := netio.Column{Name: "sampled", Ints: make([]int64, size)}
		for _, v := range n.Sampled {
			sampled.Ints[v] = 1
		}
		columns = append(columns, encode(sampled))
	}
	for i := range n.Attributes {
		a := &n.Attributes[i]
		c := h.encodeLike(attributeColumn(a, size, h.goesAsText(a.Name)), h.ofNodes(a.Name))
		for slices.ContainsFunc(columns, func(earlier column) bool { return earlier.Name == c.Name }) {
			c.Name += "_"
		}
		columns = append(columns, c)
	}
	return columns
}

// goesAsText reports whether an attribute came as text or whole numbers, which its levels give back exactly.
func (h *Host) goesAsText(attribute string) bool {
	at := h.ofNodes(attribute)
	return at >= 0 && h.sent[at].kind.Floats == nil
}

func attributeColumn(a *graph.Attribute, size int, asText bool) netio.Column {
	values := netio.Column{Name: a.Name}
	if a.Numbers == nil || asText {
		values.Texts = byNode(a, a.Levels, "", size)
	} else {
		values.Floats = byNode(a, a.Numbers, math.NaN(), size)
	}
	return values
}

func byNode[T any](a *graph.Attribute, levels []T, missing T, size int) []T {
	values := slices.Repeat([]T{missing}, size)
	for v, level := range a.Codes[:min(size, len(a.Codes))] {
		if level != graph.Missing {
			values[v] = levels[level]
		}
	}
	return values
}

// Statistic returns the function that the caller gave. It is first tried on a network, to learn its names.
func (h *Host) Statistic(ctx context.Context, trial graph.Network) (statistic.Statistic, error) {
	names, _, err := h.ask(ctx, trial)
	return statistic.Funcs(names, func(ctx context.Context, n graph.Network) ([]float64, error) {
		given, values, err := h.ask(ctx, n)
		if err == nil && !slices.Equal(given, names) {
			err = fmt.Errorf("the function gave the values %q for one network and %q for another; always give the same", names, given)
		}
		return values, err
	}), err
}

// ask has the package apply the caller's function to a network.
func (h *Host) ask(ctx context.Context, n graph.Network) (names []string, values []float64, err error) {
	h.networks.Lock()
	defer h.networks.Unlock()
	if err := h.sendNetwork(Network{Network: n}, true); err != nil {
		return nil, nil, err
	}
	select {
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	case reply := <-h.replies:
		for _, c := range reply.Columns {
			decoded, err := c.decode()
			if err != nil {
				return nil, nil, err
			}
			names, values = append(names, c.Name), append(values, decoded.Floats...)
		}
		return names, values, nil
	}
}
