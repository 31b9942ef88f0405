package tabular

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/unsample/unsample/netio/internal/xmlstream"
)

// workbook is an .xlsx file (ECMA-376, part 1, section 18). Its parts are streamed, so that only values take memory.
type workbook struct {
	parts map[string]*zip.File
	hold  func(bytes int64) error
	// sheets gives the part of each sheet, and targets that of each relationship, by its id and by its type.
	sheets, targets map[string]string
	visible, hidden []string
	from1904        bool
	strings         []string
	// isDate says which styles show a date.
	isDate []bool
}

// ErrArchive says that a zip file is not a workbook.
var ErrArchive = errors.New("the zip file is not a workbook")

func openWorkbook(content *io.SectionReader, request Request) (*Table, error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errDamaged
	}
	w := &workbook{parts: map[string]*zip.File{}, hold: request.Hold, sheets: map[string]string{},
		targets: map[string]string{}}
	for _, part := range archive.File {
		w.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	if w.parts["xl/workbook.bin"] != nil {
		return nil, errors.New("binary workbooks (.xlsb) are not read; " + saveAsSheet)
	} else if w.parts["xl/workbook.xml"] == nil {
		return nil, ErrArchive
	}
	for _, step := range []func() error{w.readTargets, w.readSheets, w.readStyles, w.readStrings} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	name, err := request.Sheet(w.visible, w.hidden)
	if err != nil {
		return nil, err
	}
	return w.readSheet(w.sheets[name])
}

// errEnough ends a walk early.
var errEnough = errors.New("enough was read")

// walk passes each element of a part to start, and then with its text to end, which may be nil.
// A part that the workbook lacks has no elements.
func (w *workbook) walk(part string, start func(xml.StartElement) error, end func(name string, text []byte) error) error {
	file := w.parts[strings.ToLower(part)]
	if file == nil {
		return nil
	}
	content, err := file.Open()
	if err != nil {
		return errDamaged
	}
	defer func() { _ = content.Close() }() // it was only read
	var refusal error
	decoder := xmlstream.New(content, func(bytes int64) error {
		refusal = w.hold(bytes)
		return refusal
	})
	for text := []byte(nil); err == nil; {
		token, fault := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			text, err = text[:0], start(token)
		case xml.CharData:
			if text = append(text, token...); len(text) > len(token) { // comments can chain any number of pieces
				err = w.hold(int64(len(token)))
			}
		case xml.EndElement:
			if end != nil {
				text, err = text[:0], end(token.Name.Local, text)
			}
		}
		switch {
		case errors.Is(fault, io.EOF):
			return nil
		case refusal != nil:
			return refusal
		case fault != nil:
			return errDamaged
		}
	}
	return err
}

func (w *workbook) readTargets() error {
	return w.walk("xl/_rels/workbook.xml.rels", func(e xml.StartElement) error {
		target, absolute := strings.CutPrefix(xmlstream.Attribute(e, "Target"), "/")
		if !absolute {
			target = path.Join("xl", target)
		}
		w.targets[xmlstream.Attribute(e, "Id")], w.targets[path.Base(xmlstream.Attribute(e, "Type"))] = target, target
		return w.hold(columnBytes + int64(len(target)))
	}, nil)
}

// readSheets lists the sheets that hold anything.
func (w *workbook) readSheets() error {
	filled := map[string]bool{}
	return w.walk("xl/workbook.xml", func(e xml.StartElement) error {
		if e.Name.Local == "workbookPr" {
			w.from1904, _ = strconv.ParseBool(xmlstream.Attribute(e, "date1904")) // false if it is absent
		}
		name, part := xmlstream.Attribute(e, "name"), w.targets[xmlstream.Attribute(e, "id")]
		if _, seen := filled[part]; e.Name.Local != "sheet" || seen {
			return nil
		}
		err := w.walk(part, func(e xml.StartElement) error {
			if e.Name.Local == "v" || e.Name.Local == "is" {
				return errEnough
			}
			return nil
		}, nil)
		if filled[part] = errors.Is(err, errEnough); !filled[part] {
			return err
		}
		if w.sheets[name] = part; strings.Contains(strings.ToLower(xmlstream.Attribute(e, "state")), "hidden") {
			w.hidden = append(w.hidden, name)
		} else {
			w.visible = append(w.visible, name)
		}
		return nil
	}, nil)
}

// formatLiterals are the parts of a number format that are shown as they are, or that give a colour or a locale.
var formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|(?i)general`)

func (w *workbook) readStyles() error {
	dates, inCellStyles := map[int]bool{}, false
	for _, builtIn := range []int{14, 15, 16, 17, 18, 19, 20, 21, 22, 45, 46, 47} {
		dates[builtIn] = true
	}
	return w.walk("xl/styles.xml", func(e xml.StartElement) error {
		id, _ := strconv.Atoi(xmlstream.Attribute(e, "numFmtId")) // without one, the format is the general
		switch e.Name.Local {
		case "numFmt":
			dates[id] = strings.ContainsAny(formatLiterals.ReplaceAllString(xmlstream.Attribute(e, "formatCode"), ""),
				"ymdhYMDH")
		case "cellXfs", "cellStyleXfs":
			inCellStyles = e.Name.Local == "cellXfs"
		case "xf":
			if inCellStyles {
				w.isDate = append(w.isDate, dates[id])
			}
		}
		return w.hold(8)
	}, nil)
}

// richText gathers the runs of a string, without its phonetic guide.
type richText struct {
	text     []byte
	phonetic bool
}

func (r *richText) start(e xml.StartElement) { r.phonetic = r.phonetic || e.Name.Local == "rPh" }

func (r *richText) end(name string, text []byte) {
	if name == "t" && !r.phonetic {
		r.text = append(r.text, text...)
	}
	r.phonetic = r.phonetic && name != "rPh"
}

// escapedCharacter matches how a workbook writes a character that XML cannot hold.
var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func (r *richText) take() string {
	text := string(r.text)
	if r.text = r.text[:0]; !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16) // the pattern admits only such digits
		return string(rune(code))
	})
}

func (w *workbook) readStrings() error {
	var current richText
	part, listed := w.targets["sharedStrings"]
	if !listed {
		part = "xl/sharedStrings.xml"
	}
	return w.walk(part, func(e xml.StartElement) error {
		current.start(e)
		return nil
	}, func(name string, text []byte) error {
		if current.end(name, text); name == "si" {
			w.strings = append(w.strings, current.take())
		}
		return w.hold(int64(cellBytes + 2*len(text)))
	})
}
