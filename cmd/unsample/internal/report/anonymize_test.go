package report_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestAnonymizeLeavesOutWhatNamesPeople(t *testing.T) {
	dir := example(t)
	rewrite(t, dir, strings.NewReplacer("P001", "Secret1", "P002", "SECRET1", "P", "Secret", "female", "secretly"))
	private := regexp.MustCompile(`(?i)secret|[ht]h ?olt|new-survey|new-roster|villages\.csv|` + regexp.QuoteMeta(dir))
	for _, line := range []string{
		"report new-survey.csv --nodes " + filepath.Join(dir, "new-roster.csv") + " --real-ids Secret1",
		"report villages.csv --group village --rate 0.3 --where village!=Westholt",
	} {
		if page := fmt.Sprint(contents(t, unsample(t, dir, line))); !private.MatchString(page) {
			t.Errorf("%s: the ordinary page has nothing private", line)
		}
		page := fmt.Sprint(contents(t, unsample(t, dir, line+" --anonymize")))
		if private.MatchString(page) || !strings.Contains(page, "by 2 respondents") {
			t.Errorf("%s: the page has %q", line, private.FindString(page))
		}
	}
}

// shapes returns the size of each group of an anonymous page, and the ties of the largest.
func shapes(t *testing.T, dir, file string) (sizes []int, ties string) {
	for _, v := range viewsOf(t, unsample(t, dir, "report "+file+" --group village --design whole --anonymize"))[1:] {
		if sizes = append(sizes, len(v.People.IDs)); len(v.People.IDs) == slices.Max(sizes) {
			ties = fmt.Sprint(v.People.Ties)
		}
	}
	return sizes, ties
}

func TestAnonymousOrderNeedsTheTies(t *testing.T) {
	dir := t.TempDir()
	rings(t, dir, 20)
	sizes, ties := shapes(t, dir, "rings.csv")
	if slices.IsSorted(sizes) {
		t.Errorf("the groups are in their own order: %v", sizes)
	}
	if again, same := shapes(t, dir, "rings.csv"); !slices.Equal(again, sizes) || same != ties {
		t.Error("the same survey gave another page")
	}
	// The roster and the seed stay the same, and so do all groups but the first.
	write(t, dir, "other.csv", read(t, dir, "rings.csv")+"1,n0,n5\n")
	if otherSizes, otherTies := shapes(t, dir, "other.csv"); slices.Equal(otherSizes, sizes) || otherTies == ties {
		t.Error("one tie more left the order as it was")
	}
}

func TestAnonymousOrderIsRandomWhereItCouldBeGuessed(t *testing.T) {
	dir, text := t.TempDir(), "from,to\n"
	for v := range 30 {
		text += fmt.Sprintf("n%d,n%d\n", v, v+1)
	}
	write(t, dir, "path.csv", text)
	const line = "report path.csv --design whole --anonymize"
	if first, second := read(t, unsample(t, dir, line)), read(t, unsample(t, dir, line)); first == second {
		t.Error("two runs gave one order")
	}
}

func TestAnonymousListsDoNotFavourLowIDs(t *testing.T) {
	dir, roster := example(t), "id\n"
	for v := 1; v <= 500; v++ {
		roster += fmt.Sprintf("P%03d\n", v)
	}
	write(t, dir, "more.csv", roster)
	p := viewsOf(t, unsample(t, dir, "report survey.csv --nodes more.csv --anonymize"))[0].People
	// Those who were not asked and never named are all alike, so any difference would come from their ids.
	named, listed := map[int]bool{}, map[int]int{}
	for source, targets := range p.Ties {
		for _, target := range targets {
			named[source], named[target] = true, true
		}
	}
	for _, end := range slices.Concat(p.Likely.Sources, p.Likely.Targets) {
		listed[end]++
	}
	counts := map[int]int{}
	for place := range p.IDs {
		if !named[place] && !p.Roles[p.RoleOf[place]].Sampled {
			counts[listed[place]]++
		}
	}
	if len(counts) != 1 {
		t.Errorf("people who are alike are in different numbers of likely ties: %v", counts)
	}
}
