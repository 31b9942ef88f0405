package netio

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/graph"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func loadWhole(t testing.TB, content string) (*sample.Sample, error) {
	return Load(t.Context(), Source{Ties: "-", Design: design.Whole, Stdin: strings.NewReader(content)},
		run.Env{MaxMemory: 1 << 30})
}

func listTies(s *sample.Sample) string {
	var ties []string
	for tie := range s.Graph.All() {
		ties = append(ties, s.IDs.Name(tie.U)+"~"+s.IDs.Name(tie.V))
	}
	return strings.Join(ties, " ")
}

func zipped(text string) string {
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	_, _ = w.Write([]byte(text)) // a buffer takes anything
	_ = w.Close()
	return buffer.String()
}

func TestEdgeListsAsPeopleSaveThem(t *testing.T) {
	const clean = "source,target\n1,2\n1,3\n2,4\n"
	utf16 := sampletest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean))(t)
	for want, files := range map[string][]string{
		"1~2 1~3 2~4": {
			clean, zipped(clean), utf16, "\ufeff" + clean, clean + clean, "```csv\n" + clean + "```\n",
			"1,2\n1,3\n2,4", "1 2\n1   3\n 2\t4 \n", "1\t2\r\n1\t3\r\n2\t4\r\n", "FROM;To\r1;2\r1;3\r2;4\r", "a|b\n1|2\n3|1\n4|2\n2|1\n4|4\n",
			"# a comment, with commas\n% another\n# " +
				"FromNodeId\tToNodeId\n1\t2\n1\t3\n2\t4\n", "#source,target\n1,2\n1,3\n2,4\n",
			"Friendship survey, wave 1\n\n" + clean, "Survey,\n,\n" + clean + ",\n\n", "Our survey\ni,j\n1,2\n1,3\n2,4\n", "sep=;\nx;y\n1;2\n1;3\n2;4\n",
			"My list of ties\n1,2\n1,3\n2,4\n", "source,target,\n1, 2,\n1 ,3,\n\"2\",\"4\",\n",
			`"","V1","V2"` + "\n\"1\",1,2\n\"2\",1,3\n\"3\",2,4\n", ",0,1\n0,1,2\n1,1,3\n2,2,4\n", "\"from\" \"to\"\n\"1\" 1 2\n\"2\" 1 3\n\"3\" 2 4\n",
			"wave,Alter ID,Ego ID,note\n1,2,1,\"two\nlines\"\n1,3,1,5'11\"\n1,4,2,\n", "1 2 0.5\n1 3 2\n2 4 1\n", "1 2 0\n1 3 0\n2 4 0\n2 4 0\n", "1 2 1\n1 3 1\n1 4 0\n2 4 1\n",
			"source;target;weight\n1;2;0,5\n1;3;1\n1;4;0\n2;4;2\n", "source,target\n1,2\n1,3\n2,4\n3,NA\n4,\n4\n",
		},
		"7~007 007~1e+05":         {"7,007\n007,1e+05\n"},
		"node1~node2 node2~node3": {"node1,node2\nnode2,node3\n"},
		"Zoë~Ann Lee Ann Lee~O'Neil, Jo": {"Zoë,Ann Lee\n\"O'Neil, Jo\",Ann Lee\n",
			"Name 1\tName 2\nZoë\tAnn Lee\nO'Neil, Jo\tAnn Lee\n"},
		"#a~#b #b~#c": {"#a,#b\n#b,#c\n"},
	} {
		for _, file := range files {
			if s, err := loadWhole(t, file); err != nil {
				t.Errorf("%q: %v", file, err)
			} else if got := listTies(s); got != want {
				t.Errorf("%q: got %s, want %s", file, got, want)
			}
		}
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	long := "source,target\n" + strings.Repeat("1,2\r\n", 300000)
	for _, c := range []struct{ file, want string }{
		{"", "is empty"},
		{"source,target\n", "has no ties"},
		{"1\n2\n3\n", "one field"},
		{"source,target\n1,2\n3,4,5\n1,5\n", `line 3: the row has 3 fields`},
		{"source,target\n1,2\n3;4\n1,5\n", `line 3: "3;4" is not split`},
		{"source,target\n1,2\n\"3,4\n1,5\n", "line 3: a quotation mark"},
		{"source,target\n1,2\n\"3,4\n5\",5\n", "line 3: the id"},
		{long + ",2\n", "line 300002: the row names"},
		{"p,q,r\n1,2,3\n", "`columns=SOURCE,TARGET`"},
		{strings.Repeat("5 2 0\n2 3 1\n", 200) + "3 4 2\n", "`relation=3`"},
		{"who,knows\nann,bob\nbob,cy\n", "header or a tie"},
		{"\x00\x01\x02", "not delimited text"},
		{zipped(long)[:200], "cut short"},
	} {
		if _, err := loadWhole(t, c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", clip(c.file), err, c.want)
		}
	}
}

