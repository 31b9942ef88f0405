package estimate

import (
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
	return interval.Undefined("it was not asked for")
}
