package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

func init() {
	studies["release"] = study{
		"the commands' times beside those of the first release ($UNSAMPLE_RELEASE, or built from its commit)",
		func(l *lab) { releaseStudy(l, l.names("medium", "large")) },
	}
	studies["release-quick"] = study{
		"the same on the held-out networks of under 100,000 ties",
		func(l *lab) {
			l.half = heldOutHalf
			releaseStudy(l, slices.DeleteFunc(l.names("medium", "large"), func(name string) bool {
				return l.network(name).Ties() >= 100_000
			}))
		},
	}
}

const releaseCommit = "5e9decd"

// release returns the path of the first release's binary.
func (l *lab) release() string {
	if path := os.Getenv("UNSAMPLE_RELEASE"); path != "" {
		return path
	}
	source := must(filepath.Abs(filepath.Join(l.work, "release")))
	binary := filepath.Join(source, "unsample")
	if _, err := os.Stat(binary); err != nil {
		l.execute("git", "archive", "--prefix=release/", "-o", source+".tar", releaseCommit)
		l.execute("tar", "-xf", source+".tar", "-C", l.work)
		l.execute("go", "build", "-C", source, "-o", binary, "./cmd/unsample")
	}
	return binary
}

// releaseJobs are timed as they stand, and so is each further draw.
var releaseJobs = []string{"predict", "stats", "nodes", "degrees", "impute --draws 20"}

// timeJobs returns the outcomes of releaseJobs and of one further draw, now and in the release.
func (l *lab) timeJobs(dir string) (now, then []outcome) {
	out := filepath.Join(l.work, "release-result")
	timer := func(binary, line string) func() outcome {
		return func() outcome {
			defer func() { check(os.RemoveAll(out)) }()
			return l.execute(slices.Concat([]string{binary}, strings.Fields(line), []string{dir, "-o", out})...)
		}
	}
	for _, line := range releaseJobs {
		ours, theirs := sideBySide(l.repeatsOr(1), timer(l.built(), line), timer(l.release(), line))
		now, then = append(now, ours), append(then, theirs)
	}
	// A draw's time is a difference from 20 draws. The faster program needs more of them to stand out from the noise.
	many, few := sideBySide(l.repeatsOr(1), timer(l.built(), "impute --draws 80"), timer(l.release(), "impute --draws 2"))
	each := func(more, fewer outcome, draws float64) outcome {
		return outcome{seconds: (more.seconds - fewer.seconds) / draws, cpu: (more.cpu - fewer.cpu) / draws}
	}
	return append(now, each(many, now[len(now)-1], 80-20)), append(then, each(then[len(then)-1], few, 20-2))
}

func releaseStudy(l *lab, names []string) {
	columns := []any{"Seconds now (in the release)"}
	for _, line := range releaseJobs {
		columns = append(columns, "`"+line+"`")
	}
	heading(append(columns, "Each further draw")...)
	gains, cpuGains := make([][]float64, len(columns)), make([][]float64, len(columns))
	for _, name := range names {
		dir, _ := l.egoFolder(name)
		now, then := l.timeJobs(dir)
		cells := []any{name}
		for job := range now {
			cells = append(cells, fmt.Sprintf("%.3g (%.3g)", now[job].seconds, then[job].seconds))
			gains[job] = append(gains[job], then[job].seconds/now[job].seconds)
			cpuGains[job] = append(cpuGains[job], then[job].cpu/now[job].cpu)
		}
		row(cells...)
	}
	summary := func(title string, byJob [][]float64, of func([]float64) float64) {
		cells := []any{title}
		for _, values := range byJob {
			cells = append(cells, of(values))
		}
		row(cells...)
	}
	geometricMean := func(values []float64) float64 { return stat.GeometricMean(values, nil) }
	if len(names) > 0 {
		summary("Times faster, geometric mean", gains, geometricMean)
		summary("Times faster, at worst", gains, slices.Min[[]float64])
		summary("Times less processor time, geometric mean", cpuGains, geometricMean)
	}
}
