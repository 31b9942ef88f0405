package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unsample/unsample"
	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/gen"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
)

func init() {
	studies["scaling"] = study{
		"every command and method at several sizes, also in the library; -only matches SHAPE SIZE JOB", scalingStudy,
	}
	studies["shards"] = study{"what a cluster's shard costs beyond its work", shardStudy}
}

// shape is a kind of network at several sizes. Groups have 50 nodes each.
type shape struct {
	name  string
	spec  gen.Spec
	sizes []int
}

var shapes = []shape{
	{"sparse", gen.Spec{Model: "dcsbm", Degree: 6, Blocks: 7, Mixing: 0.3}, []int{300, 3000, 30_000, 300_000}},
	{"dense", gen.Spec{Model: "distance", Degree: 120}, []int{300, 3000, 30_000}},
	{"hubs", gen.Spec{Model: "dcsbm", Degree: 10, Exponent: 2.1}, []int{300, 3000, 30_000, 300_000}},
	{"groups", gen.Spec{Model: "dcsbm", Degree: 7, Blocks: 3}, []int{300, 3000, 30_000, 300_000}},
	{"large", gen.Spec{Model: "dcsbm", Degree: 25, Blocks: 30}, []int{100_000, 1_000_000, 10_000_000}},
}

// scalingFolder returns the folder of a shape's ego sample at rate 0.2.
func (l *lab) scalingFolder(s shape, nodes int) string {
	return l.groupsFolder(fmt.Sprint("scaling-", s.name, "-", nodes), func() (samples []*sample.Sample) {
		if s.spec.Nodes = nodes; s.name == "groups" {
			s.spec.Nodes = 50
		}
		for g := range nodes / s.spec.Nodes {
			whole := must(gen.Generate(l.ctx, s.spec, run.Env{Seed: uint64(77 + g)})).Network
			if samples = append(samples, draw(plain(whole), design.Ego, 0.2, g)); s.name == "groups" {
				samples[g], samples[g].Origin = sampletest.InGroup(samples[g], fmt.Sprint(g)), ""
			}
		}
		return samples
	})
}

// scalingJob is a command, the same work in the library if there is any, and the most nodes at which to try it.
type scalingJob struct {
	line    string
	most    int
	library func(survey *netio.Survey)
}

func (l *lab) scalingJobs() []scalingJob {
	// ask makes a job's work of one question to an analysis.
	ask := func(m link.Method, question func(a *unsample.Analysis)) func(*netio.Survey) {
		return func(s *netio.Survey) {
			question(unsample.Analyze(sample.NewSurvey(s.Samples...), unsample.Options{Method: m}, run.Env{}))
		}
	}
	list := func(m link.Method, q link.Query) func(*netio.Survey) {
		return ask(m, func(a *unsample.Analysis) {
			check(must(a.Predict(l.ctx, q)).Run(l.ctx, run.Env{}, func(int, []link.Link) error { return nil }))
		})
	}
	statistics, measures := statistic.Default(statistic.Options{}), statistic.DefaultMeasures(statistic.Options{})
	const million = 1_000_000
	jobs := []scalingJob{
		{"check", 10 * million, func(*netio.Survey) {}},
		{"degrees", 10 * million, ask(nil, func(a *unsample.Analysis) { must(a.Degrees(l.ctx, nil)) })},
		{"predict", 10 * million, list(nil, link.Query{Top: 1000})},
		{"predict --per-node 5", million, list(nil, link.Query{PerNode: 5})},
		{"stats", million, ask(nil, func(a *unsample.Analysis) { must(a.Estimate(l.ctx, statistics...)) })},
		{"nodes", 300_000, ask(nil, func(a *unsample.Analysis) { must(a.Nodes(l.ctx, measures...)) })},
		{"impute --draws 2", million, ask(nil, func(a *unsample.Analysis) {
			check(a.Draws(l.ctx, 0, 2, func(int, []graph.Network) error { return nil }))
		})},
		{"report", million, nil},
		{"evaluate --method auto --repeats 1", 300_000, func(s *netio.Survey) {
			must(eval.LinkStudy{Methods: []link.Method{method.Auto{}}, Repeats: 1}.Run(l.ctx, s.Samples, run.Env{}))
		}},
		{"plan --repeats 1 --respondents 20", 3000, ask(nil, func(a *unsample.Analysis) {
			must(a.Plan(l.ctx, unsample.Plan{Repeats: 1, Respondents: []int{20}}))
		})},
		{"degrees --method wls", million, ask(nil, func(a *unsample.Analysis) { must(a.Degrees(l.ctx, degree.WLS{})) })},
	}
	most := map[string]int{
		"se": million, "ra": million,
		"usvt": 300_000, "sbm": 300_000, "cn": 300_000, "aa": 300_000, "jaccard": 300_000, "dp": 300_000,
		"mc": 300, "rdpg": 300, // these take minutes; paper-times has them at 5,000 nodes
	}
	for _, entry := range method.Table()[1:] {
		top := list(entry.New(method.Options{}), link.Query{Top: 1000})
		jobs = append(jobs, scalingJob{"predict --method " + entry.Name, cmp.Or(most[entry.Name], quadraticNodes), top})
	}
	return jobs
}

