package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/netio"
)

type predictFlags struct {
	modelFlags
	top, perNode        int
	pairs, embedding    string
	all, explain, exact bool
}

func (a *app) predictCommand() *cobra.Command {
	var f predictFlags
	command := &cobra.Command{
		Use:   "predict SAMPLE",
		Short: "List the likely ties among unobserved pairs",
		Long:  "Score the pairs that an ego sample left unobserved: those in which neither node is an ego.\n\n" + sampleHelp + "\n\n" + methodsHelp(),
		Example: `  unsample predict ties.csv --sampled respondents.csv --nodes roster.csv
  unsample predict sample-dir --method se --rank 8 --per-node 5 -o likely.csv`,
		Args: needsOne("the sample"),
		RunE: a.runs(func(ctx context.Context, command *cobra.Command, args []string) error {
			return a.predict(ctx, command, args[0], &f)
		}),
	}
	flags := command.Flags()
	flags.IntVar(&f.top, "top", 1000, "list the `K` best pairs")
	flags.IntVar(&f.perNode, "per-node", 0, "list each node's `K` best pairs")
	flags.StringVar(&f.pairs, "pairs", "", "score the pairs in this `file`")
	flags.BoolVar(&f.all, "all", false, "score every unobserved pair")
	command.MarkFlagsMutuallyExclusive("top", "per-node", "pairs", "all")
	flags.BoolVar(&f.explain, "explain", false, "add a column that says why each pair scores as it does")
	flags.BoolVar(&f.exact, "exact", false, "score every pair to find the best, even in a very large network")
	flags.StringVar(&f.embedding, "embedding", "", "also write each node's coordinates under a low-rank method to this `file`")
	f.addFlags(command)
	return command
}

func (f *predictFlags) settle(command *cobra.Command, path, output string) (link.Method, error) {
	chosen, err := f.chosen(command)
	if err != nil {
		return nil, err
	}
	if f.top < 0 {
		return nil, usagef("--top is %d; give 0 or more", f.top)
	}
	if err := checkPositive(command, "per-node"); err != nil {
		return nil, err
	}
	if err := f.source.settle(command, path); err != nil {
		return nil, err
	}
	return chosen, checkOutputs(append(f.source.paths(), f.pairs), output, f.embedding)
}

func (a *app) predict(ctx context.Context, command *cobra.Command, path string, f *predictFlags) error {
	chosen, err := f.settle(command, path, a.output)
	if err != nil {
		return err
	}
	s, err := a.load(ctx, &f.source)
	if err != nil {
		return err
	}
	var pairs []graph.Pair
	if f.pairs != "" {
		if pairs, err = netio.ReadPairs(ctx, f.pairs, s.IDs, f.source.Source, a.env); err != nil {
			return err
		}
	}
	model, err := a.fit(ctx, chosen, s)
	if err != nil {
		return err
	}
	embedder, embeds := model.Scorer.(link.Embedder)
	if f.embedding != "" && !embeds {
		return usagef("method %s has no embedding; use --method se", chosen.Name())
	}
	if nameless := s.Population - s.IDs.Len(); nameless > 0 {
		a.console.sayf("%s nodes that nobody named have no id, so their pairs cannot be listed; a roster (--nodes) would add them.", count(nameless))
	}

	if model.Exhaustive = f.exact; !f.all && f.pairs == "" && !model.Exact() {
		a.console.sayf("The ranking is not exact: of %s pairs, only the promising ones were scored (--exact scores all).", count(model.Listable()))
	}
	columns := []string{"source", "target", model.Info.Scale.Column()}
	if f.explain {
		columns = append(columns, "reason")
	}
	var links []link.Link
	switch {
	case f.all:
	case f.pairs != "":
		a.noteObserved(model, pairs)
		links, err = model.Score(ctx, pairs)
	case f.perNode > 0:
		links, err = model.PerNode(ctx, f.perNode)
	default:
		links, err = model.Top(ctx, f.top)
	}
	if err != nil {
		return err
	}
	return a.writeResultWith(ctx, func(out io.Writer) error {
		w := netio.NewTableWriter(out, a.resultFormat(), netio.Table{
			Columns: columns,
			Name:    "pairs",
			About:   predictAbout{chosen.Name(), s.Population, len(s.Sampled), s.Graph.Ties(), f.all || f.pairs != "" || model.Exact(), model.Info.Stop, model.Info.Details},
		})
		write := func(links []link.Link) error { return writeLinks(w, model, links, f.explain) }
		if f.all {
			err = model.All(ctx, write)
		} else {
			err = write(links)
		}
		if err != nil {
			return err
		}
		return w.Close()
	}, f.embedding, func(out io.Writer) error {
		return writeEmbedding(out, formatByName(f.embedding), s.IDs, embedder)
	})
}

// predictAbout heads the JSON form of the result.
type predictAbout struct {
	Method     string    `json:"method"`
	Population int       `json:"population"`
	Sampled    int       `json:"sampled"`
	Ties       int       `json:"observed_ties"`
	Exact      bool      `json:"exact"`
	Stop       link.Stop `json:"stop,omitempty"`
	Fit        any       `json:"fit,omitempty"`
}

func (a *app) noteObserved(model *link.Model, pairs []graph.Pair) {
	observed := 0
	for _, p := range pairs {
		if model.Sample.Observed(p.U, p.V) {
			observed++
		}
	}
	if observed > 0 {
		a.env.Warnf("%s of the pairs include an ego, so they get what was observed: 1 for a tie and 0 for none", count(observed))
	}
}

func writeLinks(w *netio.TableWriter, model *link.Model, links []link.Link, explain bool) error {
	var reasons []string
	for i, l := range links {
		w.ID(model.Sample.IDs, l.U)
		w.ID(model.Sample.IDs, l.V)
		w.Float32(l.Score)
		if explain {
			const batch = 1 << 14
			if i%batch == 0 {
				reasons = model.Explain(links[i:min(len(links), i+batch)])
			}
			w.Text(reasons[i%batch])
		}
		if err := w.EndRow(); err != nil {
			return err
		}
	}
	return nil
}

func writeEmbedding(out io.Writer, format netio.Format, ids *graph.IDs, embedder link.Embedder) error {
	positive, negative := embedder.Signature()
	table := netio.Table{Columns: []string{"id"}, Name: "nodes"}
	for k := range positive {
		table.Columns = append(table.Columns, fmt.Sprint("pos", k+1))
	}
	for k := range negative {
		table.Columns = append(table.Columns, fmt.Sprint("neg", k+1))
	}
	w := netio.NewTableWriter(out, format, table)
	for v := range graph.Node(ids.Len()) {
		w.ID(ids, v)
		for _, x := range embedder.Coordinates(v) {
			w.Float32(float64(x))
		}
		if err := w.EndRow(); err != nil {
			return err
		}
	}
	return w.Close()
}
