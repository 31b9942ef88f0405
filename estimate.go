package unsample

import (
	"context"

	"github.com/unsample/unsample/estimate"
	"github.com/unsample/unsample/link/method"
)

// Stats estimates statistics of the whole network, with 95% intervals.
func Stats(ctx context.Context, s *Sample, env Env) (*estimate.Stats, error) {
	return estimate.Statistics(ctx, s, method.Auto{}, 0, env)
}
