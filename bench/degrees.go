package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/unsample/unsample/degree"
	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["degrees"] = study{"the default degree estimator: K-S distance, coverage and the largest eigenvalue", degreeAccuracy}
	studies["degrees-peers"] = study{"degree estimators against wls.py and logspline.py: accuracy and time", degreePeers}
	studies["degrees-hub"] = study{"time and memory of the degree estimators at a top degree of 100,000", degreeHub}
}

var (
	allDesigns  = []sample.Design{design.Ego, design.Snowball, design.Induced, design.Incident, design.Walk}
	degreeRates = []float64{0.1, 0.2, 0.3}
)

// degreeNetworks visits each network of the degree studies, with its kind.
func (l *lab) degreeNetworks(visit func(name, kind string, whole graph.Network)) {
	for _, name := range l.names("medium", "large") {
		visit(name, "real", l.network(name))
	}
	for _, name := range []string{"er-5000-10", "er-2000-100", "block-3000-30", "ba-10000-6"} {
		if l.wants(name) {
			visit(name, "generated", l.network(name))
		}
	}
	// Rosters list people without ties, which crawled networks leave out.
	for _, name := range []string{"ca_hepth", "fb100_amherst41", "lastfm_asia"} {
		if l.wants(name + "+isolates") {
			g := l.network(name).Graph
			visit(name+"+isolates", "15% isolated", graph.Numbered(g.Grow(g.Nodes()*100/85)))
		}
	}
}

func degreeAccuracy(l *lab) {
	var t tally
	repeats := l.repeatsOr(5)
	l.degreeNetworks(func(name, kind string, whole graph.Network) {
		counts := degree.Histogram(whole.Graph)
		truth := must(degree.Raw{}.Fit(l.ctx, &degree.Observed{Counts: counts}, 0, run.Env{}))
		eigenvalue, _, err := whole.Graph.Leading(l.ctx, 2)
		check(err)
		check(par.For(l.ctx, run.Env{}.Cores(), repeats*len(degreeRates)*len(allDesigns), func(_, i int) {
			how, rate := allDesigns[i%len(allDesigns)], degreeRates[i/len(allDesigns)%len(degreeRates)]
			r := must(degree.Estimate(l.ctx, must(degree.Observe(draw(whole, how, rate, i))), degree.Options{}, run.Env{Workers: 1}))
			for _, group := range []string{kind, name} {
				ks := max(r.KS(counts), 1/float64(whole.Graph.Nodes())) // an exact result would void a geometric mean
				t.add(ks, "ks", group, how)
				t.add(ks, "ks", group, how, rate)
				t.add(math.Abs(r.LargestEigenvalue.Value/eigenvalue-1), "error", group, how)
				t.add(math.Abs(r.LargestEigenvalue.Value/eigenvalue-1), "error", group)
				for _, share := range []float64{0.1, 0.25, 0.5, 0.75, 0.9} {
					k := sort.SearchFloat64s(truth.CDF, share)
					t.addIf(r.Share(k).Covers(truth.CDF[k]), "cdf", group, how)
				}
				t.addIf(r.Mean.Covers(truth.Mean.Value), "mean", group, how)
				t.addIf(r.SecondMoment.Covers(truth.SecondMoment.Value), "second", group, how)
				t.addIf(r.LargestEigenvalue.Covers(eigenvalue), "eigenvalue", group, how)
			}
		}))
	})
	heading("Networks", "Design", "K-S", "K-S at 0.2", "λ₁ error", "CDF covered", "Mean covered", "Second moment covered", "λ₁ covered")
	for _, kind := range []string{"real", "generated", "15% isolated"} {
		for _, how := range allDesigns {
			row(kind, how, t.geomean("ks", kind, how), t.geomean("ks", kind, how, 0.2), t.median("error", kind, how),
				t.percent("cdf", kind, how), t.percent("mean", kind, how), t.percent("second", kind, how), t.percent("eigenvalue", kind, how))
		}
	}
	fmt.Printf("\nMedian error of λ₁ over all designs on real networks: %.3g\n", t.median("error", "real"))
	l.lowRateDegrees()
	heading("Network", "Median K-S, induced at 0.3")
	for _, name := range l.names("medium", "large") {
		if strings.HasPrefix(name, "fb100") {
			row(name, t.median("ks", name, design.Induced, 0.3))
		}
	}
}

// degreePeer is a running degrees_peer.py.
type degreePeer struct {
	jobs    *json.Encoder
	results *json.Decoder
}

type peerFit struct {
	Counts          []float64
	Lambda, Seconds float64
	Failure         string
}

func (l *lab) startDegreePeer() *degreePeer {
	command := exec.CommandContext(l.ctx, l.sharedPath("peers", "python"), filepath.Join("bench", "degrees_peer.py"), l.sharedPath("peers"))
	command.Stderr = os.Stderr
	peer := &degreePeer{json.NewEncoder(must(command.StdinPipe())), json.NewDecoder(bufio.NewReader(must(command.StdoutPipe())))}
	check(command.Start())
	return peer
}

