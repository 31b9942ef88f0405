// Package choose picks people for a purpose, greedily, by their mean gain over completed networks.
package choose

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/statistic"
)

// Purpose names what people are chosen for.
type Purpose string

// The purposes.
const (
	// Reach chooses seeds. A gain counts the people newly reached: a seed and its contacts, or, with a
	// transmissibility, all to whom news spreads. It follows the arcs, if there are any.
	Reach Purpose = "reach"
	// Vaccination chooses whom to take out of a large outbreak. A gain counts the infections averted.
	Vaccination Purpose = "vaccination"
	// Interviews chooses whom to ask next. A gain counts the ties newly shown.
	Interviews Purpose = "interviews"
)

// purposes is the table of purposes.
var purposes = []struct {
	Purpose
	choose func(context.Context, *task) ([]Pick, error)
}{{Reach, chooseSeeds}, {Vaccination, chooseVaccinees}, {Interviews, chooseInterviews}}

// Purposes returns the names of the purposes.
func Purposes() (names []string) {
	for _, p := range purposes {
		names = append(names, string(p.Purpose))
	}
	return names
}

// Goal says whom to choose.
type Goal struct {
	For Purpose
	// Top is how many to choose in each group.
	Top int
	// Eligible is COLUMN or COLUMN=VALUE, and marks those who may be chosen; "" allows all who have an id.
	Eligible string
	// Transmissibility is the chance that a tie passes on news or an infection. For Vaccination, 0 means the chance
	// at which a case leads to two more.
	Transmissibility float64
	// Draws is the number of completed networks; 0 means 200, and fewer for a large network.
	Draws int
}

// Check returns a *run.OptionError for a fault that shows without a sample.
func (g Goal) Check() error {
	switch {
	case !slices.Contains(Purposes(), string(g.For)):
		return run.OptionErrorf("for", "`for` is %q; give one of %s", g.For, strings.Join(Purposes(), ", "))
	case g.Top < 1:
		return run.OptionErrorf("top", "`top` is %d; choose 1 or more", g.Top)
	case g.Draws < 0:
		return run.OptionErrorf("draws", "`draws` is %d; give 1 or more", g.Draws)
	case g.For == Interviews && g.Transmissibility != 0:
		return run.OptionErrorf("transmissibility", "`transmissibility` has no part in `for=interviews`; leave it out")
	}
	return statistic.CheckTransmissibility(g.Transmissibility)
}

// Pick is one person, with what they are expected to add to those chosen before them.
type Pick struct {
	Node graph.Node
	Gain float64
}

// Choice is what was chosen in one group.
type Choice struct {
	// Picks are in the order chosen.
	Picks []Pick
	// Transmissibility is the one used, or 0.
	Transmissibility float64
}

// task is the choice in one group.
type task struct {
	Goal
	sample *sample.Sample
	draws  []graph.Network
	// eligible marks, among the named nodes, those who may still be chosen.
	eligible []bool
	env      run.Env
}

// Drawer passes visit the completed networks numbered from lo up to hi, as unsample.Analysis.Draws does.
type Drawer func(ctx context.Context, lo, hi int, visit func(draw int, groups []graph.Network) error) error

// Among chooses in each of a survey's groups.
func Among(ctx context.Context, samples []*sample.Sample, draw Drawer, goal Goal, env run.Env) ([]Choice, error) {
	if err := goal.Check(); err != nil {
		return nil, err
	}
	tasks, anyone := make([]task, len(samples)), false
	for g, s := range samples {
		eligible, err := goal.eligible(s)
		if err != nil {
			return nil, err
		}
		tasks[g], anyone = task{Goal: goal, sample: s, eligible: eligible}, anyone || slices.Contains(eligible, true)
	}
	if !anyone {
		return nil, goal.nobodyError()
	}
	if err := collectDraws(ctx, tasks, draw, env); err != nil {
		return nil, err
	}
	choose := purposes[slices.Index(Purposes(), string(goal.For))].choose
	return sample.MapGroups(ctx, samples, "choosing", env, func(g int, env run.Env) (Choice, error) {
		t := &tasks[g]
		if t.env = env; t.candidates() < t.Top {
			t.Top = t.candidates()
			env.Warnf("only %d can be chosen, which is fewer than `top`", t.Top)
		}
		picks, err := choose(ctx, t)
		return Choice{picks, t.Transmissibility}, err
	})
}

func (g Goal) eligible(s *sample.Sample) ([]bool, error) {
	eligible := slices.Repeat([]bool{true}, s.IDs.Len())
	if g.Eligible != "" {
		column, err := statistic.ParseColumn(g.Eligible)
		if err != nil {
			return nil, &run.OptionError{Option: "eligible", Err: err}
		}
		flags, err := column.Read(s.Network, len(eligible))
		if err != nil {
			return nil, err
		}
		for v, flag := range flags {
			eligible[v] = statistic.IsSet(flag)
		}
	}
	for v := range eligible {
		if g.For == Interviews && (s.IsSampled(graph.Node(v)) || s.Traits().Census) {
			eligible[v] = false
		}
	}
	return eligible, nil
}

func (g Goal) nobodyError() error {
	switch {
	case g.For != Interviews:
		return errors.New("nobody can be chosen: `eligible` must mark someone with 1 or yes, or be COLUMN=VALUE")
	case g.Eligible != "":
		return errors.New("nobody is left to interview among those whom `eligible` marks")
	}
	return errors.New("nobody is left to interview: everyone who has an id has answered")
}

func (t *task) candidates() (count int) {
	for _, eligible := range t.eligible {
		if eligible {
			count++
		}
	}
	return count
}

// collectDraws lets the size of the first draw decide how many more there are.
func collectDraws(ctx context.Context, tasks []task, draw Drawer, env run.Env) error {
	var bytes int64
	keep := func(_ int, groups []graph.Network) error {
		for g, network := range groups {
			tasks[g].draws, bytes = append(tasks[g].draws, network), bytes+network.Graph.Bytes()
		}
		return nil
	}
	if err := draw(ctx, 0, 1, keep); err != nil {
		return err
	}
	draws := tasks[0].Draws
	if draws == 0 {
		draws = int(min(max(8e7/bytes, 8), 200))
	}
	if draws == 1 || !slices.ContainsFunc(tasks, func(t task) bool { return !t.sample.IsExact() }) {
		return nil
	}
	// The sets to cover, and their index, each take about as much again.
	if err := env.Afford("choosing", 4*bytes*int64(draws), "lower `draws`"); err != nil {
		return err
	}
	return draw(ctx, 1, draws, keep)
}

// trials returns how many outbreaks to simulate for so much work, in nodes and ties visited: as many on each draw.
func (t *task) trials(work float64) int {
	const mostTrials = 3000
	size := float64(t.draws[0].Graph.Nodes()) + 2*t.Transmissibility*float64(t.draws[0].Ties())
	return len(t.draws) * max(1, int(min(work/size, mostTrials))/len(t.draws))
}
