package main

import (
	"fmt"
	"unsafe"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"docmt/internal/cpu/kernel"
)

// isa says how a tile maps onto registers: one pass over the depth fills `vectors` registers
// for each row. AVX2 takes one panel a pass, and AVX-512 all four.
type isa struct {
	name           string
	vectors, bytes int
	register       func() reg.VecVirtual
	clear          func(a, b, to Op)
}

var (
	avx2   = isa{"AVX2", 2, ymmBytes, YMM, func(a, b, to Op) { VPXOR(a, b, to) }}
	avx512 = isa{"AVX512", 4, 2 * ymmBytes, ZMM, func(a, b, to Op) { VPXORD(a, b, to) }}
)

// unroll is the number of steps along the depth in one turn of a loop. Each turn prefetches a line.
const unroll = 4

// tileWriter holds the registers that every tile kernel uses.
type tileWriter struct {
	isa
	rows int
	// sums are the accumulators, by row and vector.
	sums [][]reg.VecVirtual
	// column is the pass's first column, in bytes of output.
	tile, column, prefetch reg.Register
	// panels walk along the depth of the panels of this pass.
	panels []reg.Register
}

var layout kernel.Tile

func (w *tileWriter) field(offset uintptr) Mem { return Mem{Base: w.tile, Disp: int(offset)} }

// writeTile writes a kernel whose pass leaves the products, as floats, in w.sums.
func writeTile(name string, set isa, rows int, pass func(w *tileWriter)) {
	function(name, "func(t *Tile)")
	w := &tileWriter{isa: set, rows: rows, tile: integer("t"), column: GP64()}
	w.prefetch = copyOf(w.field(unsafe.Offsetof(layout.Prefetch)))
	passBytes := set.vectors * set.bytes
	next := copyOf(w.field(unsafe.Offsetof(layout.Right)))
	XORQ(w.column, w.column)
	Label("pass")
	for range passBytes / (kernel.PanelColumns * floatBytes) {
		w.panels = append(w.panels, copyOf(next))
		ADDQ(w.field(unsafe.Offsetof(layout.PanelStride)), next)
	}
	for range rows {
		var row []reg.VecVirtual
		for range set.vectors {
			row = append(row, set.register())
		}
		w.sums = append(w.sums, row)
	}
	w.prefetchRows(unsafe.Offsetof(layout.Out), unsafe.Offsetof(layout.OutStride))
	w.prefetchRows(unsafe.Offsetof(layout.Addend), unsafe.Offsetof(layout.AddendStride))
	pass(w)
	w.finish()
	if passBytes < kernel.TileColumns*floatBytes {
		ADDQ(U32(passBytes), w.column)
		CMPQ(w.column, w.field(unsafe.Offsetof(layout.WantedBytes)))
		JL(LabelRef("pass"))
	}
	leave()
}

// prefetchRows fetches the lines that the end of this pass will touch, which in a large matrix
// are too far apart for the hardware to foresee.
func (w *tileWriter) prefetchRows(pointer, stride uintptr) {
	row := copyOf(w.field(pointer))
	for range w.rows {
		for panel := range w.panels {
			PREFETCHT1(w.columns(row, 0).Offset(panel * cacheLine))
		}
		ADDQ(w.field(stride), row)
	}
}

func (w *tileWriter) eachSum(f func(row, vector int, sum reg.VecVirtual)) {
	for row, sums := range w.sums {
		for vector, sum := range sums {
			f(row, vector, sum)
		}
	}
}

// right addresses a vector of the panels' 64-byte row number step.
func (w *tileWriter) right(step, vector int) Mem {
	offset := vector * w.bytes
	return Mem{Base: w.panels[offset/cacheLine], Disp: step*cacheLine + offset%cacheLine}
}

func (w *tileWriter) advance(steps int) {
	for _, panel := range w.panels {
		ADDQ(U32(steps*cacheLine), panel)
	}
}

