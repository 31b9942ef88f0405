package report_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/xuri/excelize/v2"

	"github.com/unsample/unsample/sample/sampletest"
)

const (
	searchBox = "#search input"
	shownID   = "(one('#person:not([hidden]) h2')?.textContent ?? 'nobody')"
)

func TestInChromium(t *testing.T) {
	browser, dir := startBrowser(t), example(t)
	demo := filepath.Join(dir, "report.html")
	for name, test := range map[string]func(tab){"controls": testControls, "keyboard": testKeyboard, "pointer": testPointer} {
		t.Run(name, func(t *testing.T) { test(open(t, browser, demo)) })
	}
	for name, test := range map[string]func(*testing.T, string, func(line, address string) tab){
		"anyone": testAnyoneCanBeLookedUp, "search": testSearch, "groups": testGroups, "print": testPrint,
		"ids": testDownloadsKeepIDs, "text": testTextStaysText, "studies": testStudies, "designs": testDesigns,
	} {
		t.Run(name, func(t *testing.T) {
			test(t, dir, func(line, address string) tab { return open(t, browser, unsample(t, dir, line)+address) })
		})
	}
}

func testControls(p tab) {
	p.checkPage(7)
	p.expect("all('.network .nodes path').length", "320")
	const reliability = "all('[data-name=reliability] [aria-label=%s] > *').length"
	p.expect(fmt.Sprintf(reliability+" / "+reliability, "rule", "dot"), "1")
	const predicted = "all('.network .predicted').length"
	p.set(".threshold", "0")
	p.expect(predicted, "1000")
	p.set(".threshold", "1")
	p.expect(predicted, "1")
	p.set(".colour", "hamlet")
	p.do(chromedp.Reload())
	p.expect("one('.colour').value + new Set(all('.nodes path').map((n) => n.getAttribute('fill'))).size", "hamlet6")

	p.click(".ties th:nth-child(3) button")
	p.click(".more")
	p.expect(`texts('.ties td:nth-child(3)')
		.every((x, i, xs) => xs.length == 60 && x < 0.3 && (i == 0 || +x >= xs[i - 1]))`, "true")
	p.set(".filter", "HAMLET (C)")
	p.expect("[...new Set(texts('.ties tbody tr').map((row) => row.includes('hamlet (C)')))]", "true")
	_, csv := p.download(".ties .save-csv")
	if !strings.HasPrefix(csv, "source,target,probability,reason\nP") || strings.Contains(csv, "hamlet (A)") {
		p.Errorf("the download starts %.80q", csv)
	}
	for _, figure := range []string{".network", "[data-name=roc]"} {
		_, svg := p.download(figure + " .save-svg")
		p.expect(fmt.Sprintf(`new DOMParser().parseFromString(%q, 'image/svg+xml')
			.querySelectorAll('svg > .legend text').length > 2`, svg), "true")
	}
}

func testKeyboard(p tab) {
	p.press(searchBox, "p01"+kb.ArrowDown+kb.ArrowDown+kb.Enter)
	p.expect(shownID+" + location.hash + document.activeElement.id", "P011#node=P011person")
	p.press(".network svg", "++++++")
	p.expect(`(([label, box]) => label.x > box.x && label.right < box.right && label.y > box.y && label.bottom < box.bottom)(
		[one('.label'), one('.network svg')].map((e) => e.getBoundingClientRect())) + one('.label').textContent`, "trueP011")
	p.press(".network svg", "0"+kb.ArrowLeft+kb.ArrowDown)
	p.expect("one('.network svg > g').getAttribute('transform')", "translate(60,-60) scale(1)")
	for _, rows := range []int{15, 60, 240, 960} { // the button is gone after the last
		p.press(".more", kb.Enter)
		p.expect("document.activeElement.closest('tr')?.sectionRowIndex", fmt.Sprint(rows))
	}
	p.press("#person .close", kb.Enter)
	p.expect(shownID+" + document.activeElement.type", "nobodysearch")
}

