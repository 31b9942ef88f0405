// Package demo makes the built-in example: a synthetic survey of a village.
package demo

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

// Label says what the example is.
const Label = "Synthetic data: a generated village in which three people in ten were asked to name their contacts. No real person is in it."

const (
	people  = 320
	hamlets = 6
)

// The files that are not those of a sample folder.
const (
	SurveyFile   = "survey.csv"
	RosterFile   = "roster.csv"
	ReportFile   = "report.html"
	outcomesFile = "outcomes.csv"
	readmeFile   = "README.txt"
)

const readme = Label + `

survey.csv    a row for each respondent, with the ids of the people they named
roster.csv    everyone in the village, with their attributes
outcomes.csv  an outcome that rises by 0.25 with each of a person's true ties
report.html   the analysis

The other files make this a sample folder, which every command takes in place of those.
`

type person struct {
	hamlet, age, work, gender int
	x, y, sociability         float64
}

var (
	works   = []string{"farming", "trade", "craft", "none"}
	genders = []string{"female", "male"}
)

func newPerson(rng *rand.Rand) person {
	p := person{hamlet: rng.IntN(hamlets), age: 18 + int(55*rng.Float64()*rng.Float64()+8*rng.Float64()), work: min(rng.IntN(4), rng.IntN(5)), gender: rng.IntN(2)}
	angle := 2 * math.Pi * float64(p.hamlet) / hamlets
	p.x, p.y, p.sociability = math.Cos(angle)+0.22*rng.NormFloat64(), math.Sin(angle)+0.22*rng.NormFloat64(), 0.55*rng.NormFloat64()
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

// Write puts the example in a folder, with the report that report makes from the folder that it is given.
// It replaces an earlier example, and no other file.
func Write(ctx context.Context, dir string, env run.Env, report func(folder string, out io.Writer) error) error {
	rng := env.Rand("demo", 0)
	var village []person
	var ties []graph.Pair
	var roster, survey, outcomes [][]any
	for v := range graph.Node(people) {
		p := newPerson(rng)
		for u, other := range village {
			if rng.Float64() < chance(p, other) {
				ties = append(ties, graph.Pair{U: graph.Node(u), V: v})
			}
		}
		village, roster = append(village, p), append(roster, []any{id(v), string(rune('A' + p.hamlet)), genders[p.gender], p.age, works[p.work]})
	}
	g, egos := graph.New(people, ties), design.Choose(rng, people, 3*people/10)
	for v := range graph.Node(people) {
		outcomes = append(outcomes, []any{id(v), math.Round(100*(0.25*float64(g.Degree(v))+rng.NormFloat64())) / 100})
	}
	columns := []string{"id"}
	for _, ego := range egos {
		for len(columns) <= g.Degree(ego) {
			columns = append(columns, fmt.Sprint("contact", len(columns)))
		}
	}
	for _, ego := range egos {
		row := append([]any{id(ego)}, make([]any, len(columns)-1)...)
		for i, v := range g.Neighbors(ego) {
			row[i+1] = id(v)
		}
		survey = append(survey, row)
	}

	earlier, _ := os.ReadFile(filepath.Join(dir, readmeFile)) // without it, nothing is replaced
	ours := append(netio.FolderFiles(""), SurveyFile, RosterFile, ReportFile, outcomesFile, readmeFile)
	replaces := func(name string) bool {
		return strings.HasPrefix(string(earlier), Label) && slices.Contains(ours, name)
	}
	return netio.WriteFolder(ctx, dir, replaces, func(scratch string) error {
		table := func(rows [][]any, columns ...string) func(io.Writer) error {
			return func(w io.Writer) error { return netio.WriteTable(w, netio.CSV, netio.Table{Columns: columns}, rows) }
		}
		for name, write := range map[string]func(io.Writer) error{
			SurveyFile: table(survey, columns...), RosterFile: table(roster, "id", "hamlet", "gender", "age", "work"), outcomesFile: table(outcomes, "id", "outcome"),
			readmeFile: func(w io.Writer) error {
				_, err := io.WriteString(w, readme)
				return err
			},
		} {
			if err := netio.WriteFile(ctx, filepath.Join(scratch, name), write); err != nil {
				return err
			}
		}
		s, err := netio.Load(ctx, Source(scratch), env.Quiet())
		if err != nil {
			return err
		}
		if err := netio.WriteSample(ctx, scratch, s); err != nil {
			return err
		}
		return netio.WriteFile(ctx, filepath.Join(scratch, ReportFile), func(w io.Writer) error { return report(scratch, w) })
	})
}

// Source names the example's survey in a folder.
func Source(dir string) netio.Source {
	return netio.Source{Ties: filepath.Join(dir, SurveyFile), Nodes: filepath.Join(dir, RosterFile)}
}
