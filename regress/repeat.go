package regress

import (
	"context"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

const (
	// The survey is repeated until about so many groups have been, within the bounds.
	repeatedGroups, leastRepeats, mostRepeats = 120, 2, 3
	drawsOfRepeat                             = 4
)

// repeatSurvey surveys the first completed networks as the real one was, and completes those samples in turn.
//
// A group's term, such as its density, is estimated mostly from that group's own respondents. Its estimates then
// spread more widely than the truth does, which would shrink its coefficient. Where the truth is known, that shows.
func (f *frame) repeatSurvey(ctx context.Context, m *measured, analyze Analyzer, env run.Env,
) (repeats []*measured, err error) {
	ofGroups := *f
	ofGroups.regressors = slices.DeleteFunc(slices.Clone(f.regressors), func(x regressor) bool {
		return !x.ofGroup || x.measure == nil
	})
	if len(ofGroups.regressors) == 0 || f.exact() {
		return nil, nil
	}
	count := min(max(repeatedGroups/len(f.samples), leastRepeats), mostRepeats)
	progress := env.Start("repeating the survey", count)
	defer progress.Done()
	work := func(env run.Env, _, i int) ([]values, error) {
		return ofGroups.resurvey(ctx, m.draws[i].networks, analyze, env.Child("repeat", i))
	}
	err = run.Shared(ctx, env.Quiet(), "repeating the survey", 1, count, work, func(_ int, draws []values) error {
		repeat := &measured{}
		for _, values := range draws {
			repeat.draws = append(repeat.draws, draw{values: values})
		}
		repeats = append(repeats, repeat)
		progress.Add(1)
		return nil
	})
	return repeats, err
}

func (f *frame) resurvey(ctx context.Context, wholes []graph.Network, analyze Analyzer, env run.Env,
) (draws []values, err error) {
	samples := make([]*sample.Sample, len(wholes))
	for g, s := range f.samples {
		repeated, err := design.Repeat(s, wholes[g], env.Rand("survey", g))
		if err != nil {
			return nil, s.InGroup(err)
		}
		spec := repeated.Spec()
		spec.Group, spec.Withheld = s.Group(), s.Spec().Withheld
		samples[g] = sample.Assemble(repeated.Network, spec)
	}
	m, err := f.measureDraws(ctx, analyze(sample.NewSurvey(samples...), env), 0, drawsOfRepeat, env)
	for _, d := range m.draws {
		draws = append(draws, d.values)
	}
	return draws, err
}
