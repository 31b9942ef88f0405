package netio

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// inFolder makes a folder of files the working one. Their lines may be parted by " | ".
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		text = strings.ReplaceAll(text, " | ", "\n")
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

// with sets options as the command would, from text such as "where=wave=1 design=whole".
func with(t *testing.T, src Source, options ...string) Source {
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		value = strings.Trim(value, "'")
		texts := map[string]*string{
			"ties": &src.Ties, "nodes": &src.Nodes, "sampled": &src.Sampled, "sampled-column": &src.SampledColumn, "group": &src.Group,
			"relation": &src.Relation, "layout": &src.Layout, "id-column": &src.IDColumn, "mode": &src.Mode, "total": &src.Total,
			"aliases": &src.Aliases, "alter-ties": &src.AlterTies, "walk-id": &src.WalkID,
		}
		lists := map[string]*[]string{"columns": &src.Columns, "missing": &src.Missing, "refused": &src.Refused,
			"ignore": &src.Ignore}
		switches := map[string]*bool{
			"sampled-from-source": &src.SampledFromSource, "anonymous": &src.Anonymous, "outside": &src.DropOutside, "directed": &src.Directed,
		}
		switch {
		case texts[name] != nil:
			*texts[name] = value
		case lists[name] != nil:
			*lists[name] = strings.Split(value, ",")
		case switches[name] != nil:
			*switches[name] = true
		case name == "where":
			src.Where = append(src.Where, value)
		case name == "design":
			src.Design = sampletest.Must(design.Find(value))(t)
		default:
			t.Fatalf("unknown option %q", option)
		}
	}
	if src.Ties = cmp.Or(src.Ties, "t"); src.Nodes == "" && (src.Design == nil || src.Design == design.Ego) {
		src.Population = 1000
	}
	return src
}

// outline gives each group's ties and, after a slash, its respondents.
func outline(survey *Survey) string {
	var groups []string
	for _, s := range survey.Samples {
		parts := strings.Fields(s.Group() + " " + listTies(s))
		if s.Anonymous() {
			parts = append(parts, alterCounts(s))
		}
		if len(s.Sampled()) > 0 {
			parts = append(parts, "/")
		}
		for _, v := range s.Sampled() {
			parts = append(parts, s.IDs.Name(v))
		}
		groups = append(groups, strings.Join(parts, " "))
	}
	return strings.Join(groups, "; ")
}

const (
	people = "id | 101 | 102 | 103 | 104 | 105 | 106"
	// four is the survey that most cases hold.
	four     = "101~102 101~105 102~103 103~106 / 101 102 103 104"
	fourWide = "id,friend1,friend2 | 101,102,105 | 102,101,103 | 103,102,106 | 104,,"
	boxes    = "101,0,1,0,0,1,0 | 102,1,0,1,0,0,0 | 103,0,1,0,0,0,1 | 104,0,0,0,0,0,0"
	chain    = "1~2 2~3 3~4"
)

func boxHeader(id, format string) string {
	for person := 101; person <= 106; person++ {
		id += "," + fmt.Sprintf(format, person)
	}
	return id + " | "
}

