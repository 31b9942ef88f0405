package netio

import (
	"archive/zip"
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"regexp"
	"unicode/utf16"
)

// sheetSink streams a workbook of one sheet (ECMA-376, part 1), so that it holds no rows and leaves no scratch file.
// Text is stored as text, never as a number or a formula.
type sheetSink struct {
	archive *zip.Writer
	sheet   *bufio.Writer
	rows    int
	err     error
}

const (
	sheetRows, cellCharacters = 1 << 20, 1<<15 - 1

	openXML       = "http://schemas.openxmlformats.org/"
	sheetSpace    = `xmlns="` + openXML + `spreadsheetml/2006/main"`
	relationships = openXML + "officeDocument/2006/relationships"
	sheetType     = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// workbookParts end with the start of the sheet. The second style is the number format 49, which is text.
var workbookParts = [][2]string{
	{"[Content_Types].xml", `<Types xmlns="` + openXML + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + sheetType + `sheet.main+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + sheetType + `styles+xml"/>` +
		`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + sheetType + `worksheet+xml"/></Types>`},
	{"_rels/.rels", relate("officeDocument", "xl/workbook.xml")},
	{"xl/_rels/workbook.xml.rels", relate("worksheet", "worksheets/sheet1.xml", "styles", "styles.xml")},
	{"xl/workbook.xml", `<workbook ` + sheetSpace + ` xmlns:r="` + relationships + `">` +
		`<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`},
	{"xl/styles.xml", `<styleSheet ` + sheetSpace + `><fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
		`<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>` +
		`<cellXfs><xf xfId="0"/><xf xfId="0" numFmtId="49" applyNumberFormat="1"/></cellXfs>` +
		`<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`},
	{"xl/worksheets/sheet1.xml", `<worksheet ` + sheetSpace + `><sheetData>`},
}

// relate lists relationships, each given as a type and a target.
func relate(pairs ...string) string {
	list := `<Relationships xmlns="` + openXML + `package/2006/relationships">`
	for i := 0; i < len(pairs); i += 2 {
		list += fmt.Sprintf(`<Relationship Id="rId%d" Type="%s/%s" Target="%s"/>`, i/2+1, relationships, pairs[i],
			pairs[i+1])
	}
	return list + `</Relationships>`
}

func newSheetSink(out io.Writer, columns []string) *sheetSink {
	s := &sheetSink{archive: zip.NewWriter(out)}
	for _, part := range workbookParts {
		var w io.Writer
		if w, s.err = s.archive.Create(part[0]); s.err != nil {
			return s
		}
		s.sheet = bufio.NewWriterSize(w, flushBytes)
		if s.put(xml.Header + part[1]); s.err == nil {
			s.err = s.sheet.Flush()
		}
	}
	header := make([]any, len(columns))
	for i, name := range columns {
		header[i] = name
	}
	s.err = s.write(header)
	return s
}

func (s *sheetSink) put(text string) {
	if s.err == nil {
		_, s.err = s.sheet.WriteString(text)
	}
}

func columnLetters(col int) string {
	if col < 26 {
		return string(rune('A' + col))
	}
	return columnLetters(col/26-1) + columnLetters(col%26)
}

func (s *sheetSink) write(row []any) error {
	if s.rows++; s.rows > sheetRows {
		return fmt.Errorf("a sheet holds %s rows, and the result has more; write CSV or Parquet", comma(sheetRows))
	}
	s.put(fmt.Sprintf(`<row r="%d">`, s.rows))
	for col, cell := range row {
		text, isText := cell.(string)
		if x, isFloat := cell.(float64); isText {
			s.put(fmt.Sprintf(`<c r="%s%d" s="1" t="inlineStr"><is><t xml:space="preserve">`, columnLetters(col), s.rows))
			s.putText(text)
			s.put(`</t></is></c>`)
		} else if cell != nil && (!isFloat || !math.IsNaN(x)) {
			s.put(fmt.Sprintf(`<c r="%s%d"><v>%v</v></c>`, columnLetters(col), s.rows, cell))
		}
	}
	s.put(`</row>`)
	return s.err
}

var characterEscape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}`)

func (s *sheetSink) putText(text string) {
	if len(text) > cellCharacters && len(utf16.Encode([]rune(text))) > cellCharacters {
		s.err = fmt.Errorf("a sheet's cell holds %s characters, and %q has more; write CSV or Parquet",
			comma(cellCharacters), clip(text))
	}
	if s.err = cmp.Or(s.err, checkXML(text)); s.err == nil {
		// A workbook would read _x0041_ as A, unless its first character is written in the same way.
		s.err = xml.EscapeText(s.sheet, []byte(characterEscape.ReplaceAllString(text, "_x005F$0")))
	}
}

func (s *sheetSink) close() error {
	if s.put(`</sheetData></worksheet>`); s.err != nil {
		return s.err
	}
	return cmp.Or(s.sheet.Flush(), s.archive.Close())
}
