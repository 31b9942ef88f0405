package degree

import "github.com/unsample/unsample/interval"

// Distribution is an estimated degree distribution.
type Distribution = interval.Distribution
