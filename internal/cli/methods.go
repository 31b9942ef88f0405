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

// methodFlags are the settings of link methods.
type methodFlags struct{ method.Options }

func (f *methodFlags) addFlags(command *cobra.Command) {
	command.Flags().IntVar(&f.Rank, "rank", 0, "rank of a low-rank method (default: by cross-validation)")
	command.Flags().BoolVar(&f.IgnoreAttributes, "no-attributes", false, "do not use the roster's attributes")
}

// methods returns the named methods, and refuses settings that none of them uses.
func (f *methodFlags) methods(command *cobra.Command, names ...string) ([]link.Method, error) {
	if err := checkPositive(command, "rank"); err != nil {
		return nil, err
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
