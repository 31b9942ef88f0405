package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/link"
	"github.com/unsample/unsample/link/method"
)

func methodsHelp() string {
	var help strings.Builder
	help.WriteString("Methods:")
	for _, entry := range method.Table() {
		fmt.Fprintf(&help, "\n  %-8s %s", entry.Name, entry.About)
	}
	return help.String()
}

func completeMethods(command *cobra.Command) {
	var names []string
	for _, entry := range method.Table() {
		names = append(names, entry.Name)
	}
	complete(command, "method", names...)
}

// methodFlags are the settings of link methods.
type methodFlags struct{ method.Options }

func (f *methodFlags) addFlags(command *cobra.Command) {
	command.Flags().IntVar(&f.Rank, "rank", 0, "rank of se or rdpg, or blocks of sbm (default: by cross-validation)")
	command.Flags().DurationVar(&f.TimeLimit, "time-limit", method.DefaultTimeLimit,
		"time budget of one fit of mc, ergm or rdpg")
	command.Flags().BoolVar(&f.IgnoreAttributes, "no-attributes", false, "do not use the roster's attributes")
}

// methods returns the named methods, and refuses settings that none of them uses.
func (f *methodFlags) methods(command *cobra.Command, names ...string) ([]link.Method, error) {
	if err := checkPositive(command, "rank"); err != nil {
		return nil, err
	}
	if f.TimeLimit <= 0 {
		return nil, usagef("--time-limit is %v; give a time such as 30s or 5m", f.TimeLimit)
	}
	var methods []link.Method
	usesRank := false
	for _, name := range names {
		entry, err := method.Find(strings.TrimSpace(name))
		if err != nil {
			return nil, asUsage(err)
		}
		methods, usesRank = append(methods, entry.New(f.Options)), usesRank || entry.HasRank
	}
	if len(methods) == 0 {
		return nil, usagef("--method names no method")
	}
	if f.Rank != 0 && !usesRank {
		return nil, usagef("method %s has no rank; leave --rank out, or use --method se", strings.Join(names, ","))
	}
	return methods, nil
}

// modelFlags name a sample and one link method.
type modelFlags struct {
	source   sourceFlags
	settings methodFlags
	method   string
}

func (f *modelFlags) addFlags(command *cobra.Command) {
	command.Flags().StringVar(&f.method, "method", method.Default, "link method; \"unsample predict --help\" lists them")
	completeMethods(command)
	f.settings.addFlags(command)
	f.source.addFlags(command)
}

func (f *modelFlags) chosen(command *cobra.Command) (link.Method, error) {
	methods, err := f.settings.methods(command, f.method)
	if err != nil {
		return nil, err
	}
	return methods[0], nil
}

// describeFit prints the summary of a fit.
func (a *app) describeFit(chosen link.Method, models []*link.Model) {
	if !link.SharesFit(chosen, len(models)) {
		a.console.sayf("Method %s was fitted to each group by itself; the default trains one model on them all.",
			chosen.Name())
		return
	}
	for _, line := range models[0].Info.Summary {
		a.console.sayf("%s", line)
	}
}
