package cpu

import (
	"math"
	"unsafe"

	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
)

const (
	// floatDepth is how much of the depth a float tile takes at once: a tile's rows then fit the
	// first cache level, and a block of panels the second.
	floatDepth = 512
	// groupRows is the least number of rows worth packing a block of panels for.
	groupRows = 8 * kernel.TileRows
	// itemsPerThread is how many parts make it unimportant that threads get the same number.
	itemsPerThread = 8
)

// product describes out = left·right + bias + addend. The addend may be out itself.
type product struct {
	left, out, addend matrix
	bias              []float32
	relu              bool

	// The right operand is one of these three.
	packed    packed
	byColumns matrix // a row for each column of out
	byDepth   matrix // a row for each column of left

	// quantizedTile is the size of one tile's rows in Device.quantized.
	quantizedTile int
}

// against returns the product x·weightᵀ.
func against(x matrix, weight graph.Tensor, out matrix) product {
	p := product{left: x, out: out}
	if weight.Type == graph.Float32 {
		p.byColumns = view(weight)
	} else {
		p.packed = viewPacked(weight.Type, bytesOf(weight), weight.Rows, weight.Width)
	}
	return p
}

// multiply works block by block of columns, so that each weight is read from memory once.
// Rows are shared out as well only when the blocks do not divide evenly among the threads.
func (d *Device) multiply(p product) {
	if p.out.rows == 0 {
		return
	}
	if p.packed.scales != nil {
		p.quantizedTile = d.quantize(p.left)
	}
	blocks, threads := divideUp(p.out.width, kernel.TileColumns), len(d.pool.workers)
	groups := 1
	for groups < p.out.rows/groupRows && blocks*groups%threads != 0 && blocks*groups < itemsPerThread*threads {
		groups++
	}
	height := roundUp(divideUp(p.out.rows, groups), kernel.TileRows)
	d.pool.each(divideUp(p.out.rows, height)*blocks, func(w *worker, item int) {
		first := item / blocks * height
		b := block{product: &p, worker: w, column: item % blocks * kernel.TileColumns, from: first, to: min(first+height, p.out.rows)}
		if p.packed.scales != nil {
			d.int8Block(b)
		} else {
			d.floatBlock(b)
		}
	})
}

// block is the part of a product that one thread takes at a time.
type block struct {
	*product
	*worker
	column, from, to int
}

func (b block) columns() int { return min(kernel.TileColumns, b.out.width-b.column) }

func (d *Device) int8Block(b block) {
	t := &b.tile
	t.Right, t.PanelStride = unsafe.Pointer(&b.packed.panelOf(b.column)[0]), b.packed.panelBytes
	t.Depth = divideUp(b.left.width, kernel.Span)
	t.ColumnScales, t.ColumnOffsets = &b.packed.scales[b.column], &b.packed.offsets[b.column]
	next := uintptr(t.Right) + uintptr(kernel.TilePanels*t.PanelStride)
	for row := b.from; row < b.to; row += kernel.TileRows {
		t.Left, t.RowScales = unsafe.Pointer(&d.quantized[row/kernel.TileRows*b.quantizedTile]), &d.rowScales[row]
		b.prefetchFor(row, next)
		b.runTile(&d.kernels.Int8Tile, row, true, true)
	}
}

// prefetchFor lets each of a block's first tiles fetch one of the panels that come next.
func (b block) prefetchFor(row int, next uintptr) {
	b.tile.Prefetch = uintptr(b.tile.Right)
	if panel := (row - b.from) / kernel.TileRows; panel < kernel.TilePanels && next != 0 {
		b.tile.Prefetch = next + uintptr(panel*b.tile.PanelStride)
	}
}

func (d *Device) floatBlock(b block) {
	t := &b.tile
	t.LeftStride = b.left.stride * floatBytes
	for k := 0; k < b.left.width; k += floatDepth {
		t.Depth = min(floatDepth, b.left.width-k)
		last := k+t.Depth == b.left.width
		var next uintptr
		if b.packed.panels == nil {
			t.Right, t.PanelStride = unsafe.Pointer(&d.packBlock(b, k, t.Depth)[0]), panelBytes(graph.PackedFloat32, t.Depth)
		} else {
			panel := b.packed.panelOf(b.column)
			t.Right, t.PanelStride = unsafe.Pointer(&panel[panelBytes(graph.PackedFloat32, k)]), len(panel)
			next = uintptr(t.Right) + uintptr(panelBytes(graph.PackedFloat32, t.Depth))
			if last {
				next += uintptr((kernel.TilePanels - 1) * len(panel))
			}
		}
		for row := b.from; row < b.to; row += kernel.TileRows {
			t.Left = unsafe.Pointer(&b.left.row(row)[k])
			b.prefetchFor(row, next)
			b.runTile(&d.kernels.FloatTile, row, k == 0, last)
		}
	}
}

// packBlock copies part of an unpacked right operand into panels.
func (d *Device) packBlock(b block, k, depth int) []float32 {
	panels := sized(&b.panels, depth*kernel.TileColumns)
	if b.columns() < kernel.TileColumns {
		clear(panels)
	} else if b.byDepth.data != nil {
		d.kernels.PackPanels(&b.byDepth.row(k)[b.column], b.byDepth.stride, depth, &panels[0])
		return panels
	}
	for first := 0; first < b.columns(); first += kernel.PanelColumns {
		panel := dense(panels[first*depth:], depth, kernel.PanelColumns)
		columns := min(kernel.PanelColumns, b.columns()-first)
		if b.byColumns.data != nil {
			d.transpose(b.byColumns.part(b.column+first, k, columns, depth), panel)
		} else {
			copyRows(panel, b.byDepth.part(k, b.column+first, depth, columns))
		}
	}
	return panels
}

func copyRows(to, from matrix) {
	for i := range from.rows {
		copy(to.row(i), from.row(i))
	}
}

var zeroColumns [kernel.TileColumns]float32

// runTile fills in the output side of the worker's tile and computes it. first and last say
// where in the depth it is.
func (b block) runTile(kernels *[kernel.TileRows]func(*kernel.Tile), row int, first, last bool) {
	rows, columns := min(kernel.TileRows, b.to-row), b.columns()
	out := b.out.part(row, b.column, rows, columns)
	bias, addend := zeroColumns[:], out
	if first {
		addend = matrix{data: zeroColumns[:], rows: rows, width: columns}
		if b.addend.data != nil {
			addend = b.addend.part(row, b.column, rows, columns)
		}
		if b.bias != nil {
			bias = b.bias[b.column:]
		}
	}
	target := out
	if columns < kernel.TileColumns {
		target = matrix{data: b.edge[:], rows: rows, width: columns, stride: kernel.TileColumns}
		if addend.stride != 0 {
			clear(b.edge[:])
			copyRows(target, addend)
			addend = target
		}
		copy(b.edgeBias[:], bias[:columns])
		bias = b.edgeBias[:]
	}
	t := &b.tile
	t.Bias, t.Addend, t.AddendStride = &bias[0], &addend.data[0], addend.stride*floatBytes
	t.Out, t.OutStride, t.Floor = &target.data[0], target.stride*floatBytes, minusInfinity
	t.WantedBytes = columns * floatBytes
	if last && b.relu {
		t.Floor = 0
	}
	kernels[rows-1](t)
	if columns < kernel.TileColumns {
		copyRows(out, target)
	}
}

var minusInfinity = float32(math.Inf(-1))
