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

func (a *app) estimateStats(ctx context.Context, s *sample.Sample, chosen link.Method, f *statsFlags) (*estimate.Stats, error) {
	switch {
	case chosen == nil && !estimate.IsComplete(s):
		return estimate.Empirical(ctx, s, a.env)
	case estimate.IsComplete(s) || chosen.Name() == method.Default && !f.plugIn:
		return estimate.Statistics(ctx, s, chosen, f.level, a.env)
	}
	model, err := a.fit(ctx, chosen, s)
	if err != nil {
		return nil, err
	}
	return estimate.PlugIn(ctx, model, a.env)
}

func (a *app) stats(ctx context.Context, command *cobra.Command, path string, f *statsFlags) (err error) {
	var chosen link.Method
	if f.method = strings.ToLower(f.method); f.method != empirical {
		if chosen, err = f.chosen(command); err != nil {
			return err
		}
	}
	if err := cmp.Or(asUsage(interval.CheckLevel(f.level)), f.source.settle(command, path), checkOutputs(f.source.paths(), a.output)); err != nil {
		return err
	}
	s, err := a.load(ctx, &f.source)
	if err != nil {
		return err
	}
	result := statsResult{Method: f.method, Design: s.Design, Population: s.Population, Level: f.level}
	if f.mixing != "" {
		if result.Mixing, err = estimate.MixingMatrix(s, f.mixing, f.level); err != nil {
			return err
		}
	}
	if result.Stats, err = a.estimateStats(ctx, s, chosen, f); err != nil {
		return err
	}
	return a.writeResult(ctx, func(out io.Writer) error { return result.write(out, a.resultFormat()) })
}

type statsResult struct {
	Method     string        `json:"method"`
	Design     sample.Design `json:"design"`
	Population int           `json:"population"`
	Level      float64       `json:"level"`
	*estimate.Stats
	Mixing *estimate.Mixing `json:"mixing,omitempty"`
}

func (r statsResult) write(out io.Writer, format netio.Format) error {
	if format == netio.JSON {
		return netio.WriteJSON(out, r)
	}
	var rows [][]any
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
	return netio.WriteTable(out, format, netio.Table{Columns: []string{"statistic", "estimate", "low", "high", "note"}}, rows)
}
