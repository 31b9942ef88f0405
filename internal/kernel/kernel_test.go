package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// eachSet runs a test on seeded random shapes under every instruction set that
// this processor has, the portable one included, against float64 products.
func eachSet(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	t.Helper()
	defer func(was instructionSet) { active = was }(active)
	for _, active = range supported {
		t.Run(active.name, func(t *testing.T) {
			for seed := range uint64(25) {
				test(t, rand.New(rand.NewPCG(seed, 0)))
			}
		})
	}
}

func random(rng *rand.Rand, rows, cols int) Matrix {
	m := NewMatrix(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = float32(rng.NormFloat64())
		}
	}
	return m
}

func product(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

func same(t *testing.T, what string, got, want mat.Matrix) {
	t.Helper()
	if !mat.EqualApprox(got, want, 2e-4) {
		t.Fatalf("%s differs from the float64 result", what)
	}
}

func TestDenseProducts(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		rows, depth, cols := 1+rng.IntN(1<<rng.IntN(14)), 1+rng.IntN(40), 1+rng.IntN(40)
		a, b, c := random(rng, rows, depth), random(rng, depth, cols), random(rng, rows, cols)
		want := product(a.Dense(), b.Dense())
		same(t, "Cross", Cross(2, a, c), product(a.Dense().T(), c.Dense()))
		if !mat.Equal(Cross(1, a, c), Cross(3, a, c)) {
			t.Fatal("Cross depends on the workers")
		}
		Mul(2, c, a, b)
		same(t, "Mul", c.Dense(), want)
		MulAdd(2, c, a, b)
		want.Scale(2, want)
		same(t, "MulAdd", c.Dense(), want)
		other := random(rng, rows, cols)
		Combine(2, -1, c, 3, other, -2, other)
		want.Sub(other.Dense(), want)
		same(t, "Combine", c.Dense(), want)
		square := random(rng, depth, depth)
		want = product(a.Dense(), square.Dense())
		Transform(2, a, square)
		same(t, "Transform", a.Dense(), want)
	})
}

func TestSparseProduct(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		rows, cols := 1+rng.IntN(3000), 1+rng.IntN(60)
		dense, lists := mat.NewDense(rows, cols, nil), make([][]int32, rows)
		for i := range lists {
			for _, j := range rng.Perm(cols)[:rng.IntN(cols+1)*rng.IntN(2)] {
				lists[i] = append(lists[i], int32(j))
				dense.Set(i, j, 1)
			}
		}
		p := NewPattern(2, rows, cols, func(i int) int { return len(lists[i]) }, func(dst []int32, i int) { copy(dst, lists[i]) })
		x := random(rng, cols, 1+rng.IntN(40))
		y := random(rng, rows, x.Cols)
		p.Mul(2, y, x)
		want := product(dense, x.Dense())
		same(t, "Mul", y.Dense(), want)
		p.Transpose().Transpose().MulAdd(2, y, x)
		want.Scale(2, want)
		same(t, "MulAdd", y.Dense(), want)
	})
}

func TestPairScoring(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		x := random(rng, 1+rng.IntN(50), 1+rng.IntN(40))
		nodes := make([]int32, x.Rows)
		for i := range nodes {
			nodes[i] = int32(i)
		}
		var rows, cols, scratch Matrix
		rows.Pick(x, nodes)
		cols.PickTransposed(x, nodes)
		positive := rng.IntN(x.Cols + 1)
		for i := range rows.Rows {
			for k := positive; k < x.Cols; k++ {
				rows.Row(i)[k] *= -1
			}
		}
		scores, peaks := NewMatrix(x.Rows, x.Rows), make([]float64, x.Rows)
		Mul(1, scores, rows, cols)
		same(t, "scores", scores.Dense(), product(rows.Dense(), x.Dense().T()))
		RowPeaks(peaks, rows, cols, &scratch)
		for i := range x.Rows {
			if peaks[i] != float64(slices.Max(scores.Row(i))) {
				t.Fatal("RowPeaks is not the maximum of Mul")
			}
			for j, score := range scores.Row(i) {
				if dot := SignedDot(x.Row(i), x.Row(j), positive); dot != score || math.IsNaN(float64(dot)) {
					t.Fatalf("SignedDot is %v, Mul %v", dot, score)
				}
			}
		}
	})
}

