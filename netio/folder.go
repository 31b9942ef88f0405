package netio

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/sample"
)

// The files of a sample folder.
const (
	tiesFile    = "ties.csv"
	sampledFile = "sampled.csv"
	nodesFile   = "nodes.csv"
	designFile  = "design.json"
)

// folderFormat is the version of the folder's layout. Every earlier one must stay readable.
// A folder is written in the earliest that can hold its sample.
const folderFormat = 2

// manifest is the content of design.json.
type manifest struct {
	Format     int           `json:"format"`
	Name       string        `json:"design"`
	Design     sample.Design `json:"-"`
	Population int           `json:"population"`
	Rate       float64       `json:"rate,omitempty"`
	// Grouped says that every file starts with a column of groups.
	Grouped bool   `json:"grouped,omitempty"`
	Origin  string `json:"generated_by,omitempty"`
	extras
}

// extras are what format 2 added.
type extras struct {
	// Ties is the rule of a tie, unless that is "either". Nominations says that rows run from those who answered.
	Ties           string `json:"ties,omitempty"`
	Nominations    bool   `json:"nominations,omitempty"`
	Symmetrised    bool   `json:"symmetrised,omitempty"`
	Response       string `json:"response,omitempty"`
	MaxNominations int    `json:"max_nominations,omitempty"`
	// The rest name columns: of the roster, of the ties, and four of the list of sampled nodes.
	Mode     string `json:"mode,omitempty"`
	WalkID   string `json:"walk_id,omitempty"`
	Total    string `json:"total,omitempty"`
	Weights  string `json:"weights,omitempty"`
	Strata   string `json:"strata,omitempty"`
	Clusters string `json:"clusters,omitempty"`
}

func newManifest(samples []*sample.Sample) (m manifest, err error) {
	first := samples[0]
	m = manifest{Format: 1, Name: first.Design().Name(), Origin: first.Origin, Grouped: first.Group() != ""}
	protocol := first.Protocol()
	m.Symmetrised, m.MaxNominations = protocol.Symmetrised, protocol.MaxNominations
	note := func(field *string, applies bool, value string) {
		if applies {
			*field = value
		}
	}
	note(&m.Ties, protocol.Ties != sample.Either, protocol.Ties.String())
	note(&m.Response, protocol.Response == sample.ResponseByDegree, protocol.Response.String())
	note(&m.WalkID, len(first.WalkStarts()) > 0, walkColumn)
	note(&m.Weights, first.Weighted(), "weight")
	note(&m.Strata, first.Stratified(), "stratum")
	note(&m.Clusters, first.Clustered(), "cluster")
	if first.Mode != nil {
		m.Mode = first.Mode.Name
	}
	for _, s := range samples {
		if s.Anonymous() || s.Known() != nil {
			return m, errors.New("a sample folder cannot hold anonymous alters or known ties; keep the survey's own files")
		}
		if m.Nominations = m.Nominations || s.Nominations() != nil; s.PopulationKnown() {
			m.Population += s.Population()
		}
		for i := range s.Sampled() {
			note(&m.Total, s.Answer(i).HasTotal, "total")
		}
	}
	if !m.Grouped && m.Population > 0 || first.Traits().NeedsRate {
		m.Rate = first.Rate()
	}
	if m.extras != (extras{}) || !slices.Contains(firstDesigns, m.Name) {
		m.Format = 2
	}
	return m, nil
}

// firstDesigns are those that format 1 knows.
var firstDesigns = []string{"ego", "snowball", "induced", "incident", "walk", "whole"}

// fill gives a Source the extras that it does not set itself.
func (e extras) fill(src *Source) (err error) {
	rule, ruleErr := sample.ParseTieRule(cmp.Or(e.Ties, sample.Either.String()))
	response, responseErr := sample.ParseResponse(cmp.Or(e.Response, sample.RandomResponse.String()))
	if !e.Nominations && src.tieRule() != sample.Either && src.tieRule() != rule {
		return usagef("the folder holds ties without direction; leave `ties` out")
	} else if src.tieRule() == sample.Either && !src.EitherEnd {
		src.Mutual, src.Directed = rule == sample.Both, rule == sample.Directed
	}
	if !src.Design.Traits().Adaptive {
		src.Response = cmp.Or(src.Response, response)
	}
	src.nominations, src.Symmetrised = e.Nominations, src.Symmetrised || e.Symmetrised
	src.MaxNominations, src.Mode = cmp.Or(src.MaxNominations, e.MaxNominations), cmp.Or(src.Mode, e.Mode)
	src.WalkID, src.Total, src.Weights = e.WalkID, cmp.Or(src.Total, e.Total), cmp.Or(src.Weights, e.Weights)
	src.Strata, src.Clusters = cmp.Or(src.Strata, e.Strata), cmp.Or(src.Clusters, e.Clusters)
	return cmp.Or(ruleErr, responseErr)
}

