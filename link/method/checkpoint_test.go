package method

import (
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/link/linktest"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestEveryFitComesBackFromItsCheckpoints(t *testing.T) {
	s := sampletest.Draw(t, sampletest.Generate(t, "dcsbm", 80, 8).Network, design.Ego, 0.4, 0)
	for _, entry := range Table() {
		t.Run(entry.Name, func(t *testing.T) { linktest.CheckStore(t, entry.New(Options{}), s) })
	}
}
