package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const tileRows = 8

// tile keeps eight vectors of sums in registers: all eight rows of a line in
// AVX-512, and four rows at a time in AVX2.
func tile(set isa) {
	set.begin("tile", "func(c []float32, cStride int, a []float32, aRow, aStep int, b []float32, bStride, depth, lines, mode int)")
	rows := tileRows / set.vectors
	aRow, aStep, bStride := stride("aRow"), stride("aStep"), stride("bStride")
	threeRows := GP64()
	LEAQ(Mem{Base: aRow, Index: aRow, Scale: 2}, threeRows)
	column := GP64()
	XORQ(column, column)

	// from returns the address of the given row of a matrix parameter.
	from := func(matrix string, rowBytes Register, row int) Register {
		address := base(matrix)
		if row > 0 {
			LEAQ(Mem{Base: address, Index: rowBytes, Scale: uint8(row)}, address)
		}
		return address
	}
	repeat("line", integer("lines"), func() {
		for first := 0; first < tileRows; first += rows {
			label := func(name string) string { return fmt.Sprint(name, first) }
			sums := set.zeros(tileRows)
			var quads []Register
			for row := 0; row < rows; row += 4 {
				quads = append(quads, from("a", aRow, first+row))
			}
			b := base("b")
			ADDQ(column, b)
			repeat(label("step"), integer("depth"), func() {
				line := make([]VecVirtual, set.vectors)
				for v := range line {
					line[v] = set.vector()
					VMOVUPS(Mem{Base: b, Disp: v * set.vectorBytes()}, line[v])
				}
				for q, a := range quads {
					for row, factor := range []Mem{{Base: a}, {Base: a, Index: aRow, Scale: 1}, {Base: a, Index: aRow, Scale: 2}, {Base: a, Index: threeRows, Scale: 1}} {
						spread := set.vector()
						VBROADCASTSS(factor, spread)
						for v := range line {
							VFMADD231PS(spread, line[v], sums[(4*q+row)*set.vectors+v])
						}
					}
					ADDQ(aStep, a)
				}
				ADDQ(bStride, b)
			})

			cStride := stride("cStride")
			c := from("c", cStride, first)
			each := func(do func(cell Mem, sum VecVirtual)) {
				row := clone(c)
				for i, sum := range sums {
					do(Mem{Base: row, Disp: i % set.vectors * set.vectorBytes()}, sum)
					if (i+1)%set.vectors == 0 && i+1 < len(sums) {
						ADDQ(cStride, row)
					}
				}
			}
			mode := integer("mode")
			CMPQ(mode, Imm(1))
			JLE(LabelRef(label("product")))
			each(func(cell Mem, sum VecVirtual) { VMAXPS(cell, sum, sum) })
			JMP(LabelRef(label("store")))
			Label(label("product"))
			LEAQ(Mem{Base: c, Index: column, Scale: 1}, c)
			JL(LabelRef(label("store")))
			each(func(cell Mem, sum VecVirtual) { VADDPS(cell, sum, sum) })
			Label(label("store"))
			each(func(cell Mem, sum VecVirtual) { VMOVUPS(sum, cell) })
		}
		ADDQ(Imm(64), column)
	})
	end()
}

func combine(set isa) {
	set.begin("combine", "func(dst, x, y []float32, keep, ofX, ofY float32)")
	dst, x, y, count := base("dst"), base("x"), base("y"), length("dst")
	keep, ofX, ofY := set.broadcast("keep"), set.broadcast("ofX"), set.broadcast("ofY")
	SHRQ(Imm(4), count)
	repeat("line", count, func() {
		for v := range set.vectors {
			at, sum := v*set.vectorBytes(), set.vector()
			VMULPS(Mem{Base: dst, Disp: at}, keep, sum)
			VFMADD231PS(Mem{Base: x, Disp: at}, ofX, sum)
			VFMADD231PS(Mem{Base: y, Disp: at}, ofY, sum)
			VMOVUPS(sum, Mem{Base: dst, Disp: at})
		}
		for _, r := range []Register{dst, x, y} {
			ADDQ(Imm(64), r)
		}
	})
	end()
}

