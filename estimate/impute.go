package estimate

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Imputer draws completed networks. Each keeps every observed pair. It is safe for concurrent use.
//
// With a calibrated model, a draw first picks the number of ties, the clustering
// and each non-ego's activity from what the sample leaves possible. It then draws
// the ties, and moves some to close triangles, which independent ties lose.
// With any other model, ties are drawn independently from its scores.
type Imputer struct {
	model    *link.Model
	env      run.Env
	observed []graph.Pair
	pool     *pool
	scoring  sync.Mutex
	scores   []float64

	// clustering is set where reports are incomplete.
	clustering float64

	// The rest is set for a calibrated model with two egos or more.
	reading     reading
	calibration calibration
	activity    activity
	// seenTriangles counts those of the observed graph.
	seenTriangles float64
}

// goal is what one draw aims for.
type goal struct {
	hiddenTies, clustering float64
	// spread is the wedges over the square of the ties.
	spread float64
}

// NewImputer prepares draws. It costs about as much as a search for the model's top pairs and a few draws.
func NewImputer(ctx context.Context, m *link.Model, env run.Env) (*Imputer, error) {
	if err := needsProbabilities(m); err != nil {
		return nil, err
	}
	s := m.Sample
	im := &Imputer{model: m, env: env.Child("impute", 0)}
	if err := env.Afford("completing the network", m.Bytes()+im.drawBytes(), ""); err != nil {
		return nil, err
	}
	im.observed = slices.AppendSeq(make([]graph.Pair, 0, s.Graph.Ties()), s.Graph.All())
	if design.ReportsOf(s).Incomplete() {
		if c := egoTies(s).clustering(interval.DefaultLevel); c.Defined() {
			im.clustering = c.Value
		}
	}
	if _, draws := m.Scorer.(link.Drawer); draws || IsComplete(s) {
		return im, nil
	}
	var err error
	if im.pool, err = newPool(ctx, m, func(ties float64) float64 { return max(4*ties, min(40*ties, 1e6)) }, false, im.env); err != nil {
		return nil, err
	}
	if m.Info.Scale != link.Calibrated || !NeedsModel(s) {
		return im, nil
	}
	return im, im.calibrate(ctx)
}

// drawBytes is about how much memory one draw holds.
func (im *Imputer) drawBytes() int64 {
	s := im.model.Sample
	return int64(32*float64(s.Graph.Ties())/(s.Rate()*(2-s.Rate()))) + 120*int64(s.Population())
}

func (im *Imputer) chances() chances {
	return chances{float64(len(im.model.Sample.Sampled())), float64(im.model.Sample.Population())}
}

// size is the work of one draw, in ties and nodes.
func (im *Imputer) size() float64 { return im.reading.ties + float64(im.model.Sample.Population()) }

func (im *Imputer) calibrate(ctx context.Context) error {
	s, c := im.model.Sample, im.chances()
	seen, _, err := countTriangles(ctx, s.Graph, make([]uint64, s.Population()), im.env.Cores())
	if err != nil {
		return err
	}
	im.seenTriangles, im.activity, im.reading = seen, newActivity(s, im.pool), read(s.Graph, s.Sampled(), s.IsSampled)
	im.reading.trianglesOfTwo, im.reading.trianglesOfOne = seen/c.twoOfThree(), (seen+im.pool.egoTriangles)/c.oneOfThree()
	im.calibration = calibration{values: im.reading.values(c)}

	first := im.goal(values{})
	if !im.pool.partial { // the model's own total is the steadier start when few pairs are hidden
		first.hiddenTies = im.pool.mass()
	}
	pilots, repeats := int(min(max(2e5/im.size(), 1), 6)), int(min(max(3e8/im.size(), 24), 64))
	trials := make([][]trial, pilots)
	progress := im.env.Start("measuring the sampling error", pilots)
	defer progress.Done()
	atOnce, each := im.env.Split(pilots, im.model.Bytes(), im.drawBytes())
	if err := par.Try(ctx, atOnce, pilots, func(_, i int) error {
		defer progress.Add(1)
		env := each.Child("pilot", i)
		g, err := im.complete(ctx, im.model.Scorer, first, false, env)
		if err == nil {
			trials[i], err = resample(ctx, g, len(s.Sampled()), repeats, env)
		}
		return err
	}); err != nil {
		return err
	}
	im.calibration = calibrate(im.reading, c, slices.Concat(trials...))
	return nil
}

// logTriangleCount blends the estimate that needs no model with the one that it assists.
func logTriangleCount(v values) float64 {
	const assisted = 0.35
	return (1-assisted)*v[logTriangles] + assisted*v[logAssisted]
}

// totals returns the calibrated counts, moved by one possible error, and no lower than those seen.
func (im *Imputer) totals(miss values) (ties, wedges, triangles float64) {
	v, g := im.calibration.values, im.model.Sample.Graph
	ties = min(max(math.Exp(v[logTies]+miss[logTies])-1, float64(g.Ties())), float64(g.Ties())+pairsOf(g.Nodes()-len(im.model.Sample.Sampled())))
	wedges = max(math.Exp(v[logWedges]+miss[logWedges])-1, g.Wedges())
	triangles = max(math.Exp(logTriangleCount(v)+miss[logTriangles])-triangleGuard(im.chances()), im.seenTriangles)
	return ties, wedges, min(triangles, wedges/3)
}

