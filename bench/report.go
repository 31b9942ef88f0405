package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"
)

func init() {
	studies["report"] = study{"the size of a report, and its time to open in Chromium; -only matches NODES FLAGS", reportStudy}
}

func reportStudy(l *lab) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	allocator, stop := chromedp.NewExecAllocator(l.ctx, options...)
	defer stop()
	browser, quit := chromedp.NewContext(allocator)
	defer quit()
	check(chromedp.Do(browser))

	heading("Nodes", "Sample", "Seconds to make", "MB", "Seconds to open at a person")
	for _, c := range []struct {
		nodes int
		flags string
	}{{20_000, "--rate 0.2"}, {20_000, "--rate 1"}, {100_000, "--rate 0.2"}, {1_000_000, "--rate 0.2"}} {
		if !l.wants(fmt.Sprint(c.nodes, " ", c.flags)) {
			continue
		}
		whole, part := filepath.Join(l.work, "report-whole"), filepath.Join(l.work, "report-sample")
		page := must(filepath.Abs(filepath.Join(l.work, "report.html")))
		l.unsample("generate", "dcsbm", "--nodes", fmt.Sprint(c.nodes), "--degree", "25", "-o", whole)
		l.unsample(append([]string{"sample", whole, "-o", part}, strings.Fields(c.flags)...)...)
		made := l.unsample("report", part, "-o", page)
		var seconds []float64
		for range l.repeatsOr(3) {
			tab, closeTab := chromedp.NewContext(browser)
			check(chromedp.Do(tab))
			// The page has drawn everything by the time that it has loaded.
			seconds = append(seconds, timed(func() { check(chromedp.Do(tab, chromedp.Navigate("file://"+page+"#node=7"))) }))
			closeTab()
		}
		row(c.nodes, c.flags, made.seconds, float64(must(os.Stat(page)).Size())/1e6, median(seconds))
	}
}
