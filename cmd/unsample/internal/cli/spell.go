package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/unsample/unsample/run"
)

// spelling rewrites the options and commands that the library's messages name as they are typed here.
type spelling struct{ root *cobra.Command }

func (s spelling) of(message string) string {
	return run.Respell(message, func(name, value string) string {
		switch {
		case strings.HasPrefix(name, s.root.Name()+" "):
			return `"` + name + `"`
		case !hasFlag(s.root, name):
			return ""
		}
		return strings.TrimSpace("--" + name + " " + value)
	})
}

func (s spelling) ofAll(messages []string) []string {
	spelt := make([]string, len(messages))
	for i, message := range messages {
		spelt[i] = s.of(message)
	}
	return spelt
}

func hasFlag(command *cobra.Command, name string) bool {
	for _, sub := range command.Commands() {
		if hasFlag(sub, name) {
			return true
		}
	}
	return command.Flag(name) != nil
}