func testPointer(p tab) {
	const dot = ".network .nodes path:nth-child(17)"
	p.click(dot)
	p.expect(shownID, "P017")
	contact := p.eval("return texts('.contacts a')[0]")
	p.click("#person .nodes path:nth-child(2)")
	p.expect(shownID+" != 'P017'", "true")
	p.eval("history.back()")
	p.expect(shownID, "P017")
	p.click(".contacts a")
	p.expect(shownID, contact)
	p.click("nav a[href='#degrees']")
	p.expect("location.hash + document.activeElement.id", "#node="+contact+"degrees")

	p.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.eval("dispatchEvent(new Event('resize')); one(%q).scrollIntoView({block: 'center'})", dot)
	x, y := p.centre(dot)
	for _, touch := range []input.DispatchTouchEventParams{
		{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: x, Y: y}}},
		{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}},
	} {
		sampletest.Must(chromedp.Call(p.ctx, input.DispatchTouchEvent, touch))(p)
	}
	p.expect(shownID, "P017")
}

// A network too large to draw still has everyone's observed ties, and their own likeliest ones.
func testAnyoneCanBeLookedUp(t *testing.T, dir string, open func(line, address string) tab) {
	t.Chdir(dir)
	mustRun(t, "generate", "dcsbm", "--nodes", "2500", "--degree", "12", "-o", "large")
	mustRun(t, "sample", "large", "--rate", "0.2", "-o", "large-sample")
	observed := rowsOf(t, read(t, dir, "large-sample", "ties.csv"))[1:]
	likely := table(t, dir, "predict large-sample --per-node 10")
	others := func(ties [][]string, id string) (ids []string) {
		for _, tie := range ties {
			if end := slices.Index(tie[:2], id); end >= 0 {
				ids = append(ids, tie[1-end])
			}
		}
		return ids
	}
	p := open("report large-sample", "")
	p.expect("one('#views').type + all('.network .nodes path').length", "application/gzip400")
	for v := 7; v < 2500; v += 311 {
		id := fmt.Sprint(v)
		p.press(searchBox, id)
		p.expect("one('.results output').value", "1 match.")
		p.do(chromedp.KeyEvent(kb.Enter))
		contacts, best := slices.Sorted(slices.Values(others(observed, id))), others(likely, id)
		best = best[:min(len(best), 10)]
		p.expect("texts('.contacts a').sort()", strings.Join(contacts, ","))
		p.expect("texts('#person .pairs td:nth-child(2)')", strings.Join(best, ","))
		count := 1 + len(contacts) + len(best)
		p.expect("all('#person .nodes path').length + ' ' + all('.measures tbody tr').length", fmt.Sprint(count, " 3"))
		if name, csv := p.download("#person .save-csv"); name != "person-"+id+".csv" || len(rowsOf(t, csv)) != count {
			t.Errorf("%s has %q", name, csv)
		}
	}
}

func testSearch(t *testing.T, dir string, open func(line, address string) tab) {
	roster := "id,first_name,Last name\nP001,José,P002\nP002,Ana,Joseph\n"
	for v := 3; v <= 320; v++ {
		roster += fmt.Sprintf("P%03d,Given%[1]d,Family%[1]d\n", v)
	}
	write(t, dir, "named.csv", roster)
	p := open("report survey.csv --nodes named.csv", "#node=P999")
	p.expect("texts('#person p')", "Nobody matches “P999”.")
	for query, want := range map[string]string{
		"P002": "P002,P001", "jose": "P001,P002", "family77 given": "P077", "32": "P032,P132,P232,P320", "zz": "",
	} {
		p.set(searchBox, query)
		p.expect("texts('.results a').map((text) => text.slice(0, 4))", want)
	}
}

