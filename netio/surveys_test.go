package netio

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

const (
	villages    = "village,id,friend1,friend2\nx,1,2,3\nx,2,1,0\nx,4,0,0\ny,1,5,0\ny,2,0,0\ny,3,0,0\n"
	localAlters = "egoID;alterID;age\n1;1;30\n1;2;40\n1;3;22\n2;1;51\n2;2;33\n"
	counted     = "sex,numgiven,close12,close13,close23,age1,age2\nf,3,1,0,2,30,40\nm,0,NA,NA,NA,NA,NA\nf,NA,NA,NA,NA,NA,NA\nf,5,0,0,NA,20,25\n"
	oneFile     = "egoID;alter.age.1;alter.age.2;alter.age.3;X1.to.2;X1.to.3;X2.to.3\n7;30;40;50;1;0;0\n8;30;NA;NA;NA;NA;NA\n"
)

var surveyFiles = []string{villages, localAlters, counted, oneFile}

func readText(t *testing.T, text string, src Source) (*Survey, error) {
	src.Ties, src.Stdin = "-", strings.NewReader(text)
	return Read(t.Context(), src, run.Env{})
}

func TestLayoutsShowWhoWasSampled(t *testing.T) {
	for _, file := range []string{
		"id,friend1,friend2\na,b,c\nb,a,NA\ne,,\n",
		"Respondent;age;Nomination_1;Nomination_2\ne;3\nb;4;;a\na;5;c;b\n",
		",a,b,c,d,e\na,0,1,1,0,0\nb,1,0,0,0,0\nc,NA,NA,NA,NA,NA\nd,,,,,\ne,0,0,0,0,0\n",
		",a,b,c,d,e\na,0,1,1,0,0\nb,1,0,0,0,0\ne,0,0,0,0,0\n",
		",a,b,c,d,e\na,0,1,1,0,0\nb,1,0,0,0,0\nc,1,0,NA,NA,0\nd,0,0,NA,NA,0\ne,0,0,0,0,0\n",
	} {
		survey, err := readText(t, file, Source{Population: 5})
		if err != nil {
			t.Fatalf("%q: %v", file, err)
		}
		s, f := survey.Samples[0], survey.Findings
		if listTies(s) != "a~b a~c" || f.Sampled != 3 || f.Silent != 1 || f.NeverNamed != 1 || *f.Reciprocity != 1 ||
			s.AddsUnreported() {
			t.Errorf("%q: got %s, %+v", file, listTies(s), f)
		}
	}
	survey := sampletest.Must(readText(t, ",a,b,c\na,0,1,NA\nb,1,0,NA\nc,NA,NA,NA\n", Source{}))(t)
	if survey.Findings.Design != "induced" {
		t.Errorf("with a missing column too, the design is %s", survey.Findings.Design)
	}
}

func TestGroupsStayApart(t *testing.T) {
	for _, c := range []struct {
		ties string
		src  Source
	}{
		{villages, Source{Population: 9, Missing: []string{"0"}}},
		{"to,from,Village\n2,1,x\n3,1,x.\n1,2,ｘ\n5,1,y\n",
			Source{Sampled: save(t, "s", "id,village\n1,x\n2,x\n4,x\n1,y\n2,y\n3,y\n"), Rate: 0.67}},
	} {
		c.src.Group = "village"
		survey, got := sampletest.Must(readText(t, c.ties, c.src))(t), ""
		for _, s := range survey.Samples {
			got += fmt.Sprintln(s.Group(), listTies(s), len(s.Sampled()), s.Population() >= 4)
		}
		if got != "x 1~2 1~3 3 true\ny 1~5 3 true\n" || survey.Findings.Nodes != 9 {
			t.Errorf("%q: got %s", c.ties, got)
		}
	}
	roster := save(t, "r", "id,village,age\na,1,5\nb,1,6\nc,2,7\nd,2,7\n")
	wholes := sampletest.Must(readText(t, "source,target\na,b\nd,c\n",
		Source{Design: design.Whole, Nodes: roster, Group: "village"}))(t).Samples
	dir := filepath.Join(t.TempDir(), "s")
	if err := WriteSample(t.Context(), dir,
		sampletest.Must(design.DrawGroups(wholes, design.Ego, 0.5, run.Env{}))(t)...); err != nil {
		t.Fatal(err)
	}
	back := sampletest.Must(Read(t.Context(), Source{Ties: dir}, run.Env{}))(t).Samples
	if got := fmt.Sprint(listTies(back[1]), back[1].Attributes, back[0].Population()); got != "c~d[{age [7] [7] [0 0]}] 2" {
		t.Errorf("the folder gives %s", got)
	}
}

