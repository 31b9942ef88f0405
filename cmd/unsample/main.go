// Command unsample tells what a sampled network leaves unseen.
package main

import (
	"os"

	"github.com/unsample/unsample/cmd/unsample/internal/cli"
)

func main() { os.Exit(cli.Main()) }
