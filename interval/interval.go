// Package interval holds an estimate with its uncertainty.
package interval

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"
)

// DefaultLevel is the confidence level used when none is given.
const DefaultLevel = 0.95

// CheckLevel returns an error unless level is a usable confidence level.
func CheckLevel(level float64) error {
	if level > 0 && level < 1 {
		return nil
	}
	return fmt.Errorf("the level %v is outside (0, 1); give one such as 0.95", level)
}

// Estimate is a value with a confidence interval. A part that is not available
// is NaN here and null in JSON, and Note then says why.
type Estimate struct {
	Value, Low, High float64
	Note             string
}

// Exact returns a value that is known.
func Exact(value float64) Estimate { return Estimate{Value: value, Low: value, High: value} }

// Point returns an estimate that has no interval.
func Point(value float64, note string) Estimate { return Estimate{value, math.NaN(), math.NaN(), note} }

// Undefined returns the estimate of something that has no value, or none that the data can show.
func Undefined(why string) Estimate { return Point(math.NaN(), why) }

// Defined reports whether there is a value.
func (e Estimate) Defined() bool { return !math.IsNaN(e.Value) }

// Covers reports whether the interval holds truth, up to rounding.
func (e Estimate) Covers(truth float64) bool {
	slack := 1e-9 * math.Abs(truth)
	return e.Low-slack <= truth && truth <= e.High+slack
}

// Scaled returns the estimate times a positive factor.
func (e Estimate) Scaled(factor float64) Estimate {
	return Estimate{e.Value * factor, e.Low * factor, e.High * factor, e.Note}
}

// Widened returns a positive estimate whose interval also allows for an independent error, which reaches so far in the logarithm.
func (e Estimate) Widened(logHalfWidth float64) Estimate {
	e.Low, e.High = e.Value/math.Exp(math.Hypot(math.Log(e.Value/e.Low), logHalfWidth)), e.Value*math.Exp(math.Hypot(math.Log(e.High/e.Value), logHalfWidth))
	return e
}

// Clamped returns the estimate within bounds that are certain.
func (e Estimate) Clamped(least, most float64) Estimate {
	clamp := func(x float64) float64 { return min(max(x, least), most) }
	return Estimate{clamp(e.Value), clamp(e.Low), clamp(e.High), e.Note}
}

// Critical returns how many standard errors a two-sided interval reaches, when
// their estimate has the given degrees of freedom (which may be infinite).
func Critical(level, freedom float64) float64 {
	if freedom > 1000 {
		return distuv.UnitNormal.Quantile((1 + level) / 2)
	}
	return distuv.StudentsT{Sigma: 1, Nu: max(1, freedom)}.Quantile((1 + level) / 2)
}

// Around returns value ± halfWidth.
func Around(value, halfWidth float64) Estimate {
	return Estimate{Value: value, Low: value - halfWidth, High: value + halfWidth}
}

// Above returns the interval of a quantity that is at least floor. It reaches
// about as far as Around, but is symmetric in the logarithm of the excess.
func Above(floor, value, halfWidth float64) Estimate {
	excess := value - floor
	if !(excess > 0) {
		return Estimate{Value: floor, Low: floor, High: floor + halfWidth}
	}
	factor := math.Exp(min(halfWidth/excess, 3))
	return Estimate{Value: value, Low: floor + excess/factor, High: floor + max(excess*factor, excess+halfWidth)}
}

// Digits is how many significant digits are written; later ones would show only rounding.
const Digits = 12

// Number is a float64 that is null in JSON unless it is finite.
type Number float64

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', Digits, 64), nil
}

// MarshalJSON implements json.Marshaler.
func (e Estimate) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Value Number `json:"estimate"`
		Low   Number `json:"low"`
		High  Number `json:"high"`
		Note  string `json:"note,omitempty"`
	}{Number(e.Value), Number(e.Low), Number(e.High), e.Note})
}

// String formats the estimate for people.
func (e Estimate) String() string {
	switch {
	case !e.Defined():
		return "undefined (" + e.Note + ")"
	case math.IsNaN(e.Low) || e.Low == e.High:
		return Format(e.Value)
	}
	return fmt.Sprintf("%s (%s to %s)", Format(e.Value), Format(e.Low), Format(e.High))
}

// Format writes a number to three digits, or as a whole number if it has more.
func Format(x float64) string {
	if math.Abs(x) >= 999.5 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.3g", x)
}