func TestSurveyFaultsNameTheirRemedy(t *testing.T) {
	long := Source{SampledFromSource: true, Population: 50}
	for _, c := range []struct {
		file string
		src  Source
		want string
	}{
		{villages, long, `line 5: the respondent "1" is also on line 2; if ids restart in each village or school, give ` + "`group=village`"},
		{villages, Source{Group: "village", Population: 50}, `"0" is named 8 times`},
		{villages, Source{Group: "school", Population: 50}, `no column "school"`},
		{"id,friend1,friend2\n1,2,3\n2,0,0\n", long, `"0" is named 2 times`},
		{"village,from,to\nx,1,2\ny,1,3\n", long, "give `group=village`"},
		{"from,to\n1,2\n1,-99\n2,-99\n", long, "`missing=-99`"},
		{"from,to\n1,2\n1,99999999\n2,99999999\n", long, "`real-ids=99999999`"},
		{"from,to\na,b\n", Source{Design: design.Whole, Group: "v", Nodes: save(t, "r", "id,v\na,1\nb,2\n")},
			"line 2: \"a\" of v 1 is tied to \"b\" of v 2"},
		{"from,to\n1,2\n3,4\n", Source{Sampled: save(t, "s", "1"), Population: 9},
			"line 3: \"3\" and \"4\" are tied but neither is an ego"},
		{"from,to\n1,2\n", Source{Sampled: save(t, "s", "school,id\n1,1\n2,1\n"), Population: 9}, "`group=school`"},
		{"from,to\n1,2\n", Source{Sampled: save(t, "s", "id,w\n1,2\n2,\n"), Population: 9, Weights: "w"},
			`"2" has no weight above 0`},
		{"from,to\n1,2\n", Source{Sampled: save(t, "s", "1"), Population: 9, Weights: "w"}, `no file has a column "w"`},
		{"from,to\n1,2\n", Source{Design: design.Whole, Mutual: true}, "no pair is listed both ways"},
		{localAlters, Source{Design: design.Whole}, "`alter-id=COLUMN`"},
		{"egoID,Source,Target\n1,1,2\n1,1,3\n", long, "`alter-ties`"},
	} {
		if _, err := readText(t, c.file, c.src); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.file, err, c.want)
		}
	}
	// A hub called 0 is a person once it answers, is on the roster, or is said to be.
	star := "from,to\n1,0\n2,0\n3,0\n4,0\n5,0\n"
	for _, src := range []Source{{Design: design.Whole}, {SampledFromSource: true, Population: 9,
		RealIDs: []string{"0"}}, {SampledFromSource: true, Nodes: save(t, "r", "0\n1\n2\n3\n4\n5\n")}} {
		if survey, err := readText(t, star, src); err != nil || survey.Findings.Ties != 5 {
			t.Errorf("%+v: error %v", src, err)
		}
	}
}

// alterCounts lists each respondent's alters, the pairs of them that were asked about, and those that are tied.
func alterCounts(s *sample.Sample) string {
	var listed, asked, tied []float64
	for i := range s.Sampled() {
		listed, asked, tied = append(listed, s.Reported(i)), append(asked, s.Answer(i).AskedPairs),
			append(tied, s.Answer(i).TiedPairs)
	}
	return fmt.Sprint(listed, asked, tied)
}

