package report_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/unsample/unsample/cmd/unsample/internal/cli"
	"github.com/unsample/unsample/cmd/unsample/internal/report"
	"github.com/unsample/unsample/sample/sampletest"
)

func read(t *testing.T, path ...string) string {
	return string(sampletest.Must(os.ReadFile(filepath.Join(path...)))(t))
}

func write(t *testing.T, dir, name, text string) {
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func mustRun(t *testing.T, args ...string) {
	t.Helper()
	var messages bytes.Buffer
	if code := cli.Run(t.Context(), args, nil, nil, &messages); code != 0 {
		t.Fatalf("%q: %s", args, &messages)
	}
}

// unsample runs a command in a folder, and returns the path of its page.
func unsample(t *testing.T, dir, line string) string {
	t.Helper()
	t.Chdir(dir)
	page := filepath.Join(t.TempDir(), "page.html")
	mustRun(t, append(strings.Fields(line), "-o", page)...)
	return page
}

// example returns the demo's folder, with its survey also as two villages, of which the second lacks some
// respondents, and with a survey of counts alone.
func example(t *testing.T) string {
	dir := t.TempDir()
	mustRun(t, "demo", "-o", dir)
	header, rows, _ := strings.Cut(read(t, dir, "survey.csv"), "\n")
	starts := regexp.MustCompile(`(?m)^P`)
	fewer := strings.SplitAfterN(rows, "\n", 11)[10]
	write(t, dir, "villages.csv", "village,"+header+"\n"+
		starts.ReplaceAllString(rows, "Northolt,P")+starts.ReplaceAllString(fewer, "South olt,P"))
	write(t, dir, "counts.csv", "numgiven,close12,close13,close23\n3,1,0,1\n2,0,,\n0,,,\n5,1,1,1\n")
	return dir
}

func rewrite(t *testing.T, dir string, replacer *strings.Replacer) {
	for _, name := range []string{"survey.csv", "roster.csv"} {
		write(t, dir, "new-"+name, replacer.Replace(read(t, dir, name)))
	}
}

// table runs a command, and returns the rows of its CSV without the header.
func table(t *testing.T, dir, line string) [][]string {
	t.Helper()
	return rowsOf(t, read(t, unsample(t, dir, line+" --format csv")))[1:]
}

func rowsOf(t *testing.T, text string) [][]string {
	t.Helper()
	return sampletest.Must(csv.NewReader(strings.NewReader(text)).ReadAll())(t)
}

var dataElement = regexp.MustCompile(`(?s)<script id="views" type="application/(\w+)">(.*?)</script>`)

// contents returns a page without its scripts and styles, but with its data unpacked.
func contents(t *testing.T, path string) (markup, data string) {
	page := read(t, path)
	at := dataElement.FindStringSubmatchIndex(page)
	markup, data = page[strings.Index(page, "<body>"):at[0]], page[at[4]:at[5]]
	if page[at[2]:at[3]] == "gzip" {
		unpacked := sampletest.Must(gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data))))(t)
		data = string(sampletest.Must(io.ReadAll(unpacked))(t))
	}
	return markup, data
}

type view struct {
	Group, HTML string
	People      *report.People
}

func viewsOf(t *testing.T, path string) (views []view) {
	markup, data := contents(t, path)
	if err := json.Unmarshal([]byte(data), &views); err != nil {
		t.Fatal(err)
	}
	views[0].HTML = markup
	return views
}

func number(t *testing.T, text string) float64 {
	return sampletest.Must(strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64))(t)
}

func near(got, want float64) bool { return math.Abs(got-want) <= 0.006*math.Abs(want) }

func TestReportGivesTheFiguresOfTheCommands(t *testing.T) {
	dir := example(t)
	path := unsample(t, dir, "report . --workers 1")
	if read(t, path) != read(t, unsample(t, dir, "report . --workers 3")) {
		t.Error("the page depends on the workers")
	}
	v := viewsOf(t, path)[0]
	p := v.People
	for i, row := range table(t, dir, "predict . --top 20") {
		source, target := p.IDs[p.Likely.Sources[i]], p.IDs[p.Likely.Targets[i]]
		if source != row[0] || target != row[1] || !near(float64(p.Likely.Probabilities[i]), number(t, row[2])) {
			t.Errorf("tie %d is %s, %s at %v, want %v", i, source, target, p.Likely.Probabilities[i], row)
		}
	}
	for _, row := range table(t, dir, "stats .") {
		pattern := `(?i)<td>` + row[0] + `</td><td>(\S+?)</td><td>(\S+) to (\S+?)</td>`
		cells := regexp.MustCompile(pattern).FindStringSubmatch(v.HTML)
		for i := 1; i <= 3; i++ {
			if cells == nil || !near(number(t, cells[i]), number(t, row[i])) {
				t.Fatalf("the page has %q, want %v", cells, row)
			}
		}
	}
	nodes := rowsOf(t, read(t, unsample(t, dir, "nodes . --format csv")))
	for _, m := range p.Measures {
		for _, row := range nodes[1:] {
			got, want := float64(m.Values[slices.Index(p.IDs, row[0])]), row[slices.Index(nodes[0], m.Name)]
			if want != "" && !near(got, number(t, want)) {
				t.Fatalf("the %s of %s is %v, want %s", m.Name, row[0], got, want)
			}
		}
	}
	if len(p.Measures) != 3 {
		t.Errorf("the page has %d measures", len(p.Measures))
	}
}

