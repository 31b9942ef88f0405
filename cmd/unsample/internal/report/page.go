// Package report writes analyses as one HTML file that works offline and makes no request.
// It lays out what the library returns, and estimates nothing.
package report

import (
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/unsample/unsample/interval"
)

// Page is a report. Its text is plain, never HTML.
type Page struct {
	Title, Subtitle string
	// Views are shown one at a time. The first is of the whole survey, and any others are of its groups.
	Views []View
	// Shared sections follow every view.
	Shared []Section
}

// Grouped reports whether there is a group to choose.
func (p *Page) Grouped() bool { return len(p.Views) > 1 }

// HasPeople reports whether there is anyone to look up.
func (p *Page) HasPeople() bool {
	return slices.ContainsFunc(p.Views, func(v View) bool { return v.People != nil })
}

// View is what a page shows of one group, or of the whole survey if Group is "".
type View struct {
	Group string
	Summary
	Sections []Section
	People   *People
}

// Summary is the first screen, in the order of its fields.
type Summary struct {
	Heading  string
	Cautions []string
	// Basis says what was assumed and corrected, and what brackets mean.
	Basis    []string
	Findings []string
}

// openCautions is how many cautions show before the rest are unfolded.
const openCautions = 4

// FirstCautions returns those that always show.
func (s Summary) FirstCautions() []string { return firstOf(s.Cautions, openCautions) }

// OtherCautions returns the rest.
func (s Summary) OtherCautions() []string { return s.Cautions[len(s.FirstCautions()):] }

func firstOf[T any](list []T, most int) []T { return list[:min(len(list), most)] }

// Section is a part of a page with a heading.
type Section struct {
	ID, Title string
	Panels    []Panel
}

// sections returns those that have something to show.
func sections(all ...Section) []Section {
	return slices.DeleteFunc(all, func(s Section) bool { return len(s.Panels) == 0 })
}

// Panel is some content, shown in the order of its fields. Most are empty in any one.
type Panel struct {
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

func textPanel(text ...string) []Panel { return []Panel{{Text: text}} }

// Item is an entry of a list.
type Item struct {
	Text string
	Mark Mark
}

// Mark is the sign before an Item; the zero value is a bullet.
type Mark string

// The marks.
const (
	Sound   Mark = "ok"
	Caution Mark = "caution"
)

// Table is a table of text.
type Table struct {
	Columns []string
	Rows    []Row
	// Explained says that the last column is prose, which a narrow screen puts on a line of its own.
	Explained bool
}

// Row is a row of a Table. Its name is its first cell, and leads to Link if there is one.
type Row struct {
	Name, Link string
	Cells      []string
}

// address returns the link to a group, or to a person in it.
func address(group, node string) string {
	parts := url.Values{}
	for name, value := range map[string]string{"group": group, "node": node} {
		if value != "" {
			parts.Set(name, value)
		}
	}
	return "#" + strings.ReplaceAll(parts.Encode(), "+", "%20")
}

// Network is the place for the picture of a view's People, with the controls that it needs.
type Network struct {
	Predicted bool
	// Colours name the attributes to colour by. Coloured says that one of them is always in use.
	Colours  []string
	Coloured bool
}

// Ties is the place for the table of their likeliest ties.
type Ties struct {
	Columns []string
	// Note says how the list is limited.
	Note string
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

// Series is a line. Where its points have bounds, it has a band, or bars if it has Dots.
type Series struct {
	Name   string  `json:"name"`
	Points []Point `json:"points"`
	Dots   bool    `json:"dots"`
	// Muted marks a series that is only there for comparison.
	Muted bool `json:"muted"`
}

// Point holds x and y, and may go on to a lower and an upper bound.
type Point []number

func estimatePoint(x float64, y interval.Estimate) Point {
	if !(y.High >= y.Low) {
		return Point{number(x), number(y.Value)}
	}
	return Point{number(x), number(y.Value), number(y.Low), number(y.High)}
}

// Bar is a named length.
type Bar struct {
	Name  string `json:"name"`
	Value number `json:"value"`
}

// number keeps a page small: four digits are more than a screen shows.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if x := float64(n); math.IsNaN(x) || math.IsInf(x, 0) || x == math.Trunc(x) {
		return interval.Number(n).MarshalJSON()
	}
	return strconv.AppendFloat(nil, float64(n), 'g', 4, 64), nil
}
