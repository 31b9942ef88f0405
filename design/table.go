package design

import (
	"strings"

	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Table lists every design.
func Table() []sample.Design {
	return []sample.Design{
		Ego, Snowball, Induced, Incident, Walk, MetropolisWalk,
		Crawl, BreadthFirst, WalkCrawl, ForestFire, Waves, Referral, Whole,
	}
}

// Names lists the names of the Table.
func Names() (names []string) {
	for _, d := range Table() {
		names = append(names, d.Name())
	}
	return names
}

// Find returns the design with the given name, in any letter case.
func Find(name string) (sample.Design, error) {
	for _, d := range Table() {
		if strings.EqualFold(d.Name(), strings.TrimSpace(name)) {
			return d, nil
		}
	}
	return nil, run.OptionErrorf("design", "unknown design %q; use one of %s", name, strings.Join(Names(), ", "))
}
