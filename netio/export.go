package netio

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// export lists the files of a survey tool's folder.
type export struct {
	egos, alters, alterTies []string
	// unchosen says why the ties among alters were left out, if they were.
	unchosen error
}

// The survey tools' own columns.
const (
	canvasEgo       = "networkCanvasEgoUUID"
	canvasCase      = "networkCanvasCaseID"
	egoWebInterview = "Interview ID"
	repeatKey       = "KEY"
	koboIndex       = "_index"
	koboUUID        = "_uuid"
	koboID          = "_id"
)

var (
	canvasFile = regexp.MustCompile(`(?i)_(ego|attributeList|edgeList)(?:_(.+))?\.csv$`)
	// canvasUUID matches a name up to its interview's UUID; the id of a case, before it, may hold any word.
	canvasUUID = regexp.MustCompile(`(?i)^.*[0-9a-f]{4}-[0-9a-f]{12}`)
	// exportFiles match the names that EgoWeb and egor give the files of ties among alters, of alters and of egos.
	exportFiles = [3]*regexp.Regexp{exportFile(`alter-pair|edge|aatie`), exportFile(`alter`), exportFile(`ego`)}
)

func exportFile(words string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:.*[_-])?(?:` + words + `)s?(?:[_-].*)?\.(?:csv|tsv|txt|xlsx|dta|sav|parquet)$`)
}

// fillFromExport completes a Source whose Ties is a folder or a zip file of Network Canvas, egor or EgoWeb.
func (src *Source) fillFromExport() (err error) {
	files := members(src.Ties)
	if src.export, err = src.canvasExport(files); src.export == nil && err == nil {
		src.export, err = src.otherExport(files)
	}
	if src.export != nil && (src.Sampled != "" || src.SampledFromSource || src.AlterTies != "") {
		return usagef("%s has its own respondents and ties among alters; give its files one by one to use others", src.Ties)
	}
	return err
}

// canvasExport returns the files of Network Canvas, or nil. An interview without alters or ties has files without a type.
func (src *Source) canvasExport(files []string) (e *export, err error) {
	byKind := map[string]map[string][]string{"ego": {}, "attributelist": {}, "edgelist": {}}
	for _, path := range files {
		if match := canvasFile.FindStringSubmatch(canvasUUID.ReplaceAllString(filepath.Base(path), "")); match != nil {
			types := byKind[strings.ToLower(match[1])]
			types[match[2]] = append(types[match[2]], path)
		}
	}
	if len(byKind["ego"][""]) == 0 || len(byKind["attributelist"]) == 0 {
		return nil, nil
	}
	e = &export{egos: byKind["ego"][""]}
	choose := func(what string, types map[string][]string, usual string) (paths []string) {
		delete(types, "")
		names := slices.Sorted(maps.Keys(types))
		chosen := where(names, src.picks)
		if src.relationUsed = src.relationUsed || len(chosen) > 0; len(chosen) == 0 ||
			usual != "" && strings.EqualFold(src.Relation, AllRelations) {
			chosen = where(names, func(name string) bool { return len(names) == 1 || strings.EqualFold(name, usual) })
		}
		if len(chosen) == 0 && len(names) > 1 && (usual != "" || src.AlterID == "") {
			err = errRelations(&input{name: src.Ties}, what, names)
		}
		for _, name := range chosen {
			paths = append(paths, types[name]...)
		}
		return paths
	}
	if e.alterTies = choose("types of edge", byKind["edgelist"], ""); src.CountsOnly {
		e.unchosen, err = err, nil
	}
	e.alters = choose("types of node", byKind["attributelist"], "person")
	return e, err
}

// otherExport returns the files of egor or EgoWeb, or nil.
func (src *Source) otherExport(files []string) (*export, error) {
	e := &export{}
	for _, path := range files {
		if kind := slices.IndexFunc(exportFiles[:], func(name *regexp.Regexp) bool {
			return name.MatchString(filepath.Base(path))
		}); kind >= 0 {
			list := []*[]string{&e.alterTies, &e.alters, &e.egos}[kind]
			*list = append(*list, path)
		}
	}
	switch {
	case len(e.egos) == 0 || len(e.alters) == 0:
		return nil, nil
	case len(e.egos) > 1 || len(e.alters) > 1 || len(e.alterTies) > 1:
		return nil, usagef("%s holds more than one survey; give one file of alters, with its egos as `sampled` "+
			"and any ties among alters as `alter-ties`", src.Ties)
	}
	return e, nil
}

// named returns the columns with some names, or nil unless the table has them all.
func (t *table) named(names ...string) (columns []int) {
	for _, name := range names {
		columns = append(columns, slices.IndexFunc(t.header, func(cell string) bool {
			return letters(cell) == letters(name) && digits.FindString(cell) == digits.FindString(name)
		}))
	}
	if slices.Min(columns) < 0 {
		return nil
	}
	return columns
}

// numberedAlters returns the columns of respondents and alters in a list of alters from EgoWeb or Network Canvas, or nil.
func (t *table) numberedAlters() []int {
	for _, names := range [][]string{{"EgoID", "Alter Number"}, {canvasEgo, "nodeID"}, {canvasEgo, "networkCanvasUUID"}} {
		if ends := t.named(names...); ends != nil && t.find("from") < 0 {
			return ends
		}
	}
	return nil
}

// alterTieColumns returns the columns of respondents and of the two alters in a table of ties among alters, or nil.
func (t *table) alterTieColumns() []int {
	ego := t.findAny("networkcanvasegouuid egoid ego respondent respondentid")
	for _, names := range [][]string{
		{"from", "to"}, {"source", "target"}, {"Alter 1 Number", "Alter 2 Number"}, {".srcID", ".tgtID"}, {"alter1",
			"alter2"},
	} {
		if ends := t.named(names...); ends != nil && ego >= 0 && t.find("alter3") < 0 {
			return append([]int{ego}, ends...)
		}
	}
	return nil
}

// parentLink returns the column by which a repeat group of SurveyCTO, ODK or Kobo refers to its respondent's row,
// and the name of the column that it refers to. It returns -1 if there is none.
func (t *table) parentLink() (col int, key string) {
	for _, link := range [][2]string{{"PARENT_KEY", repeatKey}, {"_parent_index", koboIndex},
		{"_submission__uuid", koboUUID}} {
		if col := t.find(link[0]); col >= 0 {
			return col, link[1]
		}
	}
	return -1, ""
}
