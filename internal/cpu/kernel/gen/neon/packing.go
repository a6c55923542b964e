package main

import "docmt/internal/cpu/kernel"

func packingKernels() {
	function("rowRangeNEON", "(x []float32) (magnitude, blockSquares float32)", rowRange)
	function("quantizeNEON", "(x []float32, scale float32, out *byte)", quantize)
	function("packPanelsNEON", "(from *float32, fromStride, depth int, to *float32)", packPanels)
	function("transpose8NEON", "(from *float32, fromStride, columns int, to *float32, toStride int)", transpose8)
}

func rowRange() {
	x, magnitudes, largest := base("x"), times(4, zero), zero()
	while(length("x"), kernel.Span, func() {
		squares := times(2, zero)
		for i, v := range loadNew(kernel.Span/lanes, x, 0) {
			wordwise("fmla", squares[i%2], v, v)
			wordwise("fabs", v, v)
			wordwise("fmax", magnitudes[i%4], magnitudes[i%4], v)
		}
		// The first two lanes of each make one block, and the last two the other.
		wordwise("faddp", squares[0], squares[0], squares[1])
		foldHalves("fadd", squares[0], squares[1])
		wordwise("fmax", largest, largest, squares[0])
		advance(x, kernel.Span*floatBytes)
	})
	setResult(0, fold("fmax", magnitudes...))
	arm("fmaxv s%d, %s.4s", largest, largest)
	setResult(1, largest)
}

// quantize leaves out the zero point, because Arm's dot product takes two signed operands.
func quantize() {
	x, out, scale := base("x"), integer("out"), splat("scale")
	while(length("x"), kernel.Span, func() {
		values := loadNew(kernel.Span/lanes, x, 0)
		for _, v := range values {
			wordwise("fmul", v, v, scale)
			wordwise("fcvtns", v, v)
		}
		// Each round keeps the low half of every number.
		for _, arrangement := range []string{".8h", ".16b"} {
			for i := range len(values) / 2 {
				arranged("uzp1", arrangement, []vector{values[i], values[2*i], values[2*i+1]})
			}
			values = values[:len(values)/2]
		}
		store(values, out, 0)
		advance(x, kernel.Span*floatBytes)
		advance(out, kernel.TileRows*kernel.Span)
	})
}

func packPanels() {
	from, to, fromStride, depth, panelStride := integer("from"), integer("to"), byteStride("fromStride"), integer("depth"), scalarOf(panelRowBytes)
	arm("mul %s, %[1]s, %s", panelStride, depth)
	while(depth, 1, func() {
		target := scalarOf(to)
		for panel := range kernel.TilePanels {
			store(loadNew(panelVectors, from, panel*panelRowBytes), target, 0)
			advance(target, panelStride)
		}
		advance(from, fromStride)
		advance(to, panelRowBytes)
	})
}

func transpose8() {
	from, to, fromStride, toStride := integer("from"), integer("to"), byteStride("fromStride"), byteStride("toStride")
	while(integer("columns"), lanes, func() {
		rows, row := times(2*lanes, newVector), scalarOf(from)
		for _, v := range rows {
			arm("ld1 {%s.4s}, [%s], %s", v, row, fromStride)
		}
		// Each round interleaves rows that are further apart, in larger pieces.
		for round, arrangement := range []string{".4s", ".2d"} {
			apart, next := 1<<round, times(len(rows), newVector)
			for i := range rows {
				if i&apart == 0 {
					arranged("trn1", arrangement, []vector{next[i], rows[i], rows[i+apart]})
					arranged("trn2", arrangement, []vector{next[i+apart], rows[i], rows[i+apart]})
				}
			}
			rows = next
		}
		for i := range lanes {
			store([]vector{rows[i], rows[lanes+i]}, to, 0)
			advance(to, toStride)
		}
		advance(from, vectorBytes)
	})
}
