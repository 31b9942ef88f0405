package demo

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/statistic"
)

const hamlets = 6

type person struct {
	hamlet, age, work, gender int
	x, y, sociability         float64
}

var (
	works   = []string{"farming", "trade", "craft", "none"}
	genders = []string{"female", "male"}
)

func newPerson(rng *rand.Rand) person {
	p := person{hamlet: rng.IntN(hamlets)}
	p.age = 18 + int(55*rng.Float64()*rng.Float64()+8*rng.Float64())
	p.work, p.gender = min(rng.IntN(4), rng.IntN(5)), rng.IntN(2)
	angle := 2 * math.Pi * float64(p.hamlet) / hamlets
	p.x, p.y = math.Cos(angle)+0.22*rng.NormFloat64(), math.Sin(angle)+0.22*rng.NormFloat64()
	p.sociability = 0.55 * rng.NormFloat64()
	return p
}

// chance makes ties likelier between neighbours, and between people who are alike.
func chance(a, b person) float64 {
	logit := -0.2 + a.sociability + b.sociability - 7.5*math.Hypot(a.x-b.x, a.y-b.y) - 0.035*math.Abs(float64(a.age-b.age))
	if a.gender == b.gender {
		logit += 1.5
	}
	if a.work == b.work {
		logit += 0.7
	}
	return 0.0012 + 0.95/(1+math.Exp(-logit))
}

func id(v graph.Node) string { return fmt.Sprintf("P%03d", v+1) }

func newVillage(size int, rng *rand.Rand) (people []person, g *graph.Graph) {
	var ties []graph.Pair
	for v := range graph.Node(size) {
		p := newPerson(rng)
		for u, other := range people {
			if rng.Float64() < chance(p, other) {
				ties = append(ties, graph.Pair{U: graph.Node(u), V: v})
			}
		}
		people = append(people, p)
	}
	return people, graph.New(size, ties)
}

// village returns the tables of a survey of one village.
func village(env run.Env) tables {
	const size = 320
	rng := env.Rand("demo", 0)
	people, g := newVillage(size, rng)
	egos := design.Choose(rng, size, 3*size/10)
	roster := table{columns: []string{"id", "hamlet", "gender", "age", "work"}}
	for v, p := range people {
		row := []any{id(graph.Node(v)), string(rune('A' + p.hamlet)), genders[p.gender], p.age, works[p.work]}
		roster.rows = append(roster.rows, row)
	}
	return tables{SurveyFile: nominations(g, egos), RosterFile: roster, outcomesFile: outcomes(g, rng)}
}

func nominations(g *graph.Graph, egos []graph.Node) table {
	t := table{columns: []string{"id"}}
	for _, ego := range egos {
		for len(t.columns) <= g.Degree(ego) {
			t.columns = append(t.columns, fmt.Sprint("contact", len(t.columns)))
		}
	}
	for _, ego := range egos {
		row := append([]any{id(ego)}, make([]any, len(t.columns)-1)...)
		for i, v := range g.Neighbors(ego) {
			row[i+1] = id(v)
		}
		t.rows = append(t.rows, row)
	}
	return t
}

func outcomes(g *graph.Graph, rng *rand.Rand) table {
	t := table{columns: []string{"id", "outcome", "treated", "knowledge"}}
	for v, degree := range g.Degrees() {
		t.rows = append(t.rows, []any{id(graph.Node(v)), rounded(0.25*degree + rng.NormFloat64())})
	}
	treated := make([]float64, g.Nodes())
	for v := range treated {
		treated[v] = float64(rng.IntN(2))
	}
	for v, exposure := range statistic.NewSubject(graph.Numbered(g), run.Env{}).PeerMeans(treated) {
		t.rows[v] = append(t.rows[v], treated[v], rounded(treated[v]+2*exposure+0.5*rng.NormFloat64()))
	}
	return t
}

func rounded(x float64) float64 { return math.Round(100*x) / 100 }

func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}
