//go:build !purego

// The NEON kernels. portable.go defines what each does. A line of 16 float32s fills four vectors.

#include "go_asm.h"
#include "textflag.h"

// Go's assembler lacks these instructions. They take the numbers of vector registers, in Go's order: d = n op m.
#define ENCODE(code, m, n, d) WORD $(code | (m)<<16 | (n)<<5 | (d))
#define FADD4S(m, n, d)  ENCODE(0x4e20d400, m, n, d)
#define FSUB4S(m, n, d)  ENCODE(0x4ea0d400, m, n, d)
#define FMUL4S(m, n, d)  ENCODE(0x6e20dc00, m, n, d)
#define FMAX4S(m, n, d)  ENCODE(0x4e20f400, m, n, d)
#define UCVTF4S(n, d)    ENCODE(0x6e21d800, 0, n, d)
#define CMHI16B(m, n, d) ENCODE(0x6e203400, m, n, d)
#define UABD8H(m, n, d)  ENCODE(0x6e607400, m, n, d)
#define UMAXV8H(n, d)    ENCODE(0x6e70a800, 0, n, d)

// LINE applies such an instruction to the line that starts at vector d and the one that starts at m.
#define LINE(op, m, d) op(m, d, d); op(m+1, d+1, d+1); op(m+2, d+2, d+2); op(m+3, d+3, d+3)

// SPREAD does the same with one vector m for the whole line.
#define SPREAD(op, m, d) op(m, d, d); op(m, d+1, d+1); op(m, d+2, d+2); op(m, d+3, d+3)

#define ZERO(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16
#define ZERO_SUMS ZERO(V16, V17, V18, V19); ZERO(V20, V21, V22, V23); ZERO(V24, V25, V26, V27); ZERO(V28, V29, V30, V31)

// SCALED adds the line in V0 to V3, times the vector f, to a line of sums. The lanes are S4 or D2.
#define SCALED(lanes, f, a, b, c, d) \
	VFMLA f.lanes, V0.lanes, a.lanes; VFMLA f.lanes, V1.lanes, b.lanes; \
	VFMLA f.lanes, V2.lanes, c.lanes; VFMLA f.lanes, V3.lanes, d.lanes

#define V0_3   [V0.B16, V1.B16, V2.B16, V3.B16]
#define V4_7   [V4.B16, V5.B16, V6.B16, V7.B16]
#define V16_19 [V16.B16, V17.B16, V18.B16, V19.B16]
#define V20_23 [V20.B16, V21.B16, V22.B16, V23.B16]
#define V24_27 [V24.B16, V25.B16, V26.B16, V27.B16]
#define V28_31 [V28.B16, V29.B16, V30.B16, V31.B16]

// The four lines of sums in V16 to V31 move from and to the address in r, which advances.
#define LOAD_SUMS(r)  VLD1.P 64(r), V16_19; VLD1.P 64(r), V20_23; VLD1.P 64(r), V24_27; VLD1.P 64(r), V28_31
#define STORE_SUMS(r) VST1.P V16_19, 64(r); VST1.P V20_23, 64(r); VST1.P V24_27, 64(r); VST1.P V28_31, 64(r)

// GATHER adds the line that the index at R6 names to the sums at vector d, and prefetches the one R7 entries on.
#define GATHER(d) \
	MOVWU   (R6)(R7<<2), R11; \
	MADD    R3, R2, R11, R11; \
	PRFM    (R11), PLDL1KEEP; \
	MOVWU.P 4(R6), R11;       \
	MADD    R3, R2, R11, R11; \
	VLD1    (R11), V0_3;      \
	LINE(FADD4S, 0, d)

TEXT ·gatherNEON(SB), NOSPLIT, $0-128
	MOVD dst_base+0(FP), R0
	MOVD dstStride+24(FP), R1
	MOVD src_base+32(FP), R2
	MOVD srcStride+56(FP), R3
	MOVD offsets_base+64(FP), R4
	MOVD offsets_len+72(FP), R5
	MOVD index_base+88(FP), R6
	MOVD ahead+112(FP), R7
	MOVD mode+120(FP), R8
	LSL  $2, R1
	LSL  $2, R3
	MOVD (R4), R9
	ADD  R9<<2, R6

