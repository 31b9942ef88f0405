// Package gen generates synthetic networks.
package gen

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
)

// Spec describes a network to generate.
type Spec struct {
	// Model is the Name of one of Models.
	Model string
	Nodes int
	// Degree is the mean degree to aim for.
	Degree float64
	// Blocks is the number of blocks of the dcsbm model; 0 means 10.
	Blocks int
	// Mixing is the share of a dcsbm's ties that ignore blocks, in (0, 1]; 0 means 0.2.
	Mixing float64
	// Exponent is that of a dcsbm's power-law degrees, above 2; 0 means 3.
	Exponent float64
}

// Network is a generated network.
type Network struct {
	graph.Network
	// Probability returns the chance that the model gave a tie between two
	// different nodes. It is nil for a model whose ties are not independent.
	Probability func(u, v graph.Node) float64
}

// Model is a family of random networks.
type Model struct {
	Name, About string
	generate    func(context.Context, Spec, run.Env) (*Network, error)
}

// Models lists the models.
func Models() []Model {
	return []Model{
		{"block", "five blocks of rising density (Li et al. 2023)", latent(blockModel)},
		{"product", "dot products of five latent traits (Li et al. 2023)", latent(productModel)},
		{"distance", "distances in a five-dimensional latent space (Li et al. 2023)", latent(distanceModel)},
		{"er", "Erdős-Rényi: every pair equally likely", erdosRenyi},
		{"ba", "Barabási-Albert: preferential attachment", barabasiAlbert},
		{"dcsbm", "degree-corrected block model with power-law degrees", degreeCorrected},
	}
}

func (spec Spec) model() (Model, error) {
	var names []string
	for _, model := range Models() {
		if strings.EqualFold(model.Name, spec.Model) {
			return model, nil
		}
		names = append(names, model.Name)
	}
	return Model{}, fmt.Errorf("unknown model %q; use one of %s", spec.Model, strings.Join(names, ", "))
}

// Check returns an error if no network fits the spec.
func (spec Spec) Check() error {
	_, err := spec.model()
	switch {
	case err != nil:
		return err
	case spec.Nodes < 2 || spec.Nodes > graph.MaxNodes:
		return fmt.Errorf("cannot generate %d nodes; ask for 2 to %d", spec.Nodes, graph.MaxNodes)
	case !(spec.Degree > 0 && spec.Degree <= float64(spec.Nodes-1)):
		return fmt.Errorf("%d nodes cannot have a mean degree of %v; ask for more than 0 and at most %d", spec.Nodes,
			spec.Degree, spec.Nodes-1)
	case spec.Blocks < 0 || spec.Blocks > spec.Nodes:
		return fmt.Errorf("%d nodes cannot form %d blocks; ask for 1 to %d", spec.Nodes, spec.Blocks, spec.Nodes)
	case !(spec.Mixing >= 0 && spec.Mixing <= 1):
		return fmt.Errorf("the mixing %v is not a share; give one in (0, 1]", spec.Mixing)
	case spec.Exponent != 0 && !(spec.Exponent > 2):
		return fmt.Errorf("the exponent %v gives no finite mean degree; give one above 2", spec.Exponent)
	}
	return nil
}

// Generate returns a random network. Every model costs O(nodes + ties).
func Generate(ctx context.Context, spec Spec, env run.Env) (*Network, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	bytes := min(float64(spec.Nodes)*(100+10*spec.Degree), 1<<62)
	if err := env.Afford("generating this network", int64(bytes), "ask for fewer nodes or a lower degree"); err != nil {
		return nil, err
	}
	model, _ := spec.model() // checked above
	network, err := model.generate(ctx, spec, env.Child("generate", 0))
	if err == nil {
		network.Origin = fmt.Sprintf(originFormat, model.Name, spec.Nodes, spec.Degree, spec.Blocks, spec.Mixing,
			spec.Exponent, env.Seed)
	}
	return network, err
}

const originFormat = "%s nodes=%d degree=%g blocks=%d mixing=%g exponent=%g seed=%d"

// Regenerate makes the network with the given graph.Network.Origin again.
func Regenerate(ctx context.Context, origin string, env run.Env) (*Network, error) {
	var spec Spec
	if _, err := fmt.Sscanf(origin, originFormat, &spec.Model, &spec.Nodes, &spec.Degree, &spec.Blocks, &spec.Mixing,
		&spec.Exponent, &env.Seed); err != nil {
		return nil, fmt.Errorf("%q does not describe a generated network: %w", origin, err)
	}
	return Generate(ctx, spec, env)
}

// drawRows builds a graph from the ties that row draws for each node in turn.
func drawRows(ctx context.Context, n int, env run.Env, row func(dst []graph.Pair, u int, rng *rand.Rand) []graph.Pair) (*graph.Graph, error) {
	const span = 1024
	batches := make([][]graph.Pair, par.Count(n, span))
	scratch := par.NewLocal[[]graph.Pair](env.Cores(), nil)
	progress := env.Start("generating", n)
	defer progress.Done()
	err := par.Spans(ctx, env.Cores(), n, span, func(worker, lo, hi int) {
		rng, ties := env.Rand("rows", lo), (*scratch.Get(worker))[:0]
		for u := lo; u < hi; u++ {
			ties = row(ties, u, rng)
		}
		*scratch.Get(worker) = ties
		batches[lo/span] = append([]graph.Pair(nil), ties...)
		progress.Add(int64(hi - lo))
	})
	if err != nil {
		return nil, err
	}
	return graph.Build(env.Cores(), n, batches...), nil
}

// skip returns how many trials of chance p fail before one succeeds, at most limit.
func skip(rng *rand.Rand, p float64, limit int) int {
	if p >= 1 {
		return 0
	}
	if failures := rng.ExpFloat64() / -math.Log1p(-p); failures < float64(limit) {
		return int(failures)
	}
	return limit
}

// solveRising returns the x > 0 at which the rising function f reaches target, by bisection.
func solveRising(f func(float64) float64, target, guess float64) float64 {
	lo, hi := 0.0, guess
	for range 40 {
		value := f(hi)
		if math.Abs(value-target) < 1e-4*target {
			return hi
		}
		if value > target {
			break
		}
		lo, hi = hi, 2*hi
	}
	for hi-lo > 1e-4*hi {
		if mid := (lo + hi) / 2; f(mid) < target {
			lo = mid
		} else {
			hi = mid
		}
	}
	return hi
}

func blockAttribute(blocks int, labels []int32) graph.Attribute {
	attribute := graph.Attribute{Name: "block", Codes: labels}
	for block := range blocks {
		attribute.Levels = append(attribute.Levels, strconv.Itoa(block+1))
		attribute.Numbers = append(attribute.Numbers, float64(block+1))
	}
	return attribute
}
