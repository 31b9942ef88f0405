package impute

import (
	"context"
	"math"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/statistic"
)

// tuning sets the pull toward common neighbours, so that draws have the clustering estimated,
// or the transitivity if they are directed.
type tuning struct {
	// Setting is on a scale along which the logarithm of the triangles is near linear.
	// Spread is the error of the clustering on it, less what draws vary by themselves.
	Setting, Spread float64
	// Turns is the share of the nodes that are pulled.
	Turns float64
}

// The settings that are tried, and the first of them.
const leastSetting, firstSetting, mostSetting = -4, 1, 6

// pull draws a share of the nodes toward common neighbours. With a strength below 0 it pushes them away.
type pull struct{ strength, turns float32 }

// pull returns the one that gives the estimate, moved by so many standard errors.
func (t tuning) pull(errors float64) pull {
	setting := min(max(t.Setting+errors*t.Spread, leastSetting), mostSetting)
	return pull{float32(math.Sinh(setting) / 4), float32(t.Turns)}
}

// pilot is a draw at one setting.
type pilot struct {
	setting float64
	closure
}

// closure counts a network's wedges and the closed ones, or if it is directed its paths of two arcs and the short-cut ones.
type closure struct{ closed, all float64 }

func (t truth) closure() (c closure) {
	if t.Arcs == nil {
		return closure{3 * t.triangles, t.wedges}
	}
	for v := range graph.Node(t.Arcs.Nodes()) {
		in, out := len(t.Arcs.In(v)), len(t.Arcs.Out(v))
		mutual := in + out - t.Graph.Degree(v)
		c.all += float64(in)*float64(out) - float64(mutual)
	}
	if c.all > 0 {
		c.closed = c.all * t.transitivity
	}
	return c
}

// calibration is what the pilots show.
type calibration struct {
	Tuning    tuning
	Estimates Structure
}

// calibrate draws pilots one after another, each at the setting that those before it suggest. The survey is repeated
// on the early ones, which corrects the estimate that the later ones aim at. Cost: 1 to 12 draws.
func (im *Imputer) calibrate(ctx context.Context, env run.Env) (c calibration, err error) {
	observed, err := im.observeSample(ctx, env)
	if err != nil {
		return c, err
	}
	c = calibration{tuning{Setting: firstSetting, Turns: 1}, observed.corrected(nil)}
	// The first pilot is far from the aim, so it is not surveyed.
	count := im.DrawsFor(3e5, 3, 12)
	first, last := 1, count/3
	// Where triangles are rare, a few turns can close them all, and chance alone may have closed enough.
	const ampleClustering = 0.04
	if turns := (observed.clustering + observed.guard()) / ampleClustering; turns < 1 {
		if c.Tuning.Turns = turns; count == 3 {
			c.Tuning.Setting, first, last = 0, 0, 0
		}
	}
	if own, found := design.Offered[design.ClusteringEstimator](im.sample.Design()); found && im.sample.Traits().Adaptive {
		e, err := own.Clustering(ctx, im.sample, interval.DefaultLevel, env)
		if err != nil {
			return c, err
		}
		c.Estimates, last = structureOf(e), -1
	}
	progress := env.Start("measuring the sampling error", count)
	defer progress.Done()
	var pilots []pilot
	var trials []trial
	for i := range count {
		env := env.Child("pilot", i)
		whole, err := im.drawPilot(ctx, c.Tuning, env)
		if err != nil {
			return c, err
		}
		if first <= i && i <= last {
			more, err := im.repeatSurvey(ctx, whole, observed, im.DrawsFor(6e6, 20, 96)/(last-first+1), env)
			if err != nil {
				return c, err
			}
			if trials = append(trials, more...); i == last {
				c.Estimates = observed.corrected(trials)
			}
		}
		progress.Add(1)
		c.Estimates.Wedges, pilots = whole.wedges, append(pilots, pilot{c.Tuning.Setting, whole.closure()})
		goal := im.goal(c.Estimates)
		if first == 0 && i == 0 && goal.admits(pilots[0].closure) {
			break
		}
		c.Tuning.Setting, c.Tuning.Spread = im.tune(pilots, goal)
	}
	return c, nil
}

func (im *Imputer) drawPilot(ctx context.Context, t tuning, env run.Env) (truth, error) {
	n, err := im.complete(ctx, im.centralAim(t.pull(0)), env)
	if err != nil {
		return truth{}, err
	}
	return newTruth(ctx, n, env)
}

// goal returns the closure to aim at. The arcs between respondents show transitivity better than they show clustering.
func (im *Imputer) goal(clustering Structure) Structure {
	if !im.dyads.Directed {
		return clustering
	}
	return structureOf(Transitivity(im.sample).At(interval.DefaultLevel, math.Inf(1)))
}

// admits reports whether a network's closure lies within the estimate's 95% interval.
func (s Structure) admits(c closure) bool {
	return math.Abs(math.Log((c.closed/c.all+s.Guard)/(s.Clustering+s.Guard))) < normalCritical*s.LogError
}

// tune fits a line to the logarithm of the triangles that the pilots added, and solves it for the aim.
// A pilot counts for less the further it was from that.
func (im *Imputer) tune(pilots []pilot, aim Structure) (setting, spread float64) {
	last := pilots[len(pilots)-1]
	if !finite(aim.Clustering+aim.LogError+aim.Guard) || last.all == 0 {
		return 0, 0
	}
	const guard, curvature, usualSlope, leastSlope, longestStep = 3, 0.2, 0.2, 0.04, 2
	added := func(clustering float64) float64 { return max(clustering*last.all-im.leastClosed, 0)/3 + guard }
	goal := added(aim.Clustering)
	noise := 3/goal + 1e-4
	var total, x, y, xx, xy, yy float64
	for _, p := range pilots {
		miss := math.Log(added(p.closed/max(p.all, 1)) / goal)
		weight := 1 / (noise + curvature*curvature*miss*miss)
		total, x, y = total+weight, x+weight*p.setting, y+weight*miss
		xx, xy, yy = xx+weight*p.setting*p.setting, xy+weight*p.setting*miss, yy+weight*miss*miss
	}
	xx, xy, yy = xx-x*x/total, xy-x*y/total, yy-y*y/total
	const priorPrecision = 1 / (usualSlope * usualSlope / 4)
	slope := max((xy+priorPrecision*usualSlope)/(xx+priorPrecision), leastSlope)
	step := min(max(x/total-y/total/slope-last.setting, -longestStep), longestStep)

	// The residuals show how much draws at one setting vary.
	natural := (yy - 2*slope*xy + slope*slope*xx) / total
	wanted := aim.LogError * (aim.Clustering + aim.Guard) * last.all / 3 / goal
	spread = math.Sqrt(max(0, wanted*wanted-natural)) / slope
	return min(max(last.setting+step, leastSetting), mostSetting), min(spread, 1)
}

// truth is a completed network, with what a survey of it should find.
type truth struct {
	graph.Network
	triangles, wedges float64
	// transitivity is NaN without direction.
	transitivity float64
	// atNodes counts the triangles at each node.
	atNodes []int64
}

func newTruth(ctx context.Context, n graph.Network, env run.Env) (t truth, err error) {
	t = truth{Network: n, wedges: n.Graph.Wedges()}
	t.atNodes, err = n.Graph.Triangles(ctx, env.Cores())
	for _, count := range t.atNodes {
		t.triangles += float64(count)
	}
	if t.triangles /= 3; err == nil {
		t.transitivity, err = statistic.Transitivity.Value(ctx, statistic.NewSubject(n, env))
	}
	return t, err
}
