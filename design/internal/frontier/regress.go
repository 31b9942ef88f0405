package frontier

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// example is a row of a regression.
type example struct {
	x         []float64
	y, weight float64
}

// regress fits log E y = β·x, where x starts with a 1 and the variance of y is that of a negative binomial.
// The slopes shrink to the prior ones with the given precision. Cost: O(examples · features²).
func regress(examples []example, prior []float64, precision float64) []float64 {
	const mostSteps, shape = 25, 3
	size := len(prior)
	beta := append([]float64{0}, prior[1:]...)
	observed, expected := 0.5, 0.5
	for _, e := range examples {
		observed, expected = observed+e.weight*e.y, expected+e.weight*predict(beta, e.x)
	}
	beta[0] = math.Log(observed / expected)
	for range mostSteps {
		curvature, gradient := make([]float64, size*size), make([]float64, size)
		for _, e := range examples {
			mean := predict(beta, e.x)
			weight := e.weight / (1 + mean/shape)
			floats.AddScaled(gradient, weight*(e.y-mean), e.x)
			for j, x := range e.x {
				floats.AddScaled(curvature[j*size:(j+1)*size], weight*mean*x, e.x)
			}
		}
		for j := 1; j < size; j++ {
			curvature[j*size+j] += precision
			gradient[j] -= precision * (beta[j] - prior[j])
		}
		var step mat.VecDense
		if step.SolveVec(mat.NewDense(size, size, curvature), mat.NewVecDense(size, gradient)) != nil {
			break
		}
		longest := mat.Norm(&step, math.Inf(1))
		if floats.AddScaled(beta, 1/max(longest, 1), step.RawVector().Data); longest < 1e-4 {
			break
		}
	}
	return beta
}

func predict(beta, x []float64) float64 { return math.Exp(min(max(floats.Dot(beta, x), -20), 20)) }
