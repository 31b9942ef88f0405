package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/cmd/unsample/internal/cluster"
	"github.com/unsample/unsample/netio"
)

// shareable lists the commands that run as a job, or through shared.
var shareable = []string{"predict", "stats", "nodes", "regress", "impute", "evaluate"}

func (a *app) clusterCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "cluster",
		Short: "Share out a command over a Slurm cluster",
		Long: `Share out a command over many machines. "split" fits the model once, into a job folder
on a shared file system. "run" does one shard, and "merge" gives what the command would
have given. "submit" has Slurm do both.

The commands are ` + strings.Join(shareable, ", ") + `.

The folder is scratch for this build of the program. It holds your data, so delete it afterwards.`,
		Example: `  unsample cluster split job --shards 200 -- predict sample-dir --exact -o likely.csv
  unsample cluster submit job --partition short --time 30 --mem 8G
  unsample cluster status job`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("give one of split, run, merge, status and submit")
		},
	}
	command.AddCommand(a.splitCommand(), a.runCommand(), a.mergeCommand(), a.statusCommand(), a.submitCommand())
	return command
}

// given returns those of some shared flags that were given, as arguments.
func given(command *cobra.Command, names ...string) (args []string) {
	for _, name := range names {
		if flag := command.Flags().Lookup(name); flag.Changed {
			args = append(args, "--"+name+"="+flag.Value.String())
		}
	}
	return args
}

// withFlags adds flags to a command line, so that they win over its own.
func withFlags(args, flags []string) []string {
	end := slices.Index(args, "--")
	if end < 0 {
		end = len(args)
	}
	return slices.Concat(args[:end], flags, args[end:])
}

// doStep runs a job's own command line, with this one's settings of the machine, for one step.
func (a *app) doStep(ctx context.Context, command *cobra.Command, s step, flags ...string) error {
	if s.store = s.folder.NewStore(); s.name != "split" {
		if err := s.store.OpenState(ctx); err != nil {
			return err
		}
	}
	inner := &app{stdin: a.stdin, stdout: a.stdout, console: newConsole(a.console.out), step: s}
	inner.env.Store = s.store
	root := inner.rootCommand()
	root.SetArgs(withFlags(s.folder.Args, append(given(command, "workers", "max-memory", "quiet"), flags...)))
	if err := os.Chdir(s.folder.WorkDir); err != nil {
		return fmt.Errorf("this machine cannot reach the folder where the job was split; use a shared file system: %w", err)
	}
	err := root.ExecuteContext(ctx)
	if !inner.started {
		return asUsage(err)
	}
	return err
}

func (a *app) splitCommand() *cobra.Command {
	var shards int
	command := &cobra.Command{
		Use:   "split DIR --shards K -- COMMAND…",
		Short: "Fit once, and write a job folder",
		Example: `  unsample cluster split job --shards 50 -- impute sample-dir --draws 100 -o draws
  unsample cluster split study --shards 20 -- evaluate network.csv --design whole --repeats 100`,
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			if command.ArgsLenAtDash() != 1 || len(args) < 2 {
				return usagef("give the job folder, then --, then the command, as in: split job --shards 10 -- predict s")
			}
			if shards < 1 || shards > cluster.MostShards {
				return usagef("--shards is %d; give a number from 1 to %d", shards, cluster.MostShards)
			}
			line := args[1:]
			if line[0] == "unsample" {
				line = line[1:]
			}
			if inner, _, err := command.Root().Find(line); err != nil || !slices.Contains(shareable, inner.Name()) {
				return usagef("%q cannot be split; the commands that can are %s", strings.Join(line, " "), strings.Join(shareable, ", "))
			}
			folder, err := cluster.New(args[0], shards, withFlags(line, given(command, "seed", "format", "output")))
			if err == nil {
				err = a.doStep(ctx, command, step{name: "split", folder: folder})
			}
			if err == nil {
				a.console.sayf("Split the job into %s shards in %s; \"unsample cluster submit\" sends them to Slurm.",
					count(shards), args[0])
			}
			return err
		}, netio.GraphML, netio.GEXF, netio.HTML),
	}
	command.Flags().IntVar(&shards, "shards", 0, "number of shards")
	return command
}

type folderBody func(context.Context, *cobra.Command, *cluster.Folder) error

// onFolder makes a command that works on a job folder.
func (a *app) onFolder(use, short, example string, body folderBody) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Example: "  " + example, Args: needsOne("the job folder"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			if err := refuseFlags(command, "was fixed by split; give it there", "seed"); err != nil {
				return err
			}
			folder, err := cluster.Open(ctx, args[0])
			if err != nil {
				return err
			}
			if err := checkDistinct(folder.Files(), a.output); err != nil {
				return err
			}
			return body(ctx, command, folder)
		}, netio.GraphML, netio.GEXF, netio.HTML),
	}
}