func (im *Imputer) goal(miss values) goal {
	ties, wedges, triangles := im.totals(miss)
	return goal{ties - float64(len(im.observed)), 3 * triangles / max(1, wedges), wedges / (ties * ties)}
}

// Draw returns completed network number i, on the whole population. Cost: linear in its ties.
func (im *Imputer) Draw(ctx context.Context, i int) (*graph.Graph, error) {
	return im.draw(ctx, i, true, im.env.Quiet())
}

// draw takes more care over which pairs are tied if thorough is set, which
// matters for a network that people will use, but not for its overall statistics.
func (im *Imputer) draw(ctx context.Context, i int, thorough bool, env run.Env) (*graph.Graph, error) {
	env = env.Child("draw", i)
	g, err := im.drawAsReported(ctx, thorough, env)
	if err != nil {
		return nil, err
	}
	return amend(im.model.Sample, g, im.clustering, env), nil
}

func (im *Imputer) drawAsReported(ctx context.Context, thorough bool, env run.Env) (*graph.Graph, error) {
	if IsComplete(im.model.Sample) {
		return im.model.Sample.Graph, nil
	}
	rng, scorer := env.Rand("goal", 0), im.model.Scorer
	if drawer, ok := scorer.(link.Drawer); ok {
		hidden, err := drawer.Draw(ctx, rng)
		return graph.Build(env.Cores(), im.model.Sample.Population(), im.observed, hidden), err
	}
	if im.calibration.residuals == nil {
		var hidden []graph.Pair
		for k, chance := range im.pool.chances {
			if rng.Float32() < chance {
				hidden = append(hidden, im.pool.pairs[k])
			}
		}
		return graph.Build(env.Cores(), im.model.Sample.Population(), im.observed, hidden), ctx.Err()
	}
	if uncertain, ok := scorer.(link.Uncertain); ok && thorough {
		scorer = uncertain.Variant(rng)
	}
	return im.complete(ctx, scorer, im.goal(im.calibration.residuals[rng.IntN(len(im.calibration.residuals))]), thorough, env)
}

func (im *Imputer) complete(ctx context.Context, scorer link.Scorer, aim goal, thorough bool, env run.Env) (*graph.Graph, error) {
	s := im.model.Sample
	hidden, err := im.drawTies(ctx, scorer, aim.hiddenTies, thorough, env)
	if err != nil {
		return nil, err
	}
	g := graph.Build(env.Cores(), s.Population(), im.observed, hidden)
	if !thorough && aim.clustering < 0.01 && im.size() > 2e6 {
		return g, nil // so few triangles bear on nothing else, and counting them is dear
	}
	return closeTriangles(ctx, s, g, im.observed, scorer, aim.clustering, aim.spread*float64(g.Ties())*float64(g.Ties()), env)
}

// NewImputers prepares draws for each of a survey's groups.
func NewImputers(ctx context.Context, models []*link.Model, env run.Env) ([]*Imputer, error) {
	return sample.MapGroups(ctx, link.Samples(models), "preparing draws", env, func(i int, env run.Env) (*Imputer, error) { return NewImputer(ctx, models[i], env) })
}

// Draws passes visit the draws from lo up to hi, in order, each with a network for every group. They
// run side by side as far as the cores and the memory budget allow.
func Draws(ctx context.Context, imputers []*Imputer, lo, hi int, env run.Env, visit func(i int, groups []*graph.Graph) error) error {
	if len(imputers) == 1 {
		return each(ctx, imputers[0], lo, hi, true, func(g *graph.Graph, _ int) ([]*graph.Graph, error) { return []*graph.Graph{g}, nil }, visit)
	}
	progress := env.Start("drawing networks", hi-lo)
	defer progress.Done()
	for i := lo; i < hi; i++ {
		groups := make([]*graph.Graph, len(imputers))
		if err := par.Try(ctx, env.Cores(), len(groups), func(_, g int) (err error) {
			groups[g], err = imputers[g].Draw(ctx, i)
			return err
		}); err != nil {
			return err
		}
		if err := visit(i, groups); err != nil {
			return err
		}
		progress.Add(1)
	}
	return nil
}

// each passes visit the results of work on the draws from lo up to hi, in order.
func each[T any](ctx context.Context, im *Imputer, lo, hi int, thorough bool, work func(g *graph.Graph, workers int) (T, error), visit func(int, T) error) error {
	count := hi - lo
	type outcome struct {
		i      int
		result T
		err    error
	}
	const large = 200 << 20 // such a draw keeps all cores busy by itself
	tasks := count
	if im.drawBytes() > large {
		tasks = 1
	}
	atOnce, env := im.env.Split(tasks, im.model.Bytes(), im.drawBytes())
	progress := im.env.Start("drawing networks", count)
	defer progress.Done()
	return par.Ordered(ctx, atOnce, count, func(_, i int) (o outcome) {
		var g *graph.Graph
		if g, o.err = im.draw(ctx, lo+i, thorough, env); o.err == nil {
			o.result, o.err = work(g, env.Cores())
		}
		o.i = lo + i
		return o
	}, func(o outcome) error {
		if progress.Add(1); o.err != nil {
			return o.err
		}
		return visit(o.i, o.result)
	})
}

// Sample returns the padded sample that the draws complete.
func (im *Imputer) Sample() *sample.Sample { return im.model.Sample }
