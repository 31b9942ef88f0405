package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/sample"
)

func (a *app) sampleCommand() *cobra.Command {
	var (
		source sourceFlags
		name   string
		rate   float64
	)
	command := &cobra.Command{
		Use:   "sample NETWORK --rate R -o DIR",
		Short: "Draw a sample from a whole network",
		Long: `Draw a sample from a whole network, into a folder that the other commands read:
ties.csv, sampled.csv, nodes.csv and design.json.

NETWORK is a file of ties, or a folder made by "unsample generate". A file of ties
leaves out isolated nodes; give --nodes to keep them and any attributes.

--rate is a share of the nodes, but for incident of the ties. The designs are:

  ego, snowball, induced  nodes drawn at random
  incident                ties drawn at random
  walk, mh-walk           a simple or Metropolis-Hastings walk in the largest
                          component, of as many steps as that share of the ties
  bfs (or crawl)          a breadth-first crawl
  walk-crawl              a walk that stores each node's ties
  forest-fire             a crawl that goes on to a random few of each node's ties
  waves                   a snowball of several waves from ten seeds
  rds                     referrals from ten seeds, with three coupons each`,
		Example: `  unsample sample network.csv.gz --nodes roster.csv --design ego --rate 0.2 -o sample-dir
  unsample sample network.csv.gz --design forest-fire --rate 0.1 -o crawl-dir`,
		Args: needsOne("the whole network"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			chosen, err := design.Find(name)
			if err != nil {
				return asUsage(err)
			}
			if a.output == "" || !command.Flags().Changed("rate") {
				return usagef("give the share to sample and a folder for it, as in --rate 0.2 -o sample-dir")
			}
			if err := cmp.Or(refuseFlags(command, "does not apply: a sample folder holds CSV files", "format"),
				source.settle(command, args[0])); err != nil {
				return err
			}
			if err := checkDistinct(source.Files(), netio.FolderFiles(a.output)...); err != nil {
				return err
			}
			source.Design = design.Whole
			wholes, err := a.load(ctx, &source)
			if err != nil {
				return err
			}
			for _, whole := range wholes {
				if whole.Population() > whole.IDs.Len() {
					return usagef("%s of the %s nodes have no id, so they could not be listed if drawn; give a roster with --nodes",
						count(whole.Population()-whole.IDs.Len()), count(whole.Population()))
				}
			}
			if chosen.Traits().Steps && !chosen.Traits().Referrals && grouped(wholes) {
				return usagef("a walk stays in one network; leave --group out")
			}
			samples, err := design.DrawGroups(wholes, chosen, rate, a.env)
			if err != nil {
				return err
			}
			return a.writeSample(ctx, samples...)
		}),
	}
	command.Flags().StringVar(&name, "design", design.Ego.Name(), "how to sample: "+strings.Join(design.Names(), ", "))
	command.Flags().Float64Var(&rate, "rate", 0, "share to sample, in (0, 1]")
	complete(command, "design", design.Names()...)
	source.addFileFlags(command)
	return command
}

func (a *app) writeSample(ctx context.Context, samples ...*sample.Sample) error {
	progress := a.env.Start("writing", 0)
	err := netio.WriteSample(ctx, a.output, samples...)
	progress.Done()
	if err == nil {
		a.console.sayf("Wrote %s to %s.", netio.Summarize(samples...), a.output)
	}
	return err
}
