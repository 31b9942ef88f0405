// Package method holds the link prediction methods and the table of their names.
package method

import (
	"fmt"
	"strings"

	"github.com/unsample/unsample/link"
)

// Options are the settings that can be given along with a method's name.
type Options struct {
	// Rank fixes the rank of a method that has one; 0 has it chosen.
	Rank int
}

// Entry describes one method.
type Entry struct {
	Name string
	// About says what the method suits and what it costs.
	About string
	// HasRank says that the method uses Options.Rank.
	HasRank bool
	New     func(Options) link.Method
}

// Default names the method used when none is chosen.
const Default = "se"

// Table lists every method.
func Table() []Entry {
	return []Entry{
		{"se", "subspace estimation; suits dense networks of low rank; time linear in the ties", true,
			func(o Options) link.Method { return SE(o) }},
	}
}

// Find returns the entry with the given name, in any letter case.
func Find(name string) (Entry, error) {
	var names []string
	for _, entry := range Table() {
		if strings.EqualFold(entry.Name, name) {
			return entry, nil
		}
		names = append(names, entry.Name)
	}
	return Entry{}, fmt.Errorf("unknown method %q; use one of %s", name, strings.Join(names, ", "))
}
