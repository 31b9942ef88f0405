package mem

import "golang.org/x/sys/unix"

func adviseHugePages(block []byte) {
	_ = unix.Madvise(block, unix.MADV_HUGEPAGE) // only a hint
}
