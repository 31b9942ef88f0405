package bridge

import (
	"fmt"
	"strings"
	"time"
)

// How often progress shows: on a line that is written over, and in a log.
const (
	redrawEvery = 200 * time.Millisecond
	logEvery    = 2 * time.Second
)

// ShowProgress has the package show a stage until finished is closed. total is 0 where it is not known.
func (h *Host) ShowProgress(stage string, steps func() int64, total int64, finished <-chan struct{}) {
	show := func(text string) { h.tell(message{Event: "progress", Text: text}) }
	began, wait, width := time.Now(), redrawEvery, 0
	if !h.call.Redraws {
		wait = logEvery
	}
	for {
		line := fmt.Sprintf("%s: %s", stage, time.Since(began).Round(time.Second))
		if total > 0 {
			line = fmt.Sprintf("%s: %d%%", stage, 100*min(steps(), total)/total)
		}
		if h.call.Redraws {
			width = max(width, len(line))
			show(fmt.Sprintf("\r%-*s", width, line))
		} else {
			show(line + "\n")
			wait += wait / 2 // a long stage must not flood a log
		}
		select {
		case <-time.After(wait):
		case <-finished:
			if h.call.Redraws {
				show("\r" + strings.Repeat(" ", width) + "\r")
			}
			return
		}
	}
}
