package eval

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

// DegreeStudy samples a whole network under several designs. It compares degree
// estimators, and shows how far off statistics are if the sampling is ignored.
type DegreeStudy struct {
	Methods []degree.Method
	Designs []sample.Design
	// Rate is the share to sample; 0 means 0.2.
	Rate float64
	// Repeats is the number of samples of each design; 0 means 10.
	Repeats int
}

// Measure is one quantity over the repeats of one design.
type Measure struct {
	Design string `json:"design"`
	// Name is that of a method or a statistic.
	Name string `json:"name"`
	// Median and Mean leave out repeats in which the quantity is undefined.
	Median interval.Number   `json:"median"`
	Mean   interval.Number   `json:"mean"`
	Runs   []interval.Number `json:"runs"`
}

// DegreeResults are what a DegreeStudy found.
type DegreeResults struct {
	// Rate is the share that was sampled.
	Rate float64 `json:"rate"`
	// KS holds each method's Kolmogorov-Smirnov distance from the true distribution.
	// One that suits none of the designs is left out, unless it is the first.
	KS []Measure `json:"ks"`
	// Bias holds the errors of statistics of the observed network: relative to the
	// truth, except for assortativity, whose truth may be 0.
	Bias []Measure `json:"naive_bias"`
}

var naiveStatistics = []string{"mean_degree", "second_moment", "clustering", "assortativity", "largest_eigenvalue"}

// naiveValues takes a graph for the whole network, with the given number of nodes.
func naiveValues(ctx context.Context, g *graph.Graph, nodes int, env run.Env) ([]float64, error) {
	values, err := statistic.Evaluate(ctx, graph.Network{Graph: g}, env,
		statistic.Clustering, statistic.Assortativity, statistic.LargestEigenvalue)
	ends, n := 2*float64(g.Ties()), float64(nodes)
	return append([]float64{ends / n, (2*g.Wedges() + ends) / n}, values...), err
}

// degreeRun holds one sample's K-S distance for each method, and the value of each statistic on what it observed.
type degreeRun struct{ KS, Naive []float64 }

func (study DegreeStudy) check(whole *sample.Sample) error {
	switch {
	case !whole.Traits().Census || study.Repeats < 0:
		return errors.New("degree estimators are evaluated on a whole network, whose true distribution is known, " +
			"with one repeat or more")
	case whole.Dyads() != graph.Dyads{}:
		return run.OptionErrorf("task", "degree estimators are compared on undirected ties of one mode; "+
			"leave `ties=directed` and `mode` out, or use `task=links`")
	}
	return nil
}

// Run runs the study.
func (study DegreeStudy) Run(ctx context.Context, whole *sample.Sample, env run.Env) (*DegreeResults, error) {
	study.Rate, study.Repeats = cmp.Or(study.Rate, 0.2), cmp.Or(study.Repeats, 10)
	bytesEach := 3*whole.Bytes() + 200*int64(whole.Population())
	if err := cmp.Or(study.check(whole), env.Afford("evaluating", whole.Bytes()+bytesEach, "")); err != nil {
		return nil, err
	}
	whole = whole.Padded()
	truth, err := naiveValues(ctx, whole.Graph, whole.Population(), env)
	if err != nil {
		return nil, err
	}
	var runs []degreeRun
	tasks, counts := len(study.Designs)*study.Repeats, degree.Histogram(whole.Graph)
	atOnce, each := env.Split(tasks, whole.Bytes(), bytesEach)
	each.Store = nil
	progress := env.Start("evaluating", tasks)
	defer progress.Done()
	err = run.Shared(ctx, env, "evaluating", atOnce, tasks, func(_ run.Env, _, task int) (degreeRun, error) {
		defer progress.Add(1)
		return study.repeat(ctx, whole, study.Designs[task/study.Repeats], counts, each.Child("sample", task%study.Repeats))
	}, func(_ int, r degreeRun) error {
		runs = append(runs, r)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return study.summarize(runs, truth), nil
}

func (study DegreeStudy) repeat(ctx context.Context, whole *sample.Sample, d sample.Design, counts []float64, env run.Env,
) (r degreeRun, _ error) {
	s, err := design.Draw(whole.Network, d, study.Rate, env)
	if err != nil {
		return r, err
	}
	o, err := degree.Observe(s)
	if err != nil {
		return r, err
	}
	for _, method := range study.Methods {
		distance := math.NaN()
		if fit, err := method.Fit(ctx, o, 0, env); err == nil {
			distance = fit.KS(counts)
		} else if !errors.Is(err, degree.ErrNoEstimate) && !errors.As(err, new(*run.OptionError)) { // or it does not suit the design
			return r, err
		}
		r.KS = append(r.KS, distance)
	}
	r.Naive, err = naiveValues(ctx, s.Graph, seenNodes(s), env)
	return r, err
}

func (study DegreeStudy) summarize(runs []degreeRun, truth []float64) *DegreeResults {
	results := &DegreeResults{Rate: study.Rate}
	for d, design := range study.Designs {
		measure := func(name string, of func(degreeRun) float64) Measure {
			m := Measure{Design: design.Name(), Name: name}
			for _, r := range runs[d*study.Repeats:][:study.Repeats] {
				m.Runs = append(m.Runs, interval.Number(of(r)))
			}
			m.summarize()
			return m
		}
		for i, method := range study.Methods {
			if i == 0 || slices.ContainsFunc(runs, func(r degreeRun) bool { return !math.IsNaN(r.KS[i]) }) {
				results.KS = append(results.KS, measure(method.Name(), func(r degreeRun) float64 { return r.KS[i] }))
			}
		}
		for i, name := range naiveStatistics {
			results.Bias = append(results.Bias, measure(name, func(r degreeRun) float64 {
				if name == "assortativity" {
					return r.Naive[i] - truth[i]
				}
				return r.Naive[i]/truth[i] - 1
			}))
		}
	}
	return results
}

// seenNodes counts the nodes that were sampled or have an observed tie.
func seenNodes(s *sample.Sample) (count int) {
	for v := range graph.Node(s.Graph.Nodes()) {
		if s.IsSampled(v) || s.Graph.Degree(v) > 0 {
			count++
		}
	}
	return count
}

func (m *Measure) summarize() {
	var values []float64
	for _, value := range m.Runs {
		if x := float64(value); !math.IsNaN(x) && !math.IsInf(x, 0) {
			values = append(values, x)
		}
	}
	slices.Sort(values)
	m.Mean, m.Median = interval.Number(math.NaN()), interval.Number(math.NaN())
	if n := len(values); n > 0 {
		m.Mean, m.Median = interval.Number(stat.Mean(values, nil)), interval.Number((values[(n-1)/2]+values[n/2])/2)
	}
}

// Medians lays measures out as text, with a row for each design and a column for each name.
func Medians(measures []Measure, format func(float64) string) (columns []string, rows [][]string) {
	columns = []string{"design"}
	for i, m := range measures {
		if i == 0 || m.Design != measures[i-1].Design {
			rows = append(rows, []string{m.Design})
		}
		if len(rows) == 1 {
			columns = append(columns, m.Name)
		}
		cell := "undefined"
		if value := float64(m.Median); !math.IsNaN(value) {
			cell = format(value)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], cell)
	}
	return columns, rows
}