// quadraticNodes is the most nodes at which the methods that hold N × N matrices are tried, on one shape.
const quadraticNodes = 3000

func scalingStudy(l *lab) {
	for _, s := range shapes {
		columns := []any{s.name + ": s (in the library), MB"}
		for _, nodes := range s.sizes {
			columns = append(columns, nodes)
		}
		heading(columns...)
		for _, job := range l.scalingJobs() {
			if job.most <= quadraticNodes && strings.Contains(job.line, "--method") && s.name != "sparse" {
				continue
			}
			cells := []any{"`" + job.line + "`"}
			for _, nodes := range s.sizes {
				cell := ""
				if nodes <= job.most && l.wants(fmt.Sprint(s.name, " ", nodes, " ", job.line)) {
					name := fmt.Sprint("scaling-", s.name, "-", nodes, "-", job.line)
					cell = remember(l, name, func() string { return l.timeScaling(job, s, nodes) })
				}
				cells = append(cells, cell)
			}
			if slices.ContainsFunc(cells[1:], func(cell any) bool { return cell != "" }) {
				row(cells...)
			}
		}
	}
}

func (l *lab) timeScaling(job scalingJob, s shape, nodes int) string {
	const mostInLibrary = 30_000 // above that, starting a process and writing its result are lost in the noise
	dir, out := l.scalingFolder(s, nodes), filepath.Join(l.work, "scaling-result")
	o := l.unsample(append(strings.Fields(job.line), dir, "-o", out)...)
	check(os.RemoveAll(out))
	if nodes > mostInLibrary || job.library == nil {
		return fmt.Sprintf("%.3g, %.0f", o.seconds, o.megabytes)
	}
	library := timed(func() { job.library(must(netio.Read(l.ctx, netio.Source{Ties: dir}, run.Env{}))) })
	return fmt.Sprintf("%.2g (%.2g), %.0f", o.seconds, library, o.megabytes)
}

func shardStudy(l *lab) {
	heading("Nodes", "`split`, s", "Folder, MB", "A shard with no work, s", "Its memory, MB",
		"A quarter of `--top 1000`, s", "`merge`, s")
	for _, nodes := range []int{100_000, 1_000_000} {
		dir, job := l.scalingFolder(shapes[len(shapes)-1], nodes), filepath.Join(l.work, "job")
		check(os.RemoveAll(job))
		l.unsample("cluster", "split", job, "--shards", "1", "--", "predict", dir, "--top", "0")
		idle := l.unsample("cluster", "run", job, "--shard", "0")
		check(os.RemoveAll(job))
		split, quarter := l.unsample("cluster", "split", job, "--shards", "4", "--", "predict", dir), 0.0
		for shard := range 4 {
			quarter += l.unsample("cluster", "run", job, "--shard", fmt.Sprint(shard)).seconds / 4
		}
		size := float64(must(os.Stat(filepath.Join(job, "state.bin"))).Size()) / 1e6
		row(nodes, split.seconds, size, idle.seconds, idle.megabytes, quarter, l.unsample("cluster", "merge", job).seconds)
		check(os.RemoveAll(job))
	}
}
