package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/gen"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/sample"
)

func (a *app) generateCommand() *cobra.Command {
	var (
		spec   gen.Spec
		roster string
	)
	help := `Generate a synthetic network, and write its ties.

A list of ties cannot show isolated nodes or attributes. To keep them, add --roster,
or give -o a name without an extension, which makes a folder that other commands read.

Models:`
	var names []string
	for _, model := range gen.Models() {
		help += fmt.Sprintf("\n  %-9s %s", model.Name, model.About)
		names = append(names, model.Name)
	}
	command := &cobra.Command{
		Use:   "generate MODEL",
		Short: "Generate a synthetic network",
		Long:  help,
		Example: `  unsample generate distance --nodes 500 --degree 20 -o network.csv
  unsample generate dcsbm --nodes 100000 --degree 25 --blocks 16 -o network-dir`,
		Args:      needsOne("the model"),
		ValidArgs: names,
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			spec.Model = args[0]
			if command.Flags().Changed("mixing") && spec.Mixing == 0 {
				return usagef("--mixing is 0; give a share in (0, 1]")
			}
			if err := spec.Check(); err != nil {
				return asUsage(err)
			}
			return a.generate(ctx, spec, roster)
		}, netio.GraphML, netio.GEXF),
	}
	flags := command.Flags()
	flags.IntVar(&spec.Nodes, "nodes", 1000, "number of nodes")
	flags.Float64Var(&spec.Degree, "degree", 20, "mean degree to aim for")
	flags.IntVar(&spec.Blocks, "blocks", 0, "dcsbm: number of blocks (default 10)")
	flags.Float64Var(&spec.Mixing, "mixing", 0, "dcsbm: share of ties that ignore blocks (default 0.2)")
	flags.Float64Var(&spec.Exponent, "exponent", 0, "dcsbm: exponent of the power-law degrees (default 3)")
	flags.StringVar(&roster, "roster", "", "also write every node, with its attributes, to this `file`")
	return command
}

// namesFolder reports whether an output path is meant as a folder.
func namesFolder(path string) bool {
	if info, err := os.Stat(path); err == nil {
		return info.IsDir()
	}
	return path != "" && filepath.Ext(path) == ""
}

func (a *app) generate(ctx context.Context, spec gen.Spec, roster string) error {
	toFolder := namesFolder(a.output) && a.format == ""
	if toFolder && roster != "" {
		return usagef("the folder %s gets a roster of its own; leave --roster out, or give -o the name of a file", a.output)
	} else if !toFolder {
		if err := checkOutputs(nil, a.output, roster); err != nil {
			return err
		}
	}
	network, err := gen.Generate(ctx, spec, a.env)
	if err != nil {
		return err
	}
	whole, err := sample.New(network.Network, sample.Spec{Design: design.Whole, Population: spec.Nodes})
	if err != nil {
		return err
	}
	if toFolder {
		return a.writeSample(ctx, whole)
	}
	a.console.sayf("Generated %s.", netio.Summarize(whole))
	return a.writeResultWith(ctx, func(out io.Writer) error {
		return netio.WriteNetworks(ctx, out, a.resultFormat(), netio.Observed([]*sample.Sample{whole}))
	}, roster, func(out io.Writer) error {
		return netio.WriteRoster(ctx, out, formatByName(roster), whole)
	})
}
