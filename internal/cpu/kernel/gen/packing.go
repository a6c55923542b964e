package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"docmt/internal/cpu/kernel"
)

func packingKernels() {
	rowRange()
	quantize()
	packPanels()
	transpose8()
}

func rowRange() {
	function("rowRangeAVX2", "func(x []float32) (magnitude, blockSquares float32)")
	x, magnitude, largest := base("x"), zero(), zero()
	while(length("x"), kernel.Span, func() {
		squares, spanMagnitude := zero(), zero()
		for i := range kernel.Span / lanes {
			v := load(Mem{Base: x, Disp: i * ymmBytes})
			VFMADD231PS(v, v, squares)
			VANDPS(bits(0x7fffffff), v, v)
			VMAXPS(v, spanMagnitude, spanMagnitude)
		}
		VMAXPS(spanMagnitude, magnitude, magnitude)
		// Lanes 0, 1, 4, 5 make one block, and the other four the second.
		other := YMM()
		VPERMILPS(U8(0b10_11_00_01), squares, other)
		VADDPS(other, squares, squares)
		VPERM2F128(U8(1), squares, squares, other)
		VADDPS(other, squares, squares)
		VMAXPS(squares, largest, largest)
		ADDQ(U32(kernel.Span*floatBytes), x)
	})
	magnitudes, squares := fold(magnitude, VMAXPS), fold(largest, VMAXPS)
	VZEROUPPER()
	Store(magnitudes, ReturnIndex(0))
	Store(squares, ReturnIndex(1))
	RET()
}

func quantize() {
	function("quantizeAVX2", "func(x []float32, scale float32, out *byte)")
	x, out, scale := base("x"), integer("out"), splat("scale")
	// Packing works within each half of a register, which this order undoes.
	order := load(table("packOrder", 0, 4, 1, 5, 2, 6, 3, 7))
	while(length("x"), kernel.Span, func() {
		for half := range kernel.Span / ymmBytes {
			var v [4]reg.VecVirtual
			for i := range v {
				v[i] = YMM()
				VMULPS(Mem{Base: x, Disp: (4*half + i) * ymmBytes}, scale, v[i])
				VCVTPS2DQ(v[i], v[i])
			}
			VPACKSSDW(v[1], v[0], v[0])
			VPACKSSDW(v[3], v[2], v[2])
			VPACKSSWB(v[2], v[0], v[0])
			VPERMD(v[0], order, v[0])
			VPXOR(bits(0x80808080), v[0], v[0])
			VMOVUPS(v[0], Mem{Base: out, Disp: half * ymmBytes})
		}
		ADDQ(U32(kernel.Span*floatBytes), x)
		ADDQ(U32(kernel.TileRows*kernel.Span), out)
	})
	leave()
}

func byteStride(name string) reg.Register {
	stride := integer(name)
	SHLQ(U8(2), stride)
	return stride
}

func packPanels() {
	function("packPanelsAVX2", "func(from *float32, fromStride, depth int, to *float32)")
	from, to, fromStride, panelStride := integer("from"), integer("to"), byteStride("fromStride"), integer("depth")
	IMUL3Q(U32(cacheLine), panelStride, panelStride)
	while(integer("depth"), 1, func() {
		target := copyOf(to)
		for panel := range kernel.TilePanels {
			PREFETCHT1(Mem{Base: from, Index: fromStride, Scale: 8, Disp: panel * cacheLine})
			for _, offset := range []int{0, ymmBytes} {
				VMOVUPS(load(Mem{Base: from, Disp: panel*cacheLine + offset}), Mem{Base: target, Disp: offset})
			}
			ADDQ(panelStride, target)
		}
		ADDQ(fromStride, from)
		ADDQ(U32(cacheLine), to)
	})
	leave()
}

func transpose8() {
	function("transpose8AVX2", "func(from *float32, fromStride, columns int, to *float32, toStride int)")
	from, to, fromStride, toStride := integer("from"), integer("to"), byteStride("fromStride"), byteStride("toStride")
	while(integer("columns"), lanes, func() {
		var v [lanes]reg.VecVirtual
		row := copyOf(from)
		for i := range v {
			v[i] = load(Mem{Base: row})
			PREFETCHT1(Mem{Base: row, Disp: 4 * cacheLine})
			ADDQ(fromStride, row)
		}
		// Each round interleaves rows that are `apart` apart, in ever larger pieces.
		round := func(apart int, low, high func(b, a, to Op)) {
			for i := range v {
				if i&apart == 0 {
					first, second := YMM(), YMM()
					low(v[i+apart], v[i], first)
					high(v[i+apart], v[i], second)
					v[i], v[i+apart] = first, second
				}
			}
		}
		round(1, func(b, a, to Op) { VUNPCKLPS(b, a, to) }, func(b, a, to Op) { VUNPCKHPS(b, a, to) })
		round(2, func(b, a, to Op) { VUNPCKLPD(b, a, to) }, func(b, a, to Op) { VUNPCKHPD(b, a, to) })
		round(4, func(b, a, to Op) { VPERM2F128(U8(0x20), b, a, to) }, func(b, a, to Op) { VPERM2F128(U8(0x31), b, a, to) })
		for _, i := range []int{0, 2, 1, 3, 4, 6, 5, 7} {
			VMOVUPS(v[i], Mem{Base: to})
			ADDQ(toStride, to)
		}
		ADDQ(U32(ymmBytes), from)
	})
	leave()
}