func testGroups(t *testing.T, _ string, open func(line, address string) tab) {
	p := open("report villages.csv --group village --rate 0.3", "")
	p.expect("one('.summary h2').textContent + all('#groups tbody a').length", "All 2 groups2")
	p.set(searchBox, "P215")
	p.expect("all('.results a').length", "2")
	p.set("#group", "South olt")
	p.press(searchBox, "P215"+kb.Enter)
	check := func() {
		t.Helper()
		p.expect("[location.hash, one('#group').value, one('#search input').value, "+shownID+
			", one('.lead li').textContent.slice(0, 3)].join('|')",
			"#group=South%20olt&node=P215|South olt|P215|P215, in group South olt|86 ")
		name, csv := p.download(".ties .save-csv")
		if name != "likely-ties-South_olt.csv" ||
			!strings.HasPrefix(csv, "group,source,target,probability,reason\nSouth olt,P") {
			t.Errorf("%s starts %.80q", name, csv)
		}
	}
	check()
	p.checkPage(7)
	if name, _ := p.download("[data-name=degrees] .save-svg"); name != "degrees-South_olt.svg" {
		t.Errorf("a chart is saved as %s", name)
	}
	p.do(chromedp.Reload())
	check()
	here := p.eval("return location.href")
	p.do(chromedp.Navigate("about:blank"))
	p.eval("setTimeout(() => history.back())")
	p.awaitAddress(here)
	check()
	p.set("#group", "Northolt")
	p.expect(shownID+" + one('.lead li').textContent.slice(0, 3)", "nobody96 ")
	p.eval("history.back()")
	check()
	p.eval("location.hash = 'node=P215'")
	p.expect("one('#group').value + all('#person a').length", "2")
	p.eval("location.hash = 'group=Westolt'")
	p.expect("one('#notice').textContent", "This page has no group “Westolt”.")
}

