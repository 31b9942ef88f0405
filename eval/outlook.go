package eval

import "math"

// Outlook is what to expect from a survey of one size.
type Outlook struct {
	Respondents int
	Rate        float64
	// A margin is half an interval's width, as a share of the true value.
	DensityMargin, ClusteringMargin, EigencentralizationMargin float64
	AUC, AveragePrecision                                      float64
}

func (o *Outlook) measures() []*float64 {
	return []*float64{&o.DensityMargin, &o.ClusteringMargin, &o.EigencentralizationMargin, &o.AUC, &o.AveragePrecision}
}

// MeanOutlook averages each measure over those of some surveys of one size that gave it a value.
func MeanOutlook(surveys []Outlook) Outlook {
	o := Outlook{Respondents: surveys[0].Respondents, Rate: surveys[0].Rate}
	for m, mean := range o.measures() {
		count := 0.0
		for _, survey := range surveys {
			if value := *survey.measures()[m]; !math.IsNaN(value) && !math.IsInf(value, 0) {
				*mean, count = *mean+value, count+1
			}
		}
		*mean /= count
	}
	return o
}
