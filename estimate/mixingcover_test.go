package estimate

import (
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func TestMixingMatrixIsUnbiasedAndCovers(t *testing.T) {
	whole := sampletest.Generate(t, "block", 400, 16).Network
	truth := sampletest.Must(MixingMatrix(sampletest.Draw(t, whole, design.Whole, 1, 0), "BLOCK", 0))(t)
	total := 0.0
	for i, row := range truth.Ties {
		for _, cell := range row[i:] {
			total += cell.Value
		}
	}
	sampletest.Near(t, "all ties", total, float64(whole.Graph.Ties()), 0)
	for _, how := range []sample.Design{design.Ego, design.Induced, design.Incident} {
		var ratio, covered float64
		for seed := range 200 {
			got, i, j := sampletest.Must(MixingMatrix(sampletest.Draw(t, whole, how, 0.4, seed), "block", 0))(t), seed%5, seed/5%5
			if ratio += got.Ties[i][j].Value / truth.Ties[i][j].Value / 200; got.Ties[i][j].Covers(truth.Ties[i][j].Value) {
				covered++
			}
		}
		sampletest.Near(t, how.Name()+" estimate over the truth", ratio, 1, 0.04)
		sampletest.Near(t, how.Name()+" coverage", covered/200, 0.95, 0.05)
	}
}
