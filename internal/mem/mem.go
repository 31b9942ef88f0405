// Package mem allocates the large arrays that are read at random.
package mem

import "unsafe"

const hugePage = 2 << 20

// Make is make([]T, n) for a T without pointers. It asks for huge pages where
// the array is large, which saves most page faults and address translations.
func Make[T any](n int) []T {
	values := make([]T, n)
	if n > 0 {
		if size := n * int(unsafe.Sizeof(values[0])); size >= 2*hugePage {
			adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
		}
	}
	return values
}
