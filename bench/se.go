package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["se-speed"] = study{"subspace estimation against se.py: time and memory", seSpeed}
	studies["se-agreement"] = study{"subspace estimation against se.py: the top 1,000 pairs", seAgreement}
}

// sampleArgs names a sample's files as both se.py and the command take them.
func sampleArgs(dir string, population int) []string {
	return []string{filepath.Join(dir, "ties.csv"), "--sampled", filepath.Join(dir, "sampled.csv"), "--population", fmt.Sprint(population)}
}

// sePeer runs se.py, and counts only its stages, not Python's start.
func (l *lab) sePeer(args ...string) outcome {
	o := l.python(append([]string{l.sharedPath("peers", "se.py")}, args...)...)
	var stages struct{ Read, Tune, Fit, Top float64 }
	check(json.Unmarshal(o.stderr, &stages))
	o.seconds = stages.Read + stages.Tune + stages.Fit + stages.Top
	return o
}

func seSpeed(l *lab) {
	heading("Network", "Job", "Command, s", "Library, s", "se.py, s", "Ratio", "Command, MB", "se.py, MB")
	for _, c := range []struct {
		networks  string
		rank, top int
	}{
		{"dcsbm-5000-25 distance-5000-25 fb100_cornell5", 0, 1000},
		{"dcsbm-100000-25 distance-100000-25 gowalla", 16, 1000},
		{"dcsbm-1000000-25 ba-1000000-25 distance-1000000-25", 16, 0},
	} {
		for name := range strings.FieldsSeq(c.networks) {
			if !l.wants(name) {
				continue
			}
			dir, population := l.egoFolder(name)
			job := []string{"--top", fmt.Sprint(c.top)}
			if c.rank > 0 {
				job = append(job, "--rank", fmt.Sprint(c.rank))
			}
			args := slices.Concat(sampleArgs(dir, population), job)
			ours, peer := sideBySide(l.repeatsOr(3),
				func() outcome { return l.unsample(append([]string{"predict", "--method", "se"}, args...)...) },
				func() outcome { return l.sePeer(args...) })
			library := timed(func() {
				s := must(netio.Load(l.ctx, netio.Source{Ties: args[0], Sampled: args[2], Population: population}, run.Env{}))
				must(must(link.Fit(l.ctx, method.SE{Rank: c.rank}, s, run.Env{})).Top(l.ctx, c.top))
			})
			row(name, "`"+strings.Join(job, " ")+"`", ours.seconds, library, peer.seconds, peer.seconds/ours.seconds, ours.megabytes, peer.megabytes)
		}
	}
}

func seAgreement(l *lab) {
	heading("Network", "Rank", "Pairs in common", "Counting equal scores")
	for _, name := range l.names("small", "medium", "large") {
		dir, population := l.egoFolder(name)
		s := must(netio.Load(l.ctx, netio.Source{Ties: dir}, run.Env{}))
		const rank = 8
		model := must(link.Fit(l.ctx, method.SE{Rank: rank}, s, run.Env{}))
		ours, out := must(model.Top(l.ctx, 1000)), filepath.Join(l.work, "peer.csv")
		l.sePeer(append(sampleArgs(dir, population), "--rank", fmt.Sprint(rank), "-o", out)...)
		theirs := must(model.Score(l.ctx, must(netio.ReadPairs(l.ctx, out, []*sample.Sample{s}, netio.Source{}, run.Env{}))[0]))
		inOurs := map[graph.Pair]bool{}
		for _, pair := range ours {
			inOurs[pair.Pair] = true
		}
		common, level := 0, 0
		for _, pair := range theirs {
			if inOurs[pair.Sorted()] {
				common++
			}
			if pair.Score >= ours[len(ours)-1].Score-1e-6 {
				level++
			}
		}
		row(name, rank, fmt.Sprint(common, " of ", len(theirs)), level)
	}
}
