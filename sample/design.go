package sample

import (
	"fmt"
	"slices"
	"strings"
)

// Design is a way of sampling a network.
type Design string

// The designs.
const (
	// Ego sees every tie of nodes drawn at random.
	Ego Design = "ego"
	// Whole sees the complete network.
	Whole Design = "whole"
)

// Designs lists the names of all designs.
func Designs() []string { return []string{string(Ego), string(Whole)} }

// ParseDesign returns the design with the given name, in any letter case.
func ParseDesign(name string) (Design, error) {
	if lower := strings.ToLower(name); slices.Contains(Designs(), lower) {
		return Design(lower), nil
	}
	return "", fmt.Errorf("unknown design %q; use one of %s", name, strings.Join(Designs(), ", "))
}

// CheckRate returns an error unless rate is a share in (0, 1].
func CheckRate(rate float64) error {
	if rate > 0 && rate <= 1 {
		return nil
	}
	return fmt.Errorf("the rate %v is outside (0, 1]; give the sampled share, such as 0.2 for 20%%", rate)
}
