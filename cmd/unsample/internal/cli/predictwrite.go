package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/netio"
)

func (p *prediction) write(
	ctx context.Context, out io.Writer, format netio.Format, explain bool, parts func(func(foundLinks) error) error,
) error {
	if format.IsGraph() {
		return p.writeNetwork(ctx, out, format, parts)
	}
	table := netio.Table{Columns: []string{"source", "target", p.Models[0].Info.Scale.Column()}, Name: "pairs",
		About: p.About, Grouped: p.Models[0].Sample.Group() != ""}
	if explain {
		table.Columns = append(table.Columns, "reason")
	}
	w := netio.NewTableWriter(out, format, table)
	if err := p.Collect(ctx, parts, func(group int, links []link.Link) error {
		model := p.Models[group]
		w.Group = model.Sample.Group()
		for batch := range slices.Chunk(links, 1<<14) {
			var reasons []string
			if explain {
				reasons = model.Explain(batch, false)
			}
			for i, l := range batch {
				w.ID(model.Sample.IDs, l.U)
				w.ID(model.Sample.IDs, l.V)
				if w.Float32(l.Score); explain {
					w.Text(reasons[i])
				}
				if err := w.EndRow(); err != nil {
					return err
				}
			}
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		return nil
	}); err != nil {
		return err
	}
	return w.Close()
}

// writeNetwork writes the ties that are known, at a score of 1, and then those predicted.
func (p *prediction) writeNetwork(
	ctx context.Context, out io.Writer, format netio.Format, parts func(func(foundLinks) error) error,
) error {
	predicted := make([][]link.Link, len(p.Models))
	if err := p.Collect(ctx, parts, func(group int, links []link.Link) error {
		predicted[group] = append(predicted[group], links...)
		return nil
	}); err != nil {
		return err
	}
	var networks []netio.Network
	for g, m := range p.Models {
		s := m.Sample
		networks = append(networks, netio.Network{Sample: s, ScoreName: m.Info.Scale.Column(),
			Ties: func(yield func(netio.Tie) bool) {
				for pair := range s.Certain() {
					if m.Open.IsTie(pair.U, pair.V) && !yield(netio.Tie{Pair: pair, Score: 1, Observed: true}) {
						return
					}
				}
				for _, l := range predicted[g] {
					if m.Open.Has(l.U, l.V) && !s.IsKnown(l.U, l.V) && !yield(netio.Tie{Pair: l.Pair, Score: l.Score}) {
						return
					}
				}
			}})
	}
	return netio.WriteNetworks(ctx, out, format, networks)
}

func (p *prediction) writeEmbedding(out io.Writer, format netio.Format) error {
	ids, embedder := p.Models[0].Sample.IDs, p.Models[0].Scorer.(link.Embedder)
	positive, negative := embedder.Signature()
	table := netio.Table{Columns: []string{"id"}, Name: "nodes"}
	for k := range positive {
		table.Columns = append(table.Columns, fmt.Sprint("pos", k+1))
	}
	for k := range negative {
		table.Columns = append(table.Columns, fmt.Sprint("neg", k+1))
	}
	w := netio.NewTableWriter(out, format, table)
	for v := range graph.Node(ids.Len()) {
		w.ID(ids, v)
		for _, x := range embedder.Coordinates(v) {
			w.Float32(float64(x))
		}
		if err := w.EndRow(); err != nil {
			return err
		}
	}
	return w.Close()
}
