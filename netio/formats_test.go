package netio

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/xuri/excelize/v2"

	"github.com/unsample/unsample/design"
	"github.com/unsample/unsample/run"
	"github.com/unsample/unsample/sample"
	"github.com/unsample/unsample/sample/sampletest"
)

// graphFiles all hold the ties a~b and b~c, and the isolated node d.
var graphFiles = []string{
	`<?xml version="1.0"?><graphml><key id="k" for="node" attr.name="age"><default>9</default></key><graph edgedefault="directed"><edge source="b" target="a"/>
<node id="a"><data key="k"> 3 </data></node><node id="b"/><node id="c"/><node id="d"/><edge source="b" target="c"/></graph></graphml>`,
	`<graphml><key id="n" for="node" attr.name="name"/><graph><node id="n0"><data key="n">a</data></node><node id="n1"><data key="n">b</data></node>
<node id="n2"><data key="n">c</data></node><node id="n3"><data key="n">d</data></node><edge source="n0" target="n1"/><edge source="n1" target="n2"/></graph></graphml>`,
	`<gexf version="1.3"><graph><attributes class="node"><attribute id="0" title="age"><default>9</default></attribute></attributes><nodes><node id="a"><attvalues><attvalue for="0" value="3"/></attvalues></node>
<node id="b"/><node id="c"/><node id="d"/></nodes><edges><edge source="a" target="b"/><edge source="c" target="b"/></edges></graph></gexf>`,
	"Creator \"x [\ny\"\n# note\ngraph\n[ node [id 7 label \"a\" age 3 graphics [ x 1 ]] node [ id 8 label \"b\" age " +
		"9 ] node [ id 9 label \"&#99;\" age 9] node [ id 1 label \"d\" age 9] edge [ source 7 target 8 ] edge [ " +
		"target 8 source 9 ] ]",
	"% note\r*Vertices 4\r1 \"a\" 0.1 0.2\r2 b\r3 \"c\"\r4 \"d\"\r*Arcs\r1 2 1\r1 4 0\r*Edgeslist\r3 2\r*Vector " +
		"age\r*Vertices 4\r3\r9\r9\r9",
	"*vertices 4\n1 a\n2 b\n3 c\n4 d\n*matrix\n0 1 0 0\n0 0 2 0\n0 0 0 0\n0 0 0 0",
	"DL N=4 FORMAT=LOWERHALF DIAGONAL ABSENT\nLABELS:\na,b\n\"c\",d\nDATA:\n1\n0 1\n0 0 0",
	"dl n=4\nformat = nodelist1\nlabels embedded\ndata:\nb a c\nd\nB a",
	"dl n = 4 labels embedded\ndata:\n a b c d\nb 1 0 1 0\na 0 0 0 0\nc 0 0 0 0\nd 0 0 0 0",
	",a,b,c,d\na,0,1,0,0\nb,1,0,1,0\nc,0,1,0,0\nd,0,0,0,0\n",
	"Who knows whom\n\nname;a;b;c;d\nd;;;;\nb;x;-;1,5;\na;;;;\nc;;;;\n",
	"\"a\" \"b\" \"c\" \"d\"\n\"a\" NA 1 0 0\n\"b\" 0 NA 1 0\n\"c\" 0 0 NA 0\n\"d\" 0 0 0 NA\n",
	"a,b,c,d\nFALSE,TRUE,FALSE,FALSE\nFALSE,FALSE,TRUE,FALSE\nFALSE,FALSE,FALSE,FALSE\nFALSE,FALSE,FALSE,FALSE\n",
	",A,B,C,D,\na,0,1,0,0,\nb,1,0,1,0,\nc,0,1,0,0,\nd,0,0,0,0,\n",
	"from,to,weight\na,b,2\nb,c,1\nd,,\nTotal,,3\n\n",
	"id,Friend 1,Friend 2,friend1_age\nb,a,c,31\nd,,,\n",
}

func TestGraphFilesAndMatrices(t *testing.T) {
	for _, file := range graphFiles {
		s, err := loadWhole(t, file)
		if err != nil || listTies(s) != "a~b b~c" || s.Population() != 4 {
			t.Errorf("%q: got %v, error %v", file, s, err)
			continue
		}
		if strings.Contains(file, "age") && !strings.Contains(file, "friend") &&
			fmt.Sprint(s.Attributes) != "[{age [3 9] [3 9] [0 1 1 1]}]" {
			t.Errorf("%q: the attributes are %v", file, s.Attributes)
		}
	}
	zipped := sampletest.Must(zstd.NewWriter(nil))(t).EncodeAll([]byte("1,2\n2,3\n4,4\n"), nil)
	for _, file := range []string{
		string(zipped), "0 1 0 0\n1 0 1 0\n0 1 0 0\n0 0 0 " +
			"0\n", ",V1,V2,V3,V4\n1,0,1,0,0\n2,0,0,1,0\n3,0,0,0,0\n4,0,0,0,0\n",
		"%%MatrixMarket matrix coordinate real general\n% note\n4 4 3\n1 2 -1\n3 2 1e-3\n1 4 0\n",
		"%%MatrixMarket matrix array integer symmetric\n4 4\n0\n1\n0\n0\n0\n1\n0\n0\n0\n0\n",
		"% sym unweighted\n% 3 4 4\n1 2\n2 3\n4 4\n", "id,friends\n2,\"1, 3\"\n4,\n", "id,f1,f2\n2,1.0,3.0\n4,,\n",
	} {
		if s, err := loadWhole(t, file); err != nil || listTies(s) != "1~2 2~3" || s.Population() != 4 {
			t.Errorf("%q: got %v, error %v", file, s, err)
		}
	}
}