func TestFirstScreen(t *testing.T) {
	dir := example(t)
	full := "id,a1,a2,a3\n"
	for ego := range 16 {
		full += fmt.Sprintf("e%d,x%[1]d,y%[1]d,z%[1]d\n", ego)
	}
	write(t, dir, "full.csv", full)
	for line, want := range map[string]string{
		"report . --level 0.975":            `Brackets hold 97\.5% intervals.*expect about \d+ \(\d+ to \d+\) to be real`,
		"report . --level 0.999":            `Brackets hold 99\.9% intervals`,
		"report . --top 1":                  `The likeliest unseen tie has a chance of \d+%`,
		"report full.csv --population 1000": `class="caution">[^<]*--max-nominations.*class="basis".*class="lead"`,
		"report ties.csv --design whole":    `The network has \d+ people and 733 ties`,
	} {
		markup, _ := contents(t, unsample(t, dir, line))
		summary, _, _ := strings.Cut(markup, "<nav")
		if !regexp.MustCompile("(?s)" + want).MatchString(summary) {
			t.Errorf("%s: the first screen lacks %s:\n%s", line, want, summary)
		}
		word := regexp.MustCompile(`(?i).{20}\bsampled?\b.{20}`).FindString(markup)
		if strings.HasSuffix(line, "whole") && word != "" {
			t.Errorf("a whole network is called a sample: %s", word)
		}
	}
}

func TestInducedPictureHoldsOnlyWhatWasSeen(t *testing.T) {
	dir := example(t)
	t.Chdir(dir)
	mustRun(t, "sample", "ties.csv", "--design", "induced", "--rate", "0.4", "-o", "induced")
	p := viewsOf(t, unsample(t, dir, "report induced"))[0].People
	if len(p.Drawn) < 50 || slices.ContainsFunc(p.Drawn, func(place int) bool { return !p.Roles[p.RoleOf[place]].Sampled }) {
		t.Errorf("%d are drawn, not all of them sampled", len(p.Drawn))
	}
}

// rings writes so many groups, each a ring with some chords and one node more than the last.
func rings(t *testing.T, dir string, groups int) {
	text := "village,from,to\n"
	for g := 1; g <= groups; g++ {
		for v, size := 0, 10+g; v < size; v++ {
			text += fmt.Sprintf("%d,n%d,n%d\n%[1]d,n%[2]d,n%[4]d\n", g, v, (v+1)%size, (v+2+v*v%5)%size)
		}
	}
	write(t, dir, "rings.csv", text)
}

func TestEveryGroupCanBeChosen(t *testing.T) {
	dir := t.TempDir()
	rings(t, dir, 64)
	for _, command := range []string{"report", "plan --repeats 1 --respondents 11"} {
		views := viewsOf(t, unsample(t, dir, command+" rings.csv --group village --design whole"))
		if last := views[len(views)-1]; len(views) != 65 || last.Group != "64" || !strings.Contains(last.HTML, `class="chart"`) {
			t.Errorf("%s: there are %d views, the last of group %s", command, len(views), last.Group)
		}
	}
}

func TestLargeNetworkSaysWhoIsIncluded(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	mustRun(t, "generate", "er", "--nodes", "30000", "--degree", "4", "-o", "whole")
	mustRun(t, "sample", "whole", "--rate", "0.1", "-o", "sample")
	p := viewsOf(t, unsample(t, dir, "report sample --top 50"))[0].People
	if len(p.Complete) < 400 || !strings.Contains(p.Limit, "of the 30,000 people") {
		t.Fatalf("%d are complete, and the page says %q", len(p.Complete), p.Limit)
	}
	missing := map[string]int{}
	for _, row := range rowsOf(t, read(t, dir, "sample", "ties.csv"))[1:] {
		missing[row[0]]++
		missing[row[1]]++
	}
	for source, targets := range p.Ties {
		for _, target := range targets {
			missing[p.IDs[source]]--
			missing[p.IDs[target]]--
		}
	}
	for _, place := range p.Complete {
		if id := p.IDs[place]; missing[id] != 0 {
			t.Fatalf("%s lacks %d ties", id, missing[id])
		}
	}
}
