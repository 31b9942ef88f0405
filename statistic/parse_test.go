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
		"":                    "ties density triangles clustering eigencentralization assortativity",
		" Nodes , ties,nodes": "nodes ties",
	} {
		parsed, err := statistic.Parse(list, statistic.Options{})
		if got := strings.Join(statistic.Names(parsed...), " "); err != nil || got != want {
			t.Errorf("%q gives %q and %v, want %q", list, got, err, want)
		}
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for list, want := range map[string]string{
		"tise":      "there is no term \"tise\"; the terms are ties, density",
		"ties,":     "empty term",
		"ties(x)":   "is written ties",
		"ties(":     "leaves a bracket",
		"ties)":     "did not open",
		"ties(x) y": "does not end",
	} {
		_, err := statistic.Parse(list, statistic.Options{})
		if _, ok := errors.AsType[*run.OptionError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want an OptionError with %q", list, err, want)
		}
	}
}
