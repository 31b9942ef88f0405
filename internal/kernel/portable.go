package kernel

import "encoding/binary"

var portable = instructionSet{
	"portable", gatherGo, tileGo, combineGo, scatterGo, addRampGo, addTreesGo,
	fourDotsGo, addRowsGo, largestGapGo, signedDotGo,
}

// gatherGo sets each line of dst to the sum of the lines of src that its row
// of the index names. The vector versions prefetch the entry ahead places on,
// which must exist.
func gatherGo(dst []float32, dstStride int, src []float32, srcStride int, offsets []int, index []int32, _, mode int) {
	for row := range len(offsets) - 1 {
		for half := 0; half < Line; half += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			if mode == accumulate {
				x := (*[8]float32)(dst[row*dstStride+half:])
				s0, s1, s2, s3, s4, s5, s6, s7 = x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]
			}
			for _, from := range index[offsets[row]:offsets[row+1]] {
				x := (*[8]float32)(src[int(from)*srcStride+half:])
				s0, s1, s2, s3 = s0+x[0], s1+x[1], s2+x[2], s3+x[3]
				s4, s5, s6, s7 = s4+x[4], s5+x[5], s6+x[6], s7+x[7]
			}
			*(*[8]float32)(dst[row*dstStride+half:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

// tileGo multiplies tileRows rows of a, whose element (i, k) is
// a[i*aRow+k*aStep], by depth rows of b that are lines wide.
func tileGo(c []float32, cStride int, a []float32, aRow, aStep int, b []float32, bStride, depth, lines, mode int) {
	for row := range tileRows {
		for col := 0; col < lines*Line; col += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for k := range depth {
				f, x := a[row*aRow+k*aStep], (*[8]float32)(b[k*bStride+col:])
				s0, s1, s2, s3 = s0+f*x[0], s1+f*x[1], s2+f*x[2], s3+f*x[3]
				s4, s5, s6, s7 = s4+f*x[4], s5+f*x[5], s6+f*x[6], s7+f*x[7]
			}
			for j, sum := range [8]float32{s0, s1, s2, s3, s4, s5, s6, s7} {
				switch mode {
				case overwrite:
					c[row*cStride+col+j] = sum
				case accumulate:
					c[row*cStride+col+j] += sum
				default:
					at := row*cStride + (col+j)%Line
					c[at] = max(c[at], sum)
				}
			}
		}
	}
}

// combineGo sets dst, a whole number of lines, to keep·dst + ofX·x + ofY·y.
func combineGo(dst, x, y []float32, keep, ofX, ofY float32) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		dst[i] = keep*dst[i] + ofX*x[i] + ofY*y[i]
	}
}

// signedDotGo adds the first positive products of x and y and subtracts the rest.
func signedDotGo(x, y []float32, positive int) (sum float32) {
	for k := range positive {
		sum += x[k] * y[k]
	}
	for k := positive; k < len(x); k++ {
		sum -= x[k] * y[k]
	}
	return sum
}

// scatterGo adds line i of src to line index[i] of dst.
func scatterGo(dst, src []float32, index []int32) {
	for i, to := range index {
		sum, line := (*[Line]float32)(dst[int(to)*Line:]), (*[Line]float32)(src[i*Line:])
		for j := range sum {
			sum[j] += line[j]
		}
	}
}

// addRampGo adds slope times the amount by which each byte exceeds floor to dst, a whole number of lines.
func addRampGo(dst []float32, column []uint8, floor, slope float32) {
	for i, x := range column[:len(dst)] {
		dst[i] += slope * max(0, float32(x)-floor)
	}
}

// addTreesGo adds each tree's value for the BlockRows rows of one block to dst.
func addTreesGo(dst []float32, columns []uint8, trees []SmallTree) {
	for t := range trees {
		tree := &trees[t]
		var leaves [BlockRows]uint8
		for step, split := range tree.Splits[:tree.Count] {
			// Eight rows a word: bit 7 of each byte carries the comparisons.
			const ones, high = 0x0101010101010101, 0x8080808080808080
			column := columns[split.Offset:][:BlockRows]
			leaf, room, next := ones*uint64(split.Leaf), ones*uint64(255-split.Threshold), ones*uint64(step+1)
			for i := 0; i < BlockRows; i += 8 {
				x, at := binary.LittleEndian.Uint64(column[i:]), binary.LittleEndian.Uint64(leaves[i:])
				above := x&room | (x|room)&(x&^high+room&^high) // x + room carries out of its byte
				moves := (above & (high - (at ^ leaf)) & high >> 7) * 0xff
				binary.LittleEndian.PutUint64(leaves[i:], at&^moves|next&moves)
			}
		}
		for i, leaf := range leaves {
			dst[i] += tree.Values[leaf%SmallTreeLeaves]
		}
	}
}

// fourDotsGo returns, for each row, eight partial sums of its products with x, whose length is a multiple of 8.
func fourDotsGo(x []float64, rows *[4][]float64) (lanes [32]float64) {
	for r, row := range rows {
		for i, value := range x {
			lanes[8*r+i%8] += value * row[i]
		}
	}
	return lanes
}

func largestGapGo(x, y []uint16) (most uint16) {
	for i, a := range x {
		most = max(most, max(a, y[i])-min(a, y[i]))
	}
	return most
}

// addRowsGo adds to dst, which is one RowBlock, the weighted sum of the rows that start a stride apart.
func addRowsGo(dst, weights, rows []float64, stride int) {
	for at := 0; at < RowBlock; at += 8 {
		d := (*[8]float64)(dst[at:])
		s0, s1, s2, s3, s4, s5, s6, s7 := d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7]
		for j, w := range weights {
			x := (*[8]float64)(rows[j*stride+at:])
			s0, s1, s2, s3 = s0+w*x[0], s1+w*x[1], s2+w*x[2], s3+w*x[3]
			s4, s5, s6, s7 = s4+w*x[4], s5+w*x[5], s6+w*x[6], s7+w*x[7]
		}
		*d = [8]float64{s0, s1, s2, s3, s4, s5, s6, s7}
	}
}
