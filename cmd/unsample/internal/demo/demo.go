// Package demo makes the built-in example: a synthetic survey of a village.
package demo

import (
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unsample/unsample/netio"
	"github.com/unsample/unsample/run"
)

// Label says what the example is.
const Label = "Synthetic data: a generated village in which three people in ten were asked to name their contacts. " +
	"No real person is in it."

// The files that are not those of a sample folder.
const (
	SurveyFile         = "survey.csv"
	RosterFile         = "roster.csv"
	ReportFile         = "report.html"
	outcomesFile       = "outcomes.csv"
	districtTiesFile   = "district-ties.csv"
	districtRosterFile = "district-roster.csv"
	districtTakeupFile = "district-takeup.csv"
	readmeFile         = "README.txt"
)

const readme = Label + `

survey.csv    a row for each respondent, with the ids of the people they named
roster.csv    everyone in the village, with their attributes
outcomes.csv  outcome rises by 0.25 with each of a person's true ties; knowledge rises by 1
              with being treated, and by 2 with the share of one's true contacts who are
district-*    30 more villages, whose take-up rises by 0.05 with their leaders' diffusion centrality
report.html   the analysis

The other files make this a sample folder, which every command takes in place of those.
`

type table struct {
	columns []string
	rows    [][]any
}

// tables maps the names of files to what they hold.
type tables map[string]table

func (ts tables) write(ctx context.Context, dir string) error {
	for name, t := range ts {
		if err := netio.WriteFile(ctx, filepath.Join(dir, name), func(w io.Writer) error {
			return netio.WriteTable(w, netio.CSV, netio.Table{Columns: t.columns}, t.rows)
		}); err != nil {
			return err
		}
	}
	return nil
}

// Write puts the example in a folder, with the report that report makes from the folder that it is given.
// It replaces an earlier example, and no other file.
func Write(ctx context.Context, dir string, env run.Env, report func(folder string, out io.Writer) error) error {
	files, err := district(ctx, env)
	if err != nil {
		return err
	}
	maps.Copy(files, village(env))
	earlier, _ := os.ReadFile(filepath.Join(dir, readmeFile)) // without it, nothing is replaced
	ours := slices.AppendSeq(append(netio.FolderFiles(""), ReportFile, readmeFile), maps.Keys(files))
	replaces := func(name string) bool {
		return strings.HasPrefix(string(earlier), Label) && slices.Contains(ours, name)
	}
	return netio.WriteFolder(ctx, dir, replaces, func(scratch string) error {
		if err := files.write(ctx, scratch); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(scratch, readmeFile), []byte(readme), 0o666); err != nil {
			return err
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
