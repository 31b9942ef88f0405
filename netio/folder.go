package netio

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
const folderFormat = 1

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
	if errors.Is(err, fs.ErrNotExist) {
		return m, &Error{File: dir, Err: fmt.Errorf("the folder has no %s, nor the files of an egor, EgoWeb or Network Canvas export; give the file of ties instead", designFile)}
	}
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err == nil {
		m.Design, err = design.Find(m.Name)
	}
	if m.Format > folderFormat {
		err = fmt.Errorf("the folder has format %d, and this version reads up to %d; upgrade unsample", m.Format, folderFormat)
	}
	if err != nil {
		return m, &Error{File: path, Err: err}
	}
	return m, nil
}

// fillFromFolder completes a Source whose Ties is a sample folder.
func (src *Source) fillFromFolder() error {
	dir := src.Ties
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil // reading it as a file will say what is wrong
	}
	m, err := readManifest(dir)
	if err != nil {
		if isExport, err := src.fillFromExport(dir); isExport {
			return err
		}
	}
	switch {
	case err != nil:
		return err
	case src.Design != nil && src.Design != m.Design:
		return usagef("%s holds a sample of design %s, where %s is asked for", dir, m.Name, src.Design.Name())
	case src.Population != 0 && m.Population != 0 && src.Population != m.Population:
		return usagef("%s holds a sample of a population of %d, not %d; leave --population out", dir, m.Population, src.Population)
	case m.Design == design.Incident && src.Rate != 0 && src.Rate != m.Rate:
		return usagef("%s holds a sample at rate %v, not %v; leave --rate out", dir, m.Rate, src.Rate)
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
	return nil
}

// WriteSample writes a sample folder of one sample or of several groups, which Read reads
// back. It replaces an earlier sample in dir, and leaves other files there alone.
func WriteSample(ctx context.Context, dir string, samples ...*sample.Sample) error {
	first := samples[0]
	m := manifest{Format: folderFormat, Name: first.Design().Name(), Design: first.Design(), Origin: first.Origin, Grouped: first.Group() != ""}
	for _, s := range samples {
		if m.Population += s.Population(); design.ReportsOf(s) != nil || s.Known() != nil {
			return errors.New("a sample folder cannot hold weights, caps, one-way nominations or known ties; keep the survey's own files")
		}
	}
	if !m.Grouped || m.Design == design.Incident {
		m.Rate = first.Rate()
	}
	_, err := readManifest(dir)
	holdsSample := err == nil
	replaces := func(name string) bool { return holdsSample && slices.Contains(FolderFiles(""), name) }
	return WriteFolder(ctx, dir, replaces, func(scratch string) error {
		for name, write := range map[string]func(io.Writer) error{
			tiesFile:    func(w io.Writer) error { return WriteNetworks(ctx, w, CSV, Observed(samples)) },
			sampledFile: func(w io.Writer) error { return writeSampled(ctx, w, samples) },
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