// signedDot sums in the order of tile, so that a pair scores the same alone as in a block.
func signedDot() {
	TEXT("signedDotFMA", NOSPLIT, "func(x, y []float32, positive int) float32")
	Pragma("noescape")
	x, y, negative, positive := base("x"), base("y"), length("x"), integer("positive")
	SUBQ(positive, negative)
	sum := XMM()
	VXORPS(sum, sum, sum)
	run := func(label string, count Register, fuse func(Op, Op, Op)) {
		repeat(label, count, func() {
			factor := XMM()
			VMOVSS(Mem{Base: x}, factor)
			fuse(Mem{Base: y}, factor, sum)
			ADDQ(Imm(4), x)
			ADDQ(Imm(4), y)
		})
	}
	run("plus", positive, func(a, b, c Op) { VFMADD231SS(a, b, c) })
	run("minus", negative, func(a, b, c Op) { VFNMADD231SS(a, b, c) })
	Store(sum, ReturnIndex(0))
	RET()
}

// fourDots works in float64, on a whole number of 8-element lines, and leaves the lanes to be summed.
func fourDots(set isa) {
	set.begin("fourDots", "func(lanes *[32]float64, x, a, b, c, d []float64)")
	x, count, at := base("x"), length("x"), GP64()
	rows, sums := []Register{base("a"), base("b"), base("c"), base("d")}, set.zeros(4*set.vectors)
	XORQ(at, at)
	SHRQ(Imm(3), count)
	repeat("line", count, func() {
		for v := range set.vectors {
			factor := set.vector()
			VMOVUPD(Mem{Base: x, Index: at, Scale: 1, Disp: v * set.vectorBytes()}, factor)
			for r, row := range rows {
				VFMADD231PD(Mem{Base: row, Index: at, Scale: 1, Disp: v * set.vectorBytes()}, factor, sums[r*set.vectors+v])
			}
		}
		ADDQ(Imm(64), at)
	})
	lanes := integer("lanes")
	for i, sum := range sums {
		VMOVUPD(sum, Mem{Base: lanes, Disp: i * set.vectorBytes()})
	}
	end()
}

// largestGap works on whole lines of 32 counts.
func largestGap(set isa) {
	set.begin("largestGap", "func(x, y []uint16) uint16")
	x, y, count, most := base("x"), base("y"), length("x"), set.zeros(set.vectors)
	SHRQ(Imm(5), count)
	repeat("line", count, func() {
		for v := range most {
			gap := set.vector()
			VMOVUPS(Mem{Base: x, Disp: v * set.vectorBytes()}, gap)
			VPSUBW(Mem{Base: y, Disp: v * set.vectorBytes()}, gap, gap)
			VPABSW(gap, gap)
			VPMAXUW(gap, most[v], most[v])
		}
		ADDQ(Imm(64), x)
		ADDQ(Imm(64), y)
	})
	// The horizontal instruction finds a minimum, so it is given the complements.
	lanes, folded, ones, result := AllocLocal(64), XMM(), XMM(), GP32()
	for v := range most {
		VMOVUPS(most[v], lanes.Offset(v*set.vectorBytes()))
	}
	VMOVUPS(lanes, folded)
	for at := 16; at < 64; at += 16 {
		VPMAXUW(lanes.Offset(at), folded, folded)
	}
	VPCMPEQW(ones, ones, ones)
	VPXOR(ones, folded, folded)
	VPHMINPOSUW(folded, folded)
	VMOVD(folded, result)
	NOTL(result)
	Store(result.As16(), ReturnIndex(0))
	end()
}

// addRows works in float64, on four lines.
func addRows(set isa) {
	set.begin("addRows", "func(dst, weights, rows []float64, stride int)")
	dst, weights, rows, step := base("dst"), base("weights"), base("rows"), integer("stride")
	sums := make([]VecVirtual, 4*set.vectors)
	for v := range sums {
		sums[v] = set.vector()
		VMOVUPD(Mem{Base: dst, Disp: v * set.vectorBytes()}, sums[v])
	}
	repeat("row", length("weights"), func() {
		weight := set.vector()
		VBROADCASTSD(Mem{Base: weights}, weight)
		for v, sum := range sums {
			VFMADD231PD(Mem{Base: rows, Disp: v * set.vectorBytes()}, weight, sum)
		}
		ADDQ(Imm(8), weights)
		LEAQ(Mem{Base: rows, Index: step, Scale: 8}, rows)
	})
	for v, sum := range sums {
		VMOVUPD(sum, Mem{Base: dst, Disp: v * set.vectorBytes()})
	}
	end()
}