// FolderFiles returns the paths of the files that a sample folder may hold.
func FolderFiles(dir string) (paths []string) {
	for _, name := range []string{tiesFile, sampledFile, nodesFile, designFile} {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

func readManifest(dir string) (m manifest, err error) {
	path := filepath.Join(dir, designFile)
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err == nil {
		m.Design, err = design.Find(m.Name)
	}
	if m.Format > folderFormat {
		err = fmt.Errorf("the folder has format %d, and this version reads up to %d; upgrade unsample", m.Format,
			folderFormat)
	}
	if err != nil {
		return m, &Error{File: path, Err: err}
	}
	return m, nil
}

// fillFromFolder completes a Source whose Ties is a sample folder or a survey tool's export.
func (src *Source) fillFromFolder() error {
	dir := src.Ties
	if _, err := os.Stat(filepath.Join(dir, designFile)); err != nil {
		return src.fillFromExport()
	}
	m, err := readManifest(dir)
	switch {
	case err != nil:
		return err
	case src.Design != nil && src.Design != m.Design:
		return usagef("%s holds a sample of design %s, where %s is asked for", dir, m.Name, src.Design.Name())
	case src.Population != 0 && m.Population != 0 && src.Population != m.Population:
		return usagef("%s holds a sample of a population of %d, not %d; leave `population` out", dir, m.Population,
			src.Population)
	case m.Design.Traits().NeedsRate && src.Rate != 0 && src.Rate != m.Rate:
		return usagef("%s holds a sample at rate %v, not %v; leave `rate` out", dir, m.Rate, src.Rate)
	case src.Sampled != "" || src.SampledFromSource:
		return usagef("%s has its own list of sampled nodes; give its %s to use another", dir, tiesFile)
	}
	src.Design, src.Ties, src.fromFolder = m.Design, filepath.Join(dir, tiesFile), true
	src.Population, src.Rate = cmp.Or(src.Population, m.Population), cmp.Or(src.Rate, m.Rate)
	if src.origin = m.Origin; m.Grouped {
		src.Group = GroupColumn
	}
	if m.Design.Traits().ListsNodes {
		src.Sampled = filepath.Join(dir, sampledFile)
	}
	if _, err := os.Stat(filepath.Join(dir, nodesFile)); err == nil && src.Nodes == "" {
		src.Nodes, src.partialRoster = filepath.Join(dir, nodesFile), true
	}
	return m.fill(src)
}

// WriteSample writes a sample folder of one sample or of several groups, which Read reads
// back. It replaces an earlier sample in dir, and leaves other files there alone.
func WriteSample(ctx context.Context, dir string, samples ...*sample.Sample) error {
	m, err := newManifest(samples)
	if err != nil {
		return err
	}
	_, err = readManifest(dir)
	holdsSample := err == nil
	replaces := func(name string) bool { return holdsSample && slices.Contains(FolderFiles(""), name) }
	return WriteFolder(ctx, dir, replaces, func(scratch string) error {
		for name, write := range map[string]func(io.Writer) error{
			tiesFile:    func(w io.Writer) error { return WriteNetworks(ctx, w, CSV, Observed(samples)) },
			sampledFile: func(w io.Writer) error { return writeSampled(ctx, w, samples, m.extras) },
			nodesFile:   func(w io.Writer) error { return WriteRoster(ctx, w, CSV, samples...) },
			designFile:  func(w io.Writer) error { return WriteJSON(w, m) },
		} {
			if err := replaceFile(ctx, filepath.Join(scratch, name), write); err != nil {
				return writeError(filepath.Join(dir, name), err)
			}
		}
		return nil
	})
}

// WriteJSON writes a value as indented JSON.
func WriteJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
