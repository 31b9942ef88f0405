package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/unsample/unsample/eval"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["zpeer"] = study{"", func(l *lab) {
		for repeat := range 5 {
			for _, name := range l.names("small") {
				whole := l.network(name)
				l.holdoutPeer(name, plain(whole), repeat)
			}
		}
	}}
}

// plain returns a network without its attributes.
func plain(network graph.Network) graph.Network {
	network.Attributes = nil
	return network
}

func holdoutArgs(dir string) []string {
	return []string{filepath.Join(dir, "ties.csv"), "--sampled", filepath.Join(dir, "sampled.csv"), "--nodes", filepath.Join(dir, "nodes.csv")}
}

// holdoutPeer returns the accuracy of holdout.py on a sample at rate 0.2.
func (l *lab) holdoutPeer(name string, whole graph.Network, repeat int) eval.Accuracy {
	return remember(l, fmt.Sprint("holdout-", name, "-", len(whole.Attributes), "-", repeat), func() eval.Accuracy {
		dir := must(os.MkdirTemp(l.work, "holdout"))
		defer func() { check(os.RemoveAll(dir)) }()
		s, out := draw(whole, sample.Ego, 0.2, repeat), filepath.Join(dir, "peer.csv")
		check(netio.WriteSample(l.ctx, dir, s))
		l.python(append([]string{l.sharedPath("peers", "holdout.py"), "-o", out}, holdoutArgs(dir)...)...)
		var ties, nonTies []float64
		pairs := must(netio.ReadPairs(l.ctx, out, s.IDs, netio.Source{}, run.Env{}))
		for i, record := range readTable(out, ',') {
			if score := must(strconv.ParseFloat(record[2], 64)); whole.Graph.Has(pairs[i].U, pairs[i].V) {
				ties = append(ties, score)
			} else {
				nonTies = append(nonTies, score)
			}
		}
		ranking := eval.NewRanking(ties, 1)
		for _, score := range nonTies {
			ranking.AddNonTie(score, 1)
		}
		return ranking.Accuracy(100)
	})
}
