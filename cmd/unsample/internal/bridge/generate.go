package bridge

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

//go:embed templates
var templates embed.FS

// helpWidth is where help is wrapped, before it is indented.
const helpWidth = 88

// Generate writes the packages' functions and help for the commands under root, into the repository at dir.
// reword replaces the parts of the help that are true only of the command line.
func Generate(root *cobra.Command, reword *strings.Replacer, dir string) error {
	forPython, forR := newGenerator(python, root, reword), newGenerator(r, root, reword)
	all, manual := functions(root), filepath.Join(dir, "r", "man")
	stale, _ := filepath.Glob(filepath.Join(manual, "us_*.Rd")) // the pattern is sound
	for _, path := range stale {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	for _, f := range all {
		if err := forR.write("function.Rd", f, filepath.Join(manual, r.function(f.Words)+".Rd")); err != nil {
			return err
		}
	}
	return cmp.Or(
		linkSource(dir, filepath.Join(dir, "r", "tools", "go")),
		forR.write("commands.R", all, filepath.Join(dir, "r", "R", "commands.R")),
		forPython.write("commands.py", all, filepath.Join(dir, "python", "src", "unsample", "_commands.py")),
	)
}

// linkSource fills a folder with links to the command's source. "R CMD build" follows them, so the
// R package's archive holds all that Go needs, whichever tool builds it.
func linkSource(module, folder string) error {
	entries, err := os.ReadDir(module)
	if err = cmp.Or(err, os.RemoveAll(folder), os.MkdirAll(folder, 0o777)); err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		sources, _ := filepath.Glob(filepath.Join(module, name, "*.go")) // the pattern is sound
		isPackage := len(sources) > 0 && name != "bench"
		isSource := strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
		if isPackage || isSource || slices.Contains([]string{"cmd", "internal", "go.mod", "go.sum", "NOTICES.txt"}, name) {
			if err := os.Symlink(filepath.Join("..", "..", "..", name), filepath.Join(folder, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// generator fills the templates of one language.
type generator struct {
	spelling
	reword *strings.Replacer
}

func newGenerator(l language, root *cobra.Command, reword *strings.Replacer) generator {
	return generator{newSpelling(l, root), reword}
}

func (g generator) write(name string, data any, path string) error {
	t, err := template.New("").Funcs(template.FuncMap{
		"name":       func(f function) string { return strings.Join(f.Words, "_") },
		"arguments":  func(f function) []argument { return f.arguments(g.language) },
		"argument":   g.argument,
		"inputs":     g.inputs,
		"help":       func(text string) string { return g.of(g.reword.Replace(text)) },
		"examples":   g.examples,
		"paragraphs": paragraphs,
		"wrap":       wrap,
		"indent":     indent,
		"pythonType": pythonType,
		"docstring":  strings.NewReplacer(`\`, `\\`, `"""`, `\"\"\"`).Replace,
		"rd":         strings.NewReplacer(`\`, `\\`, "%", `\%`, "{", `\{`, "}", `\}`).Replace,
		"rdCode":     rdCode,
	}).ParseFS(templates, "templates/*")
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := t.ExecuteTemplate(&text, name+".tmpl", data); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}

// inputs returns the list of the arguments that take data.
func (g generator) inputs(f function) string {
	var names []string
	for _, a := range f.arguments(g.language) {
		if a.Kind == "data" {
			names = append(names, strconv.Quote(g.argument(a.Name)))
		}
	}
	return fmt.Sprintf(g.list, strings.Join(names, ", "))
}

// examples returns the command's examples as calls.
func (g generator) examples(f function) (calls []string) {
	for line := range strings.Lines(f.Example) {
		words := splitWords(line)
		if len(words) <= len(f.Words) || !slices.Equal(words[1:1+len(f.Words)], f.Words) {
			continue
		}
		calls = append(calls, g.function(f.Words)+"("+strings.Join(g.exampleArguments(f, words[1+len(f.Words):]), ", ")+")")
	}
	return calls
}

func (g generator) exampleArguments(f function, words []string) []string {
	var positionals, named []string
	for _, a := range f.Before {
		positionals = append(positionals, a.Name)
	}
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	all.AddFlagSet(f.LocalFlags())
	all.AddFlagSet(f.InheritedFlags())
	writes := slices.Contains(words, "-o")
	_ = all.ParseAll(words, func(flag *pflag.Flag, value string) error { // a test sees that all examples parse
		if flag.Name != "format" || writes {
			named = append(named, g.argument(flag.Name)+g.equals+g.literal(flag, value))
		}
		return nil
	})
	for _, word := range all.Args() {
		positionals = append(positionals, strconv.Quote(word))
	}
	if at := all.ArgsLenAtDash(); at >= 0 {
		positionals = append(positionals[:at], fmt.Sprintf(g.list, strings.Join(positionals[at:], ", ")))
	}
	return append(positionals, named...)
}

// splitWords splits a line as a shell does, where quotes are whole words.
func splitWords(line string) (words []string) {
	for i, part := range strings.Split(line, "'") {
		if i%2 == 1 {
			words = append(words, part)
		} else {
			words = append(words, strings.Fields(part)...)
		}
	}
	return words
}

func pythonType(a argument) string {
	name, known := map[string]string{
		"bool": "bool", "int": "int", "int64": "int", "uint64": "int", "float64": "float", "duration": "float | str",
		"data": "Data", "path": "StrPath", "words": "Sequence[str]", "intSlice": "int | Iterable[int]",
		"function": "Statistic", "graph": "GraphKind", "string": "Text",
	}[a.Kind]
	if !known {
		name = "Values"
	}
	switch {
	case a.Kind == "bool":
		return name + " = False"
	case a.Optional || !a.Positional:
		return name + " | None = None"
	}
	return name
}
