//go:build !purego

package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

func vectorSets() []instructionSet {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := instructionSet{
		"AVX2", gatherAVX2, tileAVX2, combineAVX2, scatterAVX2, addRampAVX2, onTreeBytes(addTreesAVX2),
		lanesAVX2, addRowsAVX2, largestGapAVX2, signedDotFMA,
	}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ || !cpu.X86.HasAVX512BW {
		return []instructionSet{avx2}
	}
	return []instructionSet{{
		"AVX-512", gatherAVX512, tileAVX512, combineAVX512, scatterAVX512, addRampAVX512, onTreeBytes(addTreesAVX512),
		lanesAVX512, addRowsAVX512, largestGapAVX512, signedDotFMA,
	}, avx2}
}

// The assembly relies on this size.
var _ [192]byte = [unsafe.Sizeof(SmallTree{})]byte{}

// onTreeBytes passes trees as bytes, since the generator does not know their type.
func onTreeBytes(add func(dst []float32, columns, trees []uint8, count int)) func([]float32, []uint8, []SmallTree) {
	return func(dst []float32, columns []uint8, trees []SmallTree) {
		bytes := len(trees) * int(unsafe.Sizeof(SmallTree{}))
		add(dst, columns, unsafe.Slice((*uint8)(unsafe.Pointer(unsafe.SliceData(trees))), bytes), len(trees))
	}
}

// These call the assembly directly, which keeps the lanes on the stack.

func lanesAVX2(x []float64, rows *[4][]float64) (lanes [32]float64) {
	fourDotsAVX2(&lanes, x, rows[0], rows[1], rows[2], rows[3])
	return lanes
}

func lanesAVX512(x []float64, rows *[4][]float64) (lanes [32]float64) {
	fourDotsAVX512(&lanes, x, rows[0], rows[1], rows[2], rows[3])
	return lanes
}
