package cli

import "github.com/spf13/cobra"

// bridgeCommands are hidden: the Python and R packages use them.
func (a *app) bridgeCommands() []*cobra.Command { return nil }