// Each kind of file either gives what it should, or stops with a message that names the remedy, which then does.
var kindsOfFile = []struct {
	name, ties, options, remedy, want string
	files                             map[string]string
}{
	{name: "REDCap tick boxes", ties: boxHeader("record_id", "friends___%d") + boxes, want: four},
	{name: "Kobo tick boxes", ties: boxHeader("hh", "g/talk/%d") + boxes, options: "nodes=r", want: four},
	{name: "REDCap labels", want: four, ties: boxHeader("Record ID", "Who? (choice=%d)") +
		strings.NewReplacer(",0", ",Unchecked", ",1", ",Checked").Replace(boxes)},
	{name: "SurveyCTO list and boxes", want: four, ties: boxHeader("SubmissionDate,enum,hhid,pals", "pals_%d") +
		`"Mar 3, 2024 1:11:12 AM",1,101,102 105,0,1,0,0,1,0 | "Mar 4, 2024 1:11:12 AM",2,102,101 103,1,0,1,0,0,0 | ` +
		`"Mar 5, 2024 1:11:12 AM",3,103,102 106,0,1,0,0,0,1 | "Mar 6, 2024 1:11:12 AM",4,104,,0,0,0,0,0,0`},
	{name: "unanswered tick boxes", ties: boxHeader("id", "f_%d") + boxes + " | 105,,,,,,", remedy: "refused=NA",
		want: four},
	{name: "Qualtrics", want: four, ties: "StartDate,Progress,ResponseId,ExternalReference,Q2_1,Q2_2,Q2_3 | " +
		`Start Date,Progress,Response ID,External Data Reference,Who - 1,Who - 2,Who - 3 | "{""ImportId"":""startDate""}",{},{},{},{},{},{} | ` +
		"2026-03-01 10:00,100,R_a,101,102,105, | 2026-03-02 10:00,100,R_b,102,101,103, " +
		"| 2026-03-03 10:00,100,R_c,103,102,106, | " +
		"2026-03-04 10:00,100,R_d,104,,,"},
	{name: "repeat group", options: "nodes=r sampled=s", want: four,
		ties:  "who,often,PARENT_KEY,KEY | 102,1,u:a,u:a/1 | 105,2,u:a,u:a/2 | 103,2,u:b,u:b/1 | 106,3,u:c,u:c/1",
		files: map[string]string{"s": "device,hh,KEY | 7,101,u:a | 7,102,u:b | 8,103,u:c | 8,104,u:d"}},
	{name: "Kobo repeat group", options: "sampled=s", want: four,
		ties:  "friend,_index,_parent_index | 102,1,1 | 105,2,1 | 103,3,2 | 106,4,3",
		files: map[string]string{"s": "code,_id,_uuid,_index | 101,71,a,1 | 102,72,b,2 | 103,73,c,3 | 104,74,d,4"}},
	{name: "row numbers are no ids", want: four, options: "nodes=r",
		ties: "record_id,pupil_code,friend1,friend2 | 1,101,102,105 | 2,102,101,103 | 3,103,102,106 | 4,104,,"},
	{name: "traits of those named", want: four, options: "nodes=r",
		ties: "id,friend1,age1,friend2,age2 | 101,102,103,105,104 | 102,101,101,103,102 | 103,102,105,106,106 | 104,,,,"},
	{name: "duplicate submission", ties: fourWide + " | 102,101,103", want: four},
	{name: "two questions", remedy: "relation=advice", want: "101~104 / 101 102 103",
		ties: "id,friend1,friend2,advice1,advice2 | 101,102,103,104, | 102,101,,, | 103,102,,,"},
	{name: "refusals", ties: fourWide + " | 105,-99,-99", options: "missing=-99", remedy: "refused=-99", want: four},
	{name: "a code for an empty slot", options: "missing=-9", want: four,
		ties: "id,friend1,friend2,friend3 | 101,102,105,-9 | 102,101,103,-9 | 103,102,106,-9 | 104,-9,-9,-9"},
	{name: "consent", remedy: "sampled-column=consent=1", want: four,
		ties: "id,consent,friend1,friend2 | 101,1,102,105 | 102,1,101,103 | 103,1,102,106 | 104,1,, | 105,0,,"},
	{name: "a roster as the sampled", options: "nodes=s sampled=s", remedy: "sampled-column=hhSurveyed=1", want: four,
		ties:  "from,to | 101,102 | 101,105 | 102,103 | 103,106",
		files: map[string]string{"s": "id,hhSurveyed | 101,1 | 102,1 | 103,1 | 104,1 | 105,0 | 106,0"}},
	{name: "a roster's flag", ties: "from,to | 101,102 | 101,105 | 102,103 | 103,106",
		options: "nodes=s sampled-column=in", want: four,
		files: map[string]string{"s": "id,in | 101,yes | 102,Yes | 103,TRUE | 104,1 | 105,no | 106,"}},
	{name: "a roster of floats", ties: fourWide, options: "nodes=s", want: four,
		files: map[string]string{"s": strings.ReplaceAll(people, " | ", ".0 | ")[7:] + ".0"}},
	{name: "outsiders", ties: strings.Replace(fourWide, "104,,", "104,5001,", 1), options: "nodes=r",
		remedy: "outside=drop", want: four},
	{name: "a flag", ties: "a,b,knows | 1,2,1 | 2,3,1 | 1,3,0 | 3,4,1", options: "design=whole",
		remedy: "relation=knows", want: chain},
	{name: "waves", ties: "from,to,t | 1,2,1 | 2,3,1 | 3,4,1 | 1,2,2 | 1,4,2", options: "design=whole",
		remedy: "where=t=1", want: chain},
	{name: "relations", options: "design=whole", remedy: "where=q=aid", want: chain,
		ties: "from,to,q | 1,2,aid | 2,3,aid | 3,4,aid | 1,3,kin | 1,4,kin"},
	{name: "signs", ties: "from,to,weight | 1,2,1 | 2,3,2 | 3,4,1 | 1,4,-1", options: "design=whole",
		remedy: "where='weight>0'", want: chain},
	{name: "NA for a value", options: "sampled-from-source", remedy: "refused=NA", want: chain + " / 1 2 3",
		ties: "ego,alter,value | 1,2,3 | 2,3,1 | 3,4,2 | 4,1,NA | 4,2,NA"},
	{name: "a trait of the ego", options: "design=whole", want: "1~2 1~3 1~4 2~3 2~4 2~5",
		ties: "ego,alter,female | 1,2,1 | 1,3,1 | 1,4,1 | 2,3,0 | 2,4,0 | 2,5,0"},
	{name: "dates first", ties: "from,to,a,b | 2020-01-01,2020-02-01,1,2 | 2020-01-03,2020-02-03,2,3 | " +
		"2020-01-05,2020-02-05,3,4",
		options: "design=whole", want: chain},
	{name: "a clock first", ties: "20 1 2 | 40 2 3 | 40 3 4 | 60 2 1", options: "design=whole", remedy: "columns=2,3",
		want: chain},
	{name: "SIENA", ties: "0 1 0 0 10 | 0 0 1 0 10 | 0 0 0 1 10 | 0 0 0 0 10 | 10 10 10 10 0", options: "design=whole",
		remedy: "missing=10", want: chain},
	{name: "adjacency list", ties: "#made by a script | 2 1 3 | 3 4 | 1 | 4", options: "design=whole", want: chain},
	{name: "JSON Lines", ties: `{"id": 2, "n": 9, "follows": [1, 3]} | {"id": 4, "n": 8, "follows": [3]}`,
		options: "design=whole", want: chain},
	{name: "node-link JSON", options: "design=whole", want: "a~b b~c",
		ties: `{"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}], "links": [{"source": 0, "target": 1}, {"source": 1, "target": 2}, ` +
			`{"source": 0, "target": 2, "value": 0}]}`},
	{name: "Pajek's relations", options: "design=whole", remedy: "relation=a", want: chain,
		ties: `*Vertices 4 | *Arcs :1 "a" | 1 2 | 2 3 | *Arcs :2 "b" | 1 4 | 1: 3 4`},
	{name: "DL's relations", options: "design=whole", remedy: "relation=p", want: chain,
		ties: "dl n=4 nm=2 format=edgelist1 | matrix labels: p q | data: | 1 2 | 2 3 | 3 4 | ! | 1 4"},
	{name: "GraphML's weights", options: "design=whole", want: "1~2",
		ties: `<graphml><key id="w" for="edge" attr.name="weight">` +
			`<default>0</default></key><graph><edge source="1" target="2"><data key="w">2</data></edge><edge source="1" target="3"/></graph></graphml>`},
	{name: "two-mode DL", ties: "dl nr=2 nc=2 | row labels: a b | col labels: x y | data: | 1 0 | 1 1",
		options: "design=whole",
		remedy:  "mode=mode", want: "a~x b~x b~y"},
	{name: "two-mode KONECT", ties: "% bip unweighted | % 2 2 1 | 1 1 | 2 1", options: "design=whole",
		remedy: "mode=mode", want: "1~c1 2~c1"},
	{name: "two-mode matrix", ties: ",x,y,z | a,1,0,0 | b,0,1,1", options: "design=whole mode=kind", want: "a~x b~y b~z"},
	{name: "a file for each group", options: "ties=d design=whole", remedy: "group=village", want: "1 1~2; 12 1~3",
		files: map[string]string{"d/adj_1.csv": "1,2", "d/adj_12.csv": "1,3"}},
	{name: "ids that look like yes and no", options: "sampled=s group=v", want: "a x~z / x y; b y~z / x y",
		ties: "v,from,to | a,x,z | b,y,z", files: map[string]string{"s": "v,id | a,x | a,y | b,x | b,y"}},
	{name: "partitions", options: "ties=d design=whole", remedy: "where=wave=1", want: "1~2",
		files: map[string]string{"d/wave=1/part-0.csv": "from,to | 1,2", "d/wave=2/part-0.csv": "from,to | 1,3",
			"d/_SUCCESS": ""}},
	{name: "respondents within a graph", options: "sampled-column=asked", want: "1~2 / 1",
		ties: "graph [ node [ id 1 asked 1 ] node [ id 2 asked 0 ] edge [ source 1 target 2 ] ]"},
	{name: "NetworkX's edges", options: "design=whole", want: chain,
		ties: "1 2 {'weight': 2} | 2 3 {'weight': 1, 'a': 3} | 3 4 {'weight': 1} | 1 4 {'weight': 0}"},
	{name: "slots in words", ties: strings.Replace(fourWide, "friend1,friend2", "best_friend,second_friend", 1),
		want: four},
	{name: "a box for nobody", remedy: "missing=99", want: four,
		ties: strings.Replace(boxHeader("id", "f___%d"), " |", ",f___99 |", 1) + boxes + ",1"},
	{name: "recruiters", ties: "id,recruiter.id,degree | 1,seed,3 | 2,1,4 | 3,2,NA | 4,3,2", remedy: "design=rds",
		want: chain + " / 1 2 3 4"},
	{name: "RDSAT", ties: "RDS | 4 2 0 age | 1 3 0 11 12 30 | 2 4 11 21 0 0 | 3 0 21 31 32 41 | 4 2 32 0 0 50",
		options: "design=rds",
		want:    chain + " / 1 2 3 4"},
	{name: "a diary", ties: "who,age,home | 1,30,1 | 1,41,0 | 2,8,1", options: "sampled=s anonymous",
		want:  "[2 1 0] [0 0 0] [0 0 0] / 1 2 3",
		files: map[string]string{"s": "who,age | 1,33 | 2,9 | 3,70"}},
	{name: "EgoWeb", options: "ties=d", want: "[0 3] [0 2] [0 1] / a b", files: map[string]string{
		"d/S-ego-level.csv":  "Interview ID,EgoID | 1,a | 2,b",
		"d/S-ego-alter.csv":  "Interview ID,Alter ID,EgoID,Alter Number,sex | 1,,a,1, | 2,7,b,1,1 | 2,8,b,2,2 | 2,9,b,3,1",
		"d/S-alter-pair.csv": "Interview ID,EgoID,Alter 1 Number,Alter 2 Number,know | 2,b,1,2,1 | 2,b,1,3,-2 | 2,b,2,3,0",
	}},
}

