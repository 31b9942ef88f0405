// Command bench runs the studies behind docs/figures.md. They are too slow for
// tests, and most need real networks and the Python baselines, which are not
// part of the project: -shared names the folder that holds them.
//
//	go run ./bench [flags] STUDY
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
)

// studies maps a name to a study; each file adds its own.
var studies = map[string]study{}

type study struct {
	about string
	run   func(*lab)
}

func main() {
	log.SetFlags(0)
	l := &lab{ctx: context.Background()}
	flag.StringVar(&l.shared, "shared", "../shared", "folder with data/ and peers/")
	flag.StringVar(&l.work, "work", os.TempDir()+"/unsample-bench", "folder for samples and finished results, which a rerun reuses")
	flag.IntVar(&l.repeats, "repeats", 0, "repeats of each case (default: the study's own)")
	flag.Float64Var(&l.rate, "rate", 0, "run only this sampling rate, in the studies of links and statistics")
	flag.StringVar(&l.onlyMethods, "methods", "", "run only these methods of the paper, split by commas")
	flag.DurationVar(&l.timeLimit, "time-limit", 0, "time budget of an iterative fit in the paper's tables (default 10m)")
	flag.StringVar(&l.only, "only", "", "run only the cases whose name matches this regular expression")
	flag.StringVar(&l.half, "half", "", "run only the real networks of this half: "+tuningHalf+" or "+heldOutHalf)
	flag.Usage = func() {
		log.Print("usage: go run ./bench [flags] STUDY\n\nStudies:")
		for _, name := range slices.Sorted(maps.Keys(studies)) {
			log.Printf("  %-16s %s", name, studies[name].about)
		}
		log.Print("\nFlags:")
		flag.PrintDefaults()
	}
	flag.Parse()
	chosen, ok := studies[flag.Arg(0)]
	if !ok || flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	check(os.MkdirAll(l.work, 0o777))
	chosen.run(l)
}

// check ends a study at an error: there is nothing to salvage.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// row prints a row of a Markdown table, with numbers to three digits.
func row(cells ...any) {
	for _, cell := range cells {
		if x, ok := cell.(float64); ok && x < 1000 {
			cell = fmt.Sprintf("%.3g", x)
		} else if ok {
			cell = fmt.Sprintf("%.0f", x)
		}
		fmt.Print("| ", nameOf(cell), " ")
	}
	fmt.Println("|")
}

// heading starts a Markdown table.
func heading(cells ...any) {
	fmt.Println()
	row(cells...)
	row(slices.Repeat([]any{"---"}, len(cells))...)
}
