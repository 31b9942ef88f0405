package statistic_test

import (
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample/sampletest"
	"github.com/unsample/unsample/statistic"
	"github.com/unsample/unsample/statistic/statistictest"
)

// dense computes each term from its definition, with matrices.
type dense struct {
	n int
	// arcs is the adjacency matrix, and ties the same without direction.
	arcs, ties *mat.Dense
	// distance is 0 where there is no path, and paths counts the shortest ones.
	distance, paths *mat.Dense
}

func matrix(n int, entry func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(n, n, nil)
	m.Apply(func(i, j int, _ float64) float64 { return entry(i, j) }, m)
	return m
}

func one(holds bool) float64 { return map[bool]float64{true: 1}[holds] }

func power(a *mat.Dense, exponent int) *mat.Dense {
	var p mat.Dense
	p.Pow(a, exponent)
	return &p
}

func sumOver(n int, entry func(i, j int) float64) float64 { return mat.Sum(matrix(n, entry)) }

func newDense(network graph.Network) dense {
	n := network.Graph.Nodes()
	d := dense{n, nil, sampletest.Adjacency(network.Graph), mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)}
	d.arcs = matrix(n, func(i, j int) float64 { return one(network.Has(graph.Node(i), graph.Node(j))) })
	walks := mat.DenseCopyOf(d.arcs)
	for length := 1.0; length < min(float64(n), 40); length++ {
		for i := range n {
			for j := range n {
				if i != j && d.paths.At(i, j) == 0 && walks.At(i, j) > 0 {
					d.distance.Set(i, j, length)
					d.paths.Set(i, j, walks.At(i, j))
				}
			}
		}
		walks.Mul(walks, d.arcs)
	}
	return d
}

func (d dense) byNode(value func(v int) float64) (values []float64) {
	for v := range d.n {
		values = append(values, value(v))
	}
	return values
}

func rowSum(m mat.Matrix, v int) float64 { return floats.Sum(mat.Row(nil, v, m)) }

func (d dense) spectralRadius() (radius float64) {
	var eigen mat.Eigen
	eigen.Factorize(d.arcs, mat.EigenNone)
	for _, value := range eigen.Values(nil) {
		radius = max(radius, cmplx.Abs(value))
	}
	return radius
}

func (d dense) clustering() []float64 {
	cube := power(d.ties, 3)
	return d.byNode(func(v int) float64 { return cube.At(v, v) / (rowSum(d.ties, v) * (rowSum(d.ties, v) - 1)) })
}

func (d dense) assortativity() float64 {
	var sent, received []float64
	for i := range d.n {
		for j := range d.n {
			if d.arcs.At(i, j) == 1 {
				sent, received = append(sent, rowSum(d.arcs, i)), append(received, rowSum(d.arcs.T(), j))
			}
		}
	}
	return stat.Correlation(sent, received, nil)
}

func (d dense) network() map[string]float64 {
	n, square, twoArcs := float64(d.n), power(d.ties, 2), power(d.arcs, 2)
	wedges, closed := mat.Sum(square)-mat.Trace(square), mat.Trace(power(d.ties, 3))
	joined := power(matrix(d.n, func(i, j int) float64 { return d.ties.At(i, j) + one(i == j) }), d.n)
	sizes := d.byNode(func(v int) float64 {
		return float64(floats.Count(func(x float64) bool { return x > 0 }, joined.RawRowView(v)))
	})
	ends, over := mat.Sum(d.ties), func(entry func(i, j int) float64) float64 { return sumOver(d.n, entry) }
	return map[string]float64{
		"mean_degree":        mat.Sum(d.arcs) / n,
		"triangles":          closed / 6,
		"clustering":         closed / wedges,
		"assortativity":      d.assortativity(),
		"largest_eigenvalue": d.spectralRadius(),
		"local_clustering":   floats.Sum(slices.DeleteFunc(d.clustering(), math.IsNaN)) / n,
		"path_length":        mat.Sum(d.distance) / over(func(i, j int) float64 { return one(d.paths.At(i, j) > 0) }),
		"giant_component":    floats.Max(sizes) / n,
		"isolates":           float64(floats.Count(func(size float64) bool { return size == 1 }, sizes)) / n,
		"support":            over(func(i, j int) float64 { return d.ties.At(i, j) * one(square.At(i, j) > 0) }) / ends,
		"reciprocity":        mat.Trace(twoArcs) / mat.Sum(d.arcs),
		"transitivity": over(func(i, j int) float64 { return d.arcs.At(i, j) * twoArcs.At(i, j) }) /
			(mat.Sum(twoArcs) - mat.Trace(twoArcs)),
		"four_cycle_closure": (mat.Trace(power(d.ties, 4)) - 2*wedges - ends) /
			(mat.Sum(power(d.ties, 3)) - 2*wedges - ends - closed),
	}
}

