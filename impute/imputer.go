// Package impute draws completed networks: whole networks that hold what a sample saw, and that differ from each
// other as much as it leaves open.
//
// One sampler serves every kind of tie. A draw first picks totals from the design's estimates and their errors, then
// how many further ties each node has, then a partition into communities, and last each node's partners.
package impute

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// ErrIncompletable marks a sample from which no whole network can be drawn.
var ErrIncompletable = errors.New("the network cannot be completed")

// Check returns the reason why a sample cannot be completed, if there is one.
func Check(s *sample.Sample) error {
	var why string
	switch {
	case s.IsExact():
		return nil
	case !s.Traits().Egocentric:
		why = fmt.Sprintf("that needs an ego sample or a crawl, and the design is %s", s.Design().Name())
	case s.Anonymous():
		why = "that needs a column that identifies alters across respondents; give it with `alter-id`"
	case s.Population() > graph.MaxNodes:
		why = fmt.Sprintf("it may have up to %d nodes, and the population is %d", graph.MaxNodes, s.Population())
	default:
		return nil
	}
	return fmt.Errorf("%w: %s; `unsample degrees` and `unsample stats` take any sample", ErrIncompletable, why)
}

// NeedsModel reports whether a link model has anything to add to the draws of a sample.
func NeedsModel(s *sample.Sample) bool { return Check(s) == nil && link.Check(s) == nil }

// Imputer draws completed networks from one sample. It is safe for concurrent use.
type Imputer struct {
	// sample is padded, and listed counts the nodes that it had before.
	sample *sample.Sample
	listed int
	model  *link.Model
	env    run.Env

	dyads graph.Dyads
	// mutual says that a tie needs both ends' nominations, so that those of non-respondents are in doubt.
	mutual bool
	// respondentsOpen says that respondents have further ties, and addsUnreported that they may have them with each other.
	respondentsOpen, addsUnreported bool
	// wholeLists says that the egos were drawn apart from each other, and listed all their ties.
	wholeLists bool

	// certain are the ties of every draw, and base is their network.
	certain []graph.Pair
	base    graph.Network
	// leastClosed counts its closed wedges.
	leastClosed float64
	// independent is set for a model that is not calibrated, and then nothing below is.
	independent link.Drawer

	population, ties, wedges interval.Measured
	returns                  returns
	candidates               *candidates
	sent, received           *stubModel
	out, in                  *margins
	communities              *communities
	tuning                   tuning
	structure                Structure
}

// New prepares draws. The model may be nil unless the sample NeedsModel. If it is not calibrated,
// ties are drawn independently from its scores, or as the model itself draws them.
// Cost: that of scoring a few pairs for each hidden tie, and of some draws.
func New(ctx context.Context, s *sample.Sample, model *link.Model, env run.Env) (*Imputer, error) {
	if err := Check(s); err != nil {
		return nil, err
	}
	im := &Imputer{sample: s, listed: s.Graph.Nodes(), env: env.Child("impute", 0), ties: design.Ties(s)}
	if NeedsModel(s) {
		im.model = model
	}
	if err := env.Afford("completing the network", im.Bytes()+im.DrawBytes(), ""); err != nil {
		return nil, err
	}
	im.sample = s.Padded()
	if im.base = im.sample.Network; s.IsExact() {
		return im, nil
	}
	im.settle()
	if im.model != nil {
		drawer, draws := im.model.Scorer.(link.Drawer)
		if im.independent = drawer; draws || im.model.Info.Scale != link.Calibrated {
			return im, im.prepareIndependent(ctx)
		}
	}
	return im, im.prepare(ctx)
}

// settle finds what is certain, and what is open.
func (im *Imputer) settle() {
	s := im.sample
	im.dyads, im.mutual = s.Dyads(), s.Protocol().Ties == sample.Both && s.OneWay()
	im.addsUnreported, im.wholeLists = s.AddsUnreported(), listsAreWhole(s) && !s.Traits().Adaptive
	im.respondentsOpen = im.addsUnreported || !im.dyads.Directed && !im.mutual && !listsAreWhole(s)
	if !im.dyads.Directed && (im.mutual || s.Known() != nil) {
		im.base.Graph = design.CertainTies(s).Grow(s.Population())
	}
	im.certain = slices.AppendSeq(make([]graph.Pair, 0, im.base.Ties()), im.base.All())
}

func (im *Imputer) prepareIndependent(ctx context.Context) (err error) {
	if im.respondentsOpen {
		im.env.Warnf("this method describes the ties as they were named; the default allows for those that were not")
	}
	if im.independent == nil {
		im.independent, err = NewPool(ctx, im.model, im.env)
	}
	return err
}

