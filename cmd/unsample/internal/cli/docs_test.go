//go:build unix

package cli

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/sample/sampletest"
)

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", "-c", script)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

var (
	codeBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	// installs matches the lines that build, install or test the project, which CI does.
	installs = regexp.MustCompile(`^(go |pip |R |Rscript |\.ci/)`)
	docLink  = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
)

func docs(t *testing.T) []string {
	const root = "../../../../"
	pages := sampletest.Must(filepath.Glob(root + "docs/*.md"))(t)
	return slices.Concat(pages, sampletest.Must(filepath.Glob(root+"docs/*/*.md"))(t), []string{root + "README.md", root + "CHANGELOG.md"})
}

// TestCommandsInTheDocsRun runs each page's shell commands in order, in the demo's folder.
// The Python and R packages' own tests run the blocks in their languages.
func TestCommandsInTheDocsRun(t *testing.T) {
	for _, page := range docs(t) {
		blocks := codeBlock.FindAllStringSubmatch(string(sampletest.Must(os.ReadFile(page))(t)), -1)
		if blocks == nil {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			shell(t, dir, "unsample demo -o . && printf '#!/bin/sh\\necho 1\\n' >sbatch && chmod +x sbatch")
			for _, block := range blocks {
				for line := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", "")) {
					line = strings.TrimPrefix(line, "go build ./cmd/unsample && ./") // the test is that program
					if installs.MatchString(line) {
						t.Log("not run:", line)
					} else {
						shell(t, dir, `PATH="$PWD:$PATH"; `+line)
					}
				}
			}
		})
	}
}

func TestLinksInTheDocsLead(t *testing.T) {
	for _, page := range docs(t) {
		for _, link := range docLink.FindAllStringSubmatch(string(sampletest.Must(os.ReadFile(page))(t)), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			text, err := os.ReadFile(target)
			headings := strings.NewReplacer(" ", "-", "`", "", "'", "", ",", "", ":", "", ".", "").Replace(strings.ToLower(string(text)))
			if err != nil || link[2] != "" && !strings.Contains(headings, "#-"+link[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	newRoot := func() *cobra.Command { return (&app{console: newConsole(io.Discard)}).rootCommand() }
	for commands := []*cobra.Command{newRoot()}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		for line := range strings.SplitSeq(commands[0].Example, "\n") {
			words := strings.Fields(line)
			if len(words) < 2 {
				t.Fatalf("%s has no example", commands[0].Name())
			}
			if command, args, err := newRoot().Find(words[1:]); err != nil || command.ParseFlags(args) != nil {
				t.Errorf("%q does not parse", line)
			}
		}
	}
}
