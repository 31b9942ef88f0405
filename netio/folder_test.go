package netio

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// The first release wrote these folders.
func TestFoldersOfFormat1Open(t *testing.T) {
	for name, want := range map[string]string{
		"ego": "6 6", "snowball": "6 8", "induced": "6 2", "incident": "6 4", "walk": "6 4", "whole": "6 8",
	} {
		survey := sampletest.Must(Read(t.Context(), Source{Ties: filepath.Join("testdata", "format1", name)}, run.Env{}))(t)
		if f := survey.Findings; f.Design != name || fmt.Sprint(f.Nodes, f.Ties) != want {
			t.Errorf("%s: got %s", name, f.Summary())
		}
	}
}

func TestFoldersKeepEveryKindOfSample(t *testing.T) {
	whole := sampletest.Generate(t, "er", 60, 6).Network
	var samples []*sample.Sample
	for _, d := range design.Table() {
		samples = append(samples, sampletest.Must(d.Draw(whole, 0.4, run.Env{}.Rand("folder", 0)))(t))
	}
	files := map[string]string{
		"t": "from,to | 1,a | 2,a | 2,b", "r": "id,kind | 1,p | 2,p | 3,p | a,q | b,q", "s": "id | 1 | 2",
		"w": "from,to,run | 1,2,a | 3,2,b | 2,1,a | 2,3,b", "d": "id,degree | 1,1 | 2,2 | 3,1",
	}
	samples = append(samples, load(t, files, "nodes=r", "sampled=s", "mode=kind"),
		load(t, files, "nodes=r", "sampled=s", "directed"),
		load(t, files, "ties=w", "design=walk", "nodes=d", "walk-id=run"))
	describe := func(s *sample.Sample) string {
		return fmt.Sprint(s.Design().Name(), listTies(s), s.Sampled(), s.Order(), s.Steps(), s.WalkStarts(),
			s.Answer(0).Total,
			s.Population(), s.PopulationKnown(), s.Arcs != nil, s.Mode != nil)
	}
	for _, s := range samples {
		if err := WriteSample(t.Context(), "folder", s); err != nil {
			t.Fatal(err)
		}
		back, err := Load(t.Context(), Source{Ties: "folder"}, run.Env{})
		if err != nil {
			t.Errorf("%s: %v", s.Design().Name(), err)
		} else if describe(back) != describe(s) {
			t.Errorf("got  %s\nwant %s", describe(back), describe(s))
		}
	}
}

func TestTextStaysText(t *testing.T) {
	rows := [][]string{{"=1+1"}, {"-2+3"}, {"@ravi_k"}, {"+4470 12"}, {"'=x"}, {"a\x1b[2Jb"}}
	for format, want := range map[Format]string{
		CSV: "id '=1+1 '-2+3 @ravi_k +4470 12 ''=x a\x1b[2Jb " +
			"", Aligned: `id =1+1 -2+3 @ravi_k +4470 12 '=x a\x1b[2Jb `, Excel: "",
	} {
		var out bytes.Buffer
		err := WriteTable(&out, format, Table{Columns: []string{"id"}}, rows)
		if got := strings.ReplaceAll(out.String(), "\n", " "); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s: got %q, error %v", format, got, err)
		}
	}
}
