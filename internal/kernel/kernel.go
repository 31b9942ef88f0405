// Package kernel holds the hot loops, most in float32: sparse times block, tall-skinny
// products, pair scoring and tree inference. Each has a portable twin, and AVX2, AVX-512 and
// NEON versions chosen at start-up. Results never depend on the number of workers.
package kernel

//go:generate go run -C asmgen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg kernel

// Line is the number of float32s in a cache line. Kernels work on whole lines.
const Line = 16

// tileRows is the number of rows that one call of tile computes.
const tileRows = 8

// What a kernel does with a product.
const (
	overwrite = iota
	accumulate
	keepMax // every line of the product is folded into the first line of c
)

// instructionSet is one implementation of the kernels; portable.go defines what they do.
type instructionSet struct {
	name       string
	gather     func(dst []float32, dstStride int, src []float32, srcStride int, offsets []int, index []int32, ahead, mode int)
	tile       func(c []float32, cStride int, a []float32, aRow, aStep int, b []float32, bStride, depth, lines, mode int)
	combine    func(dst, x, y []float32, keep, ofX, ofY float32)
	scatter    func(dst, src []float32, index []int32)
	addRamp    func(dst []float32, column []uint8, floor, slope float32)
	addTrees   func(dst []float32, columns []uint8, trees []SmallTree)
	fourDots   func(x []float64, rows *[4][]float64) [32]float64
	addRows    func(dst, weights, rows []float64, stride int)
	largestGap func(x, y []uint16) uint16
	signedDot  func(x, y []float32, positive int) float32
}

// supported lists the sets that this processor runs, the fastest first.
var supported = append(vectorSets(), portable)

var active = supported[0]

// Pad rounds n up to whole lines.
func Pad(n int) int { return (n + Line - 1) / Line * Line }
