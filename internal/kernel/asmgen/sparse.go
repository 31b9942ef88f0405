package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func gather(set isa) {
	set.begin("gather", "func(dst []float32, dstStride int, src []float32, srcStride int, offsets []int, index []int32, ahead, mode int)")
	dst, dstStride, src, srcStride := base("dst"), stride("dstStride"), base("src"), stride("srcStride")
	offsets, rows, index := base("offsets"), length("offsets"), base("index")
	later := integer("ahead")
	LEAQ(Mem{Base: index, Index: later, Scale: 4}, later)
	at, mode := GP64(), integer("mode")
	MOVQ(Mem{Base: offsets}, at)
	DECQ(rows)

	line := func(list Register, step int) Mem {
		offset := GP64()
		MOVLQZX(Mem{Base: list, Index: at, Scale: 4, Disp: 4 * step}, offset)
		IMULQ(srcStride, offset)
		return Mem{Base: src, Index: offset, Scale: 1}
	}
	add := func(sum []VecVirtual, step int) {
		PREFETCHT0(line(later, step))
		from := line(index, step)
		for v := range sum {
			VADDPS(from.Offset(v*set.vectorBytes()), sum[v], sum[v])
		}
	}
	repeat("row", rows, func() {
		ADDQ(Imm(8), offsets)
		last := GP64()
		MOVQ(Mem{Base: offsets}, last)
		DECQ(last)
		// Two sums halve the chain of dependent additions.
		even, odd := set.zeros(set.vectors), set.zeros(set.vectors)
		TESTQ(mode, mode)
		JZ(LabelRef("sum"))
		for v := range even {
			VMOVUPS(Mem{Base: dst, Disp: v * set.vectorBytes()}, even[v])
		}
		Label("sum")
		CMPQ(at, last)
		JGE(LabelRef("rest"))
		Label("two")
		add(even, 0)
		add(odd, 1)
		ADDQ(Imm(2), at)
		CMPQ(at, last)
		JL(LabelRef("two"))
		Label("rest")
		JG(LabelRef("store"))
		add(even, 0)
		INCQ(at)
		Label("store")
		for v := range even {
			VADDPS(odd[v], even[v], even[v])
			VMOVUPS(even[v], Mem{Base: dst, Disp: v * set.vectorBytes()})
		}
		ADDQ(dstStride, dst)
	})
	end()
}

func scatter(set isa) {
	set.begin("scatter", "func(dst, src []float32, index []int32)")
	dst, src, index := base("dst"), base("src"), base("index")
	repeat("line", length("index"), func() {
		offset := GP64()
		MOVLQZX(Mem{Base: index}, offset)
		SHLQ(Imm(6), offset)
		for v := range set.vectors {
			sum, to := set.vector(), Mem{Base: dst, Index: offset, Scale: 1, Disp: v * set.vectorBytes()}
			VMOVUPS(Mem{Base: src, Disp: v * set.vectorBytes()}, sum)
			VADDPS(to, sum, sum)
			VMOVUPS(sum, to)
		}
		ADDQ(Imm(64), src)
		ADDQ(Imm(4), index)
	})
	end()
}
