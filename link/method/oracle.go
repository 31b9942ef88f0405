package method

import (
	"context"
	"fmt"

	"github.com/unsample/unsample/gen"
	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Oracle scores pairs by the probabilities of the model that generated the network. It never sees which ties came up.
type Oracle struct{}

// Name implements link.Method.
func (Oracle) Name() string { return "oracle" }

// Plan implements link.Method.
func (Oracle) Plan(s *sample.Sample) (link.Cost, error) {
	if s.Origin == "" {
		return link.Cost{}, fmt.Errorf("%w: the oracle needs a generated network, "+
			"in the folder that `unsample generate` writes", link.ErrUnsuited)
	}
	return link.Cost{Bytes: 100 * int64(s.Population())}, nil
}

// Fit implements link.Method.
func (Oracle) Fit(ctx context.Context, s *sample.Sample, env run.Env) (link.Scorer, link.Info, error) {
	network, err := gen.Regenerate(ctx, s.Origin, env)
	if err != nil {
		return nil, link.Info{}, err
	}
	n := s.Population()
	asGenerated := network.Graph.Nodes() == n && s.IDs.Len() == n && s.IDs.Name(int32(n-1)) == fmt.Sprint(n-1)
	if network.Probability == nil || !asGenerated {
		return nil, link.Info{}, fmt.Errorf("%w: the oracle needs a model with independent ties (not ba), "+
			"and its nodes as they were generated", link.ErrUnsuited)
	}
	return byPair(network.Probability), link.Info{Scale: link.Calibrated}, nil
}
