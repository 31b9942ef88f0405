package report_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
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

// findProgram skips the test if none of some programs is on the PATH, except in CI.
func findProgram(t *testing.T, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("UNSAMPLE_CI") != "" {
		t.Fatalf("no %s on the PATH", names[0])
	}
	t.Skipf("no %s on the PATH", names[0])
	return ""
}

func startBrowser(t *testing.T) context.Context {
	// The default options turn off background networking, sync and the first run.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.ExecPath(findProgram(t, "chromium", "chromium-browser", "google-chrome")))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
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
	page := tab{t, ctx}
	page.do()
	if err := chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, "data:") && e.Type != network.ResourceTypeDocument {
				faults = append(faults, "a request for "+e.Request.URL)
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
		if faults != nil {
			t.Errorf("%s: %q", filepath.Base(path), faults)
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

// scriptOf wraps the body of a function, with some helpers, as a promise of its result as text.
func scriptOf(format string, args ...any) string {
	return `(async () => {
		const all = (s) => [...document.querySelectorAll(s)], one = (s) => all(s)[0];
		const texts = (s) => all(s).map((e) => e.textContent.trim());
		` + fmt.Sprintf(format, args...) + `
	})().then(String)`
}

func (p tab) eval(format string, args ...any) string {
	p.Helper()
	evaluate := chromedp.Evaluate[string](scriptOf(format, args...), chromedp.EvalAwaitPromise)
	return sampletest.Must(chromedp.Run(p.ctx, evaluate))(p)
}

func (p tab) expect(expression, want string) {
	p.Helper()
	expect(p, expression, want)
}

// scripted is a page in either browser.
type scripted interface {
	testing.TB
	eval(format string, args ...any) string
}

func expect(p scripted, expression, want string) {
	p.Helper()
	// Some events, such as Back, are handled a moment later.
	got := p.eval("return %s", expression)
	for deadline := time.Now().Add(5 * time.Second); got != want && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
		got = p.eval("return %s", expression)
	}
	if got != want {
		p.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func (p tab) set(selector, value string) {
	p.Helper()
	p.eval(`const c = one(%q); c.value = %q;
		for (const e of ['input', 'change']) c.dispatchEvent(new Event(e, {bubbles: true}))`, selector, value)
}

func (p tab) click(selector string) {
	p.Helper()
	p.eval("one(%q).scrollIntoView({block: 'center'})", selector)
	p.do(chromedp.MouseClickXY(p.centre(selector)))
}

func (p tab) centre(selector string) (x, y float64) {
	p.Helper()
	at := strings.Split(p.eval(`const r = one(%q).getBoundingClientRect();
		return [r.x + r.width / 2, r.y + r.height / 2]`, selector), ",")
	return sampletest.Must(strconv.ParseFloat(at[0], 64))(p), sampletest.Must(strconv.ParseFloat(at[1], 64))(p)
}

// press types keys into an element.
func (p tab) press(selector, keys string) {
	p.Helper()
	p.eval("one(%q).focus(); document.activeElement.select?.()", selector)
	p.do(chromedp.KeyEvent(keys))
}

// downloadScript is the body of a function that returns the name of what a button would save, a bar, and it in base 64.
const downloadScript = `let blob, name;
	URL.createObjectURL = (b) => (blob = b, '#');
	const click = HTMLElement.prototype.click;
	HTMLAnchorElement.prototype.click = function () { this.download ? name = this.download : click.call(this) };
	one(%q).click();
	return name + '|' + btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (b) => String.fromCharCode(b)).join(''))`

func decodeDownload(t *testing.T, result string) (name, content string) {
	name, content, _ = strings.Cut(result, "|")
	return name, strings.TrimPrefix(string(sampletest.Must(base64.StdEncoding.DecodeString(content))(t)), "\ufeff")
}

func (p tab) download(selector string) (name, content string) {
	p.Helper()
	return decodeDownload(p.T, p.eval(downloadScript, selector))
}

// brokenNumbers lists the numbers in tables that run over two lines.
const brokenNumbers = `all('td').flatMap((cell) =>
	!(cell.firstChild instanceof Text) || cell.matches('.pairs td:last-child') ? [] :
	[...cell.firstChild.data.matchAll(/\d[\d.,]*/g)].filter((number) => {
		const range = new Range();
		range.setStart(cell.firstChild, number.index);
		range.setEnd(cell.firstChild, number.index + number[0].length);
		return range.getClientRects().length > 1;
	}))`

// checkPage checks that so many charts have data drawn, that no text is malformed, and that the page fits a phone.
func (p tab) checkPage(charts int) {
	p.Helper()
	const drawn = `all('.chart').filter((c) => !/NaN/.test(c.querySelector('svg').outerHTML) &&
		[...c.querySelectorAll('[aria-label=line] path, [aria-label=bar] rect')].some((m) => m.getBBox().width > 0)).length`
	p.expect(drawn+` + '/' + all('.chart').length`, fmt.Sprint(charts, "/", charts))
	const malformed = `/.{0,30}(NaN|%!|\de[-+]\d|\b1 (ties|people|likeliest)|\.\d+ ties|\x60).{0,30}/`
	p.expect(malformed+".exec(document.body.innerText)?.[0] ?? ''", "")
	p.do(chromedp.EmulateViewport(390, 800))
	p.expect("(dispatchEvent(new Event('resize')), document.documentElement.scrollWidth)", "390")
	p.expect(brokenNumbers, "")
	p.do(chromedp.EmulateViewport(1100, 900))
	p.eval("dispatchEvent(new Event('resize'))")
}

// awaitAddress waits for a page that is being loaded, during which scripts may fail to run.
func (p tab) awaitAddress(address string) {
	p.Helper()
	loaded := chromedp.Evaluate[bool](fmt.Sprintf("location.href == %q && document.readyState == 'complete'", address))
	for done := false; !done && p.ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		done, _ = chromedp.Run(p.ctx, loaded)
	}
}