func (a *app) runCommand() *cobra.Command {
	var shard int
	command := a.onFolder("run DIR --shard I", "Do one shard", "unsample cluster run job --shard 0",
		func(ctx context.Context, command *cobra.Command, folder *cluster.Folder) error {
			if !command.Flags().Changed("shard") || shard < 0 || shard >= folder.Shards {
				return usagef("give --shard a number from 0 to %d", folder.Shards-1)
			}
			return a.doStep(ctx, command, step{name: "run", folder: folder, shard: shard})
		})
	command.Flags().IntVar(&shard, "shard", 0, "the shard to do, from 0")
	return command
}

func (a *app) mergeCommand() *cobra.Command {
	return a.onFolder("merge DIR", "Join the shards into the command's result",
		"unsample cluster merge job -o likely.csv", a.merge)
}

func (a *app) merge(ctx context.Context, command *cobra.Command, folder *cluster.Folder) error {
	if inner, _, _ := command.Root().Find(folder.Args); inner.Name() == "impute" { // split has checked the command
		if err := refuseFlags(command, "of draws was fixed by split; give it there", "format"); err != nil {
			return err
		}
	}
	if err := folder.CheckDone(ctx); err != nil {
		return err
	}
	flags := given(command, "format", "output")
	if a.output != "" {
		path, err := filepath.Abs(a.output)
		if err != nil {
			return err
		}
		flags = append(flags, "--output="+path)
	}
	return a.doStep(ctx, command, step{name: "merge", folder: folder}, flags...)
}

func (a *app) statusCommand() *cobra.Command {
	return a.onFolder("status DIR", "Show which shards are left", "unsample cluster status job --format json",
		func(ctx context.Context, _ *cobra.Command, folder *cluster.Folder) error {
			status, err := folder.Status(ctx)
			if err != nil {
				return err
			}
			return a.writeResult(ctx, func(out io.Writer) error {
				if a.resultFormat() == netio.JSON {
					return netio.WriteJSON(out, status)
				}
				_, err := fmt.Fprintln(out, status)
				return err
			})
		})
}

func (a *app) submitCommand() *cobra.Command {
	var slurm cluster.Slurm
	command := a.onFolder("submit DIR", "Send the unfinished shards, and a merge after them, to Slurm",
		"unsample cluster submit job --partition short --account lab --time 1:00:00 --mem 8G --cpus 4",
		func(ctx context.Context, command *cobra.Command, folder *cluster.Folder) (err error) {
			if err := checkPositive(command, "cpus", "max-running"); err != nil {
				return err
			}
			root := (&app{console: newConsole(io.Discard)}).rootCommand()
			inner, args, _ := root.Find(folder.Args) // split has checked the command
			if err := inner.ParseFlags(args); err != nil {
				return err
			}
			result := inner.Flags().Lookup("output").Value.String()
			if result == "" || result == "-" || a.output != "" { // a batch job has no standard output to speak of
				name := "result." + cmp.Or(inner.Flags().Lookup("format").Value.String(), "csv")
				if inner.Name() == "impute" {
					name = "draws"
				}
				if result, err = filepath.Abs(cmp.Or(a.output, filepath.Join(folder.Dir, name))); err != nil {
					return err
				}
				slurm.MergeArgs = []string{"--output=" + result}
			}
			slurm.Log = a.stdout
			if err = slurm.Submit(ctx, folder); err == nil && !slurm.DryRun {
				a.console.sayf("The result will be in %s. If a shard fails, submit again.", result)
			}
			return err
		})
	flags := command.Flags()
	flags.StringVar(&slurm.Partition, "partition", "", "Slurm partition")
	flags.StringVar(&slurm.Account, "account", "", "Slurm account")
	flags.StringVar(&slurm.Time, "time", "", "time limit of each task, as Slurm writes it, such as 30 or 2:00:00")
	flags.StringVar(&slurm.Memory, "mem", "", "memory of each task, as Slurm writes it, such as 8G")
	flags.StringVar(&slurm.Memory, "memory", "", "the same as --mem")
	flags.IntVar(&slurm.CPUs, "cpus", 0, "cores of each task")
	flags.IntVar(&slurm.MostRunning, "max-running", 0, "the most tasks of an array to run at once")
	flags.StringArrayVar(&slurm.Extra, "sbatch", nil,
		"another `option` for sbatch, such as --sbatch=--qos=long; may be repeated")
	flags.BoolVar(&slurm.DryRun, "dry-run", false, "write the scripts and print the calls of sbatch, but submit nothing")
	return command
}
