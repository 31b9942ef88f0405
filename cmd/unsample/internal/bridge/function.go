package bridge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// answer says how the packages present a command's result.
type answer struct {
	// Handler names a function of each package's own. Type is what Python's returns.
	Handler, Type string
	// Value describes the result. Opening replaces the first paragraph of the help, where that speaks of files.
	Value, Opening string
	// Details says that the result is small, and comes with its JSON form.
	Details bool
	// Before and After are arguments that the package itself takes.
	Before, After []argument
}

const tableValue = "A data frame with the command's columns."

// graphArguments choose the kind of object that a network comes as.
var graphArguments = []argument{
	{Name: "graph", Kind: "graph", Only: python.name, Help: `"networkx", "igraph", "scipy" or "pandas"` + graphDefault},
	{Name: "graph", Kind: "graph", Only: r.name, Help: `"igraph", "network", "matrix" or "data.frame"` + graphDefault},
}

const graphDefault = ": what a network comes as (default: the kind of graph that was given, or the first that is installed)"

// answers holds the commands whose result is more than a plain table.
var answers = map[string]answer{
	"check":    {Handler: "check", Type: "Findings", Value: "The findings, which print as sentences.", Details: true},
	"stats":    {Details: true},
	"choose":   {Details: true},
	"degrees":  {Handler: "degrees", Type: "Degrees", Value: "The distribution, as a data frame that plots.", Details: true},
	"evaluate": {Handler: "evaluate", Type: "Evaluation", Value: "A data frame of the runs, which plots.", Details: true},
	"regress":  {Handler: "regress", Type: "Fit", Value: "A fitted model, for coef and confint.", Details: true},
	"demo":     {Handler: "demo", Type: "Path", Value: "The path of the folder."},
	"report": {
		Handler: "report", Type: "Report", Value: "The page, which shows in a notebook.",
		Opening: "Run the whole analysis, and give it as one web page that works offline and makes no request of any kind.",
	},
	"sample": {
		Handler: "sample", Type: "Sample", Value: "A sample that the other functions take.",
		Opening: "Draw a sample from a whole network. With --output, it is written as a folder that the command reads too.",
	},
	"impute": {
		Opening: "Draw completed networks, one at a time. Each keeps every observed tie, and they differ as much as the " +
			"sample leaves open. Nodes without an id are called unnamed-1 and so on. With --output, the draws are " +
			"written into that folder instead.",
		Handler: "impute", Type: "Iterator[Any]", Value: "The draws. With groups, each holds a graph for every group.",
		After: slices.Concat(graphArguments, []argument{{Name: "each", Kind: "function", Only: r.name,
			Help: "a function to apply to each draw as it comes; only its results are kept"}}),
	},
	"estimate": {
		Handler: "estimate", Details: true,
		Before: []argument{{Name: "fn", Kind: "function", Positional: true,
			Help: "a function of a whole network that returns a number, or several with names"}},
		After: graphArguments,
	},
}

// argument is a parameter of a package's function.
type argument struct {
	// Name is spelt as a flag is.
	Name string
	// Kind is a flag's type, or "data" for a table, graph or file to read, "path", "words", "function" or "graph".
	Kind                 string
	Help                 string
	Positional, Optional bool
	// Only names the one language that has the argument.
	Only string
}

// function is a command as the packages offer it.
type function struct {
	*cobra.Command
	answer
	// Words follow the program's name.
	Words []string
}

// functions lists the commands that do work, in the order of the help.
func functions(parent *cobra.Command) (list []function) {
	for _, command := range parent.Commands() {
		switch {
		case command.Hidden || command.Name() == "help" || command.Name() == "completion":
		case command.HasSubCommands():
			list = append(list, functions(command)...)
		default:
			a := answers[command.Name()]
			a.Handler, a.Type, a.Value = cmp.Or(a.Handler, "table"), cmp.Or(a.Type, "Result"), cmp.Or(a.Value, tableValue)
			list = append(list, function{command, a, strings.Fields(command.CommandPath())[1:]})
		}
	}
	return list
}

// Description returns the help that stands before the arguments.
func (f function) Description() string {
	opening, rest, _ := strings.Cut(cmp.Or(f.Long, f.Short+"."), "\n\n")
	return cmp.Or(f.Opening, opening) + "\n\n" + rest
}

// positionalKinds holds the positional arguments that are not data.
var positionalKinds = map[string]argument{
	"model":   {Kind: "string", Help: "one of the models"},
	"dir":     {Kind: "path", Help: "the job's folder"},
	"command": {Kind: "words", Help: "the words of the command line to share out"},
}

// positionals reads the command's usage line, such as "plan [PILOT|NETWORK]" or "sample NETWORK --rate R".
func (f function) positionals() (list []argument) {
	words := strings.Fields(f.Use)
	for i, word := range words {
		if i == 0 || word != strings.ToUpper(word) || word == "--" || words[i-1] != "--" && words[i-1][0] == '-' {
			continue
		}
		name, _, _ := strings.Cut(strings.ToLower(strings.Trim(word, "[]…")), "|")
		a := cmp.Or(positionalKinds[name], argument{Kind: "data", Help: "the ties: a table, matrix, graph, sample or path"})
		a.Name, a.Positional, a.Optional = name, true, word[0] == '['
		list = append(list, a)
	}
	return list
}

// flags lists the command's own flags, and then those that all commands share.
func (f function) flags() (list []argument) {
	add := func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		placeholder, help := pflag.UnquoteUsage(flag)
		a := argument{Name: flag.Name, Kind: flag.Value.Type(), Help: help, Optional: true}
		if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue) {
			a.Help += " (default " + strings.Trim(flag.DefValue, "[]") + ")"
		}
		switch {
		case flag.Name == "output" || strings.HasPrefix(help, "also write"):
			a.Kind = "path"
		case placeholder == "file":
			a.Kind, a.Help = "data", dataHelp.Replace(a.Help)
		}
		a.Help = cmp.Or(sharedHelp[flag.Name], a.Help)
		list = append(list, a)
	}
	f.LocalFlags().VisitAll(add)
	f.InheritedFlags().VisitAll(add)
	return list
}

// dataHelp rewords the help of a flag that takes a file. Such an argument takes one table.
var dataHelp = strings.NewReplacer("file", "table", "; may be repeated", "")

// sharedHelp replaces the help that speaks of standard output.
var sharedHelp = map[string]string{
	"output": "write the result to this path instead of returning it",
	"format": "the format of `output`, where its name does not say",
}

// arguments lists all that the function takes in a language.
func (f function) arguments(l language) []argument {
	all := slices.Concat(f.Before, f.positionals(), f.After, f.flags())
	return slices.DeleteFunc(all, func(a argument) bool { return a.Only != "" && a.Only != l.name })
}
