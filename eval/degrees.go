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
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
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
	// KS holds each method's Kolmogorov-Smirnov distance from the true distribution.
	KS []Measure `json:"ks"`
	// Bias holds the errors of statistics of the observed network: relative to the
	// truth, except for assortativity, whose truth may be 0.
	Bias []Measure `json:"naive_bias"`
}

var naiveStatistics = []string{"mean_degree", "second_moment", "clustering", "assortativity", "largest_eigenvalue"}

// naiveValues takes a graph for the whole network, with the given number of nodes.
func naiveValues(ctx context.Context, g *graph.Graph, nodes, workers int) ([]float64, error) {
	stats, err := g.Stats(ctx, workers)
	ends, n := 2*stats.Ties, float64(nodes)
	return []float64{ends / n, (2*g.Wedges() + ends) / n, stats.Clustering, stats.Assortativity, stats.LargestEigenvalue}, err
}

// DegreeRun holds one sample's K-S distance for each method, and the bias of each statistic.
type DegreeRun struct{ KS, Bias []float64 }

func (study DegreeStudy) withDefaults() DegreeStudy {
	study.Rate, study.Repeats = cmp.Or(study.Rate, 0.2), cmp.Or(study.Repeats, 10)
	return study
}

// Run runs the study.
func (study DegreeStudy) Run(ctx context.Context, whole *sample.Sample, env run.Env) (*DegreeResults, error) {
	runs, err := study.Repeat(ctx, whole, run.Share{}, env)
	if err != nil {
		return nil, err
	}
	return study.Summarize(runs), nil
}

// Repeat runs a share of the repeats of all designs.
func (study DegreeStudy) Repeat(ctx context.Context, whole *sample.Sample, share run.Share, env run.Env) ([]DegreeRun, error) {
	if study = study.withDefaults(); !whole.Traits().Census || study.Repeats < 0 {
		return nil, errors.New("degree estimators are evaluated on a whole network, whose true distribution is known, with one repeat or more")
	}
	bytesEach := 3*whole.Bytes() + 200*int64(whole.Population())
	if err := env.Afford("evaluating", whole.Bytes()+bytesEach, ""); err != nil {
		return nil, err
	}
	whole = whole.Padded()
	truth, err := naiveValues(ctx, whole.Graph, whole.Population(), env.Cores())
	if err != nil {
		return nil, err
	}
	lo, hi := share.Span(len(study.Designs) * study.Repeats)
	runs, counts := make([]DegreeRun, hi-lo), degree.Histogram(whole.Graph)
	atOnce, each := env.Split(len(runs), whole.Bytes(), bytesEach)
	progress := env.Start("evaluating", len(runs))
	defer progress.Done()
	return runs, par.Try(ctx, atOnce, len(runs), func(_, i int) error {
		defer progress.Add(1)
		r, env := &runs[i], each.Child("sample", (lo+i)%study.Repeats)
		s, err := design.Draw(whole.Network, study.Designs[(lo+i)/study.Repeats], study.Rate, env)
		if err != nil {
			return err
		}
		o, err := degree.Observe(s)
		if err != nil {
			return err
		}
		for _, method := range study.Methods {
			distance := math.NaN()
			if fit, err := method.Fit(ctx, o, 0, env); err == nil {
				distance = fit.KS(counts)
			} else if !errors.Is(err, degree.ErrNoEstimate) {
				return err
			}
			r.KS = append(r.KS, distance)
		}
		r.Bias, err = naiveValues(ctx, s.Graph, seenNodes(s), env.Cores())
		for j := range r.Bias {
			if r.Bias[j] -= truth[j]; naiveStatistics[j] != "assortativity" {
				r.Bias[j] /= truth[j]
			}
		}
		return err
	})
}

// Summarize makes the results from all repeats, in order.
func (study DegreeStudy) Summarize(runs []DegreeRun) *DegreeResults {
	study = study.withDefaults()
	results := &DegreeResults{}
	for d, design := range study.Designs {
		measure := func(name string, of func(DegreeRun) float64) Measure {
			m := Measure{Design: design.Name(), Name: name}
			for _, r := range runs[d*study.Repeats:][:study.Repeats] {
				m.Runs = append(m.Runs, interval.Number(of(r)))
			}
			m.summarize()
			return m
		}
		for i, method := range study.Methods {
			results.KS = append(results.KS, measure(method.Name(), func(r DegreeRun) float64 { return r.KS[i] }))
		}
		for i, name := range naiveStatistics {
			results.Bias = append(results.Bias, measure(name, func(r DegreeRun) float64 { return r.Bias[i] }))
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
