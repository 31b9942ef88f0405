package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/accuracy"
	"github.com/unsample/unsample/link/auto"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["links-response"] = study{"the sum of the predicted ties where response depends on degree", linkResponse}
	studies["links-crawls"] = study{"the default predictor on crawls, against the first release", linkCrawls}
}

func linkResponse(l *lab) {
	heading("Rate", "Slope", "Sum over true count", "Its mean error", "Sum over the design's estimate")
	for _, rate := range l.ratesOr(0.2, 0.5) {
		for _, slope := range []float64{-0.5, 0, 0.5} {
			var t tally
			for _, name := range l.names("small", "medium") {
				whole := plain(l.network(name))
				for repeat := range l.repeatsOr(2) {
					s := selective(whole, rate, slope, run.Env{}.Rand(name, repeat))
					sum := sumOfChances(must(link.Fit(l.ctx, auto.Method{}, s, oneCore)))
					ratio := sum / float64(whole.Ties()-s.Ties())
					t.add(ratio, "ratio")
					t.add(math.Abs(ratio-1), "error")
					t.add(sum/(design.Ties(s).Value-float64(s.Ties())), "agreement")
				}
			}
			row(rate, slope, t.mean("ratio"), t.mean("error"), t.mean("agreement"))
		}
	}
}

// sumOfChances sums a model's probabilities over the unobserved pairs, or over a weighted sample of them.
func sumOfChances(model *link.Model) (sum float64) {
	var pairs []graph.Pair
	var weights []float64
	model.Sample.Unobserved().Visit(run.Env{}.Rand("sum", 0), 50_000, func(p graph.Pair, weight float64) {
		pairs, weights = append(pairs, p), append(weights, weight)
	})
	scores := make([]float64, len(pairs))
	model.Scorer.Pairs(scores, pairs)
	return floats.Dot(scores, weights)
}

// releaseScores asks the first release for its scores, giving it a sample as an ego sample.
func (l *lab) releaseScores(s *sample.Sample, pairs []graph.Pair) (scores []float64) {
	dir := must(os.MkdirTemp(l.work, "release"))
	defer func() { check(os.RemoveAll(dir)) }()
	check(netio.WriteSample(l.ctx, dir, design.Egos(s.Network, s.Sampled())))
	asked, out := []byte("source,target\n"), filepath.Join(dir, "scores.csv")
	for _, p := range pairs {
		asked = fmt.Appendf(asked, "%s,%s\n", s.IDs.Name(p.U), s.IDs.Name(p.V))
	}
	check(os.WriteFile(filepath.Join(dir, "pairs.csv"), asked, 0o666))
	l.execute(append([]string{l.release(), "predict", "--pairs", filepath.Join(dir, "pairs.csv"), "-o", out},
		holdoutArgs(dir)...)...)
	for _, record := range readTable(out, ',') {
		scores = append(scores, must(strconv.ParseFloat(record[2], 64)))
	}
	return scores
}

// labelled is a weighted sample of a holdout's pairs, with the ties first.
type labelled struct {
	pairs   []graph.Pair
	weights []float64
	ties    int
}

func labelledPairs(h *sample.Holdout) (x labelled) {
	const ties, nonTies = 20_000, 100_000
	all := slices.Collect(h.Ties())
	for _, i := range design.Choose(run.Env{}.Rand("ties", 0), len(all), min(ties, len(all))) {
		x.pairs, x.weights = append(x.pairs, all[i]), append(x.weights, max(1, float64(len(all))/ties))
	}
	x.ties = len(x.pairs)
	h.NonTies().Visit(run.Env{}.Rand("non-ties", 0), nonTies, func(p graph.Pair, weight float64) {
		x.pairs, x.weights = append(x.pairs, p), append(x.weights, weight)
	})
	return x
}

// rank returns the average precision of some scores of the pairs, and their sum over the number of ties.
func (x labelled) rank(scores []float64) [2]float64 {
	ranking := accuracy.NewRanking(scores[:x.ties], x.weights[0])
	for i := x.ties; i < len(scores); i++ {
		ranking.AddNonTie(scores[i], x.weights[i])
	}
	ties, _ := ranking.Totals()
	return [2]float64{ranking.AveragePrecision(), ranking.Sum / ties}
}

func linkCrawls(l *lab) {
	heading("Crawl", "Rate", "AP over the release's", "At worst", "Sum over true count", "Its mean error", "The release's")
	for _, d := range []sample.Design{design.BreadthFirst, design.WalkCrawl, design.ForestFire} {
		for _, rate := range l.ratesOr(0.02, 0.1, 0.33) {
			var t tally
			for _, name := range l.names("medium") {
				whole := plain(l.network(name))
				for repeat := range l.repeatsOr(1) {
					s := draw(whole, d, rate, repeat)
					x := labelledPairs(s.AgainstNetwork(whole))
					model := must(link.Fit(l.ctx, auto.Method{}, s, oneCore))
					ours := x.rank(must(link.ScorePairs(l.ctx, model.Scorer, s.Graph, x.pairs, 1)))
					theirs := remember(l, fmt.Sprint("crawl-", name, "-", d.Name(), "-", rate, "-", repeat), func() [2]float64 {
						return x.rank(l.releaseScores(s, x.pairs))
					})
					t.add(ours[0]/theirs[0], "gain")
					t.add(ours[1], "sum")
					t.add(math.Abs(ours[1]-1), "error")
					t.add(math.Abs(theirs[1]-1), "release")
				}
			}
			row(d.Name(), rate, t.geomean("gain"), t.get("gain")[0], t.geomean("sum"), t.mean("error"), t.mean("release"))
		}
	}
}
