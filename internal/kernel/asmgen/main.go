// Command asmgen writes the kernels' assembly. It is a module of its own so
// that avo stays out of the main one. Run "go generate ./internal/kernel".
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set, in which a line of 16 float32s fills some vectors.
type isa struct {
	name    string
	vectors int
	vector  func() VecVirtual
}

func (set isa) vectorBytes() int { return 64 / set.vectors }

func (set isa) begin(name, signature string) {
	TEXT(name+set.name, NOSPLIT, signature)
	Pragma("noescape")
}

func (set isa) zeros(n int) []VecVirtual {
	vectors := make([]VecVirtual, n)
	for i := range vectors {
		vectors[i] = set.vector()
		VXORPS(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

func (set isa) broadcast(name string) VecVirtual {
	vector := set.vector()
	VBROADCASTSS(Load(Param(name), XMM()), vector)
	return vector
}

func integer(name string) Register { return Load(Param(name), GP64()) }
func base(name string) Register    { return Load(Param(name).Base(), GP64()) }
func length(name string) Register  { return Load(Param(name).Len(), GP64()) }

// stride loads a count of float32s as bytes.
func stride(name string) Register {
	r := integer(name)
	SHLQ(Imm(2), r)
	return r
}

func clone(r Register) Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

// repeat runs body count times, using count up; count may be zero.
func repeat(label string, count Register, body func()) {
	TESTQ(count, count)
	JZ(LabelRef(label + "_done"))
	Label(label)
	body()
	DECQ(count)
	JNZ(LabelRef(label))
	Label(label + "_done")
}

func end() {
	VZEROUPPER()
	RET()
}

func main() {
	ConstraintExpr("amd64,!purego")
	for _, set := range []isa{{"AVX2", 2, YMM}, {"AVX512", 1, ZMM}} {
		gather(set)
		tile(set)
		combine(set)
		scatter(set)
		addRows(set)
		largestGap(set)
		fourDots(set)
		addRamp(set)
		addTrees(set)
	}
	signedDot()
	Generate()
}
