package report_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/unsample/unsample/sample/sampletest"
)

// tab is a page in a real browser. It fails its test at any console message or request.
type tab struct {
	*testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	found := false
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil && !found {
			options, found = append(options, chromedp.ExecPath(path)), true
		}
	}
	if !found && os.Getenv("UNSAMPLE_CI") == "" {
		t.Skip("no Chromium on the PATH")
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return ctx
}

func open(t *testing.T, browser context.Context, path string) tab {
	ctx, cancel := chromedp.NewContext(browser)
	var mu sync.Mutex
	var faults []string
	requests := 0
	page := tab{t, ctx}
	page.do()
	if err := chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, "data:") {
				requests++
			}
		case *runtime.EventExceptionThrown:
			faults = append(faults, e.ExceptionDetails.Text+" "+e.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			faults = append(faults, string(e.Args[0].Value))
		case *log.EventEntryAdded:
			faults = append(faults, e.Entry.Text)
		}
	}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cancel()
		mu.Lock()
		defer mu.Unlock()
		if faults != nil || requests != 1 {
			t.Errorf("%s: %d requests, with that for the page itself; the console has %q", filepath.Base(path), requests, faults)
		}
	})
	page.do(chromedp.EmulateViewport(1100, 900), chromedp.Navigate("file://"+filepath.ToSlash(path)))
	return page
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

func (p tab) eval(format string, args ...any) string {
	p.Helper()
	script := "(async () => { const all = (s) => [...document.querySelectorAll(s)], one = (s) => all(s)[0]; " + fmt.Sprintf(format, args...) + " })().then(String)"
	return sampletest.Must(chromedp.Run(p.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise)))(p)
}

func (p tab) expect(expression, want string) {
	p.Helper()
	if got := p.eval("return %s", expression); got != want {
		p.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func (p tab) set(selector, value string) {
	p.Helper()
	p.eval("const c = one(%q); c.value = %q; for (const e of ['input', 'change']) c.dispatchEvent(new Event(e, {bubbles: true}))", selector, value)
}

// download returns what a button would save.
func (p tab) download(selector string) string {
	p.Helper()
	return p.eval("let blob; URL.createObjectURL = (b) => (blob = b, '#'); HTMLAnchorElement.prototype.click = () => {}; one(%q).click(); return blob.text()", selector)
}

// checkCharts checks that so many charts are shown, each with data drawn, and that the page fits a phone.
func (p tab) checkCharts(count int) {
	p.Helper()
	const drawn = `all('.panel:not([hidden]) .chart').filter((c) => [...c.querySelectorAll('[aria-label=line] path, [aria-label=bar] rect')].some((m) => m.getBBox().width > 0) && !/NaN/.test(c.querySelector('svg').outerHTML)).length`
	p.expect(drawn+` + '/' + all('.panel:not([hidden]) .chart').length`, fmt.Sprint(count, "/", count))
	p.do(chromedp.EmulateViewport(375, 800))
	p.expect("(dispatchEvent(new Event('resize')), document.documentElement.scrollWidth <= 375)", "true")
	p.do(chromedp.EmulateViewport(1100, 900))
}

func TestInBrowser(t *testing.T) {
	browser, dir := startBrowser(t), example(t)
	t.Run("controls", func(t *testing.T) {
		p := open(t, browser, filepath.Join(dir, "report.html"))
		p.checkCharts(7)
		p.expect("all('.network .nodes path').length", "320")
		const shown = "all('.predicted line:not([display])').length"
		p.set(".threshold", "0")
		p.expect(shown, "1000")
		p.set(".threshold", "1")
		p.expect(shown, "1")
		p.set(".colour", "0")
		p.expect("new Set(all('.nodes path').map((n) => n.getAttribute('fill'))).size", "6")
		p.do(chromedp.SendKeys(chromedp.CSS(".network .search"), "p017"), chromedp.Click(chromedp.CSS(".zoom-in")))
		p.expect("all('.labels text').map((l) => l.textContent)", "P017")
		p.expect("/scale\\(1.5/.test(one('.network svg > g').getAttribute('transform'))", "true")

		const chances = "all('.ties tbody td:nth-child(3)').map((c) => +c.textContent)"
		p.do(chromedp.Click(chromedp.CSS("[data-key=probability]")), chromedp.Click(chromedp.CSS(".more")))
		p.expect(chances+".every((x, i, xs) => xs.length == 60 && x < 0.3 && (i == 0 || x >= xs[i - 1]))", "true")
		p.set(".ties .search", "HAMLET (C)")
		p.expect("new Set(all('.ties tbody tr').map((r) => r.textContent.includes('hamlet (C)'))).values().toArray()", "true")
		if csv := p.download(".ties .save"); !strings.HasPrefix(csv, "source,target,probability,reason\nP") || strings.Contains(csv, "hamlet (A)") {
			t.Errorf("the download starts %.80q", csv)
		}
		for _, figure := range []string{".network", "[data-name=roc]"} {
			p.expect(fmt.Sprintf("new DOMParser().parseFromString(%q, 'image/svg+xml').querySelectorAll('svg > .legend text').length > 2", p.download(figure+" .save")), "true")
		}
	})
	t.Run("text stays text", func(t *testing.T) {
		const id = "=</script><b>P"
		rewrite(t, dir, strings.NewReplacer("P", id, "hamlet", "<b>hamlet", "female", "<img src=x>"))
		p := open(t, browser, unsample(t, dir, "report new-survey.csv --nodes new-roster.csv --title <b>"))
		p.checkCharts(7)
		p.set(".colour", "1")
		p.expect("all('b, img').length + one('.ties td').textContent.slice(0, -3) + document.title", "0"+id+"<b>")
		if csv := p.download(".ties .save"); !strings.Contains(csv, "\n'"+id) {
			t.Errorf("the download starts %.80q", csv)
		}
	})
	t.Run("groups", func(t *testing.T) {
		p := open(t, browser, unsample(t, dir, "report villages.csv --group village --rate 0.3"))
		p.set("select.group", "2")
		p.checkCharts(7)
		p.expect("[...new Set(all('.panel[data-group]:not([hidden])').map((p) => p.dataset.group + one('#degrees select').value))]", "22")
	})
	for line, charts := range map[string]int{
		"report ties.csv --design whole": 3, "report ties.csv --design incident --rate 0.5 --population 320": 3, "report counts.csv --population 900": 3,
		"evaluate . --repeats 2": 2, "evaluate ties.csv --task degrees --repeats 2": 5, "plan . --repeats 1 --respondents 40,80": 2,
	} {
		t.Run(line, func(t *testing.T) { open(t, browser, unsample(t, dir, line)).checkCharts(charts) })
	}
}
