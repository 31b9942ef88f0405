package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/cmd/unsample/internal/bridge"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

//go:generate go run ../.. bridge generate ../../../..

// packageSampleHelp stands for sampleHelp in the packages.
const packageSampleHelp = `The ties may be a data frame (a row for each tie, or for each respondent), a matrix, a graph, a
result of "unsample sample", or the path of a file or folder. A list of ties does not show who was
asked or how many people there are, so add --sampled, and one of --nodes, --population and --rate.`

// bridgeCommands are hidden: the Python and R packages use them.
func (a *app) bridgeCommands() []*cobra.Command {
	command := &cobra.Command{
		Use:     "bridge",
		Short:   "Answer one call of the Python or R package, over standard input and output",
		Example: "  unsample bridge",
		Hidden:  true,
		Args:    cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) {
			serve(command.Context(), bridge.NewHost(a.stdin, a.stdout))
		},
	}
	command.AddCommand(&cobra.Command{
		Use:     "generate REPOSITORY",
		Short:   "Write the packages' functions and help",
		Example: "  unsample bridge generate .",
		Args:    needsOne("the repository's folder"),
		RunE: func(_ *cobra.Command, args []string) error {
			a.started = true
			root := (&app{console: newConsole(io.Discard)}).packageCommands()
			return bridge.Generate(root, strings.NewReplacer(sampleHelp, packageSampleHelp), args[0])
		},
	})
	return []*cobra.Command{command}
}

// packageCommands returns the root of all that the packages offer.
func (a *app) packageCommands() *cobra.Command {
	root := a.rootCommand()
	root.AddCommand(a.estimateCommand())
	return root
}

// serve runs the command line that a package's call stands for.
func serve(ctx context.Context, host *bridge.Host) {
	result := host.NewResult()
	a := &app{stdin: strings.NewReader(""), stdout: result, console: newConsole(result)}
	a.console.host = host
	root := a.packageCommands()
	a.console.spell = spelling{&cobra.Command{}} // it knows no flag, and so leaves all spelling to the host
	host.Serve(ctx, root, func(ctx context.Context, line []string) error {
		if line[0] == "impute" && !host.Wrote() {
			root.ResetCommands()
			root.AddCommand(a.sendDrawsCommand())
		}
		root.SetArgs(line)
		err := root.ExecuteContext(ctx)
		if err == nil && line[0] == "sample" {
			err = a.sendSample(ctx)
		}
		if err != nil && (!a.started || errors.As(err, new(usageError))) {
			return &run.OptionError{Err: err}
		}
		return cmp.Or(err, result.Flush())
	})
}

// sendResult gives a package the main result as a table, and then as JSON if it wants that too.
func (a *app) sendResult(write func(io.Writer) error) error {
	if !a.console.host.WantsDetails() {
		return write(a.stdout)
	}
	a.format = string(netio.CSV)
	if err := write(a.stdout); err != nil {
		return err
	}
	var details bytes.Buffer
	a.format = string(netio.JSON)
	if err := write(&details); err != nil {
		return err
	}
	return a.console.host.SendDetails(details.Bytes())
}
