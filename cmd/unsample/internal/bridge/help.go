package bridge

import (
	"regexp"
	"strings"
)

// paragraph is a part of a command's help. One that is laid out in columns keeps its lines.
type paragraph struct {
	Text    string
	LaidOut bool
}

func paragraphs(help string) (list []paragraph) {
	for text := range strings.SplitSeq(strings.TrimSpace(help), "\n\n") {
		if text = strings.Trim(text, "\n"); text != "" {
			list = append(list, paragraph{text, strings.Contains(text, "  ")})
		}
	}
	return list
}

// wrap breaks text into lines at spaces.
func wrap(text string) string {
	var lines []string
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= helpWidth {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

// indent moves all lines but the first to the right.
func indent(spaces int, text string) string {
	return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", spaces))
}

var codeSpan = regexp.MustCompile("`([^`]*)`")

func rdCode(text string) string { return codeSpan.ReplaceAllString(text, `\code{$1}`) }
