package regress

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

// values are those of the regressors that are measured, by name and row.
type values map[string][]float64

// draw is one network for each group, with what was measured on it.
type draw struct {
	values values
	// networks are kept only if they are needed again.
	networks []graph.Network
}

// measured holds the regressors over some draws.
type measured struct {
	draws []draw
	// sampled says that a term took random sources or trials.
	sampled bool
	// repeats are surveys of the first draws.
	repeats []*measured
}

// add measures one more draw, which has the given number.
func (f *frame) add(ctx context.Context, m *measured, number int, networks []graph.Network, rough bool, env run.Env) error {
	d, env := draw{values: values{}}, env.Child("measuring", number)
	for _, x := range f.regressors {
		if x.measure != nil {
			d.values[x.name] = make([]float64, len(f.used))
		}
	}
	if f.keepsNetworks(number) {
		d.networks = slices.Clone(networks)
	}
	m.draws = append(m.draws, d)
	var sampled atomic.Bool
	atOnce, each := env.Split(len(networks), 0, 0)
	err := par.Try(ctx, atOnce, len(networks), func(_, g int) error {
		subject := statistic.NewSubject(networks[g], each.ForGroup(g))
		subject.Rough = rough
		err := f.measureGroup(ctx, subject, g, d)
		sampled.CompareAndSwap(false, subject.Sampled())
		return f.samples[g].InGroup(err)
	})
	m.sampled = m.sampled || sampled.Load()
	return err
}

func (f *frame) keepsNetworks(number int) bool { return f.peerEffect() >= 0 || number < mostRepeats }

func (f *frame) measureGroup(ctx context.Context, subject *statistic.Subject, g int, d draw) error {
	if !slices.Contains(f.used[f.starts[g]:f.starts[g+1]], true) {
		return nil
	}
	for _, x := range f.regressors {
		if x.measure == nil {
			continue
		}
		values, err := x.measure(ctx, subject)
		if err != nil {
			return err
		}
		// A node's term that is undefined, as clustering is below two ties, counts as 0.
		rows := f.of(g, d.values[x.name])
		for v := range rows {
			if x.ofGroup {
				rows[v] = values[0]
			} else if !math.IsNaN(values[v]) {
				rows[v] = values[v]
			}
		}
	}
	return nil
}

func (f *frame) seenNetworks() (networks []graph.Network) {
	for _, s := range f.samples {
		networks = append(networks, s.Padded().Network)
	}
	return networks
}

func (f *frame) exact() bool {
	return !slices.ContainsFunc(f.samples, func(s *sample.Sample) bool { return !s.IsExact() })
}

// measureSeen measures the network as seen. It also shows a fault in a term before any model is fitted.
func (f *frame) measureSeen(ctx context.Context, env run.Env) (*measured, error) {
	seen := &measured{}
	return seen, f.add(ctx, seen, 0, f.seenNetworks(), !f.exact(), env)
}

// measureCompleted measures completed networks, unless those seen tell all.
func (f *frame) measureCompleted(ctx context.Context, c Completer, seen *measured, draws int, env run.Env,
) (*measured, error) {
	usesTies := slices.ContainsFunc(f.regressors, func(x regressor) bool { return x.fixed == nil })
	if !usesTies || f.exact() && !seen.sampled {
		return seen, nil
	}
	const leastDraws = 3
	if draws != 0 && draws < leastDraws {
		return nil, run.OptionErrorf("draws", "`draws` is %d; intervals need %d or more", draws, leastDraws)
	}
	draws = cmp.Or(draws, f.usualDraws())
	if err := env.Afford("the regression", f.bytesFor(draws), "lower `draws`"); err != nil {
		return nil, err
	}
	if env.Store != nil {
		return f.measureInShares(ctx, c, draws, env)
	}
	return f.measureDraws(ctx, c, 0, draws, env)
}

func (f *frame) measureDraws(ctx context.Context, c Completer, lo, hi int, env run.Env) (*measured, error) {
	m := &measured{}
	return m, c.Draws(ctx, lo, hi, func(number int, networks []graph.Network) error {
		return f.add(ctx, m, number, networks, true, env)
	})
}

// usualDraws are fewer where only groups are measured, whose terms vary less between draws than between rows.
func (f *frame) usualDraws() int {
	most := 48.0
	if !f.byNode {
		most = 20
	}
	return int(min(max(1e7/f.size(), 10), most))
}

// size returns about how many nodes and ties a draw has.
func (f *frame) size() (size float64) {
	for _, s := range f.samples {
		unseen := 1 - min(1, max(s.Rate(), 0.01))
		size += float64(s.Population()) + float64(s.Ties())/(1-unseen*unseen)
	}
	return size
}

func (f *frame) bytesFor(draws int) int64 {
	columns, networks := 0, mostRepeats
	for _, x := range f.regressors {
		if x.measure != nil {
			columns++
		} else if x.peers != nil {
			columns, networks = columns+3, draws
		}
	}
	return 8 * (int64(len(f.used))*int64(draws*columns+6*len(f.regressors)) + int64(networks)*int64(f.size()))
}