row:
	SUBS $1, R5
	BLE  done
	LDP  (R4), (R9, R10)
	ADD  $8, R4
	SUB  R9, R10           // the entries left in the row

	// Two sums halve the chain of dependent additions.
	ZERO(V16, V17, V18, V19)
	ZERO(V20, V21, V22, V23)
	CBZ  R8, pair
	VLD1 (R0), V16_19

pair:
	SUBS $2, R10
	BLT  odd
	GATHER(16)
	GATHER(20)
	B    pair

odd:
	TBZ $0, R10, store
	GATHER(16)

store:
	LINE(FADD4S, 20, 16)
	VST1.P V16_19, (R0)(R1)
	B      row

done:
	RET

// FOLD combines the sums with the four lines of c that start at R15, a stride of R1 apart.
#define FOLD(op) \
	MOVD   R15, R11;                          \
	VLD1.P (R11)(R1), V0_3; LINE(op, 0, 16);  \
	VLD1.P (R11)(R1), V0_3; LINE(op, 0, 20);  \
	VLD1.P (R11)(R1), V0_3; LINE(op, 0, 24);  \
	VLD1   (R11), V0_3;     LINE(op, 0, 28)

// tileNEON keeps the sums of four rows of a line in registers.
TEXT ·tileNEON(SB), NOSPLIT, $0-128
	MOVD c_base+0(FP), R0
	MOVD cStride+24(FP), R1
	MOVD aRow+56(FP), R3
	MOVD aStep+64(FP), R4
	MOVD b_base+72(FP), R5
	MOVD bStride+96(FP), R6
	MOVD lines+112(FP), R8
	MOVD mode+120(FP), R9
	LSL  $2, R1
	LSL  $2, R3
	LSL  $2, R4
	LSL  $2, R6
	CBZ  R8, done

line:
	MOVD a_base+32(FP), R2
	MOVD R0, R15
	MOVD $(const_tileRows/4), R16

rows:
	ZERO_SUMS
	MOVD R2, R11
	ADD  R3, R11, R12
	ADD  R3, R12, R13
	ADD  R3, R13, R14
	ADD  R3, R14, R2
	MOVD R5, R10
	MOVD depth+104(FP), R7
	CBZ  R7, fold

step:
	VLD1.P  (R10)(R6), V0_3
	VLD1R.P (R11)(R4), [V4.S4]
	VLD1R.P (R12)(R4), [V5.S4]
	VLD1R.P (R13)(R4), [V6.S4]
	VLD1R.P (R14)(R4), [V7.S4]
	SCALED(S4, V4, V16, V17, V18, V19)
	SCALED(S4, V5, V20, V21, V22, V23)
	SCALED(S4, V6, V24, V25, V26, V27)
	SCALED(S4, V7, V28, V29, V30, V31)
	SUBS    $1, R7
	BNE     step

fold:
	CMP $const_accumulate, R9
	BLT store
	BGT most
	FOLD(FADD4S)
	B   store

most:
	FOLD(FMAX4S)

store:
	VST1.P V16_19, (R15)(R1)
	VST1.P V20_23, (R15)(R1)
	VST1.P V24_27, (R15)(R1)
	VST1.P V28_31, (R15)(R1)
	SUBS   $1, R16
	BNE    rows

	ADD  $64, R5
	ADD  $64, R0, R11
	CMP  $const_keepMax, R9
	CSEL EQ, R0, R11, R0    // maxima all go to the first line
	SUBS $1, R8
	BNE  line

done:
	RET

TEXT ·combineNEON(SB), NOSPLIT, $0-84
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R1
	MOVD  x_base+24(FP), R2
	MOVD  y_base+48(FP), R3
	MOVD  $keep+72(FP), R4
	VLD3R (R4), [V4.S4, V5.S4, V6.S4] // keep, ofX and ofY
	CBZ   R1, done

line:
	VLD1   (R0), V16_19
	SPREAD(FMUL4S, 4, 16)
	VLD1.P 64(R2), V0_3
	SCALED(S4, V5, V16, V17, V18, V19)
	VLD1.P 64(R3), V0_3
	SCALED(S4, V6, V16, V17, V18, V19)
	VST1.P V16_19, 64(R0)
	SUBS   $const_Line, R1
	BGT    line

done:
	RET

