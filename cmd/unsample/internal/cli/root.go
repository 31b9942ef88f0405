package cli

import (
	"cmp"
	"context"
	"io"
	"math"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

// app holds the streams and the shared flags of one run.
type app struct {
	stdin   io.Reader
	stdout  io.Writer
	console *console

	env            run.Env
	maxMemory      string
	format, output string
	// started says that the command line was parsed, so that later errors are not cobra's.
	started bool
	// step is set where this run is one step of a cluster's job.
	step step
}

func init() { cobra.EnableCommandSorting = false }

// release is set by the linker in a release's archives.
var release string

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && release == "" && build.Main.Version != "" {
		return build.Main.Version
	}
	return cmp.Or(release, "(devel)")
}

// complete tells the shell a flag's values.
func complete(command *cobra.Command, flag string, values ...string) {
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // the flag is ours
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "unsample",
		Short: "Tell what a sampled network leaves unseen",
		Long: `unsample tells what a sampled network leaves unseen.

Results go to standard output or -o; progress, the summary and warnings go to
standard error. The same input and --seed give the same bytes for any --workers.`,
		Example: `  unsample demo
  unsample report survey.csv --nodes roster.csv -o report.html`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.console.spell = spelling{root}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.console.out)

	flags := root.PersistentFlags()
	flags.Uint64Var(&a.env.Seed, "seed", 0, "seed of every random choice (default 0)")
	flags.IntVar(&a.env.Workers, "workers", 0, "cores to use (default: all)")
	flags.StringVar(&a.maxMemory, "max-memory", "", "memory budget, such as 2GiB (default: 90% of the machine's or container's)")
	flags.StringVar(&a.format, "format", "", "csv, tsv, json, parquet, xlsx or table; graphml, gexf or html where they apply (default: by the name given to -o; a table on a terminal)")
	flags.StringVarP(&a.output, "output", "o", "", "write the result here instead of to standard output")
	flags.BoolVarP(&a.console.quiet, "quiet", "q", false, "print no progress and no summary, only warnings and errors")

	complete(root, "format", "csv", "tsv", "json", "parquet", "xlsx", "table", "graphml", "gexf", "html")

	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Start here:", []*cobra.Command{a.demoCommand(), a.checkCommand(), a.reportCommand()}},
		{"Analyse a sample:", []*cobra.Command{a.predictCommand(), a.degreesCommand(), a.statsCommand(), a.nodesCommand(), a.imputeCommand()}},
		{"Answer your own question:", a.questionCommands()},
		{"Plan surveys and study methods:", []*cobra.Command{a.planCommand(), a.evaluateCommand(), a.sampleCommand(), a.generateCommand()}},
		{"Use many machines:", []*cobra.Command{a.clusterCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			command.Flags().SortFlags = false
			root.AddCommand(command)
		}
	}
	root.AddCommand(a.bridgeCommands()...)
	return root
}

// runs adapts the body of a command, and settles the shared flags before it. The command writes tables, and any other formats given.
func (a *app) runs(body func(ctx context.Context, command *cobra.Command, args []string) error, formats ...netio.Format) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if err := cmp.Or(a.settleFlags(), a.checkFormat(command.Name(), formats)); err != nil {
			return err
		}
		a.started = true
		return withinBudget(command, a.env.MaxMemory, func(ctx context.Context) error { return body(ctx, command, args) })
	}
}

// mostWorkers is far above any machine's cores; scratch space is made for each worker.
const mostWorkers = 4096

func (a *app) settleFlags() error {
	if a.env.Workers < 0 || a.env.Workers > mostWorkers {
		return usagef("--workers is %d; give a number of cores from 1 to %d", a.env.Workers, mostWorkers)
	}
	if a.maxMemory == "" {
		// Where the machine does not say, there is no budget.
		machine, _ := memlimit.FromSystem()
		if container, err := memlimit.FromCgroup(); err == nil && container > 0 {
			machine = min(machine, container)
		}
		a.env.MaxMemory = int64(machine / 10 * 9)
	} else if bytes, err := humanize.ParseBytes(a.maxMemory); err == nil && bytes > 0 && bytes <= math.MaxInt64 {
		a.env.MaxMemory = int64(bytes)
	} else {
		return usagef("--max-memory is %q; give a size such as 500MB or 2GiB", a.maxMemory)
	}
	a.env.Observer = a.console
	return nil
}

// needsOne checks that a command got its one argument.
func needsOne(what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usagef("%s takes one argument, %s, and got %d", command.Name(), what, len(args))
		}
		return nil
	}
}

// checkPositive refuses a count that was given but is not above zero.
func checkPositive(command *cobra.Command, names ...string) error {
	for _, name := range names {
		if value, err := command.Flags().GetInt(name); err == nil && command.Flags().Changed(name) && value < 1 {
			return usagef("--%s is %d; give 1 or more", name, value)
		}
	}
	return nil
}

// refuseFlags refuses the first of some flags that was given, with the reason.
func refuseFlags(command *cobra.Command, reason string, names ...string) error {
	for _, name := range names {
		if command.Flags().Changed(name) {
			return usagef("--%s %s", name, reason)
		}
	}
	return nil
}
