package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// twinCall calls one kernel on inputs that grow with size. It returns all the memory that the kernel
// might write, margins included, and the number of elements worked on. Inputs are small whole numbers,
// so no sum is rounded and every instruction set must give the same bits.
type twinCall func(set instructionSet, rng *rand.Rand, size int) (written []float64, elements int)

func wholes[T float32 | float64 | uint8 | uint16 | int32](rng *rand.Rand, n, from, below int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(from + rng.IntN(below-from))
	}
	return values
}

func small(rng *rand.Rand, n int) []float32 { return wholes[float32](rng, n, -9, 10) }

func widen(values []float32) (wide []float64) {
	for _, x := range values {
		wide = append(wide, float64(x))
	}
	return wide
}

var twinCalls = map[string]twinCall{
	"gather": func(set instructionSet, rng *rand.Rand, size int) ([]float64, int) {
		const sources, ahead = 50, 3
		offsets := []int{5}
		for row := range size {
			offsets = append(offsets, offsets[row]+rng.IntN(41))
		}
		dst, index := small(rng, (size+1)*2*Line), wholes[int32](rng, offsets[size]+ahead, 0, sources)
		set.gather(dst, 2*Line, small(rng, sources*3*Line), 3*Line, offsets, index, ahead, rng.IntN(keepMax))
		return widen(dst), (offsets[size] - offsets[0]) * Line
	},
	"tile": func(set instructionSet, rng *rand.Rand, depth int) ([]float64, int) {
		lines, aRow, aStep := 1+rng.IntN(3), depth+1, 1
		if rng.IntN(2) == 0 {
			aRow, aStep = 1, tileRows
		}
		c, a, b := small(rng, (tileRows+1)*4*Line), small(rng, tileRows*(depth+1)), small(rng, depth*5*Line)
		set.tile(c, 4*Line, a, aRow, aStep, b, 5*Line, depth, lines, rng.IntN(keepMax+1))
		return widen(c), tileRows * depth * lines * Line
	},
	"combine": func(set instructionSet, rng *rand.Rand, lines int) ([]float64, int) {
		dst, n := small(rng, (lines+1)*Line), lines*Line
		set.combine(dst[:n], small(rng, n), small(rng, n), 2, -3, 0.5)
		return widen(dst), n
	},
	"scatter": func(set instructionSet, rng *rand.Rand, lines int) ([]float64, int) {
		dst := small(rng, 10*Line)
		set.scatter(dst, small(rng, lines*Line), wholes[int32](rng, lines, 0, 9))
		return widen(dst), lines * Line
	},
	"addRamp": func(set instructionSet, rng *rand.Rand, lines int) ([]float64, int) {
		dst, n := small(rng, (lines+1)*Line), lines*Line
		set.addRamp(dst[:n], wholes[uint8](rng, n, 0, 256), float32(rng.IntN(256)), -0.25)
		return widen(dst), n
	},
	"addTrees": func(set instructionSet, rng *rand.Rand, count int) ([]float64, int) {
		const features = 5
		dst, trees, splits := small(rng, BlockRows+Line), make([]SmallTree, count), 0
		for i := range trees {
			tree := &trees[i]
			copy(tree.Values[:], random(rng, 1, Line).Data) // these are added in one order, and fill all four bytes
			tree.Count = rng.Int64N(SmallTreeLeaves)
			for s := range tree.Splits[:tree.Count] {
				tree.Splits[s] = Split{
					Offset: BlockRows * rng.Int32N(features), Leaf: uint8(rng.IntN(s + 1)), Threshold: uint8(rng.Uint32()),
				}
				splits++
			}
		}
		set.addTrees(dst[:BlockRows], wholes[uint8](rng, features*BlockRows, 0, 256), trees)
		return widen(dst), splits * BlockRows
	},
	"fourDots": func(set instructionSet, rng *rand.Rand, lines int) ([]float64, int) {
		var rows [4][]float64
		for r := range rows {
			rows[r] = wholes[float64](rng, 8*lines, -9, 10)
		}
		lanes := set.fourDots(wholes[float64](rng, 8*lines, -9, 10), &rows)
		return lanes[:], 4 * 8 * lines
	},
	"addRows": func(set instructionSet, rng *rand.Rand, count int) ([]float64, int) {
		dst, stride := wholes[float64](rng, RowBlock+8, -9, 10), RowBlock+rng.IntN(9)
		set.addRows(dst, wholes[float64](rng, count, -9, 10), wholes[float64](rng, count*stride, -9, 10), stride)
		return dst, count * RowBlock
	},
	"largestGap": func(set instructionSet, rng *rand.Rand, lines int) ([]float64, int) {
		n := 32 * lines
		return []float64{float64(set.largestGap(wholes[uint16](rng, n, 0, 1<<15), wholes[uint16](rng, n, 0, 1<<15)))}, n
	},
	"signedDot": func(set instructionSet, rng *rand.Rand, n int) ([]float64, int) {
		return []float64{float64(set.signedDot(small(rng, n), small(rng, n), rng.IntN(n+1)))}, n
	},
}

func TestKernelsEqualTheirPortableTwins(t *testing.T) {
	for _, set := range vectorSets() {
		for name, call := range twinCalls {
			t.Run(name+"/"+set.name, func(t *testing.T) {
				for seed := range uint64(120) {
					size := int(seed % 20)
					got, _ := call(set, rand.New(rand.NewPCG(seed, 0)), size)
					want, _ := call(portable, rand.New(rand.NewPCG(seed, 0)), size)
					if !slices.Equal(got, want) {
						t.Fatalf("seed %d: got %v, want %v", seed, got, want)
					}
				}
			})
		}
	}
}

// BenchmarkInstructions gives .ci/arm64 one call of each kernel to trace, and its number of elements.
func BenchmarkInstructions(b *testing.B) {
	for name, call := range twinCalls {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, set := range supported {
					_, elements := call(set, rand.New(rand.NewPCG(1, 0)), 32)
					b.ReportMetric(float64(elements), "elements")
				}
			}
		})
	}
}
