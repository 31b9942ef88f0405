package cli

import (
	"fmt"
	"io"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/netio"
)

// plotDegrees draws each distribution of a group, and sums them up.
func plotDegrees(out io.Writer, group string, r *degree.Result) error {
	for _, side := range sidesOf(r) {
		title := strings.TrimSpace(side.Kind + " " + side.Name)
		if group != "" {
			title = strings.TrimSuffix("Group "+group+", "+title, ", ")
		}
		if title != "" {
			if _, err := fmt.Fprintf(out, "\n%s\n", netio.Printable(title)); err != nil {
				return err
			}
		}
		observed := r.Observed.Counts
		if r.Sides != nil {
			observed = side.Histogram(r.Observed.Sample.Network, r.Observed.Population)
		}
		if err := plotShares(out, observed, side.Counts); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintf(out, "\n%s\n", summarizeDegrees(r))
	return err
}

// plotShares draws the observed and estimated shares of nodes side by side, in bins that widen with the degree.
func plotShares(out io.Writer, observed, estimated []float64) error {
	const mostRows, barWidth = 16, 22
	size := max(len(observed), len(estimated))
	share := func(counts []float64, lo, hi int) float64 {
		return floats.Sum(counts[min(lo, len(counts)):min(hi, len(counts))]) / max(1, floats.Sum(counts))
	}
	var labels []string
	var shares [][2]float64
	tallest := 1e-9
	for lo := 0; lo < size; {
		hi := min(size, max(lo+1, int(math.Ceil(float64(lo)*math.Pow(float64(size)/4, 1.0/(mostRows-4))))))
		label := fmt.Sprint(lo)
		if hi > lo+1 {
			label += fmt.Sprint("-", hi-1)
		}
		pair := [2]float64{share(observed, lo, hi), share(estimated, lo, hi)}
		labels, shares, tallest, lo = append(labels, label), append(shares, pair), max(tallest, pair[0], pair[1]), hi
	}
	var rows [][]any
	for i, label := range labels {
		row := []any{label}
		for side, mark := range []string{"░", "█"} {
			bar := strings.Repeat(mark, int(math.Round(max(0, shares[i][side])/tallest*barWidth)))
			row = append(row, fmt.Sprintf("%5.1f%% %s", 100*shares[i][side], bar))
		}
		rows = append(rows, row)
	}
	return netio.WriteTable(out, netio.Aligned, netio.Table{Columns: []string{"degree", "sample", "estimate"}}, rows)
}