func (d dense) pageRank() []float64 {
	n, out := float64(d.n), d.byNode(func(v int) float64 { return rowSum(d.arcs, v) })
	system := matrix(d.n, func(i, j int) float64 {
		if out[j] == 0 {
			return one(i == j) - 0.85/n
		}
		return one(i == j) - 0.85*d.arcs.At(j, i)/out[j]
	})
	var ranks mat.VecDense
	if err := ranks.SolveVec(system, mat.NewVecDense(d.n, slices.Repeat([]float64{0.15 / n}, d.n))); err != nil {
		panic(err)
	}
	return ranks.RawVector().Data
}

func (d dense) nodes(network graph.Network) map[string][]float64 {
	x, square := network.Attribute("x"), power(d.arcs, 2)
	overPeers := func(v int, value func(level int32) float64) (sum float64) {
		for w, level := range x.Codes {
			if level != graph.Missing {
				sum += d.arcs.At(v, w) * value(level)
			}
		}
		return sum
	}
	peerSum := func(v int) float64 { return overPeers(v, func(level int32) float64 { return x.Numbers[level] }) }
	return map[string][]float64{
		"in_degree":  d.byNode(func(v int) float64 { return rowSum(d.arcs.T(), v) }),
		"out_degree": d.byNode(func(v int) float64 { return rowSum(d.arcs, v) }),
		"clustering": d.clustering(),
		"pagerank":   d.pageRank(),
		"closeness": d.byNode(func(v int) float64 {
			return float64(floats.Count(func(x float64) bool { return x > 0 }, d.paths.RawRowView(v))) / rowSum(d.distance, v)
		}),
		"betweenness": d.byNode(func(v int) float64 {
			return sumOver(d.n, func(i, j int) float64 {
				through := d.paths.At(i, v) * d.paths.At(v, j)
				if through == 0 || d.distance.At(i, v)+d.distance.At(v, j) != d.distance.At(i, j) {
					return 0
				}
				return through / d.paths.At(i, j) / (1 + one(network.Arcs == nil))
			})
		}),
		"diffusion(2,0.5)": d.byNode(func(v int) float64 { return rowSum(d.arcs, v)/2 + rowSum(square, v)/4 }),
		"peer_sum(x)":      d.byNode(peerSum),
		"peer_mean(x)": d.byNode(func(v int) float64 {
			return peerSum(v) / max(1, overPeers(v, func(int32) float64 { return 1 }))
		}),
	}
}

func agree(a, b float64) bool { return math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) < 1e-6 }

func TestTermsMatchTheirDefinitions(t *testing.T) {
	for name, network := range statistictest.Networks() {
		d, subject := newDense(network), statistic.NewSubject(network, run.Env{})
		for text, want := range d.network() {
			term := sampletest.Must(statistic.Parse(text, statistic.Options{}))(t)[0]
			got := sampletest.Must(subject.Evaluate(t.Context(), term))(t)[0]
			if !statistic.Describe(network, term)[0].Meaningless && !agree(got, want) {
				t.Errorf("%s of the %s is %v, want %v", text, name, got, want)
			}
		}
		for text, want := range d.nodes(network) {
			m := sampletest.Must(statistic.ParseMeasure(text))(t)
			got := sampletest.Must(m.OfNodes(t.Context(), subject))(t)
			if !statistic.DescribeMeasure(network, m).Meaningless && !slices.EqualFunc(got, want, agree) {
				t.Errorf("%s of the %s is %v, want %v", text, name, got, want)
			}
		}
	}
}

func TestTermsWithoutMeaningNameAnother(t *testing.T) {
	networks := statistictest.Networks()
	for _, c := range []struct {
		network string
		term    *statistic.Term
		want    string
	}{{"two-mode dense", statistic.Clustering, "four_cycle_closure"}, {"dense", statistic.Reciprocity, "density"}} {
		if traits := statistic.Describe(networks[c.network], c.term)[0]; !strings.Contains(traits.Undefined, c.want) {
			t.Errorf("%s of the %s network has the traits %+v", c.term.Name(), c.network, traits)
		}
	}
}
