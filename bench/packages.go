package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

func init() {
	studies["packages"] = study{"what a call from Python or R adds to the command's time; needs python and R", packagesStudy}
}

// packagesStudy times the command on CSV files, and each package on data frames that hold the same.
func packagesStudy(l *lab) {
	demo, million := filepath.Join(l.work, "packages-demo"), filepath.Join(l.work, "packages-million")
	l.unsample("demo", "-o", demo)
	if _, err := os.Stat(million); err != nil && l.wants("million") {
		l.unsample("generate", "dcsbm", "--nodes", "1000000", "--degree", "20", "-o", million+"-whole")
		l.unsample("sample", million+"-whole", "--rate", "0.2", "-o", million)
	}
	library := filepath.Join(l.work, "r-library")
	check(os.MkdirAll(library, 0o777))
	l.execute("R", "CMD", "INSTALL", "--no-configure", "--library="+library, "r")
	for name, value := range map[string]string{"UNSAMPLE_COMMAND": l.binary, "R_LIBS": library, "PYTHONPATH": "python/src"} {
		check(os.Setenv(name, value))
	}

	heading("Sample", "Command", "Its own time, ms", "Python adds, ms", "R adds, ms")
	for _, c := range []struct {
		name, folder, command string
		population, repeats   int
	}{
		{"demo", demo, "check", 320, 21},
		{"demo", demo, "predict", 320, 11},
		{"million", million, "degrees", 1e6, 3},
		{"million", million, "predict", 1e6, 1},
	} {
		if !l.wants(c.name) {
			continue
		}
		population, repeats := strconv.Itoa(c.population), l.repeatsOr(c.repeats)
		var seconds []float64
		for range repeats {
			ties, sampled := filepath.Join(c.folder, "ties.csv"), filepath.Join(c.folder, "sampled.csv")
			seconds = append(seconds, l.unsample(c.command, ties, "--sampled", sampled, "--population", population).seconds)
		}
		own := median(seconds)
		added := func(program, script string) string {
			printed := l.execute(program, script, c.command, c.folder, population, strconv.Itoa(repeats)).stdout
			more := must(strconv.ParseFloat(strings.TrimSpace(string(printed)), 64)) - own
			return fmt.Sprintf("%.0f (%+.0f%%)", 1000*more, 100*more/own)
		}
		row(c.name, c.command, 1000*own, added("python", "bench/packages.py"), added("Rscript", "bench/packages.R"))
	}
}
