package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

type statsFlags struct {
	modelFlags
	level  float64
	plugIn bool
	mixing string
}

const empirical = "empirical"

func (a *app) statsCommand() *cobra.Command {
	var f statsFlags
	command := &cobra.Command{
		Use:   "stats SAMPLE",
		Short: "Estimate statistics of the whole network",
		Long: `Estimate the ties, density, triangles, global clustering, eigencentralization and
degree assortativity of the whole network, with intervals. An ego sample supports
them all; other designs give what they can, and a whole network the exact values.

--method NAME gives Li et al.'s plug-in estimates under any link method that has
probabilities, and --method empirical their empirical ones. Neither has intervals.

` + sampleHelp + "\n\n" + designsHelp,
		Example: `  unsample stats sample-dir
  unsample stats ties.csv --sampled respondents.csv --nodes roster.csv --mixing gender --format json
  unsample stats network.csv --design whole`,
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			return a.stats(ctx, command, args[0], &f)
		}),
	}
	command.Flags().StringVar(&f.mixing, "mixing", "", "also estimate the ties between the values of this roster `attribute`")
	addLevelFlag(command, &f.level)
	command.Flags().BoolVar(&f.plugIn, "plug-in", false, "give plug-in estimates for the default method too")
	f.addFlags(command)
	return command
}

func (a *app) estimateStats(ctx context.Context, samples []*sample.Sample, chosen link.Method, f *statsFlags) (_ []*estimate.Stats, err error) {
	if allComplete(samples) || chosen != nil && chosen.Name() == method.Default && !f.plugIn {
		return estimate.GroupStatistics(ctx, samples, chosen, f.level, a.env)
	}
	var models []*link.Model
	if chosen != nil {
		if models, err = a.fit(ctx, chosen, samples); err != nil {
			return nil, err
		}
	}
	return sample.MapGroups(ctx, samples, "estimating", a.env, func(g int, env run.Env) (*estimate.Stats, error) {
		if chosen == nil || estimate.IsComplete(samples[g]) {
			return estimate.Empirical(ctx, samples[g], env)
		}
		return estimate.PlugIn(ctx, models[g], env)
	})
}

func (a *app) stats(ctx context.Context, command *cobra.Command, path string, f *statsFlags) (err error) {
	var chosen link.Method
	if f.method = strings.ToLower(f.method); f.method != empirical {
		if chosen, err = f.chosen(command); err != nil {
			return err
		}
	}
	if err := cmp.Or(asUsage(interval.CheckLevel(f.level)), f.source.settle(command, path), checkOutputs(f.source.Files(), a.output)); err != nil {
		return err
	}
	samples, err := a.load(ctx, &f.source)
	if err != nil {
		return err
	}
	results := make([]statsResult, len(samples))
	for g, s := range samples {
		if results[g] = (statsResult{Group: s.Group(), Method: f.method, Design: s.Design().Name(), Population: s.Population(), Level: f.level}); f.mixing != "" {
			if results[g].Mixing, err = estimate.MixingMatrix(s, f.mixing, f.level); err != nil {
				return err
			}
		}
	}
	stats, err := a.estimateStats(ctx, samples, chosen, f)
	if err != nil {
		return err
	}
	for g := range results {
		results[g].Stats = stats[g]
	}
	return a.writeResult(ctx, func(out io.Writer) error {
		if a.resultFormat() == netio.JSON {
			return writeJSONGroups(out, samples, func(out io.Writer, g int) error { return netio.WriteJSON(out, results[g]) })
		}
		w := netio.NewTableWriter(out, a.resultFormat(), netio.Table{Columns: []string{"statistic", "estimate", "low", "high", "note"}, Grouped: grouped(samples)})
		for _, r := range results {
			w.Group = r.Group
			if err := netio.WriteRows(w, r.rows()); err != nil {
				return err
			}
		}
		return w.Close()
	})
}

type statsResult struct {
	Group      string  `json:"group,omitempty"`
	Method     string  `json:"method"`
	Design     string  `json:"design"`
	Population int     `json:"population"`
	Level      float64 `json:"level"`
	*estimate.Stats
	Mixing *estimate.Mixing `json:"mixing,omitempty"`
}

func (r statsResult) rows() (rows [][]any) {
	add := func(name string, e interval.Estimate) {
		if !e.Defined() {
			e.Note = "undefined: " + e.Note
		}
		rows = append(rows, []any{name, e.Value, e.Low, e.High, e.Note})
	}
	for _, named := range r.List() {
		add(named.Name, *named.Estimate)
	}
	if m := r.Mixing; m != nil {
		for i, from := range m.Levels {
			for j := i; j < len(m.Levels); j++ {
				add(fmt.Sprintf("ties by %s: %s and %s", m.Attribute, from, m.Levels[j]), m.Ties[i][j])
			}
		}
	}
	return rows
}
