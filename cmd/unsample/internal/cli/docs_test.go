//go:build unix

package cli

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
	codeBlock = regexp.MustCompile("(?s)```(sh|r|python)\n(.*?)```")
	docLink   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
)

func docs(t *testing.T) []string {
	return append(sampletest.Must(filepath.Glob("../../../../docs/*.md"))(t), "../../../../README.md")
}

// TestCommandsInTheDocsRun runs each page's commands in order, in the demo's folder. R and Python run where they have their libraries.
func TestCommandsInTheDocsRun(t *testing.T) {
	has := map[string]bool{
		"Rscript": exec.Command("Rscript", "-e", "library(igraph); library(sandwich); library(jsonlite)").Run() == nil,
		"python3": exec.Command("python3", "-c", "import networkx, pandas, scipy").Run() == nil,
	}
	for _, page := range docs(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			dir := t.TempDir()
			shell(t, dir, "unsample demo -o . && printf '#!/bin/sh\\necho 1\\n' >sbatch && chmod +x sbatch && ln -s "+sampletest.Must(filepath.Abs("../../../../docs"))(t))
			for _, block := range codeBlock.FindAllStringSubmatch(string(sampletest.Must(os.ReadFile(page))(t)), -1) {
				lines := strings.Split(strings.TrimSpace(block[2]), "\n")
				if program := map[string]string{"r": "Rscript", "python": "python3"}[block[1]]; program != "" {
					lines = []string{program + " - <<'END'\n" + block[2] + "END"}
				}
				for _, line := range lines {
					line = strings.TrimPrefix(line, "go build ./cmd/unsample && ./") // the test is that program
					program, _, _ := strings.Cut(line, " ")
					if available, needed := has[program]; needed && !available || program == "go" || strings.HasPrefix(program, ".ci/") {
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
