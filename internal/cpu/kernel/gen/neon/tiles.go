package main

import (
	"fmt"
	"unsafe"

	"docmt/internal/cpu/kernel"
)

const (
	panelVectors  = kernel.PanelColumns / lanes
	panelRowBytes = panelVectors * vectorBytes
)

// tileWriter holds the registers of a tile kernel. One pass over the depth takes one panel, whose
// sums fill 24 of the 32 vector registers.
type tileWriter struct {
	// sums are the accumulators, by row.
	sums [][]vector
	// column is the pass's first column, in bytes of output, and panel walks along its depth.
	tile, column, panel, prefetch scalar
}

var layout kernel.Tile

func (w *tileWriter) field(offset uintptr) scalar {
	r := newScalar()
	arm("ldr %s, [%s, #%d]", r, w.tile, offset)
	return r
}

// columns addresses this pass's part of a field's array, which has a value for each column.
func (w *tileWriter) columns(offset uintptr) scalar {
	r := w.field(offset)
	advance(r, w.column)
	return r
}

// writeTile writes a kernel whose pass leaves the products, as floats, in w.sums.
func writeTile(name string, rows int, pass func(w *tileWriter)) {
	function(name, "(t *Tile)", func() {
		w := &tileWriter{tile: integer("t"), column: scalarOf(0)}
		w.prefetch = w.field(unsafe.Offsetof(layout.Prefetch))
		next := w.field(unsafe.Offsetof(layout.Right))
		goAsm("pass:")
		w.panel = scalarOf(next)
		w.sums = times(rows, func() []vector { return times(panelVectors, zero) })
		scoped(func() { pass(w) })
		scoped(w.finish)
		advance(next, w.field(unsafe.Offsetof(layout.PanelStride)))
		advance(w.column, panelRowBytes)
		branchIf(w.column, "LT", w.field(unsafe.Offsetof(layout.WantedBytes)), "pass")
	})
}

func (w *tileWriter) finish() {
	bias, floor := loadNew(panelVectors, w.columns(unsafe.Offsetof(layout.Bias)), 0), splatAt(w.tile, unsafe.Offsetof(layout.Floor))
	addend, addendStride := w.columns(unsafe.Offsetof(layout.Addend)), w.field(unsafe.Offsetof(layout.AddendStride))
	out, outStride := w.columns(unsafe.Offsetof(layout.Out)), w.field(unsafe.Offsetof(layout.OutStride))
	value := newVector()
	for _, sums := range w.sums {
		for i, sum := range sums {
			arm("ldr q%d, [%s, #%d]", value, addend, i*vectorBytes)
			wordwise("fadd", sum, sum, bias[i])
			wordwise("fadd", sum, sum, value)
			wordwise("fmax", sum, sum, floor)
		}
		store(sums, out, 0)
		advance(addend, addendStride)
		advance(out, outStride)
	}
}

// The instructions that add to a sum the products of a vector of the panel with one lane of left.
const (
	floatProduct = "fmla %s.4s, %s.4s, %s.s[%d]"
	dotProduct   = "sdot %s.4s, %s.16b, %s.4b[%d]"
)

// steps multiplies the panel's next count rows by as many lanes of each left row.
func (w *tileWriter) steps(count int, product string, lefts []vector) {
	rights := times(2, newVector)
	for lane := range count {
		for first := 0; first < panelVectors; first += len(rights) {
			load(rights, w.panel, lane*panelRowBytes+first*vectorBytes)
			for i, right := range rights {
				for row, left := range lefts {
					arm(product, w.sums[row][first+i], right, left, lane)
				}
			}
		}
	}
	w.passRows(count)
}

// passRows moves along the panel, and prefetches at the rate that covers one panel for each tile.
func (w *tileWriter) passRows(count int) {
	advance(w.panel, count*panelRowBytes)
	arm("prfm pldl2keep, [%s]", w.prefetch)
	advance(w.prefetch, count*panelRowBytes/kernel.TilePanels)
}

func floatTile(rows int) {
	writeTile(fmt.Sprint("floatTile", rows, "NEON"), rows, func(w *tileWriter) {
		stride, pointers := w.field(unsafe.Offsetof(layout.LeftStride)), []scalar{w.field(unsafe.Offsetof(layout.Left))}
		for row := 1; row < rows; row++ {
			pointers = append(pointers, newScalar())
			arm("add %s, %s, %s", pointers[row], pointers[row-1], stride)
		}
		depth, lefts := w.field(unsafe.Offsetof(layout.Depth)), times(rows, newVector)
		loop := func(count int, size string) {
			while(depth, count, func() {
				for row, left := range lefts {
					arm("ldr %s%d, [%s], #%d", size, left, pointers[row], count*floatBytes)
				}
				w.steps(count, floatProduct, lefts)
			})
		}
		loop(lanes, "q")
		loop(1, "s")
	})
}

// eachQuad walks the depth of int8 operands, count quads at a time, and turns the sums into
// floats. Activations are signed here, so the starting sums and the offsets are not needed.
func (w *tileWriter) eachQuad(count int, body func(left scalar)) {
	left := w.field(unsafe.Offsetof(layout.Left))
	while(w.field(unsafe.Offsetof(layout.Depth)), 1, func() {
		advance(w.panel, kernel.QuadRow)
		while(scalarOf(kernel.Span/kernel.Quad), count, func() {
			body(left)
			advance(left, count*kernel.Quad)
		})
		advance(left, (kernel.TileRows-1)*kernel.Span)
	})

	rowScales, columnScales := w.field(unsafe.Offsetof(layout.RowScales)), loadNew(panelVectors, w.columns(unsafe.Offsetof(layout.ColumnScales)), 0)
	scale := newVector()
	for row, sums := range w.sums {
		arm("ldr s%d, [%s, #%d]", scale, rowScales, row*floatBytes)
		for i, sum := range sums {
			wordwise("scvtf", sum, sum)
			arm("fmul %s.4s, %[1]s.4s, %s.s[0]", sum, scale)
			wordwise("fmul", sum, sum, columnScales[i])
		}
	}
}

func dotProductTile(rows int) {
	writeTile(fmt.Sprint("int8Tile", rows, "DotProd"), rows, func(w *tileWriter) {
		w.eachQuad(lanes, func(left scalar) {
			lefts := times(rows, newVector)
			for row, v := range lefts {
				arm("ldr q%d, [%s, #%d]", v, left, row*kernel.Span)
			}
			w.steps(lanes, dotProduct, lefts)
		})
	})
}

// int8Tile makes each dot product of four instructions. Two products of bytes fit 16 bits.
func int8Tile(rows int) {
	writeTile(fmt.Sprint("int8Tile", rows, "NEON"), rows, func(w *tileWriter) {
		w.eachQuad(1, func(left scalar) {
			rights, low, high := loadNew(panelVectors, w.panel, 0), newVector(), newVector()
			for row, sums := range w.sums {
				scoped(func() {
					quad := splatAt(left, uintptr(row*kernel.Span))
					for i, sum := range sums {
						arm("smull %s.8h, %s.8b, %s.8b", low, rights[i], quad)
						arm("smull2 %s.8h, %s.16b, %s.16b", high, rights[i], quad)
						arm("addp %s.8h, %[1]s.8h, %s.8h", low, high)
						arm("sadalp %s.4s, %s.8h", sum, low)
					}
				})
			}
			w.passRows(1)
		})
	})
}
