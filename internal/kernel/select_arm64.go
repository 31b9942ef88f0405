//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func vectorSets() []instructionSet {
	if !cpu.ARM64.HasASIMD {
		return nil
	}
	return []instructionSet{{
		"NEON", gatherNEON, tileNEON, combineNEON, scatterNEON, addRampNEON, addTreesNEON,
		fourDotsNEON, addRowsNEON, largestGapNEON, signedDotNEON,
	}}
}

//go:noescape
func gatherNEON(dst []float32, dstStride int, src []float32, srcStride int, offsets []int, index []int32, ahead, mode int)

//go:noescape
func tileNEON(c []float32, cStride int, a []float32, aRow, aStep int, b []float32, bStride, depth, lines, mode int)

//go:noescape
func combineNEON(dst, x, y []float32, keep, ofX, ofY float32)

//go:noescape
func scatterNEON(dst, src []float32, index []int32)

//go:noescape
func addRampNEON(dst []float32, column []uint8, floor, slope float32)

//go:noescape
func addTreesNEON(dst []float32, columns []uint8, trees []SmallTree)

//go:noescape
func fourDotsNEON(x []float64, rows *[4][]float64) (lanes [32]float64)

//go:noescape
func addRowsNEON(dst, weights, rows []float64, stride int)

//go:noescape
func largestGapNEON(x, y []uint16) uint16

//go:noescape
func signedDotNEON(x, y []float32, positive int) float32
