package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The layout of kernel.SmallTree.
const (
	blockRows                       = 256
	splitsAt, countAt, treeBytes    = 64, 184, 192
	leafAt, thresholdAt, splitBytes = 4, 5, 8
)

func addRamp(set isa) {
	set.begin("addRamp", "func(dst []float32, column []uint8, floor, slope float32)")
	dst, column, count := base("dst"), base("column"), length("dst")
	floor, slope, zero := set.broadcast("floor"), set.broadcast("slope"), set.zeros(1)[0]
	SHRQ(Imm(4), count)
	repeat("line", count, func() {
		for v := range set.vectors {
			x, to := set.vector(), Mem{Base: dst, Disp: v * set.vectorBytes()}
			VPMOVZXBD(Mem{Base: column, Disp: v * set.vectorBytes() / 4}, x)
			VCVTDQ2PS(x, x)
			VSUBPS(floor, x, x)
			VMAXPS(zero, x, x)
			VFMADD213PS(to, slope, x)
			VMOVUPS(x, to)
		}
		ADDQ(Imm(64), dst)
		ADDQ(Imm(16), column)
	})
	end()
}

// addTrees holds the leaves of four vectors of rows in registers while it goes through a tree's splits.
func addTrees(set isa) {
	set.begin("addTrees", "func(dst []float32, columns []uint8, trees []uint8, count int)")
	const held = 4
	dst, columns, tree, spilled := base("dst"), base("columns"), base("trees"), AllocLocal(blockRows)
	one, scratch, lanes := set.vector(), XMM(), GP32()
	MOVL(U32(1), lanes)
	VMOVD(lanes, scratch)
	VPBROADCASTB(scratch, one)

	repeat("tree", integer("count"), func() {
		for first := 0; first < blockRows; first += held * set.vectorBytes() {
			leaves, next := set.zeros(held), set.zeros(1)[0]
			split, count := GP64(), GP64()
			LEAQ(Mem{Base: tree, Disp: splitsAt}, split)
			MOVQ(Mem{Base: tree, Disp: countAt}, count)
			repeat(fmt.Sprint("split", first), count, func() {
				offset, leaf, threshold := GP64(), set.vector(), set.vector()
				MOVLQZX(Mem{Base: split}, offset)
				VPBROADCASTB(Mem{Base: split, Disp: leafAt}, leaf)
				VPBROADCASTB(Mem{Base: split, Disp: thresholdAt}, threshold)
				VPADDB(one, next, next)
				for v, at := range leaves {
					set.route(at, leaf, threshold, next, Mem{Base: columns, Index: offset, Scale: 1, Disp: first + v*set.vectorBytes()})
				}
				ADDQ(Imm(splitBytes), split)
			})
			for v, at := range leaves {
				VMOVUPS(at, spilled.Offset(first+v*set.vectorBytes()))
			}
		}
		values := make([]VecVirtual, set.vectors)
		for v := range values {
			values[v] = set.vector()
			VMOVUPS(Mem{Base: tree, Disp: v * set.vectorBytes()}, values[v])
		}
		for row := 0; row < blockRows; row += set.vectorBytes() / 4 {
			leaf, value, to := set.vector(), set.vector(), Mem{Base: dst, Disp: 4 * row}
			VPMOVZXBD(spilled.Offset(row), leaf)
			VPERMPS(values[0], leaf, value)
			if set.vectors == 2 {
				upper := set.vector()
				VPERMPS(values[1], leaf, upper)
				VPSLLD(Imm(28), leaf, leaf)
				VBLENDVPS(leaf, upper, value, value)
			}
			VADDPS(to, value, value)
			VMOVUPS(value, to)
		}
		ADDQ(U32(treeBytes), tree)
	})
	end()
}

// route moves to leaf next the rows that are at leaf and whose feature x is above threshold.
func (set isa) route(at, leaf, threshold, next VecVirtual, x Mem) {
	if set.vectors == 1 {
		const less = 1
		moves := K()
		VPCMPEQB(leaf, at, moves)
		VPCMPUB(Imm(less), x, threshold, moves, moves)
		VPBLENDMB(next, at, moves, at)
		return
	}
	// Leaves only ever rise, so a maximum does the blend.
	stays, moves := set.vector(), set.vector()
	VPMAXUB(x, threshold, stays)
	VPCMPEQB(threshold, stays, stays)
	VPCMPEQB(leaf, at, moves)
	VPANDN(moves, stays, moves)
	VPAND(next, moves, moves)
	VPMAXUB(moves, at, at)
}
