package statistic

import (
	"context"
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/floats"
)

// diffusionRounds is the number of rounds when none is given.
const diffusionRounds = 5

// Diffusion is the diffusion centrality of Banerjee et al. (2013): Σ (qA)ᵗ 1 over the rounds t from 1 to T, which is
// how often others hear news that starts at a node. As there, the chance q of passing it on is the inverse of the
// largest eigenvalue. It is written diffusion, diffusion(T) or diffusion(T,q).
var Diffusion = &NodeTerm{
	about:  about{name: "diffusion", arguments: "[(ROUNDS[,CHANCE])]", scale: Positive},
	values: diffusion(diffusionRounds, 0),
	bind:   bindDiffusion,
}

func bindDiffusion(arguments []string) (*NodeTerm, error) {
	term := &NodeTerm{about: about{name: written("diffusion", arguments), scale: Positive}}
	rounds, err := strconv.Atoi(arguments[0])
	if err != nil || rounds < 1 || rounds > 30 {
		return nil, fmt.Errorf("the rounds of %s must be a whole number from 1 to 30", term.name)
	}
	chance := 0.0
	if len(arguments) > 1 {
		if chance, err = strconv.ParseFloat(arguments[1], 64); err != nil || !(chance > 0 && chance <= 1) {
			return nil, fmt.Errorf("the chance of %s must be above 0 and at most 1", term.name)
		}
		term.trend = Rises
	}
	term.values = diffusion(rounds, chance)
	return term, nil
}

// diffusion takes a chance of 0 for the inverse of the largest eigenvalue. Cost: O(n + m) a round.
func diffusion(rounds int, chance float64) func(context.Context, *Subject) ([]float64, error) {
	return func(ctx context.Context, s *Subject) ([]float64, error) {
		q := chance
		if q == 0 {
			eigenvalue, err := largestEigenvalue(ctx, s)
			if err != nil {
				return nil, err
			}
			q = 1 / max(1, eigenvalue) // it is below 1 only where there is no cycle
		}
		// Horner's rule: each round is qA(1 + the rounds after it).
		out, _ := s.rows()
		hearings, onward := make([]float64, out.Nodes()), make([]float64, out.Nodes())
		for round := 0; round < rounds && ctx.Err() == nil; round++ {
			floats.AddConst(1, hearings)
			out.Multiply(s.Env.Cores(), onward, hearings)
			floats.ScaleTo(hearings, q, onward)
		}
		return hearings, ctx.Err()
	}
}
