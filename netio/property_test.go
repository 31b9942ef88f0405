package netio

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
)

// randomSurvey has each respondent's nominations, by place among the ids.
type randomSurvey struct {
	ids   []string
	lists map[int][]int
}

func drawSurvey(t *rapid.T) randomSurvey {
	rng := run.Env{Seed: rapid.Uint64().Draw(t, "seed")}.Rand("survey", 0)
	s := randomSurvey{lists: map[int][]int{}}
	style, first := rapid.SampledFrom([]string{"%d", "P%03d", "Ann Lee %d", "0%d"}).Draw(t, "ids"),
		rapid.SampledFrom([]int{1, 101}).Draw(t, "first")
	for v := range 12 + rng.IntN(30) {
		s.ids = append(s.ids, fmt.Sprintf(style, first+v))
	}
	for _, ego := range rng.Perm(len(s.ids))[:6+rng.IntN(6)] {
		s.lists[ego] = without(rng.Perm(len(s.ids))[:rng.IntN(5)+2*indicator(len(s.lists) < 2)], ego)
	}
	return s
}

func (s randomSurvey) egos() []int { return slices.Sorted(maps.Keys(s.lists)) }

func (s randomSurvey) named(ego int) (ids []string) {
	for _, v := range s.lists[ego] {
		ids = append(ids, s.ids[v])
	}
	return ids
}

func (s randomSurvey) ticks(ego int) (cells []string) {
	for v := range s.ids {
		cells = append(cells, fmt.Sprint(indicator(slices.Contains(s.lists[ego], v))))
	}
	return cells
}

// layouts give a survey's header and one respondent's rows.
var layouts = map[string]func(s randomSurvey, ego int) (header []string, rows [][]string){
	"edges": func(s randomSurvey, ego int) (header []string, rows [][]string) {
		for _, id := range s.named(ego) {
			rows = append(rows, []string{s.ids[ego], id})
		}
		return []string{"ego", "alter"}, rows
	},
	"dyads": func(s randomSurvey, ego int) (header []string, rows [][]string) {
		for v, tick := range s.ticks(ego) {
			rows = append(rows, []string{s.ids[v], s.ids[ego], tick})
		}
		return []string{"to", "from", "tie"}, rows
	},
	"wide": func(s randomSurvey, ego int) ([]string, [][]string) {
		row := slices.Concat([]string{fmt.Sprint("2024-05-0", 1+ego%9), s.ids[ego]}, s.named(ego), make([]string, 6))
		return strings.Fields("start respondent friend_1 friend_2 friend_3 friend_4 friend_5 friend_6"), [][]string{row[:8]}
	},
	"lists": func(s randomSurvey, ego int) ([]string, [][]string) {
		return []string{"id", "friends"}, [][]string{{s.ids[ego], strings.Join(s.named(ego), ";")}}
	},
	"ticks": func(s randomSurvey, ego int) (header []string, rows [][]string) {
		for _, id := range s.ids {
			header = append(header, "knows___"+id)
		}
		return append([]string{"record_id"}, header...), [][]string{append([]string{s.ids[ego]}, s.ticks(ego)...)}
	},
	"matrix": func(s randomSurvey, ego int) ([]string, [][]string) {
		return append([]string{""}, s.ids...), [][]string{append([]string{s.ids[ego]}, s.ticks(ego)...)}
	},
}

// disturb saves a table as text, in one of the ways in which people do.
func disturb(t *rapid.T, header []string, rows [][]string) string {
	var text bytes.Buffer
	maybe := func(what string) bool { return rapid.Bool().Draw(t, what) }
	w := csv.NewWriter(&text)
	w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator"), maybe("CRLF")
	if maybe("byte order mark") {
		text.WriteString("\ufeff")
	}
	if maybe("title") {
		text.WriteString("Our survey of friends\n\n")
	}
	if maybe("capitals") && len(header) < 10 {
		header = strings.Fields(strings.ToUpper(strings.Join(header, " ")))
	}
	emptyRows, padded := maybe("empty rows"), maybe("padding")
	for i, row := range append([][]string{header}, rows...) {
		if padded {
			row = strings.Split(" "+strings.Join(row, " \x00 ")+" ", "\x00")
		}
		if _ = w.Write(row); emptyRows && i%3 == 2 { // a buffer takes anything
			_ = w.Write(make([]string, len(row)))
		}
	}
	if w.Flush(); maybe("gzip") {
		return zipped(text.String())
	}
	return text.String()
}

func encode(t *rapid.T, header []string, rows [][]string) string {
	var file bytes.Buffer
	switch format := rapid.SampledFrom([]Format{"text", "text", "lines", Parquet, Excel, JSON}).Draw(t, "format"); format {
	case "text":
		return disturb(t, header, rows)
	case "lines":
		for _, row := range rows {
			var fields []string
			for col, cell := range row {
				fields = append(fields, fmt.Sprintf("%q: %q", header[col], cell))
			}
			// A buffer takes anything.
			_ = json.NewEncoder(&file).Encode(json.RawMessage("{" + strings.Join(fields, ",") + "}"))
		}
	default:
		if err := WriteTable(&file, format, Table{Columns: header, Name: "ties"}, rows); err != nil {
			t.Fatal(err)
		}
	}
	return file.String()
}

func frameOf(ids []string) *Frame { return &Frame{Columns: []Column{{Name: "id", Texts: ids}}} }

func TestASurveyReadsAlikeInEveryLayoutAndFormat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSurvey(t)
		var egos, want []string
		for _, ego := range s.egos() {
			egos = append(egos, s.ids[ego])
			for _, id := range s.named(ego) {
				want = append(want, s.ids[ego]+">"+id)
			}
		}
		for _, layout := range slices.Sorted(maps.Keys(layouts)) {
			var header []string
			var rows [][]string
			for _, ego := range s.egos() {
				names, own := layouts[layout](s, ego)
				header, rows = names, append(rows, own...)
			}
			src := Source{Ties: "-", Stdin: strings.NewReader(encode(t, header, rows)), Nodes: "r", Directed: true}
			if src.Frames = map[string]*Frame{"r": frameOf(s.ids), "s": frameOf(egos)}; layout == "edges" {
				src.Sampled = "s"
			}
			src.SampledFromSource = layout == "dyads"
			read, err := Load(t.Context(), src, run.Env{})
			if err != nil {
				t.Fatalf("%s: %v", layout, err)
			}
			var got []string
			for arc := range read.All() {
				got = append(got, read.IDs.Name(arc.U)+">"+read.IDs.Name(arc.V))
			}
			isEgo := func(v graph.Node) bool { return slices.Contains(egos, read.IDs.Name(v)) }
			if !slices.Equal(values(got), values(want)) || len(read.Sampled()) != len(egos) || !all(read.Sampled(), isEgo) {
				t.Fatalf("%s: got %v of %d egos, want %v", layout, got, len(read.Sampled()), want)
			}
		}
	})
}