func BenchmarkKernels(b *testing.B) {
	defer func(was instructionSet) { active = was }(active)
	rng := rand.New(rand.NewPCG(1, 1))
	tall, out, square, wide := random(rng, 100000, 32), NewMatrix(100000, 32), random(rng, 32, 32), random(rng, 32, 512)
	sparse := NewPattern(1, tall.Rows, tall.Rows, func(int) int { return 20 }, func(dst []int32, _ int) {
		for i := range dst {
			dst[i] = rng.Int32N(int32(tall.Rows))
		}
	})
	peaks, scratch := make([]float64, 512), Matrix{}
	for _, active = range supported {
		for name, call := range map[string]func(){
			"sparse": func() { sparse.Mul(1, out, tall) },
			"tall":   func() { Mul(1, out, tall, square) },
			"cross":  func() { Cross(1, tall, tall) },
			"peaks":  func() { RowPeaks(peaks, tall.Span(0, 512), wide, &scratch) },
		} {
			b.Run(name+"/"+active.name, func(b *testing.B) {
				for b.Loop() {
					call()
				}
			})
		}
	}
}

func TestScatter(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		dst, source := random(rng, 9, Line), random(rng, 1+rng.IntN(40), Line)
		want, index := dst.Dense(), make([]int32, source.Rows)
		for i := range index {
			index[i] = rng.Int32N(9)
			floats.Add(want.RawRowView(int(index[i])), source.Dense().RawRowView(i))
		}
		Scatter(dst, source, index)
		same(t, "Scatter", dst.Dense(), want)
	})
}

func TestTreesAndRamps(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		block, trees := make([]uint8, 5*BlockRows), make([]SmallTree, 7)
		for i := range block {
			block[i] = uint8(rng.Uint32())
		}
		var got, want [BlockRows]float32
		for i := range trees {
			tree := &trees[i]
			copy(tree.Values[:], random(rng, 1, Line).Data)
			for tree.Count = 0; tree.Count < int64(min(15, 3*i)); tree.Count++ {
				tree.Splits[tree.Count] = Split{Offset: BlockRows * rng.Int32N(5), Leaf: uint8(rng.Int64N(tree.Count + 1)), Threshold: uint8(rng.Uint32())}
			}
			for row := range want {
				leaf := uint8(0)
				for s, split := range tree.Splits[:tree.Count] {
					if leaf == split.Leaf && block[int(split.Offset)+row] > split.Threshold {
						leaf = uint8(s + 1)
					}
				}
				want[row] += tree.Values[leaf]
			}
		}
		AddTrees(&got, block, trees)
		AddRamp(&got, block, 100, 0.25)
		for row := range want {
			if want[row] += float32(max(0, int(block[row])-100)) / 4; got[row] != want[row] {
				t.Fatalf("row %d is %v, want %v", row, got[row], want[row])
			}
		}
	})
}

func TestFourDotsAndSymmetricProduct(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		n := 4 + rng.IntN(1<<rng.IntN(9))
		a, square := random(rng, n, n), NewMatrix(n, n)
		a.Mirror(2)
		dense := a.Dense()
		want := product(dense, dense.T())
		if err := MulSymmetric(t.Context(), 2, square, a, a); err != nil {
			t.Fatal(err)
		}
		same(t, "MulSymmetric", square.Dense(), want)
		dots := FourDots(dense.RawRowView(0), &[4][]float64{dense.RawRowView(0), dense.RawRowView(1), dense.RawRowView(2), dense.RawRowView(3)})
		if !floats.EqualApprox(dots[:], want.RawRowView(0)[:4], 1e-12) {
			t.Fatal("FourDots differs from the float64 result")
		}
	})
}

func TestLargestGap(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		x, y, want := make([]uint16, 96), make([]uint16, 96), 0.0
		for i := range x {
			x[i], y[i] = uint16(rng.IntN(1<<15)), uint16(rng.IntN(1<<15))
			want = max(want, math.Abs(float64(x[i])-float64(y[i])))
		}
		if got := LargestGap(x, y); float64(got) != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestAddRows(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		width, count := RowBlock*(1+rng.IntN(3)), 1+rng.IntN(40)
		rows, weights, dst := random(rng, count, width+rng.IntN(9)).Dense(), random(rng, 1, count).Dense(), random(rng, 1, width).Dense()
		want := product(weights, rows.Slice(0, count, 0, width))
		want.Add(want, dst)
		AddRows(dst.RawRowView(0), weights.RawRowView(0), rows.RawMatrix().Data, rows.RawMatrix().Stride)
		if !mat.EqualApprox(dst, want, 1e-12) {
			t.Fatal("AddRows differs from the dense product")
		}
	})
}
