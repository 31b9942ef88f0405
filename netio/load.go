package netio

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
)

// Survey is what some files hold.
type Survey struct {
	// Survey has one sample for each group, in the order of their names, or just one.
	*sample.Survey
	Findings Findings
}

// loader holds the files of one Source while they are read.
type loader struct {
	Source
	naming
	env         run.Env
	designGiven bool
	// inspecting asks for every finding, and does without a population.
	inspecting bool
	findings   Findings
	held       int64

	ids graph.Interner
	key []byte
	// found says which of the columns that flags name some file has.
	found map[string]bool
	// declared lists the nodes of a graph file.
	roster, sampled, declared *nodeList
	answers                   map[graph.Code]*sample.Answer

	tiesName string
	ties     pairStore
	lines    lineLog
	inTies   graph.CodeSet
	// stray is the first id of the ties that is not in the roster. It is no fault in an anonymous alter.
	stray error
	// doubtfulRow is a first row that is held back because it could be a header.
	doubtfulRow *tieRow
	// undirected says that the file gives its ties no direction, and typed that people could have put codes for nobody in it.
	undirected, typed, anonymous bool
	// walkOf numbers the walk of each step, where a file has several.
	walkOf []int32
	// slots is the number of columns of a wide table that has one question.
	slots int
}

func newLoader(src Source, env run.Env) *loader {
	return &loader{Source: src, naming: newNaming(&src), env: env, found: map[string]bool{"": true}, answers: map[graph.Code]*sample.Answer{}}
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

// Inspect says how a survey reads. Unlike Read it does not need the population, and it always looks for near-duplicate ids.
func Inspect(ctx context.Context, src Source, env run.Env) (*Findings, error) {
	survey, err := read(ctx, src, true, env)
	if err != nil {
		return nil, err
	}
	return &survey.Findings, nil
}

func read(ctx context.Context, src Source, inspecting bool, env run.Env) (*Survey, error) {
	if err := src.fillFromFolder(); err != nil {
		return nil, err
	}
	designGiven := src.Design != nil
	src.Design, src.Layout = cmp.Or(src.Design, design.Ego), strings.ToLower(src.Layout)
	if err := src.check(); err != nil {
		return nil, err
	}
	l := newLoader(src, env)
	l.designGiven, l.inspecting = designGiven, inspecting
	for _, step := range []func(context.Context) error{l.readLists, l.readAllTies, l.settle} {
		if err := step(ctx); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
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
	l.held += bytes
	if need := l.held + 2*l.ids.Bytes(); l.env.MaxMemory > 0 && need > l.env.MaxMemory {
		return l.env.Afford("reading even the first part of "+file, need, "")
	}
	return nil
}

func (l *loader) readLists(ctx context.Context) error {
	if l.Nodes != "" {
		l.roster = &nodeList{}
		if err := l.readNodes(ctx, l.roster, l.Nodes, rosterTable); err != nil {
			return err
		}
	}
	var paths []string
	if l.export != nil {
		paths = l.export.egos
	} else if l.Sampled != "" {
		paths = []string{l.Sampled}
	}
	if paths != nil || l.SampledFromSource {
		l.sampled = &nodeList{}
	}
	for _, path := range paths {
		if err := l.readNodes(ctx, l.sampled, path, sampledTable); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) needSampled() error {
	if l.sampled == nil && l.Design.Traits().ListsNodes {
		return errNoSampled
	}
	return nil
}

// settle checks the files against each other and the flags.
func (l *loader) settle(ctx context.Context) error {
	for _, column := range []string{l.Weights, l.Total, l.Strata, l.Clusters, l.IDColumn} {
		if !l.found[column] {
			return usagef("no file has a column %q; it belongs in the list of respondents, the roster or the table of nominations", column)
		}
	}
	if err := l.settleLists(); err != nil {
		return err
	}
	if l.anonymous {
		if err := l.forgetAlters(ctx); err != nil {
			return err
		}
	} else if l.AlterTies != "" || l.export != nil && len(l.export.alterTies) > 0 {
		l.warnf("the ties among alters are not used: with alters identified, respondents' own ties show them")
	}
	if l.findings.SelfTies > 0 && !l.isWalk() {
		l.warnf("%s: left out %d ties of a node to itself", l.tiesName, l.findings.SelfTies)
	}
	return l.stray
}
