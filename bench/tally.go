package main

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"
)

// tally gathers values under keys of several parts. It is safe for concurrent use.
type tally struct {
	mu     sync.Mutex
	values map[string][]float64
}

// add leaves out a value that is not a number.
func (t *tally) add(value float64, key ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.values == nil {
		t.values = map[string][]float64{}
	}
	if name := keyOf(key); !math.IsNaN(value) {
		t.values[name] = append(t.values[name], value)
	}
}

func (t *tally) addIf(holds bool, key ...any) {
	t.add(map[bool]float64{true: 1}[holds], key...)
}

func (t *tally) get(key ...any) []float64 {
	if values := t.values[keyOf(key)]; values != nil {
		return slices.Sorted(slices.Values(values))
	}
	return []float64{math.NaN()}
}

func (t *tally) has(key ...any) bool        { return t.values[keyOf(key)] != nil }
func (t *tally) mean(key ...any) float64    { return stat.Mean(t.get(key...), nil) }
func (t *tally) geomean(key ...any) float64 { return stat.GeometricMean(t.get(key...), nil) }
func (t *tally) median(key ...any) float64  { return median(t.get(key...)) }
func (t *tally) percent(key ...any) string  { return fmt.Sprintf("%.1f%%", 100*t.mean(key...)) }

func keyOf(parts []any) string {
	key := ""
	for _, part := range parts {
		key += fmt.Sprintln(nameOf(part))
	}
	return key
}

// nameOf returns the name of a design or the like, and anything else as it is.
func nameOf(value any) any {
	if named, ok := value.(interface{ Name() string }); ok {
		return named.Name()
	}
	return value
}
