package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/netio"
)

func (a *app) checkCommand() *cobra.Command {
	var source sourceFlags
	command := &cobra.Command{
		Use:   "check SAMPLE",
		Short: "Say how the files were read, and what looks wrong",
		Long: `Say how the files were read, and what looks wrong. Every command reads them alike.

Layouts   a row for each tie; a row for each respondent (id, friend1, friend2, …); an
          adjacency matrix, with NA in the rows of those who did not answer
Tables    delimited text, Excel (FILE.xlsx#SHEET picks a sheet), Parquet, Stata
Graphs    GraphML, GML, GEXF, Pajek, Matrix Market, UCINET DL, SNAP, KONECT
Exports   egor, EgoWeb and Network Canvas, as a folder or file by file

Any file may be compressed with gzip or zstd.

` + sampleHelp + "\n\n" + designsHelp,
		Example: `  unsample check survey.csv --nodes roster.csv
  unsample check villages.dta --group village --missing 0 --format json
  unsample check network.graphml --design whole`,
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			if err := cmp.Or(source.settle(command, args[0]), checkOutputs(source.Files(), a.output)); err != nil {
				return err
			}
			source.Stdin, source.Frames = a.stdin, a.console.host.Frames()
			a.console.muted = a.output == "" && a.format == "" // the result then shows the warnings in the same place
			findings, err := netio.Inspect(ctx, source.Source, a.env)
			if err != nil {
				return err
			}
			return a.writeResult(ctx, func(out io.Writer) error { return a.writeFindings(out, findings) })
		}),
	}
	source.addFlags(command)
	return command
}

func (a *app) writeFindings(out io.Writer, findings *netio.Findings) error {
	format, lines := a.resultFormat(), findings.Sentences()
	if format == netio.JSON {
		return netio.WriteJSON(out, findings)
	}
	for _, g := range findings.Groups {
		lines = append(lines, fmt.Sprintf("Group %s: %s nodes, %s sampled, %s ties.", g.Group, count(g.Nodes), count(g.Sampled), count(g.Ties)))
	}
	for _, warning := range findings.Warnings {
		lines = append(lines, "Look into this: "+warning+".")
	}
	if format == netio.Aligned || a.askedFormat() == "" {
		for i, line := range lines {
			lines[i] = netio.Printable(line)
		}
		_, err := fmt.Fprintln(out, strings.Join(lines, "\n"))
		return err
	}
	var rows [][]any
	for _, line := range lines {
		rows = append(rows, []any{line})
	}
	return netio.WriteTable(out, format, netio.Table{Columns: []string{"finding"}}, rows)
}
