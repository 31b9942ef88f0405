package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/diagnose"
	"github.com/unsample/unsample/netio"
)

const checkHelp = `Say how the files were read, and what looks wrong. Every command reads them alike.
Each column gets a role, and the flags are shown that would state those roles. Ids that are
not on the roster are listed with their nearest matches: --unmatched FILE saves that list,
and once you have reviewed it, --aliases FILE takes it back.

Layouts   a row for each tie; a row for each respondent (id, friend1, friend2, …, or a tick
          box for each person); an adjacency list; an adjacency matrix, with NA in the rows
          of those who did not answer
Tables    delimited text, Excel (FILE.xlsx#SHEET picks a sheet), Parquet, Stata, SPSS, JSON
Graphs    GraphML, GML, GEXF, Pajek, Matrix Market, UCINET DL, SNAP, KONECT, node-link JSON
Exports   Qualtrics, REDCap, SurveyCTO, Kobo, SIENA, RDSAT and contact diaries; egor, EgoWeb
          and Network Canvas, as a folder, a zip file or file by file

Any file may be compressed with gzip, zstd or bzip2.

`

func (a *app) checkCommand() *cobra.Command {
	var (
		source    sourceFlags
		unmatched string
	)
	command := &cobra.Command{
		Use:   "check SAMPLE",
		Short: "Say how the files were read, and what looks wrong",
		Long:  checkHelp + sampleHelp + "\n\n" + designsHelp,
		Example: `  unsample check survey.csv --nodes roster.csv
  unsample check survey.csv --nodes roster.csv --unmatched aliases.csv
  unsample check villages.dta --group village --missing 0 --format json
  unsample check network.graphml --design whole`,
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			if err := cmp.Or(source.settle(command, args[0]),
				checkOutputs(source.Files(), a.output, unmatched)); err != nil {
				return err
			}
			source.Stdin, source.Frames = a.stdin, a.console.host.Frames()
			a.console.muted = a.output == "" && a.format == "" // the result then shows the warnings in the same place
			survey, err := netio.Inspect(ctx, source.Source, a.env)
			if err != nil {
				return err
			}
			result := a.inspect(survey)
			return a.writeResultWith(ctx, func(out io.Writer) error { return a.writeInspection(out, result) }, unmatched,
				func(out io.Writer) error { return netio.WriteUnmatched(out, formatByName(unmatched), result.Unmatched) })
		}),
	}
	command.Flags().StringVar(&unmatched, "unmatched", "",
		"write the ids that are not on the roster to this `file`, for --aliases")
	source.addFlags(command)
	return command
}

// inspection is the result of check.
type inspection struct {
	netio.Findings
	// Flags would state the schemas.
	Flags       string   `json:"flags"`
	Passed      []string `json:"checks_passed"`
	Assumptions []string `json:"assumptions"`
}

func (a *app) inspect(survey *netio.Survey) *inspection {
	spell := a.console.spell
	result := &inspection{Findings: survey.Findings, Passed: []string{}}
	for _, finding := range diagnose.Check(survey.Samples) {
		switch finding.Severity {
		case diagnose.Passed:
			result.Passed = append(result.Passed, spell.of(finding.Text))
		case diagnose.Caution:
			result.Warnings = append(result.Warnings, finding.Text)
		case diagnose.Stop:
			result.Warnings = append(result.Warnings, "other commands stop here: "+finding.Text)
		}
	}
	var flags []string
	for _, option := range result.Stated() {
		flags = append(flags, spell.of(option.String()))
	}
	result.Flags, result.Warnings = strings.Join(flags, " "), spell.ofAll(result.Warnings)
	result.Assumptions = spell.ofAll(diagnose.Assumptions(survey.Samples))
	return result
}

func (r *inspection) lines(spell spelling) []string {
	lines := spell.ofAll(r.Sentences())
	for _, g := range r.Groups {
		lines = append(lines, fmt.Sprintf("Group %s: %s nodes, %s sampled, %s ties.", g.Group, count(g.Nodes),
			count(g.Sampled), count(g.Ties)))
	}
	for _, schema := range r.Schemas {
		lines = append(lines, fmt.Sprintf("Schema of %s (%s):", schema.File, schema.Holds))
		for _, line := range schema.Lines() {
			lines = append(lines, "  "+line)
		}
	}
	if r.Flags != "" {
		lines = append(lines, "Flags that state this: "+r.Flags)
	}
	lines = append(lines, r.Assumptions...)
	for _, passed := range r.Passed {
		lines = append(lines, "Checked: "+passed+".")
	}
	for _, warning := range r.Warnings {
		lines = append(lines, "Look into this: "+warning+".")
	}
	return lines
}

func (a *app) writeInspection(out io.Writer, result *inspection) error {
	format, lines := a.resultFormat(), result.lines(a.console.spell)
	if format == netio.JSON {
		return netio.WriteJSON(out, result)
	}
	if result.Unmatched != nil {
		var table strings.Builder
		if err := netio.WriteUnmatched(&table, netio.CSV, result.Unmatched); err != nil {
			return err
		}
		lines = append(lines, "Not on the roster (--unmatched FILE saves this table; review its column id, "+
			"and give it as --aliases FILE):")
		lines = append(lines, strings.Split(strings.TrimSpace(table.String()), "\n")...)
	}
	var rows [][]string
	for i, line := range lines {
		rows, lines[i] = append(rows, []string{line}), netio.Printable(line)
	}
	if format == netio.Aligned || a.askedFormat() == "" {
		_, err := fmt.Fprintln(out, strings.Join(lines, "\n"))
		return err
	}
	return netio.WriteTable(out, format, netio.Table{Columns: []string{"finding"}}, rows)
}