func TestListsAndRosters(t *testing.T) {
	ties := save(t, "ties.csv", "who,knows\nann,bob\nann,cy\n")
	for _, sampled := range []string{"id\nann\ndee\n", "id\nann\nid\ndee\n", "ann\ndee\nann\n", "asked\ndee\nann\n",
		"dee\nann\n", "Wave 1 respondents\n\nID\nann\ndee\n", ",x\n1,ann\n2,dee\n"} {
		for _, roster := range []string{
			"id,age,sex\nann,30,F\nbob,9.5,m\ncy,NA,M\ndee,30.0,\neve,,f\n",
			"Village roster;;\nage;ID;sex\n;eve;f\n30;ann;F\n9,5;bob;m\n;cy;M\n30;dee\n",
			"kid,age,sex\nann,30,F\nbob,9.5,m\ncy,NA,M\ndee,30.0,\neve,,f\nann,30,F\n",
		} {
			s, err := Load(t.Context(), Source{Ties: ties, Sampled: save(t, "s.csv", sampled),
				Nodes: save(t, "r.csv", roster)}, run.Env{})
			if err != nil || len(s.Attributes) != 2 {
				t.Fatalf("%q, %q: got %v, error %v", sampled, roster, s, err)
			}
			age, sex := s.Attributes[0], s.Attributes[1]
			got := fmt.Sprint(listTies(s), s.Population(), s.Sampled(), age.Name, age.Numbers, age.Codes, sex.Levels,
				sex.Codes)
			if want := fmt.Sprint("cy~ann ann~bob", 5, []int{1, 3}, "age", []float64{9.5, 30}, []int{-1, 1, 0, 1, -1},
				[]string{"F", "M"}, []int{1, 0, 1, -1, 0}); got != want {
				t.Errorf("%q, %q:\ngot  %s\nwant %s", sampled, roster, got, want)
			}
		}
	}
}

func TestFolderKeepsAnyID(t *testing.T) {
	var text bytes.Buffer
	rows := [][]string{{"source", "target"}}
	for i, id := range []string{"a,b", `say "hi"`, "# x", "007", "x;y", "é|", "=1+1", "''=2", "-a(b)", "@ravi_k",
		"source", "id", "a b"} {
		rows = append(rows, []string{fmt.Sprint("n", i/3), id})
	}
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		t.Fatal(err)
	}
	whole := sampletest.Must(loadWhole(t, text.String()))(t)
	for seed := range 30 {
		s, dir := sampletest.Draw(t, whole.Network, design.Ego, 0.3, seed), filepath.Join(t.TempDir(), "s")
		if err := WriteSample(t.Context(), dir, s); err != nil {
			t.Fatal(err)
		}
		back := sampletest.Must(Load(t.Context(), Source{Ties: dir}, run.Env{}))(t)
		if listTies(back) != listTies(s) || !slices.Equal(back.Sampled(), s.Sampled()) || back.Population() != 18 {
			t.Errorf("seed %d: got %s, want %s", seed, listTies(back), listTies(s))
		}
	}
}

func TestLargeFileOfTextIDsReadsAsWritten(t *testing.T) {
	g := sampletest.Generate(t, "er", 20000, 8).Graph
	var text strings.Builder
	for tie := range g.All() {
		fmt.Fprintf(&text, "\"person %05d\",\"person %05d\",\"a\nb\"\n", tie.U, tie.V)
	}
	s := sampletest.Must(loadWhole(t, "source,target,note\n"+text.String()))(t)
	if s.Graph.Ties() != g.Ties() {
		t.Fatalf("got %d ties, want %d", s.Graph.Ties(), g.Ties())
	}
	node := func(v graph.Node) graph.Node {
		found, _ := s.IDs.Lookup(fmt.Sprintf("person %05d", v))
		return found
	}
	for tie := range g.All() {
		if !s.Graph.Has(node(tie.U), node(tie.V)) {
			t.Fatalf("lost %v", tie)
		}
	}
}

// FuzzScanner holds the scanner to encoding/csv on whatever that accepts.
func FuzzScanner(f *testing.F) {
	f.Add("a,b\r\n\"c\"\"d\",\"e\nf\"\n,\ng")
	f.Fuzz(func(t *testing.T, text string) {
		var got, want [][]string
		s := scanner{data: []byte(text), separator: ','}
		for s.next() {
			got = append(got, strings.Split(string(bytes.Join(s.fields, []byte{0})), "\x00"))
		}
		reader := csv.NewReader(strings.NewReader(text))
		reader.FieldsPerRecord = -1
		records, err := reader.ReadAll()
		if err != nil || strings.ContainsAny(text, "'#%`\r\x00\v\f") {
			return
		}
		for _, record := range records {
			for i := range record {
				record[i] = strings.TrimSpace(record[i])
			}
			if filled(record) > 0 {
				want = append(want, record)
			}
		}
		if s.err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %q (error %v), want %q", got, s.err, want)
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add("source,target\n1,2\n", "id\n1\n", "id,x\n1,a\n2,b\n")
	f.Add("t\n\"a\" b 0\nc d 1", "a\nc", "q;w\na;1,5\nb\nc\nd")
	f.Fuzz(func(t *testing.T, ties, sampled, roster string) {
		for _, src := range []Source{{Design: design.Whole}, {Sampled: save(t, "s", sampled),
			Nodes: save(t, "r", roster)}, {Sampled: save(t, "s", sampled), Rate: 0.1}} {
			src.Ties, src.Stdin = "-", strings.NewReader(ties)
			if s, err := Load(t.Context(), src, run.Env{MaxMemory: 1 << 30}); err == nil && s.Population() < s.IDs.Len() {
				t.Errorf("%d ids in a population of %d", s.IDs.Len(), s.Population())
			}
		}
	})
}

func FuzzHistogramAndPairs(f *testing.F) {
	f.Add("degree,count\n1,2\n0,3\n")
	f.Fuzz(func(t *testing.T, text string) {
		if counts, err := ReadHistogram(t.Context(), Source{Ties: "-", Stdin: strings.NewReader(text)}, 1000,
			run.Env{}); err == nil && len(counts) > 1001 {
			t.Errorf("degrees run to %d", len(counts)-1)
		}
		// Most texts are refused.
		pairs, _ := ReadPairs(t.Context(), "-", []*sample.Sample{design.Egos(graph.Numbered(graph.New(4)), nil)},
			Source{Stdin: strings.NewReader(text)}, run.Env{})
		if len(pairs) > 0 && len(pairs[0]) > 6 {
			t.Errorf("four nodes make %d pairs", len(pairs))
		}
	})
}