func TestAnonymousAltersAreNeverMerged(t *testing.T) {
	egos, among := "egoID;sex\n1;f\n2;m\n3;f\n", "egoID;Source;Target;weight\n1;1;2;1\n1;2;1;1\n1;1;3;0\n2;1;2;3\n"
	folder := func(files map[string]string) string {
		dir := t.TempDir()
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return dir
	}
	const alters, edges = "nodeID,networkCanvasEgoUUID,networkCanvasUUID,name\n", "edgeID,from,to,networkCanvasEgoUUID\n"
	canvas := folder(map[string]string{
		"a_ego.csv": "networkCanvasEgoUUID,networkCanvasCaseID\nu1,ann\n", "a_attributeList_Person.csv": alters + "1,u1,x1,bo\n2,u1,x2,cy\n3,u1,x3,di\n", "a_edgeList_close.csv": edges + "1,1,2,u1\n",
		"b_ego.csv": "networkCanvasEgoUUID,networkCanvasCaseID\nu2,bo\n", "b_attributeList_Person.csv": alters + "1,u2,x4,ann\n2,u2,x5,cy\n", "b_edgeList_close.csv": edges + "1,2,1,u2\n",
		"c_ego.csv": "networkCanvasEgoUUID,networkCanvasCaseID\nu3,ed\n", "c_attributeList_Person.csv": alters,
	})
	const three = "[3 2 0] [3 1 0] [1 1 0]"
	for i, c := range []struct {
		src  Source
		want string
	}{
		{Source{Ties: save(t, "a", localAlters), Sampled: save(t, "e", egos), AlterTies: save(t, "t", among)}, three},
		{Source{Ties: folder(map[string]string{"alters.csv": localAlters, "egos.csv": egos, "edges.csv": among})}, three},
		{Source{Ties: canvas}, three},
		{Source{Ties: save(t, "a", "who,whom\n1.0,1.0\n1.0,2.0\n2.0,1.0\n2.0,2.0\n2.0,3.0\n"), SampledFromSource: true},
			"[2 3] [0 0] [0 0]"},
		{Source{Ties: save(t, "a", counted)}, "[3 0 5] [3 0 2] [2 0 0]"},
		{Source{Ties: save(t, "a", oneFile)}, "[3 1] [3 0] [1 0]"},
	} {
		c.src.Population = 100
		s, err := Load(t.Context(), c.src, run.Env{})
		if err != nil || !s.Anonymous() || s.Graph.Ties() > 0 {
			t.Fatalf("case %d: got %v, error %v", i, s, err)
		}
		if got := alterCounts(s); got != c.want {
			t.Errorf("case %d: got %s, want %s", i, got, c.want)
		}
	}
	s := sampletest.Must(Load(t.Context(), Source{Ties: canvas, AlterID: "name", Population: 9}, run.Env{}))(t)
	if listTies(s) != "bo~cy bo~ann cy~ann di~ann" || len(s.Sampled()) != 3 {
		t.Errorf("identified alters give %s", listTies(s))
	}
}

func TestReportsAreCounted(t *testing.T) {
	const file = "id,total,w,f1,f2\n1,2,1,2,3\n2,7,1,1,8\n3,1,2,9,\n4,NA,4,3,1\n"
	src := Source{Population: 20, MaxNominations: 2, Total: "total", Weights: "w"}
	survey := sampletest.Must(readText(t, file, src))(t)
	var reports []any
	for i, s := 0, survey.Samples[0]; i < len(s.Sampled()); i++ {
		reports = append(reports, s.Reported(i), s.AtCap(i), s.Answer(i).Weight)
	}
	got := fmt.Sprint(reports, *survey.Findings.Reciprocity, *survey.Findings.ShareAtCap)
	if got != "[2 false 1 7 false 1 1 false 2 2 true 4] 0.4 0.75" {
		t.Errorf("got %s", got)
	}
	src.Mutual = true
	if got := listTies(sampletest.Must(readText(t, file, src))(t).Samples[0]); got != "1~2 2~8 3~9" {
		t.Errorf("mutual ties are %s", got)
	}
	survey = sampletest.Must(readText(t, "from,to\n1,7\n1,007\n1,7\n1,1\n1,1e+05\n1,100000\nAnn,ann\n",
		Source{Sampled: save(t, "s", "1"), Population: 9, KnownTies: true}))(t)
	if f := survey.Findings; fmt.Sprint(f.NearDuplicates, f.RepeatedTies, f.SelfTies, f.KnownTies,
		f.Ties) != "[[007 7] [1e+05 100000] [Ann ann]] 1 1 1 4" {
		t.Errorf("got %+v", f)
	}
}
