package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/gen"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// lab holds what the studies share: their settings, networks and samples.
type lab struct {
	ctx          context.Context
	shared, work string
	repeats      int
	onlyMethods  string
	timeLimit    time.Duration
	only, half   string
	rate         float64
	binary       string
}

func (l *lab) repeatsOr(usual int) int { return cmp.Or(l.repeats, usual) }

func (l *lab) ratesOr(usual ...float64) []float64 {
	if l.rate > 0 {
		return []float64{l.rate}
	}
	return usual
}

func (l *lab) wants(name string) bool { return must(regexp.MatchString(l.only, name)) }

// sharedPath ends the study, without failing, if the shared folder is absent.
func (l *lab) sharedPath(parts ...string) string {
	if _, err := os.Stat(l.shared); err != nil {
		log.Printf("skipped: this study needs the folder %s", l.shared)
		os.Exit(0)
	}
	return filepath.Join(append([]string{l.shared}, parts...)...)
}

func readTable(path string, separator rune) [][]string {
	file := must(os.Open(path))
	defer func() { check(file.Close()) }()
	reader := csv.NewReader(file)
	reader.Comma, reader.LazyQuotes = separator, true
	return must(reader.ReadAll())[1:]
}

// names lists the wanted real networks of the given sets: small, medium, large or corpus.
func (l *lab) names(sets ...string) (names []string) {
	for _, entry := range readTable(l.sharedPath("data", "networks", "INDEX.tsv"), '\t') {
		if slices.Contains(sets, entry[1]) {
			names = append(names, entry[0])
		}
	}
	if slices.Contains(sets, "corpus") {
		for _, entry := range readTable(l.sharedPath("data", "corpus", "INDEX.tsv"), '\t') {
			names = append(names, entry[0])
		}
	}
	return l.halved(names)
}

// network returns a real network, or a generated one named MODEL-NODES-DEGREE.
func (l *lab) network(name string) graph.Network {
	if parts := strings.Split(name, "-"); len(parts) == 3 {
		spec := gen.Spec{Model: parts[0], Nodes: must(strconv.Atoi(parts[1])), Degree: must(strconv.ParseFloat(parts[2], 64))}
		return must(gen.Generate(l.ctx, spec, run.Env{})).Network
	}
	source := netio.Source{Ties: l.sharedPath("data", "corpus", name+".csv.gz"), Design: design.Whole}
	if _, err := os.Stat(source.Ties); err != nil {
		source.Ties = l.sharedPath("data", "networks", name+".csv.gz")
		source.Nodes = l.sharedPath("data", "networks", name+".nodes.csv")
	}
	return must(netio.Load(l.ctx, source, run.Env{})).Network
}

func draw(whole graph.Network, how sample.Design, rate float64, repeat int) *sample.Sample {
	return must(design.Draw(whole, how, rate, run.Env{Seed: uint64(repeat)}))
}

// folder returns the path of a sample folder, which it writes the first time.
func (l *lab) folder(name string, s func() *sample.Sample) string {
	return l.groupsFolder(name, func() []*sample.Sample { return []*sample.Sample{s()} })
}

// groupsFolder is folder for a survey of several groups.
func (l *lab) groupsFolder(name string, samples func() []*sample.Sample) string {
	dir := filepath.Join(l.work, name)
	if _, err := os.Stat(dir); err != nil {
		check(netio.WriteSample(l.ctx, dir, samples()...))
	}
	return dir
}

// egoFolder returns the folder of a network's ego sample at rate 0.2, and its population.
func (l *lab) egoFolder(name string) (dir string, population int) {
	dir = l.folder(fmt.Sprint(name, "-ego"), func() *sample.Sample { return draw(l.network(name), design.Ego, 0.2, 0) })
	return dir, must(netio.Load(l.ctx, netio.Source{Ties: dir}, run.Env{})).Population()
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
