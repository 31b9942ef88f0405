// Package trees trains and applies decision trees on features of one byte each:
// boosted trees over a linear logit, and random forests.
package trees

import (
	"slices"

	"github.com/unsample/unsample/internal/kernel"
)

// BlockRows is the number of rows in a Block.
const BlockRows = kernel.BlockRows

// Block holds the features of BlockRows rows, a feature at a time.
type Block []uint8

// NewBlock returns a block of zeros.
func NewBlock(features int) Block { return make(Block, features*BlockRows) }

// Column returns one feature of every row.
func (b Block) Column(feature int) []uint8 { return b[feature*BlockRows:][:BlockRows] }

// Table holds labelled, weighted rows.
type Table struct {
	// Columns holds each feature of every row.
	Columns [][]uint8
	Labels  []bool
	Weights []float32
}

// NewTable returns a table without rows.
func NewTable(features int) *Table { return &Table{Columns: make([][]uint8, features)} }

// Rows returns the number of rows.
func (t *Table) Rows() int { return len(t.Labels) }

// Append appends another table's rows.
func (t *Table) Append(other *Table) {
	for f := range t.Columns {
		t.Columns[f] = append(t.Columns[f], other.Columns[f]...)
	}
	t.Labels, t.Weights = append(t.Labels, other.Labels...), append(t.Weights, other.Weights...)
}

func pick[T any](values []T, rows []int32) []T {
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// Select returns a copy of the rows that keep accepts.
func (t *Table) Select(keep func(row int) bool) *Table {
	var rows []int32
	for row := range t.Rows() {
		if keep(row) {
			rows = append(rows, int32(row))
		}
	}
	selected := &Table{Labels: pick(t.Labels, rows), Weights: pick(t.Weights, rows)}
	for _, column := range t.Columns {
		selected.Columns = append(selected.Columns, pick(column, rows))
	}
	return selected
}

// Load copies the rows from the given one on into a block.
func (t *Table) Load(b Block, from int) {
	for f, column := range t.Columns {
		copy(b.Column(f), column[from:])
	}
}

// Predictor gives a value for each row of a block.
type Predictor interface {
	Predict(dst *[BlockRows]float32, b Block)
}

// Apply returns a predictor's value for every row.
func (t *Table) Apply(p Predictor) []float32 {
	values, block := make([]float32, t.Rows()), NewBlock(len(t.Columns))
	var some [BlockRows]float32
	for lo := 0; lo < t.Rows(); lo += BlockRows {
		t.Load(block, lo)
		p.Predict(&some, block)
		copy(values[lo:], some[:])
	}
	return values
}

// bins is the most groups into which training sorts a feature's values.
const bins = 32

// binned is a table's features, coarsened for training.
type binned struct {
	columns [][]uint8
	// thresholds[f][b] is the byte that separates bin b of feature f from the next.
	thresholds [][]uint8
}

// bin groups each feature's values into quantiles. Positive rows count for as
// much as all the others, so the bins are fine where they are.
func (t *Table) bin() binned {
	var b binned
	for _, column := range t.Columns {
		var counts [2][256]float64
		var totals [2]float64
		for row, x := range column {
			counts[side(t.Labels[row])][x]++
			totals[side(t.Labels[row])]++
		}
		var binOf [256]uint8
		var thresholds []uint8
		left, held, last := 2.0, 0.0, -1
		for x := range 256 {
			share := counts[0][x]/max(1, totals[0]) + counts[1][x]/max(1, totals[1])
			if share == 0 {
				continue
			}
			if last >= 0 && len(thresholds) < bins-1 && held+share/2 >= left/float64(bins-len(thresholds)) {
				// Midway, because new rows may fall between the values seen.
				thresholds, left, held = append(thresholds, uint8((last+x-1)/2)), left-held, 0
			}
			binOf[x], held, last = uint8(len(thresholds)), held+share, x
		}
		coarse := slices.Clone(column)
		for row, x := range coarse {
			coarse[row] = binOf[x]
		}
		b.columns, b.thresholds = append(b.columns, coarse), append(b.thresholds, thresholds)
	}
	return b
}

func side(label bool) int {
	if label {
		return 1
	}
	return 0
}
