package tabular

import (
	"errors"
	"io"
	"regexp"

	"golang.org/x/text/encoding"
)

// Request says what to read of a file.
type Request struct {
	// Sheet picks one of the visible sheets of a workbook, or names a hidden one.
	Sheet func(visible, hidden []string) (string, error)
	// Encoding is that of the text in a file that does not say; nil means the format's custom.
	Encoding encoding.Encoding
	// Hold is told of the memory that reading is about to take. Its first error stops the reading.
	Hold func(bytes int64) error
}

// Format is a binary format.
type Format struct {
	Name string
	// Remedy is set for a format that is not read, and says what to do instead.
	Remedy string
	mark   *regexp.Regexp
	open   func(*io.SectionReader, Request) (*Table, error)
}

const (
	saveAsSheet = "save it as .xlsx or CSV"
	saveFromR   = "load it in R, and save the table with write.csv"
	unpack      = "unpack it first"
)

// formats are tried in order. Their marks match the first bytes of a file, each read as the character of that number.
var formats = []Format{
	{Name: "OpenDocument (.ods)", Remedy: saveAsSheet, mark: mark(`PK\x03\x04.*application/vnd\.oasis\.opendocument`)},
	{Name: "Excel", mark: mark(`PK\x03\x04`), open: openWorkbook},
	{Name: "Parquet", mark: mark(`PAR1\x15`), open: openParquet},
	{Name: "Stata", mark: mark(`<stata_dta>|[\x66-\x73][\x00-\x02]\x01\x00`), open: openStata},
	{Name: "SPSS", mark: mark(`\$FL[23]`), open: openSPSS},
	{Name: "old or encrypted Excel (.xls)", Remedy: saveAsSheet + ", without a password", mark: mark(`\xd0\xcf\x11\xe0`)},
	{Name: "R (.rda, .RData)", Remedy: saveFromR, mark: mark(`RD[ABX][23]\n`)},
	{Name: "R (.rds)", Remedy: saveFromR, mark: mark(`[BX]\n\x00\x00\x00[\x02\x03]`)},
	{Name: "xz, as R's .rda often is", Remedy: unpack + ", or " + saveFromR, mark: mark(`\xfd7zXZ\x00`)},
	{Name: "7-Zip or RAR", Remedy: unpack, mark: mark(`7z\xbc\xaf|Rar!\x1a`)},
	{Name: "tar", Remedy: unpack, mark: mark(`.{257}ustar[ \x00]`)},
	{Name: "Arrow (.feather)", Remedy: "save it as Parquet", mark: mark(`ARROW1\x00`)},
	{Name: "SAS", Remedy: "export it as CSV", mark: mark(`\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}`)},
	{Name: "SQLite", Remedy: "export the table as CSV", mark: mark(`SQLite format 3\x00`)},
	{Name: "MATLAB or HDF5", Remedy: "save the matrix as CSV", mark: mark(`MATLAB \d\.\d MAT-file|\x89HDF`)},
	{Name: "NumPy or pickle", Remedy: "save it as CSV, Parquet or GraphML", mark: mark(`\x93NUMPY|\x80[\x04\x05]\x95`)},
	{Name: "PDF", Remedy: "give the table as CSV or .xlsx", mark: mark(`%PDF-\d`)},
}

func mark(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?s)\A(?:` + pattern + `)`) }

// HeadBytes is how much of a file Detect needs.
const HeadBytes = 300

// Detect returns the format of a file that starts so, or nil.
func Detect(head []byte) *Format {
	characters := make([]rune, len(head))
	for i, b := range head {
		characters[i] = rune(b)
	}
	for i := range formats {
		if formats[i].mark.MatchString(string(characters)) {
			return &formats[i]
		}
	}
	return nil
}

var errDamaged = errors.New("the file is cut short or damaged; copy or save it again")

// Open opens a file of a format that has no Remedy.
func (f *Format) Open(content *io.SectionReader, request Request) (*Table, error) {
	return f.open(content, request)
}

func readAll(content *io.SectionReader, hold func(bytes int64) error) ([]byte, error) {
	if err := hold(content.Size()); err != nil {
		return nil, err
	}
	all := make([]byte, content.Size())
	_, err := io.ReadFull(content, all)
	return all, err
}

// decode returns text in an encoding as UTF-8. Every byte has a character, if only U+FFFD.
func decode(raw []byte, from encoding.Encoding) string {
	text, _ := from.NewDecoder().Bytes(raw)
	return string(text)
}
