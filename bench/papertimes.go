package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

func init() {
	studies["paper-times"] = study{"one fit of each method against Li et al.'s Table 5", paperTimes}
	studies["ergm"] = study{"the ERGM against R's ergm, side by side; needs Rscript and ergm", ergmPeer}
}

// liSeconds is Table 5 of Li et al., in the order of oneFit; 0 stands for over three hours.
var liSeconds = []struct {
	nodes        int
	degree, rate float64
	seconds      [10]float64
}{
	{500, 20, 0.2, [10]float64{0.007, 0.003, 0.183, 1.865, 0.022, 0.057, 25.84, 75.60, 110.86, 124.11}},
	{500, 20, 0.5, [10]float64{0.032, 0.019, 0.223, 2.215, 0.022, 0.069, 13.75, 80.19, 118.98, 144.73}},
	{500, 20, 0.9, [10]float64{0.114, 0.076, 0.298, 2.258, 0.023, 0.089, 9.60, 57.80, 131.75, 139.62}},
	{500, 100, 0.2, [10]float64{0.007, 0.003, 0.185, 1.821, 0.021, 0.032, 80.96, 61.69, 467.63, 484.78}},
	{500, 100, 0.5, [10]float64{0.031, 0.019, 0.221, 2.208, 0.022, 0.045, 160.64, 42.97, 503.25, 537.46}},
	{500, 100, 0.9, [10]float64{0.113, 0.076, 0.300, 2.253, 0.023, 0.063, 190.95, 48.29, 514.32, 476.119}},
	{2000, 20.95, 0.2, [10]float64{0.254, 0.100, 13.32, 147.16, 0.272, 0.456, 969.08, 890.67, 1873.12, 2017.78}},
	{2000, 20.95, 0.5, [10]float64{1.616, 0.719, 20.48, 156.22, 0.269, 0.988, 296.33, 554.68, 2201.72, 2381.38}},
	{2000, 20.95, 0.9, [10]float64{5.954, 4.026, 25.79, 157.00, 0.330, 1.450, 71.061, 564.66, 2264.30, 2474.97}},
	{5000, 24.85, 0.2, [10]float64{5.013, 1.439, 224.83, 0, 1.883, 3.386}},
	{5000, 24.85, 0.5, [10]float64{33.851, 12.823, 321.77, 0, 2.066, 9.252, 3354.88}},
	{5000, 24.85, 0.9, [10]float64{107.453, 72.886, 449.51, 0, 2.124, 15.132, 255.93}},
}

// oneFit leaves tuning out, as the paper does, by fixing a rank of 5. The forests keep theirs.
var oneFit = []link.Method{method.SE{Rank: 5}, method.CUR{}, method.NS{}, method.MC{Steps: method.FullPath}, method.USVT{},
	method.SBM{Blocks: 5}, method.ERGM{}, method.RDPG{Rank: 5}, method.Topo{}, method.Topo{WithSE: true}}

func paperTimes(l *lab) {
	columns := []any{"Seconds (times faster)"}
	for _, m := range oneFit {
		for _, name := range l.methods([]string{m.Name()}) {
			columns = append(columns, name)
		}
	}
	heading(columns...)
	for _, c := range liSeconds {
		name := fmt.Sprint("distance-", c.nodes, "-", c.degree)
		cells := []any{fmt.Sprint(c.nodes, ", ", c.degree, ", ", c.rate)}
		if !l.wants(cells[0].(string)) {
			continue
		}
		s := draw(l.network(name), design.Ego, c.rate, 0)
		for i, m := range oneFit {
			if len(l.methods([]string{m.Name()})) == 0 {
				continue
			}
			seconds := remember(l, fmt.Sprint("time-", name, "-", c.rate, "-", m.Name()), func() float64 {
				var times []float64
				for total := 0.0; len(times) < 9 && total < 0.3; total += times[len(times)-1] {
					times = append(times, timed(func() { must(link.Fit(l.ctx, m, s, run.Env{})) }))
				}
				return median(times)
			})
			ratio := "over 3 h there"
			if c.seconds[i] > 0 {
				ratio = fmt.Sprintf("%.1f", c.seconds[i]/seconds)
			}
			cells = append(cells, fmt.Sprintf("%.3g (%s)", seconds, ratio))
		}
		row(cells...)
	}
}

// ergmScript fits the same model in R, with the pairs of non-egos missing. After two minutes it gives NaN.
const ergmScript = `suppressMessages(library(ergm))
args <- commandArgs(TRUE)
n <- nrow(read.csv(file.path(args[1], "nodes.csv")))
ties <- as.matrix(read.csv(file.path(args[1], "ties.csv"))) + 1
others <- setdiff(1:n, read.csv(file.path(args[1], "sampled.csv"))$id + 1)
a <- matrix(0, n, n)
a[others, others] <- NA
a[ties] <- a[ties[, 2:1]] <- 1
diag(a) <- 0
g <- network(a, directed = FALSE)
started <- proc.time()[["elapsed"]]
setTimeLimit(elapsed = 120, transient = FALSE)
fit <- try(suppressMessages(ergm(g ~ edges + gwesp(0.5, fixed = TRUE), eval.loglik = FALSE, control = control.ergm(seed = 1))), silent = TRUE)
setTimeLimit()
cat(if (inherits(fit, "try-error")) rep(NaN, 4) else c(coef(fit), sqrt(diag(vcov(fit)))), proc.time()[["elapsed"]] - started)
`

func ergmPeer(l *lab) {
	script := filepath.Join(l.work, "ergm.R")
	check(os.WriteFile(script, []byte(ergmScript), 0o666))
	heading("Sample", "Edges", "R's (s.e.)", "GWESP", "R's (s.e.)", "Seconds", "R's", "Ratio", "Our fit")
	for _, name := range []string{"distance-200-10", "block-200-10", "product-300-12", "india_village43"} {
		if !l.wants(name) {
			continue
		}
		s := draw(plain(l.network(name)), design.Ego, 0.5, 0)
		var theirs [5]float64
		must(fmt.Fscan(strings.NewReader(string(l.execute("Rscript", script, l.folder(name+"-ergm", func() *sample.Sample { return s })).stdout)),
			&theirs[0], &theirs[1], &theirs[2], &theirs[3], &theirs[4]))
		var info link.Info
		seconds := timed(func() { info = must(link.Fit(l.ctx, method.ERGM{}, s, run.Env{})).Info })
		ours := info.Details.(method.ERGMDetails)
		row(name+" at 0.5", fmt.Sprintf("%.3f", ours.Edges), fmt.Sprintf("%.3f (%.3f)", theirs[0], theirs[2]), fmt.Sprintf("%.3f", ours.GWESP),
			fmt.Sprintf("%.3f (%.3f)", theirs[1], theirs[3]), seconds, theirs[4], theirs[4]/seconds, info.Stop)
	}
}
