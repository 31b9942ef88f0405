package netio

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// export lists the files of a survey tool's folder.
type export struct{ egos, alters, alterTies []string }

// Columns of Network Canvas.
const (
	canvasEgo  = "networkCanvasEgoUUID"
	canvasCase = "networkCanvasCaseID"
)

var (
	canvasFile = regexp.MustCompile(`(?i)_(ego|attributeList|edgeList)(?:_(.+))?\.csv$`)
	egorFile   = regexp.MustCompile(`(?i)^(?:.*[_-])?(ego|alter|edge|aatie)s?(?:[_-].*)?\.(?:csv|tsv|txt|xlsx|dta|parquet)$`)
)

// fillFromExport completes a Source whose Ties is a folder of Network Canvas, egor or EgoWeb.
func (src *Source) fillFromExport(dir string) (isExport bool, err error) {
	entries, _ := os.ReadDir(dir) // an unreadable folder is no export
	var canvas, egor export
	kinds := map[string][]string{}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if match := canvasFile.FindStringSubmatch(entry.Name()); match != nil {
			switch strings.ToLower(match[1]) {
			case "ego":
				canvas.egos = append(canvas.egos, path)
			case "edgelist":
				canvas.alterTies = append(canvas.alterTies, path)
			default:
				kinds[strings.ToLower(match[2])] = append(kinds[strings.ToLower(match[2])], path)
			}
		}
		if match := egorFile.FindStringSubmatch(entry.Name()); match != nil {
			list := map[string]*[]string{"ego": &egor.egos, "alter": &egor.alters, "edge": &egor.alterTies, "aatie": &egor.alterTies}[strings.ToLower(match[1])]
			*list = append(*list, path)
		}
	}
	switch names := slices.Sorted(maps.Keys(kinds)); {
	case len(canvas.egos) > 0 && len(names) > 0:
		if canvas.alters = kinds[cmp.Or(strings.ToLower(src.Relation), "person")]; len(names) == 1 && src.Relation == "" {
			canvas.alters = kinds[names[0]]
		}
		if src.export = &canvas; canvas.alters == nil {
			return true, usagef("%s has the kinds of node %s; pick the people with --relation", dir, listSome(names))
		}
	case len(egor.egos) == 0 || len(egor.alters) == 0:
		return false, nil
	case len(egor.egos) > 1 || len(egor.alters) > 1 || len(egor.alterTies) > 1:
		return true, usagef("%s holds more than one survey; give one file of alters, with its egos as --sampled and any ties among alters as --alter-ties", dir)
	default:
		src.export = &egor
	}
	if src.Sampled != "" || src.SampledFromSource || src.AlterTies != "" {
		return true, usagef("%s has its own respondents and ties among alters; give its files one by one to use others", dir)
	}
	return true, nil
}

// canvasAlters returns the columns of respondents and alters in a Network Canvas list of alters, or nil.
func (t *table) canvasAlters() []int {
	ends := []int{t.find(canvasEgo), t.find("nodeID")}
	if ends[1] < 0 && t.find("from") < 0 {
		ends[1] = t.find("networkCanvasUUID")
	}
	if slices.Min(ends) < 0 {
		return nil
	}
	return ends
}

// alterTieColumns returns the columns of respondents and of the two alters in a table of ties among alters, or nil.
func (t *table) alterTieColumns() []int {
	ego := t.findAny("networkcanvasegouuid egoid ego respondent respondentid")
	for _, names := range [][2]string{{"from", "to"}, {"source", "target"}, {"alter.1.number", "alter.2.number"}, {"Alter 1 Number", "Alter 2 Number"}, {".srcID", ".tgtID"}, {"alter1", "alter2"}} {
		if ends := []int{ego, t.find(names[0]), t.find(names[1])}; slices.Min(ends) >= 0 && t.find("alter3") < 0 {
			return ends
		}
	}
	return nil
}
