package cli

import (
	"encoding/json"
	"io"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/sample"
)

// statsResult is a table of estimates, with what is printed beside it.
type statsResult struct {
	samples []*sample.Sample
	table   unsample.Table
	// mixing is nil, or has a matrix for each group.
	mixing                []*estimate.Mixing
	method                string
	level                 float64
	wide                  bool
	assumptions, warnings []string
}

func (r *statsResult) write(out io.Writer, format netio.Format) error {
	switch {
	case format == netio.JSON && grouped(r.samples):
		groups := make([]object, len(r.samples))
		for g, s := range r.samples {
			groups[g] = append(object{{"group", s.Group()}}, r.object(g)...)
		}
		return netio.WriteJSON(out, append(object{{"groups", groups}}, caveats(r.assumptions, r.warnings)...))
	case format == netio.JSON:
		return netio.WriteJSON(out, append(r.object(0), caveats(r.assumptions, r.warnings)...))
	case r.wide:
		return r.writeWide(out, format)
	}
	return r.writeRows(out, format, []string{"statistic", "estimate", "low", "high", "note"}, func(g int) (rows [][]any) {
		for _, e := range r.estimates(g) {
			if !e.Defined() {
				e.Note = "undefined: " + e.Note
			}
			rows = append(rows, []any{e.name, e.Value, e.Low, e.High, e.Note})
		}
		return rows
	})
}

func (r *statsResult) object(g int) object {
	s := r.samples[g]
	o := object{{"method", r.method}, {"design", s.Design().Name()}, {"population", s.Population()}, {"level", r.level}}
	for i, name := range r.table.Names {
		o = append(o, field{name, r.table.Groups[g][i]})
	}
	if r.mixing != nil {
		o = append(o, field{"mixing", r.mixing[g]})
	}
	return o
}

type namedEstimate struct {
	name string
	interval.Estimate
}

func (r *statsResult) estimates(g int) (all []namedEstimate) {
	for i, name := range r.table.Names {
		all = append(all, namedEstimate{name, r.table.Groups[g][i]})
	}
	if r.mixing == nil {
		return all
	}
	return append(all, mixingRows(r.mixing[g])...)
}

// writeWide gives columns to every name that any group has, since groups differ in the values that they mix.
func (r *statsResult) writeWide(out io.Writer, format netio.Format) error {
	var columns []string
	places := map[string]int{}
	for g := range r.samples {
		for _, e := range r.estimates(g) {
			if _, placed := places[e.name]; !placed {
				places[e.name], columns = len(columns), append(columns, intervalColumns(e.name)...)
			}
		}
	}
	return r.writeRows(out, format, columns, func(g int) [][]any {
		row := make([]any, len(columns))
		for _, e := range r.estimates(g) {
			copy(row[places[e.name]:], []any{e.Value, e.Low, e.High})
		}
		return [][]any{row}
	})
}

func (r *statsResult) writeRows(out io.Writer, format netio.Format, columns []string, rows func(g int) [][]any) error {
	w := netio.NewTableWriter(out, format, netio.Table{Columns: columns, Grouped: grouped(r.samples)})
	for g, s := range r.samples {
		w.Group = s.Group()
		if err := netio.WriteRows(w, rows(g)); err != nil {
			return err
		}
	}
	return w.Close()
}

func intervalColumns(name string) []string { return []string{name, name + "_low", name + "_high"} }

// object is a JSON object whose keys are known only at run time, and keep their order.
type object []field

type field struct {
	key   string
	value any
}

// MarshalJSON implements json.Marshaler.
func (o object) MarshalJSON() ([]byte, error) {
	text := []byte("{")
	for i, f := range o {
		// A map of one entry spells the key and the value.
		entry, err := json.Marshal(map[string]any{f.key: f.value})
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, entry[1:len(entry)-1]...)
	}
	return append(text, '}'), nil
}
