package netio

import (
	"context"
	"math"
	"slices"

	"github.com/unsample/unsample/run"
)

var histogramTable = tableKind{content: "a degree and its count of nodes on each row", idColumns: 2,
	sheets: "histogram degrees"}

// ReadHistogram reads a table of degrees and counts from src.Ties, and returns the
// counts by degree. Rows of one degree add up. A degree above maxDegree is an error.
func ReadHistogram(ctx context.Context, src Source, maxDegree int, env run.Env) (counts []float64, err error) {
	l := newLoader(src, env)
	t, err := l.openTable(ctx, file{path: src.Ties}, histogramTable)
	if err != nil {
		return nil, err
	}
	defer t.close()
	if t.header == nil && !slices.ContainsFunc(t.head[0], hasDigit) {
		t.header, t.head = t.head[0], t.head[1:] // words cannot be data here; the rows then skip it as a repeat
	}
	columns, err := t.histogramColumns(src.Columns)
	if err != nil {
		return nil, err
	}
	err = t.each(ctx, func(line int, fields [][]byte) error {
		var values [2]float64
		for i, what := range []string{"degree", "count"} {
			cell := fields[columns[i]]
			value, ok := parseNumber(string(cell), false)
			if !ok || value < 0 || value != math.Trunc(value) || looksGrouped(cell) {
				return t.errorf(line, "the %s %q is not a plain whole number; write it without separators, "+
					"and leave out totals and shares", what, clip(cell))
			}
			values[i] = value
		}
		if values[0] > float64(maxDegree) {
			return t.errorf(line, "the degree %s is above the limit of %d; check the order of the columns",
				fields[columns[0]], maxDegree)
		}
		degree := int(values[0])
		counts = append(counts, make([]float64, max(0, degree+1-len(counts)))...)
		counts[degree] += values[1]
		return nil
	})
	return counts, err
}

// ReadCounts reads a table of labels and numbers, such as the size of each age band. Of src it uses how to read a file.
func ReadCounts(ctx context.Context, path string, src Source, env run.Env) (labels []string, counts []float64, err error) {
	kind := tableKind{content: "a label and a count on each row", idColumns: 1, sheets: "margins counts"}
	t, err := newLoader(src, env).openTable(ctx, file{path: path}, kind)
	if err != nil {
		return nil, nil, err
	}
	defer t.close()
	columns := t.dataColumns(2)
	if len(columns) != 2 {
		return nil, nil, t.errorf(0, "the file has %d columns; it should hold %s", len(columns), kind.content)
	}
	numbers := numberStyleOf(t.cells(columns[1]), t.separator != ',')
	err = t.each(ctx, func(line int, fields [][]byte) error {
		cell := string(fields[columns[1]])
		if count, ok := numbers.parse(cell); ok && count >= 0 {
			labels, counts = append(labels, string(fields[columns[0]])), append(counts, count)
		} else if t.header != nil || line != t.bodyLine {
			return t.errorf(line, "the count %q is not a number from 0 up", clip(cell))
		}
		return nil
	})
	return labels, counts, err
}

// looksGrouped reports whether a cell such as 1.000 could mean a thousand.
func looksGrouped(cell []byte) bool {
	return len(cell) > 4 && cell[len(cell)-4] == '.' && cell[0] != '0'
}

func (t *table) histogramColumns(chosen []string) ([]int, error) {
	if len(chosen) > 0 {
		return t.chosenColumns(chosen, 2)
	}
	named := func(names ...string) int {
		return slices.IndexFunc(t.header, func(cell string) bool { return slices.Contains(names, letters(cell)) })
	}
	degree, count := named("degree", "degrees", "deg", "k", "contacts"),
		named("count", "counts", "n", "freq", "frequency", "nodes")
	switch columns := t.dataColumns(2); {
	case degree >= 0 && count >= 0:
		return []int{degree, count}, nil
	case len(columns) != 2 || len(t.withRole(columns, sourceRole, targetRole)) == 2 ||
		t.header != nil && letters(t.header[columns[0]]) == "id":
		return nil, t.errorf(0, "a histogram holds %s; name the columns degree and count, "+
			"or give `columns=DEGREE,COUNT`", histogramTable.content)
	case degree == columns[1] || count == columns[0]:
		return []int{columns[1], columns[0]}, nil
	default:
		return columns, nil
	}
}