func testPrint(t *testing.T, dir string, open func(line, address string) tab) {
	long := strings.Repeat("Venkatanarasimha_", 3)
	rewrite(t, dir, strings.NewReplacer("P", long))
	p := open("report new-survey.csv --nodes new-roster.csv", "#node="+long+"072")
	p.checkPage(7)
	if pdf := sampletest.Must(chromedp.Run(p.ctx, chromedp.PrintToPDF()))(t); !strings.HasPrefix(string(pdf), "%PDF") {
		t.Errorf("printing gave %.20q", pdf)
	}
	p.do(chromedp.EmulateViewport(680, 900))
	sampletest.Must(chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"}))(t)
	p.expect("all('.ties th').map((th) => th.innerText)", "Person,Person,Probability,Why")
	p.expect("all('td, th, .canvas svg').filter((e) => e.getBoundingClientRect().right > 680).length", "0")
	p.expect("one('.ties td:last-child').clientWidth > 250 && !one('.toolbar').checkVisibility()", "true")
}

func testDownloadsKeepIDs(t *testing.T, dir string, open func(line, address string) tab) {
	const odd = "=a_x0041_<&>"
	rewrite(t, dir, strings.NewReplacer("P031", odd, "P101", "+4470123", "P106", "12345678901234567890", "P", ""))
	p := open("report new-survey.csv --nodes new-roster.csv", "#node=072")
	_, workbook := p.download("#person .save-xlsx")
	book := sampletest.Must(excelize.OpenReader(strings.NewReader(workbook)))(t)
	ties := fmt.Sprintln(sampletest.Must(book.GetRows("ties"))(t))
	for _, id := range []string{odd, "+4470123", "12345678901234567890"} {
		if !strings.Contains(ties, "[072 "+id+" 1 observed]") {
			t.Errorf("the workbook lacks %s: %s", id, ties)
		}
	}
	if measures := sampletest.Must(book.GetRows("measures"))(t); len(measures) != 4 || measures[1][1] != "degree" {
		t.Errorf("the measures are %q", measures)
	}
	_, csv := p.download("#person .save-csv")
	if !strings.Contains(csv, "072,'"+odd+",") || !strings.Contains(csv, "072,+4470123,") {
		t.Errorf("the CSV is %q", csv)
	}
	p.eval("location.hash = 'node=+4470123'")
	p.expect(shownID, "+4470123")

	if spreadsheet, err := exec.LookPath("ssconvert"); err == nil {
		write(t, dir, "person.xlsx", workbook)
		out, err := exec.Command(spreadsheet, "-T", "Gnumeric_stf:stf_csv", filepath.Join(dir, "person.xlsx"), "fd://1").Output()
		if err != nil || !regexp.MustCompile(`(?m)^072,12345678901234567890,`).Match(out) {
			t.Errorf("Gnumeric reads %q: %v", out, err)
		}
	}
}

func testTextStaysText(t *testing.T, dir string, open func(line, address string) tab) {
	const id = "=</script><b>P"
	replacer := strings.NewReplacer("P", id, "hamlet", "<b>hamlet", "female", "<img src=x>", "South olt", "<b>&#")
	rewrite(t, dir, replacer)
	p := open("report new-survey.csv --nodes new-roster.csv --title <b>", "")
	p.set(".colour", "gender")
	p.press(searchBox, "<b>P072"+kb.Enter)
	p.checkPage(7)
	p.expect("all('b, img').length + "+shownID+" + document.title", "0"+id+"072<b>")
	if _, csv := p.download(".ties .save-csv"); !strings.Contains(csv, "\n'"+id) {
		t.Errorf("the download starts %.80q", csv)
	}
	write(t, dir, "new-villages.csv", replacer.Replace(read(t, dir, "villages.csv")))
	p = open("report new-villages.csv --group village --rate 0.3", "")
	p.click("#groups a")
	p.click("#central a")
	p.expect("all('b, img').length + one('#group').value + "+shownID+".startsWith('=<')", "0<b>&#true")
}

func testStudies(_ *testing.T, _ string, open func(line, address string) tab) {
	p := open("evaluate ties.csv --design whole --rate 0.35 --repeats 1 --method se,ra,cn,aa,jaccard,dp,cur,ns,usvt,sbm", "")
	p.checkPage(2)
	p.expect("new Set(all('[data-name=roc] .legend path').map((key) => key.getAttribute('stroke'))).size", "10")
	p.expect("texts('td:first-child')[1] + one('.basis').textContent.includes('sampled 35% of')",
		"Resource allocation (ra)true")
	open("evaluate . --repeats 2", "").checkPage(2)

	p = open("evaluate ties.csv --task degrees --repeats 2 --design induced", "")
	p.checkPage(1)
	p.expect("/second_moment/.test(document.body.innerText) + ' ' + texts('th').includes('Mean squared degree')", "false true")

	p = open("plan . --repeats 1 --respondents 300,40,260", "")
	p.checkPage(2)
	p.expect("texts('td:first-child') + /is (260|40) respondents/.test(one('.lead').textContent)", "40,260,300true")
}

func testDesigns(t *testing.T, dir string, open func(line, address string) tab) {
	t.Chdir(dir)
	modes, roster := "from,to\n", "id,kind\n"
	for v := range 60 {
		modes += fmt.Sprintf("P%03d,club%d\nP%03[1]d,club%[3]d\n", v+40, v%7, v*v%20)
		roster += fmt.Sprintf("P%03d,person\n", v+40)
	}
	for club := range 20 {
		roster += fmt.Sprintf("club%d,club\n", club)
	}
	write(t, dir, "modes.csv", modes)
	write(t, dir, "kinds.csv", roster)
	for folder, flags := range map[string]string{
		"two-mode": "modes.csv --nodes kinds.csv --mode kind --rate 0.5",
		"crawled":  "ties.csv --design walk-crawl --rate 0.3",
		"referred": "ties.csv --nodes roster.csv --design rds --rate 0.3",
	} {
		mustRun(t, strings.Fields("sample "+flags+" -o "+folder)...)
	}
	for _, c := range []struct {
		input, sections string
		charts          int
	}{
		{"ties.csv --design whole", "#central", 3},
		{"ties.csv --design incident --rate 0.5 --population 320", "#network", 3},
		{"counts.csv --population 9000000", "#degrees", 3},
		{"survey.csv --nodes roster.csv --ties directed", "#direction, #draws, #respondents, .contacts h3 ~ h3", 10},
		{"two-mode", "#modes", 10},
		{"crawled/ties.csv --sampled crawled/sampled.csv --design crawl", "#population, #tracing, #ties", 7},
		{"referred", "#tracing table", 3},
	} {
		p := open("report "+c.input, "#node=P072")
		p.checkPage(c.charts)
		p.expect(fmt.Sprintf("%q.split(',').filter((selector) => !one(selector))", c.sections), "")
	}
}
