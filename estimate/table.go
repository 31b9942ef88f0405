package estimate

import (
	"math"
	"slices"

	"github.com/unsample/unsample/interval"
)

// Table holds named estimates for each group of a survey.
type Table struct {
	Names []string
	// Groups has a row for each group, in order, with an estimate for each name.
	Groups   [][]interval.Estimate
	Warnings []string
}

// Get returns a group's estimate with the given name, which is undefined if the table has no such name.
func (t Table) Get(group int, name string) interval.Estimate {
	if at := slices.Index(t.Names, name); at >= 0 {
		return t.Groups[group][at]
	}
	return interval.Estimate{Value: math.NaN(), Low: math.NaN(), High: math.NaN(), Note: "it was not asked for"}
}

// TableOf returns the table of the six statistics of each group.
func TableOf(groups []*Stats) Table {
	t := Table{Groups: make([][]interval.Estimate, len(groups))}
	for _, named := range new(Stats).List() {
		t.Names = append(t.Names, named.Name)
	}
	for g, stats := range groups {
		for _, named := range stats.List() {
			t.Groups[g] = append(t.Groups[g], *named.Estimate)
		}
	}
	return t
}
