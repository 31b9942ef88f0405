package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/netio"
)

// degreesResult is what degrees prints, by group.
type degreesResult struct {
	method                degree.Method
	level                 float64
	groups                []string
	results               []*degree.Result
	assumptions, warnings []string
}

func (r *degreesResult) write(out io.Writer, format netio.Format) error {
	switch format {
	case netio.Aligned:
		for g, result := range r.results {
			if err := plotDegrees(out, r.groups[g], result); err != nil {
				return err
			}
		}
		return nil
	case netio.JSON:
		return r.writeJSON(out)
	}
	table := degreesTable(r.results[0])
	table.Grouped = r.groups[0] != ""
	w := netio.NewTableWriter(out, format, table)
	for g, result := range r.results {
		w.Group = r.groups[g]
		if err := writeDistributions(w, result); err != nil {
			return err
		}
	}
	return w.Close()
}

func (r *degreesResult) writeJSON(out io.Writer) error {
	groups := make([]json.RawMessage, len(r.results))
	for g, result := range r.results {
		var text bytes.Buffer
		table := degreesTable(result)
		table.About = r.about(g)
		w := netio.NewTableWriter(&text, netio.JSON, table)
		if err := cmp.Or(writeDistributions(w, result), w.Close()); err != nil {
			return err
		}
		groups[g] = text.Bytes()
	}
	if r.groups[0] == "" {
		_, err := out.Write(groups[0])
		return err
	}
	return netio.WriteJSON(out, object{{"groups", groups}, {"assumptions", r.assumptions}, {"warnings", r.warnings}})
}

// about heads the JSON of one group.
func (r *degreesResult) about(g int) (o object) {
	result, seen := r.results[g], r.results[g].Observed
	add := func(holds bool, key string, value any) {
		if holds {
			o = append(o, field{key, value})
		}
	}
	add(r.groups[g] != "", "group", r.groups[g])
	o = append(o, object{{"method", r.method.Name()}, {"design", seen.Design.Name()}, {"population", seen.Population}}...)
	add(seen.Rate != 0, "rate", seen.Rate)
	o = append(o, object{{"level", r.level}, {"mean", result.Mean}, {"second_moment", result.SecondMoment},
		{"largest_eigenvalue", result.LargestEigenvalue}, {"epidemic_threshold", result.EpidemicThreshold}}...)
	if b := result.Bounds; b != nil {
		o = append(o, object{{"eigenvalue_bounds", b}, {"threshold_bounds", [2]interval.Number{1 / b.Stanley, 1 / b.RootSecondMoment}}}...)
	}
	var sides object
	for _, side := range result.Sides {
		sides = append(sides, field{side.Name, object{{"mean", side.Mean}, {"second_moment", side.SecondMoment}}})
	}
	if sides != nil {
		o = append(o, field{result.Sides[0].Kind + "s", sides})
	}
	conditioning := result.Conditioning()
	add(conditioning != nil, "operator", conditioning)
	add(result.Details != nil, "fit", result.Details)
	add(r.groups[g] == "" && r.assumptions != nil, "assumptions", r.assumptions)
	add(r.groups[g] == "", "warnings", r.warnings)
	return o
}

func degreesTable(r *degree.Result) netio.Table {
	columns := []string{"degree", "count", "cdf", "cdf_low", "cdf_high"}
	if r.Sides != nil {
		columns = slices.Insert(columns, 0, r.Sides[0].Kind)
	}
	return netio.Table{Columns: columns, Name: "distribution"}
}

// sidesOf returns a result's sides, or its one distribution without a name.
func sidesOf(r *degree.Result) []degree.Side {
	if r.Sides == nil {
		return []degree.Side{{Distribution: r.Distribution}}
	}
	return r.Sides
}

func writeDistributions(w *netio.TableWriter, r *degree.Result) error {
	for _, side := range sidesOf(r) {
		for k, count := range side.Counts {
			if r.Sides != nil {
				w.Text(side.Name)
			}
			w.Int(k)
			share := side.Share(k)
			for _, value := range [4]float64{count, share.Value, share.Low, share.High} {
				w.Float(value)
			}
			if err := w.EndRow(); err != nil {
				return err
			}
		}
	}
	return nil
}

func summarizeDegrees(r *degree.Result) string {
	lines := []string{"Mean degree:         " + r.Mean.String()}
	if r.Sides == nil {
		lines = append(lines, "Mean squared degree: "+r.SecondMoment.String())
	}
	for _, side := range r.Sides {
		lines = append(lines, fmt.Sprintf("  %s %s: mean %s, mean square %s", side.Kind, side.Name, side.Mean, side.SecondMoment))
	}
	lines = append(lines, "Largest eigenvalue:  "+r.LargestEigenvalue.String(), "Epidemic threshold:  "+r.EpidemicThreshold.String())
	return strings.Join(lines, "\n")
}
