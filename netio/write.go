package netio

import (
	"context"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/sample"
)

// Tie is a pair to write. Its score is written only if its network has a ScoreName.
type Tie struct {
	graph.Pair
	Score    float64
	Observed bool
}

// Network is a network to write: one of a survey's groups, or its only one.
type Network struct {
	// Sample gives the group, the nodes and their attributes.
	Sample *sample.Sample
	Ties   iter.Seq[Tie]
	// Everyone lists the nodes without an id too, as unnamed-1 and so on.
	Everyone  bool
	ScoreName string
	// WalkStarts are the places of the first steps of the second and later walks.
	WalkStarts []int
}

// Plain returns ties without scores.
func Plain(pairs iter.Seq[graph.Pair]) iter.Seq[Tie] {
	return func(yield func(Tie) bool) {
		for pair := range pairs {
			if !yield(Tie{Pair: pair}) {
				return
			}
		}
	}
}

// Observed returns the ties of samples, their nominations if they have any, or the steps of a walk.
func Observed(samples []*sample.Sample) (networks []Network) {
	for _, s := range samples {
		n := Network{Sample: s, Ties: Plain(s.All())}
		if s.Traits().Steps {
			n.Ties, n.WalkStarts = Plain(slices.Values(s.Steps())), s.WalkStarts()
		} else if s.Nominations() != nil {
			n.Ties = Plain(s.Nominations().All())
		}
		networks = append(networks, n)
	}
	return networks
}

func (n Network) ids() *graph.IDs {
	if n.Everyone {
		return n.Sample.IDs.WithUnnamed()
	}
	return n.Sample.IDs
}

const walkColumn = "walk"

// WriteNetworks writes GraphML or GEXF or, in any other format, a table of source and target.
func WriteNetworks(ctx context.Context, out io.Writer, format Format, networks []Network) error {
	if format.IsGraph() {
		return writeGraph(ctx, out, format, networks)
	}
	table := Table{Columns: []string{"source", "target"}, Name: "ties", Grouped: networks[0].Sample.Group() != ""}
	severalWalks := len(networks[0].WalkStarts) > 0
	if severalWalks {
		table.Columns = append(table.Columns, walkColumn)
	}
	w := NewTableWriter(out, format, table)
	for _, n := range networks {
		ids, step := n.ids(), 0
		w.Group = n.Sample.Group()
		for tie := range n.Ties {
			w.ID(ids, tie.U)
			w.ID(ids, tie.V)
			if step++; severalWalks {
				walk, _ := slices.BinarySearch(n.WalkStarts, step)
				w.Int(walk + 1)
			}
			if err := w.endRow(ctx); err != nil {
				return err
			}
		}
	}
	return w.Close()
}

// endRow is EndRow that also heeds cancellation.
func (w *TableWriter) endRow(ctx context.Context) error {
	if w.rows%1024 == 0 && w.err == nil {
		w.err = ctx.Err()
	}
	return w.EndRow()
}

// writeSampled writes the sampled nodes, in their order if that matters, with the answers that a folder's extras name.
func writeSampled(ctx context.Context, out io.Writer, samples []*sample.Sample, e extras) error {
	table := Table{Columns: []string{"id"}, Grouped: samples[0].Group() != ""}
	names := []string{e.Total, e.Weights, e.Strata, e.Clusters, e.WalkID}
	if samples[0].Traits().Steps {
		names[4] = "" // the ties have that column
	}
	table.Columns = append(table.Columns, slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return name == ""
	})...)
	w := NewTableWriter(out, CSV, table)
	for _, s := range samples {
		spec := s.Spec()
		w.Group = s.Group()
		for i, v := range spec.Sampled {
			w.ID(s.IDs, v)
			for col, name := range names {
				if name == "" {
					continue
				}
				a := sample.Answer{}
				if spec.Answers != nil {
					a = spec.Answers[i]
				}
				walk, _ := slices.BinarySearch(spec.WalkStarts, i+1)
				if cell := []any{a.Total, a.Weight, a.Stratum, a.Cluster, walk + 1}[col]; name == e.Total && !a.HasTotal {
					w.Blank()
				} else {
					w.cell(cell)
				}
			}
			if err := w.endRow(ctx); err != nil {
				return err
			}
		}
	}
	return w.Close()
}

// levelText returns a node's value, or "".
func levelText(a *graph.Attribute, v graph.Node) string {
	if level := a.Level(v); level != graph.Missing {
		return a.Levels[level]
	}
	return ""
}

// WriteRoster writes every node that has an id, with its attributes.
func WriteRoster(ctx context.Context, out io.Writer, format Format, samples ...*sample.Sample) error {
	table := Table{Columns: []string{"id"}, Name: "nodes", Grouped: samples[0].Group() != ""}
	for _, attribute := range samples[0].Attributes {
		table.Columns = append(table.Columns, attribute.Name)
	}
	w := NewTableWriter(out, format, table)
	for _, s := range samples {
		w.Group = s.Group()
		for v := range graph.Node(s.IDs.Len()) {
			w.ID(s.IDs, v)
			for i := range s.Attributes {
				if text := levelText(&s.Attributes[i], v); text == "" {
					w.Blank()
				} else {
					w.Text(text)
				}
			}
			if err := w.endRow(ctx); err != nil {
				return err
			}
		}
	}
	return w.Close()
}

// WriteTable writes a small table. A cell is an int, a float64, nil for a missing value, or text.
func WriteTable[Cell any](out io.Writer, format Format, table Table, rows [][]Cell) error {
	w := NewTableWriter(out, format, table)
	if err := WriteRows(w, rows); err != nil {
		return err
	}
	return w.Close()
}

// WriteRows writes whole rows, whose cells are as in WriteTable.
func WriteRows[Cell any](w *TableWriter, rows [][]Cell) error {
	for _, row := range rows {
		for _, cell := range row {
			w.cell(cell)
		}
		if err := w.EndRow(); err != nil {
			return err
		}
	}
	return nil
}

func (w *TableWriter) cell(cell any) {
	switch cell := cell.(type) {
	case int:
		w.Int(cell)
	case float64:
		w.Float(cell)
	case nil:
		w.Blank()
	default:
		w.Text(fmt.Sprint(cell))
	}
}