// multiplyAdd adds left times each of rights to a row's sums. It may destroy left.
type multiplyAdd func(sums []reg.VecVirtual, left reg.VecVirtual, rights []reg.VecVirtual)

// fused is the multiplyAdd of an instruction that does both.
func fused(instruction func(...Op)) multiplyAdd {
	return func(sums []reg.VecVirtual, left reg.VecVirtual, rights []reg.VecVirtual) {
		for i, sum := range sums {
			instruction(rights[i], left, sum)
		}
	}
}

// step multiplies one row of the panels by one 32-bit value of each left row.
func (w *tileWriter) step(step int, left func(row int) Mem, add multiplyAdd) {
	var rights []reg.VecVirtual
	for vector := range w.vectors {
		rights = append(rights, w.register())
		VMOVUPS(w.right(step, vector), rights[vector])
	}
	for row, sums := range w.sums {
		value := w.register()
		VBROADCASTSS(left(row), value)
		add(sums, value, rights)
	}
}

// turn runs unroll steps, and prefetches at the rate that covers one panel for each tile.
func (w *tileWriter) turn(step func(i int)) {
	for i := range unroll {
		step(i)
		if i < len(w.panels) {
			PREFETCHT1(Mem{Base: w.prefetch, Disp: i * cacheLine})
		}
	}
	ADDQ(U32(len(w.panels)*cacheLine), w.prefetch)
	w.advance(unroll)
}

// columns addresses this pass's part of an array that has a value for each column.
func (w *tileWriter) columns(pointer reg.Register, vector int) Mem {
	return Mem{Base: pointer, Index: w.column, Scale: 1, Disp: vector * w.bytes}
}

func (w *tileWriter) finish() {
	bias, addend := copyOf(w.field(unsafe.Offsetof(layout.Bias))), copyOf(w.field(unsafe.Offsetof(layout.Addend)))
	out, floor := copyOf(w.field(unsafe.Offsetof(layout.Out))), w.register()
	VBROADCASTSS(w.field(unsafe.Offsetof(layout.Floor)), floor)
	for _, sums := range w.sums {
		for vector, sum := range sums {
			VADDPS(w.columns(bias, vector), sum, sum)
			VADDPS(w.columns(addend, vector), sum, sum)
			VMAXPS(sum, floor, sum) // in this order NaN survives
			VMOVUPS(sum, w.columns(out, vector))
		}
		ADDQ(w.field(unsafe.Offsetof(layout.AddendStride)), addend)
		ADDQ(w.field(unsafe.Offsetof(layout.OutStride)), out)
	}
}

func floatTile(set isa, rows int) {
	writeTile(fmt.Sprint("floatTile", rows, set.name), set, rows, func(w *tileWriter) {
		w.eachSum(func(_, _ int, sum reg.VecVirtual) { w.clear(sum, sum, sum) })
		// Two pointers and the stride address all six rows.
		stride, upper := copyOf(w.field(unsafe.Offsetof(layout.LeftStride))), copyOf(w.field(unsafe.Offsetof(layout.Left)))
		lower := GP64()
		LEAQ(Mem{Base: upper, Index: stride, Scale: 2}, lower)
		ADDQ(stride, lower)
		step := func(i int) {
			w.step(i, func(row int) Mem {
				at := Mem{Base: []reg.Register{upper, lower}[row/3], Disp: i * floatBytes}
				if row%3 > 0 {
					at = at.Idx(stride, uint8(row%3))
				}
				return at
			}, fused(VFMADD231PS))
		}
		advanceLeft := func(steps int) {
			ADDQ(U32(steps*floatBytes), upper)
			ADDQ(U32(steps*floatBytes), lower)
		}
		depth := copyOf(w.field(unsafe.Offsetof(layout.Depth)))
		while(depth, unroll, func() {
			w.turn(step)
			advanceLeft(unroll)
		})
		while(depth, 1, func() {
			step(0)
			w.advance(1)
			advanceLeft(1)
		})
	})
}

