package tabular

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func budget(most int64) func(int64) error {
	return func(bytes int64) error {
		if most -= bytes; most < 0 {
			return errors.New("too large")
		}
		return nil
	}
}

// show writes a table with a line for each row, and its marks made visible.
func show(t *Table) (string, error) {
	var names, lines []string
	for _, c := range t.Columns {
		if names = append(names, c.Name); c.Labelled {
			names[len(names)-1] += fmt.Sprint(c.Labels)
		}
	}
	var b Block
	err := t.Next(&b)
	for ; err == nil; err = t.Next(&b) {
		for row, line := range b.Lines {
			var cells []string
			for col := range b.Vectors {
				cells = append(cells, string(b.Vectors[col].Cell(row)))
			}
			lines = append(lines, fmt.Sprint(line, ":", strings.Join(cells, ",")))
		}
	}
	if !errors.Is(err, io.EOF) {
		return "", err
	}
	text := strings.Join(names, ",") + "\n" + strings.Join(lines, "\n")
	return strings.NewReplacer(ListMark, "+", MissingMark, "?").Replace(text), nil
}

func read(content []byte) (string, error) {
	format := Detect(content[:min(len(content), HeadBytes)])
	if format == nil || format.Remedy != "" {
		return "", errors.New("not read")
	}
	firstVisible := func(visible, _ []string) (string, error) { return append(visible, "")[0], nil }
	content = bytes.Clone(content)
	section := io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
	table, err := format.Open(section, Request{Sheet: firstVisible, Hold: budget(1 << 24)})
	if err != nil {
		return "", err
	}
	return show(table)
}

func fixture(t testing.TB, name string) []byte {
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// pyarrow, ReadStat and openpyxl wrote these files.
func TestValuesKeepTheirTypes(t *testing.T) {
	const coded = "respondent_number,friend,tiemap[0:Not friends " +
		"1:Friends],name,born\n2:1,2,1,Zoë,2000-01-02\n3:2,?%s,0,%s,\n4:3,,1,,1960-05-06"
	const key = ",2024-03-01 10:11:12,00000000-0000-0000-0000-00000000000"
	spss := fmt.Sprintf(coded, "-99", strings.Repeat("x", 300))
	for name, want := range map[string]string{
		"plain.sav": spss, "bytecode.sav": spss, "zlib.zsav": spss, "codes.dta": fmt.Sprintf(coded, ".r", "x"),
		"cells.xlsx": ",,,\n1:id,friend,born,ok\n2:1,2,2000-01-02,true\n3:1,#REF!,,false\n5:007,#UNCOMPUTED!,1000000000000000000000,0.1",
		"types.parquet": "id,big,friends,names,income,born,at,key,ok,x,home.lat\n" +
			"2:3000000001,9223372036854775809,1+2,a b+c;d,1.25,2000-01-02" + key + "1,true,3,1.5\n" +
			"3:,0,,,-20," + key + "2,false,,\n4:7,1,3,e,,1960-05-06" + key + "3,,0.1,2",
	} {
		content := fixture(t, name)
		if got, err := read(content); err != nil || got != want {
			t.Errorf("%s: got\n%s\nwant\n%s\nerror %v", name, got, want, err)
		}
		if got, err := read(content[:len(content)*2/3]); err == nil {
			t.Errorf("%s: cut short, it reads as %s", name, got)
		}
	}
}

var jsonTables = map[string]string{
	"{\"id\": 1, \"friends\": [2, {\"x\": 0, \"id\": \"c\"}]}\n\n{\"id\": 2.0, \"user\": {\"age\": " +
		"null}}\n": "id,friends,user.age\n1:1,2+c,\n2:2,,",
	`[{"a": 12345678901234567890, "b": true}]`:                        "a,b\n1:12345678901234567890,true",
	`{"ann": ["bo", "cy"], "bo": []}`:                                 "id,neighbours\n1:ann,bo+cy\n2:bo,",
	`{"elements": {"edges": [{"data": {"source": 1, "target": 2}}]}}`: "source,target\n1:1,2",
	"# made by hand\n{\"a\": NaN, \"b\": \"#\\\"/\"}\r{\"a\": " +
		"1}\n": "a,b\n1:,#\"/\n2:1,",
	"[[1, 2],\n[2, 3]]": "1,2\n1:1,2\n2:2,3",
}

func readJSON(text string) (string, error) {
	document, err := ReadJSON(strings.NewReader(text), []byte(text), budget(1<<24))
	if err != nil || len(document.Names) == 0 {
		return "", err
	}
	return show(document.Table(document.Names[0]))
}

func TestJSONGivesTables(t *testing.T) {
	for text, want := range jsonTables {
		if got, err := readJSON(text); !IsJSON([]byte(text)) || err != nil || got != want {
			t.Errorf("%s: got %q, error %v", text, got, err)
		}
		if got, err := readJSON(text[:len(text)-3]); err == nil {
			t.Errorf("%s: cut short, it reads as %q", text, got)
		}
	}
}

func FuzzJSON(f *testing.F) {
	for text := range jsonTables {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := readJSON(text); err != nil && got != "" {
			t.Errorf("got both %q and %v", got, err)
		}
	})
}

// FuzzStatisticalFiles holds the parsers of Stata's and SPSS's files to ending, within their budget.
func FuzzStatisticalFiles(f *testing.F) {
	for _, name := range []string{"plain.sav", "bytecode.sav", "zlib.zsav", "codes.dta", "../../../testdata/wide114.dta"} {
		f.Add(fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if bytes.HasPrefix(content, []byte("PAR1")) {
			return
		}
		if got, _ := read(content); len(got) > 1<<26 { // most are refused
			t.Errorf("%d bytes read as %d", len(content), len(got))
		}
	})
}

func FuzzSheet(f *testing.F) {
	f.Add(`<w><row r="2"><c r="B2" t="inlineStr"><is><t>a_x000D_</t></is></c><c s="1"><f/><v>3</v></c></row>`+
		`<row><c t="s"><v>0</v></c></row><mergeCell ref="B2:B3"/></w>`, `<sst><si><t>x</t><rPh><t>y</t></rPh></si></sst>`)
	f.Fuzz(func(t *testing.T, sheet, shared string) {
		var file bytes.Buffer
		archive := zip.NewWriter(&file)
		for name, text := range map[string]string{
			"xl/workbook.xml": `<w><sheet name="a" id="r"/></w>`, "xl/_rels/workbook.xml.rels": `<r Id="r" Target="s.xml"/>`,
			"xl/styles.xml": `<cellXfs><xf/><xf numFmtId="14"/></cellXfs>`, "xl/s.xml": sheet, "xl/sharedStrings.xml": shared,
		} {
			part, _ := archive.CreateHeader(&zip.FileHeader{Name: name}) // a buffer takes anything
			_, _ = io.WriteString(part, text)
		}
		_ = archive.Close()
		if got, err := read(file.Bytes()); err != nil && got != "" {
			t.Errorf("got both %q and %v", got, err)
		}
	})
}
