package statistic

import (
	"context"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// A Subject is a network that is being measured. It keeps the intermediate results that terms share.
// It is not safe for concurrent use.
type Subject struct {
	graph.Network
	// Env gives the cores, and the streams of the terms that use chance.
	Env run.Env
	// Rough says that the network is one draw of many, so that a term may trade digits for time:
	// it iterates less, and searches from fewer sources. Its error then varies with Env's seed.
	Rough bool

	kept    map[any]any
	sampled bool
}

// Sampled reports whether a value so far rests on random sources or trials, and so varies with Env's seed.
// Its error, even on a network that is fully known, shows in its spread over several seeds.
func (s *Subject) Sampled() bool { return s.sampled }

// NewSubject returns the Subject of a network.
func NewSubject(n graph.Network, env run.Env) *Subject { return &Subject{Network: n, Env: env} }

// shared returns a function that computes its result once for each Subject. Callers must not change the result.
func shared[T any](compute func(context.Context, *Subject) (T, error)) func(context.Context, *Subject) (T, error) {
	key := new(byte)
	return func(ctx context.Context, s *Subject) (T, error) {
		if result, found := s.kept[key]; found {
			return result.(T), nil
		}
		result, err := compute(ctx, s)
		if err != nil {
			return result, err
		}
		if s.kept == nil {
			s.kept = map[any]any{}
		}
		s.kept[key] = result
		return result, nil
	}
}

// size returns the number of nodes.
func (s *Subject) size() float64 { return float64(s.Graph.Nodes()) }

// rows returns whom each node points to, and who points to it. Without direction both are the graph.
func (s *Subject) rows() (out, in *graph.Graph) {
	if s.Arcs == nil {
		return s.Graph, s.Graph
	}
	return s.Arcs.Rows()
}

// tolerance returns the relative error at which iterations stop.
func (s *Subject) tolerance() float64 {
	if s.Rough {
		return 1e-4
	}
	return 1e-7
}
