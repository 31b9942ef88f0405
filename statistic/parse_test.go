package statistic_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/statistic"
)

func TestParseNamesEachTermOnce(t *testing.T) {
	for list, want := range map[string]string{
		"":                                      "ties density triangles clustering eigencentralization assortativity",
		" Nodes , ties,nodes":                   "nodes ties",
		`mean( peer_mean( sex = F ) , leader )`: `mean(peer_mean(sex=F),leader)`,
		`mean("degree"), mean(diffusion(3))`:    `mean("degree") mean(diffusion(3))`,
	} {
		parsed, err := statistic.Parse(list, statistic.Options{})
		if got := strings.Join(statistic.Names(parsed...), " "); err != nil || got != want {
			t.Errorf("%q gives %q and %v, want %q", list, got, err, want)
		}
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for list, want := range map[string]string{
		"tise":               "there is no term \"tise\"; the terms are ties, density",
		"ties,":              "empty term",
		"ties(x)":            "is written ties",
		"ties(":              "leaves a bracket",
		"ties)":              "did not open",
		"ties(x) y":          "does not end",
		"mean":               "is written mean(X[,FLAG])",
		"mean(foo(x))":       "there is no term \"foo\"",
		"mean(diffusion(0))": "from 1 to 30",
		"outbreak_size":      "needs `transmissibility`",
	} {
		_, err := statistic.Parse(list, statistic.Options{})
		if _, ok := errors.AsType[*run.OptionError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want an OptionError with %q", list, err, want)
		}
	}
}

// A term's name is how it is written, so it parses to itself.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"all", `mean(peer_sum(a="b,c"),"degree")`, "mean(diffusion(2, 0.5)),ties"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, list string) {
		parsed, err := statistic.Parse(list, statistic.Options{})
		if err != nil {
			return
		}
		names := strings.Join(statistic.Names(parsed...), ",")
		again, err := statistic.Parse(names, statistic.Options{})
		if got := strings.Join(statistic.Names(again...), ","); err != nil || got != names {
			t.Errorf("%q is named %q, which gives %q and %v", list, names, got, err)
		}
	})
}
