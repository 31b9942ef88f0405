package netio

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// createScratch creates a file that appears at path only when name is called, so that even a kill leaves nothing behind.
func createScratch(path string, mode fs.FileMode) (file *os.File, name func() error, err error) {
	if _, err := os.Stat("/proc/self/fd"); err != nil {
		return createNamed(path, mode)
	}
	if file, err = os.OpenFile(filepath.Dir(path), os.O_WRONLY|unix.O_TMPFILE, mode); err != nil {
		return createNamed(path, mode) // NFS, for one, has no such files
	}
	return file, func() error {
		return unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", file.Fd()), unix.AT_FDCWD, path,
			unix.AT_SYMLINK_FOLLOW)
	}, nil
}
