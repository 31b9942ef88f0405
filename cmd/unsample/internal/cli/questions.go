package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

func (a *app) questionCommands() []*cobra.Command {
	return []*cobra.Command{a.regressCommand(), a.chooseCommand()}
}

// analysisFlags are those of a command that takes terms and gives intervals.
type analysisFlags struct {
	modelFlags
	level float64
}

func (f *analysisFlags) addFlags(command *cobra.Command) {
	addLevelFlag(command, &f.level)
	f.modelFlags.addFlags(command)
}

// settleInputs checks the level, the sample's flags, and that the output overwrites no input.
func (a *app) settleInputs(command *cobra.Command, f *analysisFlags, path string, otherInputs ...string) error {
	if err := cmp.Or(asUsage(interval.CheckLevel(f.level)), f.source.settle(command, path)); err != nil {
		return err
	}
	return checkOutputs(append(f.source.Files(), otherInputs...), a.output)
}

// checkColumns finds a misspelt column or value before anything is fitted.
func checkColumns[Term any](terms []Term, samples []*sample.Sample) error {
	var networks []graph.Network
	for _, s := range samples {
		networks = append(networks, s.Network)
	}
	return statistic.CheckColumns(terms, networks)
}

// caveats returns the fields that close a result in JSON.
func caveats(assumptions, warnings []string) object {
	return object{{"assumptions", assumptions}, {"warnings", warnings}}
}

func addTransmissibilityFlag(command *cobra.Command, transmissibility *float64, use string) {
	command.Flags().Float64Var(transmissibility, "transmissibility", 0, "the `chance` that a tie passes it on, "+use)
}

// termsHelp lists terms under a heading, in lines that fit a terminal.
func termsHelp(heading string, terms []string) string {
	const width = 80
	lines := []string{heading, " "}
	for _, term := range terms {
		if len(lines[len(lines)-1])+len(term) >= width {
			lines = append(lines, " ")
		}
		lines[len(lines)-1] += " " + term
	}
	return strings.Join(lines, "\n")
}