func TestFilesAreRightOrStop(t *testing.T) {
	for _, c := range kindsOfFile {
		t.Run(c.name, func(t *testing.T) {
			files := map[string]string{"t": c.ties, "r": people}
			for name, text := range c.files {
				files[name] = text
			}
			inFolder(t, files)
			options := strings.Fields(c.options)
			survey, err := Read(t.Context(), with(t, Source{}, options...), run.Env{})
			if c.remedy != "" {
				if err == nil || !strings.Contains(err.Error(), "`"+c.remedy+"`") {
					t.Fatalf("got the error %v, want one that names %s", err, c.remedy)
				}
				options = append(options, c.remedy)
				survey, err = Read(t.Context(), with(t, Source{}, options...), run.Env{})
			}
			if err != nil {
				t.Fatal(err)
			} else if got := outline(survey); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			for _, option := range survey.Findings.Stated() {
				options = append(options, option.Name+"="+option.Value)
			}
			if stated, err := Read(t.Context(), with(t, Source{}, options...), run.Env{}); err != nil ||
				outline(stated) != c.want {
				t.Errorf("the stated schema %v reads otherwise; error %v", options, err)
			}
		})
	}
}

func TestValuesRuleGuessesOut(t *testing.T) {
	places := "id,home"
	for id := range 15 {
		places += fmt.Sprint(" | p", id, ",", []string{"Agra", "Pune", "Goa"}[id%3])
	}
	for file, want := range map[string]string{
		"id,ard1,ard2,ard3 | 1,2,2,3 | 2,1,1,4 | 3,4,3,3 | 4,2,1,2":          "counts or categories",
		"id,friend1,friend2,friend3 | a,1,0,1 | b,0,0,1 | c,1,1,0 | d,0,0,0": "only yes and no",
		places:                  "look like places",
		"from,to | 1,#REF!":     "spreadsheet's error",
		"\xd0\xcf\x11\xe0\x00":  ".xls",
		"RDX3\nX\n\x00\x00\x00": ".rda",
	} {
		inFolder(t, map[string]string{"t": file})
		if _, err := Read(t.Context(), with(t, Source{}, "design=whole"), run.Env{}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func load(t *testing.T, files map[string]string, options ...string) *sample.Sample {
	t.Helper()
	inFolder(t, files)
	return sampletest.Must(Load(t.Context(), with(t, Source{}, options...), run.Env{}))(t)
}

func TestLaterWavesAreNoLayers(t *testing.T) {
	const file = "from,to,type,wave,weight | 1,2,aid,2,3 | 2,3,aid,2,1 | 1,3,kin,2,1 | 1,2,aid,1,1 | 2,1,aid,3,1 | " +
		"2,3,kin,2,0 | 4,1,kin,2,1"
	s := load(t, map[string]string{"t": file}, "sampled-from-source", "directed", "relation=aid", "where=wave=2")
	got := fmt.Sprint(len(s.Sampled()), s.Relation().Strengths)
	for _, other := range s.OtherRelations() {
		got += fmt.Sprint(" ", other.Name, ":", other.Arcs.Arcs())
	}
	if want := "3 [3 1] type=kin:2 wave=1:1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s = load(t, map[string]string{"t": "id,net1_1,net1_2,net2_1,net2_2 | 1,3,2,4, | 2,,1,,"})
	if got := fmt.Sprint(s.Relation().Ranks, s.Answer(0).ListLengths); got != "[2 1 1 1] [2 1]" {
		t.Errorf("ranks and lengths are %s", got)
	}
}

func TestAttributesAsPeopleWriteThem(t *testing.T) {
	const want = "[980 1203.5 1250 1250000]"
	for _, cells := range []string{
		"980;1203.5;1250;1250000;", "980;1,203.50;1,250;1,250,000;#DIV/0!", "980;1.203,5;1.250;1.250.000;NA",
		"980,0;1\u00a0203,5;1 250;1'250'000;unknown", "$980;1203,5;1250.0;12,50,000;#N/A",
	} {
		roster := "id;income;home"
		for i, cell := range strings.Split(cells, ";") {
			roster += fmt.Sprint(" | ", i+1, ";", cell, ";",
				[]string{"North Ridge", "north\u00a0ridge", "North  Ridge\u200b"}[i%3])
		}
		s := load(t, map[string]string{"t": "1,2", "r": roster}, "design=whole", "nodes=r")
		if got := strings.Replace(fmt.Sprint(s.Attributes[0].Numbers), "1.25e+06", "1250000", 1); got != want ||
			len(s.Attributes[1].Levels) != 1 {
			t.Errorf("%s: got %s and %q", cells, got, s.Attributes[1].Levels)
		}
	}
}

func TestUnmatchedIDsComeBackAsAliases(t *testing.T) {
	inFolder(t, map[string]string{
		"t": "id,friend1,friend2 | Ann Lee,jose ruiz,Bob Strong | Bob Stone,Lee " +
			"Ann,Zed", "r": "name | Ann Lee | José Ruiz | Bob Stone",
	})
	src := with(t, Source{}, "nodes=r")
	if _, err := Read(t.Context(), src, run.Env{}); err == nil {
		t.Fatal("people were merged unasked")
	}
	var file bytes.Buffer
	unmatched := sampletest.Must(Inspect(t.Context(), src, run.Env{}))(t).Findings.Unmatched
	if err := cmp.Or(WriteUnmatched(&file, CSV, unmatched), os.WriteFile("a", file.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	survey := sampletest.Must(Read(t.Context(), with(t, src, "aliases=a", "outside=drop"), run.Env{}))(t)
	if got := listTies(survey.Samples[0]); len(unmatched) != 4 || got != "Ann Lee~Bob Stone Ann Lee~José Ruiz" ||
		survey.Findings.OutsideTies != 1 {
		t.Errorf("got %s from\n%s", got, &file)
	}
}

func TestZippedExport(t *testing.T) {
	var file bytes.Buffer
	archive, start := zip.NewWriter(&file), "export/my_ego_1_0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f_"
	for name, text := range map[string]string{
		"ego.csv": "networkCanvasEgoUUID,age\nu,30", "attributeList_Alter.csv": "nodeID,networkCanvasEgoUUID\n1,u\n2,u\n3,u",
		"edgeList_know.csv": "from,to,networkCanvasEgoUUID\n1,2,u", "edgeList_row.csv": "from,to,networkCanvasEgoUUID\n1,3,u",
	} {
		_, _ = io.WriteString(sampletest.Must(archive.Create(start+name))(t), text) // a buffer takes anything
	}
	_ = archive.Close()
	src := Source{Ties: save(t, "export.zip", file.String()), Population: 9}
	if _, err := Load(t.Context(), src, run.Env{}); err == nil || !strings.Contains(err.Error(), "`relation=know`") {
		t.Errorf("with two types of edge, the error is %v", err)
	}
	src.Relation = "know"
	if got := alterCounts(sampletest.Must(Load(t.Context(), src, run.Env{}))(t)); got != "[3] [3] [1]" {
		t.Errorf("got %s", got)
	}
}

func TestPackedFilesKeepToTheBudget(t *testing.T) {
	var book bytes.Buffer
	long := strings.Repeat("x", 8<<20)
	archive := zip.NewWriter(&book)
	for name, text := range map[string]string{"xl/workbook.xml": "<w/>",
		"xl/sharedStrings.xml": strings.Repeat("<si><t>a</t></si>", 1<<17)} {
		_, _ = io.WriteString(sampletest.Must(archive.Create(name))(t), text) // a buffer takes anything
	}
	_ = archive.Close()
	for _, file := range []string{book.String(), zipped(`<graphml><graph><node id="a"><data>` + long),
		zipped(`[{"a": "` + long)} {
		_, err := Load(t.Context(), Source{Ties: "-", Stdin: strings.NewReader(file), Design: design.Whole},
			run.Env{MaxMemory: 4 << 20})
		if err == nil || !strings.Contains(err.Error(), "the budget is 4") {
			t.Errorf("%q: got %v", clip(file), err)
		}
	}
}

func TestDataByNodeOrGroup(t *testing.T) {
	inFolder(t, map[string]string{
		"t": "source,target,village | a,b,north | x,y,south", "g": "place,takeup | south,0.2 | " +
			"north,0.3", "n": "id,y | y,5 | a,7",
	})
	src := with(t, Source{}, "design=whole", "group=village")
	samples := sampletest.Must(Read(t.Context(), src, run.Env{}))(t).Samples
	byGroup := sampletest.Must(ReadData(t.Context(), "g", samples, src, run.Env{}))(t).ByGroup
	byNode := sampletest.Must(ReadData(t.Context(), "n", samples, src, run.Env{}))(t).ByNode
	if got := fmt.Sprint(byGroup,
		byNode); got != "[{takeup [0.2 0.3] [0.2 0.3] [1 0]}] [[{y [7] [7] [0 -1]}] [{y [5] [5] [-1 0]}]]" {
		t.Errorf("got %s", got)
	}
}

// FuzzSchemas reaches recognition and every reader from the files above.
func FuzzSchemas(f *testing.F) {
	for _, c := range kindsOfFile {
		f.Add(strings.ReplaceAll(c.ties, " | ", "\n"))
	}
	roster := &Frame{Columns: []Column{{Name: "id", Ints: []int64{1, 2, 3, 4, 101, 102, 103, 104, 105, 106}}}}
	f.Fuzz(func(t *testing.T, file string) {
		for _, options := range []string{
			"design=whole", "design=whole mode=m directed", "design=rds", "nodes=r outside refused=NA,-99", "sampled-from-source anonymous",
			"sampled-from-source where=3=1 relation=all", "design=crawl sampled-from-source " +
				"layout=ticks", "group=1 relation=a",
		} {
			src := with(t, Source{Ties: "-", Stdin: strings.NewReader(file), Frames: map[string]*Frame{"r": roster}},
				strings.Fields(options)...)
			survey, err := Inspect(t.Context(), src, run.Env{MaxMemory: 1 << 26, Workers: 1})
			if err == nil && survey.Findings.Nodes < survey.Findings.IDs {
				t.Errorf("%s: %+v", options, survey.Findings)
			}
		}
	})
}
