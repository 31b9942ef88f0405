package cli

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unsample/unsample/netio"
)

// statInput is os.Stat for which "-" is standard input.
func statInput(path string) (fs.FileInfo, error) {
	if path == "-" {
		return os.Stdin.Stat()
	}
	return os.Stat(path)
}

// sameFile reports whether two paths lead to one regular file, or would once it is made.
func sameFile(a, b string) bool {
	infoA, errA := statInput(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
	}
	dirA, nameA := filepath.Split(a)
	dirB, nameB := filepath.Split(b)
	infoA, errA = os.Stat(cmp.Or(dirA, "."))
	infoB, errB = os.Stat(cmp.Or(dirB, "."))
	return errA == nil && errB == nil && os.SameFile(infoA, infoB) && strings.EqualFold(nameA, nameB) // as on macOS
}

// checkOutputs refuses, before any work, outputs that cannot be written or would replace an input or each other.
// The first is the main result's, for which "" means standard output.
func checkOutputs(inputs []string, outputs ...string) error {
	for i, output := range outputs {
		if output == "" && i > 0 {
			continue
		} else if output == "" {
			output = "/dev/stdout" // the shell may have sent it to a file
		} else if err := netio.CheckOutput(output); err != nil {
			return err
		}
		if err := checkDistinct(inputs, output); err != nil {
			return err
		}
		inputs = append(slices.Clip(inputs), output)
	}
	return nil
}

func checkDistinct(inputs []string, outputs ...string) error {
	for _, output := range outputs {
		if slices.ContainsFunc(inputs, func(input string) bool { return input != "" && sameFile(input, output) }) {
			return usagef("writing %s would replace a file that this command also uses; choose another name", output)
		}
	}
	return nil
}
