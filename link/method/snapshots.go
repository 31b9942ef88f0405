package method

import "github.com/unsample/unsample/internal/snapshot"

// A cluster's shards get the fitted scorer as a snapshot, so every kind of scorer is listed here.
func init() {
	snapshot.Register(&autoScorer{}, &embedding{}, &indexScorer{}, &dense{}, ergmScorer{}, &posterior{}, &topoScorer{}, &oracleScorer{})
}