func (im *Imputer) prepare(ctx context.Context) (err error) {
	s := im.sample
	im.population, im.wedges = design.Population(s), interval.Measured{Value: math.NaN()}
	if counter, counts := design.Offered[design.WedgeCounter](s.Design()); counts && !im.dyads.Directed {
		im.wedges = counter.Wedges(s)
	}
	if math.IsNaN(im.ties.Value) {
		im.ties = interval.Certain(float64(im.base.Ties()))
	}
	if im.dyads.Directed || im.mutual {
		if im.returns, err = findReturns(ctx, s, im.model, im.env); err != nil {
			return err
		}
	}
	if err := im.prepareStubs(ctx); err != nil {
		return err
	}
	if im.communities, err = fitCommunities(ctx, s, im.listed, im.env); err != nil {
		return err
	}
	seen, err := newTruth(ctx, im.base, im.env)
	if im.leastClosed = seen.closure().closed; err != nil {
		return err
	}
	if im.structure = (Structure{Clustering: math.NaN()}); s.Graph.Ties() == 0 || s.Mode != nil {
		return nil
	}
	c, err := run.Checkpoint(im.env, "calibration", func(env run.Env) (calibration, error) {
		return im.calibrate(ctx, env)
	})
	im.tuning, im.structure = c.Tuning, c.Estimates
	return err
}

// prepareStubs scores the candidates, and works out how many further ties to expect of each node.
func (im *Imputer) prepareStubs(ctx context.Context) (err error) {
	hidden := max(0, im.ties.Value-float64(im.base.Ties())-im.returns.Value*float64(len(im.returns.arcs)))
	if im.candidates = new(candidates); im.model != nil {
		if im.candidates, err = run.Checkpoint(im.env, "candidates", func(env run.Env) (*candidates, error) {
			return im.findCandidates(ctx, hidden, env)
		}); err != nil {
			return err
		}
	}
	unlisted := im.sample.Population() - im.listed
	im.sent = im.newStubModel(false)
	im.scaleMeans(im.sent, im.endsOf(hidden))
	im.out = newMargins(im.candidates, true, im.sent.means, unlisted)
	im.classify(im.sent)
	if im.in = im.out; im.dyads.Directed {
		im.received = im.newStubModel(true)
		for _, ego := range im.sample.Sampled() { // whom it named has returned it already, or will not
			im.received.means[ego] *= float32(1 - im.returns.Value)
		}
		im.scaleMeans(im.received, hidden)
		im.in = newMargins(im.candidates, false, im.received.means, unlisted)
	}
	return nil
}

// answered reports whether v is a respondent. A draw may have more nodes than the sample.
func (im *Imputer) answered(v graph.Node) bool { return int(v) < im.listed && im.sample.IsSampled(v) }

// mode returns 0, or 1 for the second mode of two.
func (im *Imputer) mode(v graph.Node) int32 {
	if im.dyads.Mode == nil {
		return 0
	}
	return max(im.dyads.Mode.Level(v), 0)
}

// side returns which of two sets of nodes v is in, if each must hold one end of every tie.
func (im *Imputer) side(v graph.Node) int32 {
	if im.dyads.Directed {
		return 0
	}
	return im.mode(v)
}

// endsOf returns the stubs on each side that make so many ties.
func (im *Imputer) endsOf(ties float64) float64 {
	if im.dyads.Directed || im.dyads.Mode != nil {
		return ties
	}
	return 2 * ties
}

// size is the work of one draw, in ties and nodes.
func (im *Imputer) size() float64 {
	if math.IsNaN(im.ties.Value) {
		return float64(im.sample.Ties() + im.sample.Population())
	}
	return im.ties.Value + float64(im.sample.Population())
}

// Bytes returns about how much memory the Imputer holds, with its sample and model.
func (im *Imputer) Bytes() int64 {
	if im.model == nil {
		return 2 * im.sample.Bytes()
	}
	return im.model.Bytes() + int64(60*im.size())
}

// DrawBytes returns about how much memory one draw holds.
func (im *Imputer) DrawBytes() int64 {
	if im.sample.IsExact() {
		return 0
	}
	return int64(48*im.size()) + 120*int64(im.sample.Population())
}

// Sample returns the padded sample that the draws complete.
func (im *Imputer) Sample() *sample.Sample { return im.sample }

// Certain returns the network of the ties that every draw has.
func (im *Imputer) Certain() graph.Network { return im.base }

// Aims reports whether the draws aim at the design's estimates. They do not for a census, or an uncalibrated model.
func (im *Imputer) Aims() bool { return im.communities != nil }

// Structure returns the clustering that the draws aim at.
func (im *Imputer) Structure() Structure { return im.structure }

// Network returns completed network number i, on the whole population. Cost: linear in its ties.
func (im *Imputer) Network(ctx context.Context, i int, workers int) (graph.Network, error) {
	env := im.env.Quiet().Child("draw", i)
	switch env.Workers = cmp.Or(workers, env.Workers); {
	case im.sample.IsExact():
		return im.base, ctx.Err()
	case im.independent != nil:
		hidden, err := im.independent.Draw(ctx, env.Rand("ties", 0))
		return im.sample.WithTies(env.Cores(), slices.Collect(im.sample.Certain()), hidden), err
	}
	return im.complete(ctx, im.drawAim(i), env)
}

// Draw returns the ties of completed network number i, without direction.
func (im *Imputer) Draw(ctx context.Context, i int) (*graph.Graph, error) {
	n, err := im.Network(ctx, i, 0)
	return n.Graph, err
}
