//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func vectorSets() []instructionSet {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := instructionSet{"AVX2", gatherAVX2, tileAVX2, combineAVX2, signedDotFMA}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ || !cpu.X86.HasAVX512BW {
		return []instructionSet{avx2}
	}
	return []instructionSet{{"AVX-512", gatherAVX512, tileAVX512, combineAVX512, signedDotFMA}, avx2}
}
