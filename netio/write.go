package netio

import (
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/unsample/unsample/graph"
)

// WriteTies writes pairs as a table of source and target.
func WriteTies(ctx context.Context, out io.Writer, format Format, ids *graph.IDs, ties iter.Seq[graph.Pair]) error {
	w := NewTableWriter(out, format, Table{Columns: []string{"source", "target"}, Name: "ties"})
	for tie := range ties {
		w.ID(ids, tie.U)
		w.ID(ids, tie.V)
		if err := w.endRow(ctx); err != nil {
			return err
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

// WriteNodes writes the ids of nodes with their attributes.
func WriteNodes(ctx context.Context, out io.Writer, format Format, ids *graph.IDs, nodes iter.Seq[graph.Node], attributes []graph.Attribute) error {
	table := Table{Columns: []string{"id"}, Name: "nodes"}
	for _, attribute := range attributes {
		table.Columns = append(table.Columns, attribute.Name)
	}
	w := NewTableWriter(out, format, table)
	for v := range nodes {
		w.ID(ids, v)
		for i := range attributes {
			switch attribute, level := &attributes[i], attributes[i].Level(v); {
			case level == graph.Missing:
				w.Blank()
			case attribute.Numbers != nil && !isNumber(attribute.Levels[level]):
				w.Float(attribute.Numbers[level]) // it had a decimal comma
			default:
				w.Text(attribute.Levels[level])
			}
		}
		if err := w.endRow(ctx); err != nil {
			return err
		}
	}
	return w.Close()
}

// WriteRoster writes every node that has an id, with its attributes.
func WriteRoster(ctx context.Context, out io.Writer, format Format, network graph.Network) error {
	return WriteNodes(ctx, out, format, network.IDs, func(yield func(graph.Node) bool) {
		for v := range graph.Node(network.IDs.Len()) {
			if !yield(v) {
				return
			}
		}
	}, network.Attributes)
}

// WriteTable writes a small table. A cell is an int, a float64, nil for a missing value, or text.
func WriteTable(out io.Writer, format Format, table Table, rows [][]any) error {
	w := NewTableWriter(out, format, table)
	for _, row := range rows {
		for _, cell := range row {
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
		if err := w.EndRow(); err != nil {
			return err
		}
	}
	return w.Close()
}
