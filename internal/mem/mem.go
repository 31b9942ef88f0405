// Package mem allocates the large arrays that are read at random, and says how much memory the process holds.
package mem

import (
	"runtime"
	"runtime/metrics"
	"unsafe"
)

const hugePage = 2 << 20

// Make is make([]T, n) for a T without pointers. It asks for huge pages where
// the array is large, which saves most page faults and address translations.
func Make[T any](n int) []T {
	size := n * int(unsafe.Sizeof(*new(T)))
	if size < 2*hugePage {
		return make([]T, n)
	}
	// The collector would start only after the allocation, when the limit has been passed.
	if stats := read(); stats.held-stats.free+int64(size) > stats.limit {
		runtime.GC()
	}
	values := make([]T, n)
	adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	return values
}

// Held returns the bytes that the Go runtime has taken from the system and not given back.
func Held() int64 { return read().held }

type stats struct{ held, free, limit int64 }

func read() stats {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/gc/gomemlimit:bytes"},
	}
	metrics.Read(samples)
	bytes := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	return stats{held: bytes(0) - bytes(1), free: bytes(2), limit: bytes(3)}
}
