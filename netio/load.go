package netio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Survey is what some files hold.
type Survey struct {
	// Survey has one sample for each group, in the order of their names, or just one.
	*sample.Survey
	Findings Findings
}

// Load reads a sample that has no groups.
func Load(ctx context.Context, src Source, env run.Env) (*sample.Sample, error) {
	survey, err := Read(ctx, src, env)
	if err != nil {
		return nil, err
	}
	if survey.Samples[0].Group() != "" {
		return nil, errGrouped
	}
	return survey.Samples[0], nil
}

// Read reads a survey. Cost: linear in the files, apart from sorting ids that are not numbers.
func Read(ctx context.Context, src Source, env run.Env) (*Survey, error) {
	return read(ctx, src, false, env)
}

// Inspect reads a survey in order to say how it reads. Unlike Read it does not need the population,
// it lists the ids that are not on the roster and goes on without them, and it always looks for near-duplicate ids.
func Inspect(ctx context.Context, src Source, env run.Env) (*Survey, error) {
	return read(ctx, src, true, env)
}

func read(ctx context.Context, src Source, inspecting bool, env run.Env) (*Survey, error) {
	src.CountsOnly = src.CountsOnly || inspecting
	if err := src.fillFromFolder(); err != nil {
		return nil, err
	}
	designGiven := src.Design != nil
	src.Design, src.Layout = cmp.Or(src.Design, design.Ego), strings.ToLower(src.Layout)
	if err := src.check(); err != nil {
		return nil, err
	}
	l := newLoader(src, env)
	defer l.close()
	l.designGiven, l.inspecting = designGiven, inspecting
	var err error
	if l.conditions, err = parseConditions(src.Where); err == nil {
		err = l.readFiles(ctx)
	}
	if err == nil {
		err = l.settle(ctx)
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	survey, err := l.assemble(ctx)
	if err != nil {
		return nil, err
	}
	survey.Warnings = l.findings.Warnings
	return &Survey{survey, l.findings}, nil
}

func (l *loader) warnf(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !slices.Contains(l.findings.Warnings, message) {
		l.findings.Warnings = append(l.findings.Warnings, message)
		l.env.Warnf("%s", message)
	}
}

// hold counts memory as input arrives, so that a file too large for the budget is refused early.
func (l *loader) hold(file string, bytes int64) error {
	return l.afford(file, l.held.Add(bytes)+2*l.ids.Bytes())
}

// holder is hold for a parser, which may run while ids are being coded.
func (l *loader) holder(file string) func(bytes int64) error {
	return func(bytes int64) error { return l.afford(file, l.held.Add(bytes)) }
}

func (l *loader) afford(file string, need int64) error {
	if l.env.MaxMemory > 0 && need > l.env.MaxMemory {
		return l.env.Afford("reading even the first part of "+file, need, "")
	}
	return nil
}

// readFiles reads the lists and then the ties.
// The first file of ties is opened before, since its ids show those of the lists.
func (l *loader) readFiles(ctx context.Context) error {
	paths, files := []string{l.Ties}, []file(nil)
	if l.export != nil {
		paths = l.export.alters
	}
	for _, path := range paths {
		more, err := l.files(path)
		if files = append(files, more...); err != nil {
			return err
		}
	}
	if len(files) == 0 {
		return &Error{File: l.Ties, Err: errors.New("no respondent named anyone")}
	}
	for i := range files {
		ties, err := l.openTies(ctx, files[i])
		if err != nil {
			return err
		}
		if i == 0 {
			l.preview(ties.table)
			err = l.readLists(ctx)
		}
		if err == nil {
			err = l.readTies(ctx, ties)
		}
		if ties.close(); err != nil {
			return err
		}
	}
	return nil
}

// preview notes what the first rows of a table of ties, which may be nil, show of the lists.
func (l *loader) preview(t *table) {
	if l.inFirstTies = map[string]bool{}; t == nil {
		return
	}
	_, l.parentKey = t.parentLink()
	wholeNumbers := false
	for col := range t.width {
		cells := values(t.cells(col))
		for _, cell := range cells[:len(cells)*indicator(!t.holdsFlags(col))] {
			l.inFirstTies[string(t.label(col, []byte(strings.TrimSuffix(cell, ".0"))))] = true
		}
		floats := share(cells, wholeFloat.MatchString) == 1
		l.firstTiesFloat, wholeNumbers = l.firstTiesFloat || floats, wholeNumbers ||
			!floats && col < 2 && !isIndexName(t.nameOf(col)) && len(cells) > 0
	}
	l.firstTiesFloat = l.firstTiesFloat && !wholeNumbers
}

func (l *loader) needSampled() error {
	if l.sampled == nil && l.Design.Traits().ListsNodes {
		return errNoSampled
	}
	return nil
}

// settle checks the files against each other and the options.
func (l *loader) settle(ctx context.Context) error {
	if err := cmp.Or(l.checkFound(false), l.errNothingKept(), l.settleLists(), l.settleRefusals()); err != nil {
		return err
	}
	l.anonymous = l.anonymous || l.altersAreLocal()
	if err := cmp.Or(l.checkUnusedColumns(), l.checkSampled(), l.checkTargets()); err != nil {
		return err
	}
	if l.anonymous {
		if err := l.forgetAlters(ctx); err != nil {
			return err
		}
	} else if l.alterTieFiles() != nil {
		l.warnf("the ties among alters are not used: with alters identified, respondents' own ties show them")
	}
	if l.findings.SelfTies > 0 && !l.isWalk() {
		l.warnf("%s: left out %d ties of a node to itself", l.tiesName, l.findings.SelfTies)
	}
	return cmp.Or(l.checkFound(true), l.settleStrays(), l.settleModes())
}

// checkFound stops at a column that an option names and no file has.
// Unless all files were read, it passes what the rest may have.
func (l *loader) checkFound(allRead bool) error {
	asked := [][2]string{
		{"weights", l.Weights}, {"total", l.Total}, {"strata", l.Strata}, {"clusters", l.Clusters}, {"walk-id", l.WalkID},
		{"id-column", l.IDColumn}, {"sampled-column", l.SampledColumn},
	}
	if allRead || l.alterTieFiles() == nil {
		for _, c := range l.conditions {
			asked = append(asked, [2]string{"where", c.name})
		}
		if !strings.EqualFold(l.Relation, AllRelations) {
			asked = append(asked, [2]string{"relation", l.Relation})
		}
	}
	for _, option := range asked {
		if !l.found[option[1]] {
			return run.OptionErrorf(option[0],
				"no file has a column %q, which `%s` names; `unsample check` shows the columns", option[1], option[0])
		}
	}
	return nil
}