func binaryFiles(t testing.TB) (files []string) {
	for _, path := range sampletest.Must(filepath.Glob("testdata/wide*"))(t) {
		files = append(files, string(sampletest.Must(os.ReadFile(path))(t)))
	}
	return files
}

// pandas wrote these files, and openpyxl the workbook.
func TestBinaryTables(t *testing.T) {
	for _, path := range sampletest.Must(filepath.Glob("testdata/wide*"))(t) {
		s, err := Load(t.Context(), Source{Ties: path, Nodes: "testdata/wide.xlsx", ReportingRate: 1}, run.Env{})
		if err != nil || listTies(s) != "1~2 1~4 2~3" || !slices.Equal(s.Sampled(), []int32{0, 1, 2}) ||
			s.Population() != 5 {
			t.Errorf("%s: got %v, error %v", path, s, err)
		}
		if strings.HasSuffix(path, "xlsx") {
			path += "#ties"
		}
		s = sampletest.Must(Load(t.Context(), Source{Ties: save(t, "t", "1,2"), Nodes: path, Design: design.Whole},
			run.Env{}))(t)
		if got := fmt.Sprint(s.Attributes[2].Levels, s.Attributes[3].Levels); got != "[xxxxxxxxxx Zoë] [a b]" {
			t.Errorf("%s: the text is %s", path, got)
		}
	}
	for relation, want := range map[string]string{AllRelations: "x~y y~z", "b": "y~z"} {
		s := sampletest.Must(Load(t.Context(), Source{Ties: "testdata/networks.dta", Design: design.Whole,
			Relation: relation}, run.Env{}))(t)
		if listTies(s) != want || len(s.Attributes) != 1 {
			t.Errorf("relation %q: got %s with %v", relation, listTies(s), s.Attributes)
		}
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	for _, file := range slices.Concat(binaryFiles(t), graphFiles[:4], graphFiles[5:7]) {
		for _, size := range []int{len(file) * 2 / 3, len(file) - 2} {
			if s, err := loadWhole(t, file[:size]); err == nil {
				t.Errorf("%q: cut to %d bytes, it read as %s", clip(file), size, listTies(s))
			}
		}
	}
	for file, want := range map[string]string{
		"*Vertices 1000000000000\n*Edges\n1 2":                                         "claims 1000000000000 nodes",
		"dl n=1000000000000\ndata:\n1":                                                 "claims",
		"# Nodes: 1000000000000 Edges: 1\n1 2":                                         "claims",
		"%%MatrixMarket matrix coordinate pattern general\n1000000000000 1 1\n1 1":     "claims",
		"%%MatrixMarket matrix coordinate pattern general\n900000000 900000000 1\n1 2": "the budget is",
		"%%MatrixMarket matrix coordinate pattern general\n3 3 1000000000000\n1 2":     "cut short",
		"# Nodes: 4 Edges: 3\n1 2\n2 3\n":                                              "cut short",
		",a,b,c\na,0,1,0\nb,1,0,0\n":                                                   "cut short",
		",a,b,c,d\na,0,1,0,0\nb,1,0,1,0\nc,0,1,0,0\ne,0,0,0,0\n":                       `line 5: the row that starts "e"`,
		"% bip unweighted\n1 1\n":                                                      "two kinds",
		"*Vertices 2\n*Edges\n1 3":                                                     `line 3: "3" is not the number of a node`,
	} {
		if _, err := loadWhole(t, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func TestWrittenNetworksReadBack(t *testing.T) {
	s := sampletest.Must(loadWhole(t, "source,target\n007,=1+1\n12345678901234567890,<b>&\"é\n007,1e+05\n"))(t)
	for _, format := range []Format{CSV, TSV, Parquet, Excel, GraphML, GEXF} {
		var file bytes.Buffer
		if err := WriteNetworks(t.Context(), &file, format, Observed([]*sample.Sample{s})); err != nil {
			t.Fatal(err)
		}
		if back, err := loadWhole(t, file.String()); err != nil || listTies(back) != listTies(s) {
			t.Errorf("%s: got %v, error %v", format, back, err)
		}
		if format != Excel {
			continue
		}
		book := sampletest.Must(excelize.OpenReader(&file))(t)
		for _, cell := range []string{"A2", "B2", "A3", "B3", "A4", "B4"} {
			if kind := sampletest.Must(book.GetCellType("Sheet1", cell))(t); kind != excelize.CellTypeInlineString ||
				sampletest.Must(book.GetCellFormula("Sheet1", cell))(t) != "" {
				t.Errorf("cell %s is not text", cell)
			}
		}
	}
}

// FuzzFormats reaches the parser of every layout and format, each from seeds of its own.
func FuzzFormats(f *testing.F) {
	for _, file := range slices.Concat(graphFiles, surveyFiles) {
		f.Add(file)
	}
	f.Add(string(sampletest.Must(os.ReadFile("testdata/networks.dta"))(f)))
	f.Fuzz(func(t *testing.T, file string) {
		for _, src := range []Source{{Design: design.Whole}, {SampledFromSource: true, Rate: 0.1, MaxNominations: 2,
			KnownTies: true}, {Group: "village", Population: 50, Mutual: true}} {
			src.Ties, src.Stdin = "-", strings.NewReader(file)
			survey, err := Read(t.Context(), src, run.Env{MaxMemory: 1 << 26, Workers: 1})
			if err == nil && (survey.Findings.Nodes < survey.Findings.IDs || len(survey.Findings.Sentences()) == 0) {
				t.Errorf("%+v", survey.Findings)
			}
		}
	})
}
