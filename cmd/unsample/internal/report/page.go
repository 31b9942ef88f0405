// Package report writes analyses as one HTML file that works offline and makes no request.
package report

import (
	"embed"
	"errors"
	"html/template"
	"io"
	"io/fs"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/unsample/unsample/interval"
)

// Page is a report. Its text is plain, never HTML.
type Page struct {
	Title, Subtitle string
	// Lead holds the findings that open the page.
	Lead []string
	// Groups name those that can be picked; a Panel's Group counts them from 1.
	Groups   []string
	Sections []Section
}

// Section is a part of a page with a heading.
type Section struct {
	ID, Title string
	Panels    []Panel
}

// Panel is some content, shown in the order of its fields. Most are empty in any one.
type Panel struct {
	// Group is 0 for a panel that is always shown.
	Group   int
	Heading string
	Text    []string
	Items   []Item
	Charts  []Chart
	Table   *Table
	Network *Network
	Ties    *Ties
	// Quote is text to copy.
	Quote string
}

// Item is an entry of a list.
type Item struct {
	Text string
	// Mark is "", "ok" or "caution".
	Mark string
}

// Table is a table of text.
type Table struct {
	Columns []string
	Rows    [][]string
	// Explained says that the last column is prose, which a narrow screen puts on a line of its own.
	Explained bool
}

// Chart is a plot of some series. With Bars it is a bar chart instead.
type Chart struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Caption string `json:"-"`
	X       Axis   `json:"x"`
	Y       Axis   `json:"y"`
	// Diagonal draws the line y = x.
	Diagonal bool     `json:"diagonal"`
	Series   []Series `json:"series"`
	Bars     []Bar    `json:"bars"`
}

// Axis describes one side of a chart.
type Axis struct {
	Label   string `json:"label"`
	Log     bool   `json:"log"`
	Percent bool   `json:"percent"`
}

// Series is a line, with a band where its points have bounds.
type Series struct {
	Name   string  `json:"name"`
	Points []Point `json:"points"`
	Dots   bool    `json:"dots"`
	// Muted marks a series that is only there for comparison.
	Muted bool `json:"muted"`
}

// Point holds x and y, and may go on to a lower and an upper bound.
type Point []number

// Bar is a named length.
type Bar struct {
	Name  string `json:"name"`
	Value number `json:"value"`
}

// number keeps a page small: five digits are more than a screen shows.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if x := float64(n); math.IsNaN(x) || math.IsInf(x, 0) || x == math.Trunc(x) {
		return interval.Number(n).MarshalJSON()
	}
	return strconv.AppendFloat(nil, float64(n), 'g', 5, 64), nil
}

//go:embed assets
var assets embed.FS

func asset(pattern string) string {
	var all strings.Builder
	names, _ := fs.Glob(assets, "assets/"+pattern) // the patterns are ours
	for _, name := range names {
		text, _ := assets.ReadFile(name)
		all.WriteString(string(text) + "\n")
	}
	return all.String()
}

// HasGroups reports whether a section's content depends on the group.
func (s Section) HasGroups() bool {
	for _, p := range s.Panels {
		if p.Group > 0 {
			return true
		}
	}
	return false
}

var errNotUnicode = errors.New("some of the input is not UTF-8; name its encoding, as in --encoding windows-1252")

// Write writes the page.
func (p *Page) Write(out io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(asset("style.css")) },
		"libraries": func() template.JS {
			return template.JS("/*\n" + asset("third_party/*.LICENSE") + "*/\n" + asset("third_party/*.js"))
		},
		"script": func() template.JS { return template.JS(asset("*.js")) },
		"next":   func(i int) int { return i + 1 },
	}).Parse(asset("page.html"))
	if err != nil {
		return err
	}
	var text strings.Builder
	if err := page.Execute(&text, p); err != nil {
		return err
	}
	if !utf8.ValidString(text.String()) || strings.Contains(text.String(), `\ufffd`) {
		return errNotUnicode
	}
	_, err = io.WriteString(out, text.String())
	return err
}