func (p *degreePeer) fit(job map[string]any) (fit peerFit) {
	check(p.jobs.Encode(job))
	check(p.results.Decode(&fit))
	return fit
}

func degreePeers(l *lab) {
	var t tally
	peer, designs := l.startDegreePeer(), allDesigns[:4]
	l.degreeNetworks(func(name, kind string, whole graph.Network) {
		whole.IDs, whole.Attributes = graph.NumberedIDs(whole.Graph.Nodes()), nil
		counts := degree.Histogram(whole.Graph)
		distance := func(estimate []float64) float64 {
			return must(degree.Raw{}.Fit(l.ctx, &degree.Observed{Counts: estimate}, 0, run.Env{})).KS(counts)
		}
		for i := range l.repeatsOr(2) * len(degreeRates) * len(designs) {
			how, rate := designs[i%len(designs)], degreeRates[i/len(designs)%len(degreeRates)]
			s := draw(whole, how, rate, 1000+i)
			o := must(degree.Observe(s))
			ask := func(method, mode string) peerFit {
				return remember(l, fmt.Sprint("degrees-", name, "-", i, "-", method, mode), func() peerFit {
					folder := filepath.Join(l.work, "degree-sample")
					if mode != "" {
						check(netio.WriteSample(l.ctx, folder, s))
					}
					return peer.fit(map[string]any{"method": method, "mode": mode, "folder": folder, "counts": o.Counts,
						"design": how, "rate": o.Rate, "population": o.Population, "top": len(counts) - 1})
				})
			}
			var auto *degree.Distribution
			fitAuto := func() { auto = must(degree.Auto{}.Fit(l.ctx, o, 0, run.Env{})) }
			autoSeconds := min(timed(fitAuto), timed(fitAuto), timed(fitAuto)) // as the peer is timed, since it takes milliseconds
			modes := []string{"alters_pe"}
			if how == design.Ego {
				modes = append(modes, "greg_pe")
			}
			for _, mode := range modes {
				if spline := ask("logspline", mode); spline.Failure == "" {
					t.add(auto.KS(counts)/distance(spline.Counts), mode, kind, how)
					t.add(spline.Seconds/autoSeconds, "auto speed", kind, how)
				}
			}
			if len(counts) > 4000 { // wls.py's time is cubic in the top degree, so ours stands in for its accuracy
				stead := must(degree.WLS{MaxDegree: int(math.Ceil(1.1 * float64(len(counts)-1)))}.Fit(l.ctx, o, 0, run.Env{}))
				t.add(auto.KS(counts)/stead.KS(counts), "wls", kind, how)
				t.add(auto.KS(counts)/stead.KS(counts), "wls", kind)
				continue
			}
			theirs := ask("wls", "")
			if theirs.Failure != "" {
				continue
			}
			method := degree.WLS{MaxDegree: len(theirs.Counts) - 1}
			t.add(theirs.Seconds/timed(func() { must(method.Fit(l.ctx, o, 0, run.Env{})) }), "wls speed", kind, how)
			method.Lambda = theirs.Lambda
			t.add(must(method.Fit(l.ctx, o, 0, run.Env{})).KS(theirs.Counts), "agreement", kind, how)
			t.add(auto.KS(counts)/distance(theirs.Counts), "wls", kind, how)
			t.add(auto.KS(counts)/distance(theirs.Counts), "wls", kind)
		}
	})
	heading("Networks", "Design", "K-S over wls.py's", "K-S over logspline.py's", "`wls` from wls.py, worst K-S", "`wls`, times faster", "`auto`, times faster")
	for _, kind := range []string{"real", "generated", "15% isolated"} {
		for _, how := range designs {
			overSpline := t.geomean("alters_pe", kind, how)
			if how == design.Ego { // the better of its two modes
				overSpline = max(overSpline, t.geomean("greg_pe", kind, how))
			}
			row(kind, how, t.geomean("wls", kind, how), overSpline, slices.Max(t.get("agreement", kind, how)),
				t.geomean("wls speed", kind, how), t.geomean("auto speed", kind, how))
		}
	}
	fmt.Printf("\nK-S over wls.py's, all designs on real networks: %.3g\n", t.geomean("wls", "real"))
}

func degreeHub(l *lab) {
	heading("Design", "`auto`: s, MB", "`wls`: s, MB")
	whole := plain(l.network("ba-200000-6"))
	for _, how := range allDesigns {
		dir := l.folder(fmt.Sprint("hub-", how), func() *sample.Sample {
			hub := graph.Node(0)
			if sampled := draw(whole, how, 0.2, 0).Sampled(); how == design.Ego {
				hub = sampled[0]
			}
			for repeat, network := 0, addHubs(whole, hub); ; repeat++ {
				if s := draw(network, how, 0.2, repeat); slices.Max(s.Graph.Degrees()) > 15_000 { // the hub was seen
					return s
				}
			}
		})
		cells := []any{how}
		for _, method := range []string{"auto", "wls"} {
			o := l.unsample("degrees", dir, "--method", method)
			cells = append(cells, fmt.Sprintf("%.2g, %.0f", o.seconds, o.megabytes))
		}
		row(cells...)
	}
}