TEXT ·scatterNEON(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD src_base+24(FP), R1
	MOVD index_base+48(FP), R2
	MOVD index_len+56(FP), R3
	CBZ  R3, done

line:
	MOVWU.P 4(R2), R4
	ADD     R4<<6, R0, R4
	VLD1.P  64(R1), V0_3
	VLD1    (R4), V4_7
	LINE(FADD4S, 0, 4)
	VST1    V4_7, (R4)
	SUBS    $1, R3
	BNE     line

done:
	RET

TEXT ·addRampNEON(SB), NOSPLIT, $0-56
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R1
	MOVD  column_base+24(FP), R2
	MOVD  $floor+48(FP), R3
	VLD2R (R3), [V4.S4, V5.S4]   // floor and slope
	VMOVI $0, V6.B16
	CBZ   R1, done

line:
	VLD1.P 16(R2), [V3.B16]
	VUXTL  V3.B8, V1.H8
	VUXTL2 V3.B16, V3.H8
	VUXTL  V1.H4, V0.S4
	VUXTL2 V1.H8, V1.S4
	VUXTL  V3.H4, V2.S4
	VUXTL2 V3.H8, V3.S4
	UCVTF4S(0, 0); UCVTF4S(1, 1); UCVTF4S(2, 2); UCVTF4S(3, 3)
	SPREAD(FSUB4S, 4, 0)
	SPREAD(FMAX4S, 6, 0)
	VLD1   (R0), V16_19
	SCALED(S4, V5, V16, V17, V18, V19)
	VST1.P V16_19, 64(R0)
	SUBS   $const_Line, R1
	BGT    line

done:
	RET

// ROUTE moves to the leaf in V10 the rows that are at the leaf in V8 and whose feature x, which is
// vector number n, is above the threshold in V9.
#define ROUTE(at, x, n) \
	CMHI16B(9, n, n);                \
	VCMEQ V8.B16, at.B16, V12.B16;   \
	VAND  V12.B16, x.B16, x.B16;     \
	VBIT  x.B16, V10.B16, at.B16

// LOOK_UP adds the values of 16 rows' leaves to the sums at vector d. V4 to V7 hold the first to the
// fourth bytes of the values, which are looked up apart and then zipped together.
#define LOOK_UP(at, d) \
	VTBL  at.B16, [V4.B16], V8.B16;  VTBL  at.B16, [V5.B16], V9.B16;  \
	VTBL  at.B16, [V6.B16], V10.B16; VTBL  at.B16, [V7.B16], V11.B16; \
	VZIP1 V9.B16, V8.B16, V12.B16;   VZIP2 V9.B16, V8.B16, V13.B16;   \
	VZIP1 V11.B16, V10.B16, V14.B16; VZIP2 V11.B16, V10.B16, V15.B16; \
	VZIP1 V14.H8, V12.H8, V8.H8;     VZIP2 V14.H8, V12.H8, V9.H8;     \
	VZIP1 V15.H8, V13.H8, V10.H8;    VZIP2 V15.H8, V13.H8, V11.H8;    \
	LINE(FADD4S, 8, d)

// addTreesNEON takes 64 rows at a time through all the trees, with their leaves and sums in registers.
TEXT ·addTreesNEON(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD columns_base+24(FP), R1
	MOVD $(const_BlockRows/64), R2

rows:
	MOVD R0, R7
	LOAD_SUMS(R7)
	MOVD trees_base+48(FP), R3
	MOVD trees_len+56(FP), R4
	CBZ  R4, store

tree:
	ZERO(V0, V1, V2, V3)
	VMOVI $0, V10.B16
	VMOVI $1, V11.B16
	ADD   $SmallTree_Splits, R3, R5
	MOVD  SmallTree_Count(R3), R6
	CBZ   R6, values

split:
	MOVWU.P Split_Leaf(R5), R7          // the offset, which the leaf and the threshold follow
	ADD     R1, R7
	VLD1    (R7), V4_7
	VLD2R   (R5), [V8.B16, V9.B16]
	ADD     $(Split__size-Split_Leaf), R5
	VADD    V11.B16, V10.B16, V10.B16
	ROUTE(V0, V4, 4)
	ROUTE(V1, V5, 5)
	ROUTE(V2, V6, 6)
	ROUTE(V3, V7, 7)
	SUBS    $1, R6
	BNE     split

values:
	VLD4 (R3), V4_7
	LOOK_UP(V0, 16)
	LOOK_UP(V1, 20)
	LOOK_UP(V2, 24)
	LOOK_UP(V3, 28)
	ADD  $SmallTree__size, R3
	SUBS $1, R4
	BNE  tree

store:
	STORE_SUMS(R0)
	ADD  $64, R1
	SUBS $1, R2
	BNE  rows
	RET

// PRODUCTS adds the products of x, in V0 to V3, and the next line of a row to a line of sums.
#define PRODUCTS(row, a, b, c, d) \
	VLD1.P 64(row), V4_7;                                 \
	VFMLA  V4.D2, V0.D2, a.D2; VFMLA V5.D2, V1.D2, b.D2;  \
	VFMLA  V6.D2, V2.D2, c.D2; VFMLA V7.D2, V3.D2, d.D2

TEXT ·fourDotsNEON(SB), NOSPLIT, $0-288
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	MOVD rows+24(FP), R2
	MOVD 0(R2), R3
	MOVD 24(R2), R4
	MOVD 48(R2), R5
	MOVD 72(R2), R6
	ZERO_SUMS
	CBZ  R1, done

line:
	VLD1.P 64(R0), V0_3
	PRODUCTS(R3, V16, V17, V18, V19)
	PRODUCTS(R4, V20, V21, V22, V23)
	PRODUCTS(R5, V24, V25, V26, V27)
	PRODUCTS(R6, V28, V29, V30, V31)
	SUBS   $8, R1
	BGT    line

done:
	MOVD $lanes+32(FP), R0
	STORE_SUMS(R0)
	RET

TEXT ·addRowsNEON(SB), NOSPLIT, $0-80
	MOVD dst_base+0(FP), R0
	MOVD weights_base+24(FP), R1
	MOVD weights_len+32(FP), R2
	MOVD rows_base+48(FP), R3
	MOVD stride+72(FP), R4
	LSL  $3, R4
	SUB  $(3*64), R4             // from a row's last line to the next row
	MOVD R0, R5
	LOAD_SUMS(R5)
	CBZ  R2, done

row:
	VLD1R.P 8(R1), [V4.D2]
	VLD1.P  64(R3), V0_3;   SCALED(D2, V4, V16, V17, V18, V19)
	VLD1.P  64(R3), V0_3;   SCALED(D2, V4, V20, V21, V22, V23)
	VLD1.P  64(R3), V0_3;   SCALED(D2, V4, V24, V25, V26, V27)
	VLD1.P  (R3)(R4), V0_3; SCALED(D2, V4, V28, V29, V30, V31)
	SUBS    $1, R2
	BNE     row

done:
	STORE_SUMS(R0)
	RET

TEXT ·largestGapNEON(SB), NOSPLIT, $0-50
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R1
	MOVD  y_base+24(FP), R2
	VMOVI $0, V16.B16
	CBZ   R1, done

line:
	VLD1.P 64(R0), V0_3
	VLD1.P 64(R2), V4_7
	LINE(UABD8H, 4, 0)
	VUMAX  V1.H8, V0.H8, V0.H8
	VUMAX  V3.H8, V2.H8, V2.H8
	VUMAX  V2.H8, V0.H8, V0.H8
	VUMAX  V0.H8, V16.H8, V16.H8
	SUBS   $32, R1
	BGT    line

done:
	UMAXV8H(16, 16)
	VMOV V16.H[0], R0
	MOVH R0, ret+48(FP)
	RET

// signedDotNEON sums in the order of tileNEON, so that a pair scores the same alone as in a block.
TEXT ·signedDotNEON(SB), NOSPLIT, $0-60
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R1
	MOVD  y_base+24(FP), R2
	MOVD  positive+48(FP), R3
	SUB   R3, R1
	FMOVS ZR, F0
	CBZ   R3, rest

plus:
	FMOVS.P 4(R0), F1
	FMOVS.P 4(R2), F2
	FMADDS  F1, F0, F2, F0
	SUBS    $1, R3
	BNE     plus

rest:
	CBZ R1, done

minus:
	FMOVS.P 4(R0), F1
	FMOVS.P 4(R2), F2
	FMSUBS  F1, F0, F2, F0
	SUBS    $1, R1
	BNE     minus

done:
	FMOVS F0, ret+56(FP)
	RET
