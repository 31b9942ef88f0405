package report_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/unsample/unsample/cmd/unsample/internal/cli"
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

// example returns the demo's folder, with its survey also as two villages and a survey of counts alone.
func example(t *testing.T) string {
	dir := t.TempDir()
	mustRun(t, "demo", "-o", dir)
	header, rows, _ := strings.Cut(read(t, dir, "survey.csv"), "\n")
	starts := regexp.MustCompile(`(?m)^P`)
	write(t, dir, "villages.csv", "village,"+header+"\n"+starts.ReplaceAllString(rows, "Northolt,P")+starts.ReplaceAllString(rows, "Southolt,P"))
	write(t, dir, "counts.csv", "numgiven,close12,close13,close23\n3,1,0,1\n2,0,,\n0,,,\n5,1,1,1\n")
	return dir
}

func rewrite(t *testing.T, dir string, replacer *strings.Replacer) {
	for _, name := range []string{"survey.csv", "roster.csv"} {
		write(t, dir, "new-"+name, replacer.Replace(read(t, dir, name)))
	}
}

func TestAnonymizeLeavesOutWhatNamesPeople(t *testing.T) {
	dir := example(t)
	rewrite(t, dir, strings.NewReplacer("P001", "Secret1", "P002", "SECRET1", "P", "Secret", "female", "secretly"))
	private := regexp.MustCompile(`(?i)secret|[ht]holt|new-survey|new-roster|villages\.csv|` + regexp.QuoteMeta(dir))
	for _, line := range []string{"report new-survey.csv --nodes " + filepath.Join(dir, "new-roster.csv") + " --real-ids Secret1", "report villages.csv --group village --rate 0.3"} {
		if !private.MatchString(read(t, unsample(t, dir, line))) {
			t.Errorf("%s: the ordinary page has nothing private", line)
		}
		if page := read(t, unsample(t, dir, line+" --anonymize")); private.MatchString(page) || !strings.Contains(page, "both named by 2 respondents") {
			t.Errorf("%s: the page has %q", line, private.FindString(page))
		}
	}
}

func TestReportGivesTheFiguresOfTheCommands(t *testing.T) {
	dir := example(t)
	page := read(t, unsample(t, dir, "report . --workers 1"))
	if page != read(t, unsample(t, dir, "report . --workers 3")) {
		t.Error("the page depends on the workers")
	}
	best := strings.Split(strings.Split(read(t, unsample(t, dir, "predict . --format csv")), "\n")[1], ",")
	ties := strings.Split(strings.Split(read(t, unsample(t, dir, "stats . --format csv")), "\n")[1], ",")[1]
	if !strings.Contains(page, `"rows":[{"source":"`+best[0]+`","target":"`+best[1]+`","probability":`+best[2][:5]) || !strings.Contains(page, "about "+ties[:1]+","+ties[1:3]) {
		t.Errorf("the page lacks the pair %v, or %s ties", best, ties)
	}
}
