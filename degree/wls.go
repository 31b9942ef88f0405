package degree

import (
	"context"
	"fmt"
	"math"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/internal/par"
	"github.com/unsample/unsample/interval"
	"github.com/unsample/unsample/run"
)

// WLS is the estimator of Zhang, Kolaczyk and Spencer (2015):
//
//	minimise (PN − N*)ᵀ C⁻¹ (PN − N*) + λ‖DN‖²  subject to N ≥ 0 and ΣN = population,
//
// where D takes second differences, and C holds the smoothed counts plus a ridge
// that makes its condition number 20. λ minimises Monte Carlo SURE, in the limit
// of a vanishing perturbation. Cost: linear in the top degree, for each λ.
type WLS struct {
	// Lambda fixes λ; 0 has it chosen from 10⁻⁷ to 10³ in half decades.
	Lambda float64
	// MaxDegree is the highest degree allowed. 0 means 1.1 times the sample's guess of the top degree.
	MaxDegree int
}

// WLSDetails are the Details of a WLS fit.
type WLSDetails struct {
	Lambda    float64     `json:"lambda"`
	MaxDegree int         `json:"max_degree"`
	SURE      []SUREPoint `json:"sure"`
}

// SUREPoint is the estimated weighted error at one λ, up to a constant.
type SUREPoint struct {
	Lambda float64 `json:"lambda"`
	Risk   float64 `json:"risk"`
}

const (
	sureProbes        = 100
	weightCondition   = 20
	interiorPointGap  = 1e-6
	wlsBytesPerDegree = 260
	// Coarse knots serve to choose λ. Below spikyLambda the estimate has spikes, and is made again on fine ones.
	coarseGap, fineGap, spikyLambda = 0.003, 0.0007, 5e-5
)

// Name implements Method.
func (WLS) Name() string { return "wls" }

func (m WLS) topDegree(o *Observed, p operator) (int, error) {
	seen := len(o.Counts) - 1
	if m.MaxDegree != 0 && m.MaxDegree < seen || m.Lambda < 0 || math.IsNaN(m.Lambda) || math.IsInf(m.Lambda, 0) {
		return 0, fmt.Errorf("λ must be positive, and the top degree at least %d, the highest seen; they are %v and %d",
			seen, m.Lambda, m.MaxDegree)
	}
	top := float64(m.MaxDegree)
	if guess := float64(seen); top == 0 {
		if !p.isDiagonal() {
			guess = min((guess+1)/p.TieChance, float64(o.Population))
		}
		top = math.Ceil(1.1 * guess)
	}
	return max(int(top), 4), design.CheckDegree(top)
}

// Fit implements Method.
func (m WLS) Fit(ctx context.Context, o *Observed, _ float64, env run.Env) (*Distribution, error) {
	if counts := exactCounts(o); counts != nil {
		return interval.ExactDistribution(counts), nil
	}
	if len(o.Counts) == 1 {
		return nil, errNoTies
	}
	p, err := operatorOf(o, m.Name())
	if err != nil {
		return nil, err
	}
	top, err := m.topDegree(o, p)
	if err != nil {
		return nil, err
	}
	bytesEach := int64(top) * wlsBytesPerDegree
	if err := env.Afford("method wls", 2*bytesEach, "use `method=auto`"); err != nil {
		return nil, err
	}
	details := WLSDetails{MaxDegree: top, SURE: []SUREPoint{{Lambda: m.Lambda}}}
	if m.Lambda == 0 {
		details.SURE = nil
		for halfDecade := -14; halfDecade <= 6; halfDecade++ {
			details.SURE = append(details.SURE, SUREPoint{Lambda: math.Pow(10, float64(halfDecade)/2)})
		}
	}
	progress := env.Start("fitting", len(details.SURE))
	defer progress.Done()
	system, err := newWLSSystem(ctx, o, p, top, coarseGap, env)
	if err != nil {
		return nil, err
	}

	type fit struct {
		place  int
		values []float64
	}
	best := fit{place: -1}
	atOnce, _ := env.Split(len(details.SURE), bytesEach, bytesEach)
	err = par.Ordered(ctx, atOnce, len(details.SURE), func(_, place int) fit {
		defer progress.Add(1)
		point := &details.SURE[place]
		var values []float64
		values, point.Risk = system.solve(ctx, point.Lambda)
		return fit{place, values}
	}, func(f fit) error {
		if best.place < 0 || details.SURE[f.place].Risk < details.SURE[best.place].Risk {
			best = f
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	details.Lambda = details.SURE[best.place].Lambda
	if details.Lambda < spikyLambda && !p.isDiagonal() {
		if system, err = newWLSSystem(ctx, o, p, top, fineGap, env); err != nil {
			return nil, err
		}
		if best.values, _ = system.solve(ctx, details.Lambda); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	d := interval.NewDistribution(system.counts(best.values))
	d.Details = details
	return d, nil
}