// eachSpan walks the depth of int8 operands. start sees the panels at a span's starting sums.
func (w *tileWriter) eachSpan(start func(), add multiplyAdd, end func()) {
	left, spans := copyOf(w.field(unsafe.Offsetof(layout.Left))), copyOf(w.field(unsafe.Offsetof(layout.Depth)))
	while(spans, 1, func() {
		start()
		w.advance(1)
		turns, loop := copyOf(U32(kernel.Span/kernel.Quad/unroll)), newLabel("turn")
		Label(loop)
		w.turn(func(i int) {
			w.step(i, func(row int) Mem { return Mem{Base: left, Disp: row*kernel.Span + i*kernel.Quad} }, add)
		})
		ADDQ(U32(unroll*kernel.Quad), left)
		DECQ(turns)
		JNZ(LabelRef(loop))
		ADDQ(U32((kernel.TileRows-1)*kernel.Span), left)
		end()
	})
}

// dequantize turns the integer sums into floats.
func (w *tileWriter) dequantize() {
	rowScales, columnScales := copyOf(w.field(unsafe.Offsetof(layout.RowScales))), copyOf(w.field(unsafe.Offsetof(layout.ColumnScales)))
	for row, sums := range w.sums {
		scale := w.register()
		VBROADCASTSS(Mem{Base: rowScales, Disp: row * floatBytes}, scale)
		for vector, sum := range sums {
			VCVTDQ2PS(sum, sum)
			VMULPS(scale, sum, sum)
			VMULPS(w.columns(columnScales, vector), sum, sum)
		}
	}
}

// int8Tile sums each span in 16 bits, and keeps the 32-bit totals on the stack.
func int8Tile(set isa, rows int) {
	writeTile(fmt.Sprint("int8Tile", rows, set.name), set, rows, func(w *tileWriter) {
		Attributes(0) // the frame is too large to skip the stack check
		totals := GP64()
		LEAQ(AllocLocal(rows*w.vectors*w.bytes+cacheLine).Offset(cacheLine-1), totals)
		ANDQ(I8(-cacheLine), totals)
		total := func(row, vector int) Mem { return Mem{Base: totals, Disp: (row*w.vectors + vector) * w.bytes} }
		nothing := w.register()
		w.clear(nothing, nothing, nothing)
		w.eachSum(func(row, vector int, _ reg.VecVirtual) { VMOVUPS(nothing, total(row, vector)) })

		w.eachSpan(func() {
			w.eachSum(func(_, vector int, sum reg.VecVirtual) { VMOVUPS(w.right(0, vector), sum) })
		}, func(sums []reg.VecVirtual, left reg.VecVirtual, rights []reg.VecVirtual) {
			for i := 0; i < len(sums); i += 2 {
				first, second := w.register(), left // AVX2 has no register to spare
				if i+2 < len(sums) {
					second = w.register()
				}
				VPMADDUBSW(rights[i], left, first)
				VPMADDUBSW(rights[i+1], left, second)
				VPADDW(first, sums[i], sums[i])
				VPADDW(second, sums[i+1], sums[i+1])
			}
		}, func() {
			ones := w.register()
			VBROADCASTSS(bits(0x00010001), ones)
			w.eachSum(func(row, vector int, sum reg.VecVirtual) {
				VPMADDWD(ones, sum, sum)
				VPADDD(total(row, vector), sum, sum)
				VMOVUPS(sum, total(row, vector))
			})
		})
		w.eachSum(func(row, vector int, sum reg.VecVirtual) { VMOVUPS(total(row, vector), sum) })
		w.dequantize()
	})
}

func vnniTile(rows int) {
	writeTile(fmt.Sprint("int8Tile", rows, "VNNI"), avx512, rows, func(w *tileWriter) {
		offsets := copyOf(w.field(unsafe.Offsetof(layout.ColumnOffsets)))
		w.eachSum(func(_, vector int, sum reg.VecVirtual) { VMOVUPS(w.columns(offsets, vector), sum) })
		w.eachSpan(func() {}, fused(VPDPBUSD), func() {})
		w.dequantize()
	})
}
