package cpu

import (
	"math"

	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
)

// Packed weights are the same for every instruction set: see kernel.Tile. Each row of a weight
// matrix is a column of the product, and their number is padded to whole tiles. After the panels
// of an int8 matrix come each column's scale, and then each column's offset.

// PackedLayout names the layout that Pack writes.
func (*Device) PackedLayout() string { return "cpu1" }

// PackedBytes returns the size of a packed matrix.
func (*Device) PackedBytes(to graph.Type, rows, width int) int {
	columns := roundUp(rows, kernel.TileColumns)
	bytes := columns / kernel.PanelColumns * panelBytes(to, width)
	if to == graph.PackedInt8 {
		bytes += 2 * columns * floatBytes
	}
	return bytes
}

func panelBytes(t graph.Type, depth int) int {
	if t == graph.PackedInt8 {
		return divideUp(depth, kernel.Span) * kernel.SpanBytes
	}
	return depth * kernel.PanelColumns * floatBytes
}

// packed is a view of a packed matrix.
type packed struct {
	panels     []byte
	panelBytes int
	scales     []float32 // int8 only, like offsets
	offsets    []int32
}

func viewPacked(t graph.Type, bytes []byte, rows, width int) packed {
	columns := roundUp(rows, kernel.TileColumns)
	p := packed{panelBytes: panelBytes(t, width)}
	end := columns / kernel.PanelColumns * p.panelBytes
	p.panels = bytes[:end]
	if t == graph.PackedInt8 {
		p.scales = cast[float32](bytes[end:])[:columns]
		p.offsets = cast[int32](bytes[end:])[columns : 2*columns]
	}
	return p
}

func (p packed) panelOf(column int) []byte {
	return p.panels[column/kernel.PanelColumns*p.panelBytes:][:p.panelBytes]
}

// weightAt is the position, in an int8 panel, of a column's weight at depth k.
func weightAt(column, k int) int {
	return k/kernel.Span*kernel.SpanBytes + (1+k%kernel.Span/kernel.Quad)*kernel.QuadRow +
		column%kernel.PanelColumns*kernel.Quad + k%kernel.Quad
}

// unpackRow writes one row of the original matrix.
func (p packed) unpackRow(row int, out []float32) {
	panel := p.panelOf(row)
	if p.scales == nil {
		values := cast[float32](panel)[row%kernel.PanelColumns:]
		for k := range out {
			out[k] = values[k*kernel.PanelColumns]
		}
		return
	}
	for k := range out {
		out[k] = float32(int8(panel[weightAt(row, k)])) * p.scales[row]
	}
}

// Pack converts a weight matrix to a packed type.
func (d *Device) Pack(to graph.Type, values []float32, rows, width int) []byte {
	bytes := make([]byte, d.PackedBytes(to, rows, width))
	p, weight := viewPacked(to, bytes, rows, width), dense(values, rows, width)
	d.pool.each(divideUp(rows, kernel.PanelColumns), func(w *worker, panel int) {
		first := panel * kernel.PanelColumns
		end := min(first+kernel.PanelColumns, rows)
		if to == graph.PackedFloat32 {
			d.transpose(weight.between(first, end), dense(cast[float32](p.panelOf(first)), width, kernel.PanelColumns))
			return
		}
		for row := first; row < end; row++ {
			d.packInt8Row(w.wholeSpans(weight.row(row)), p, row)
		}
	})
	return bytes
}

func (d *Device) packInt8Row(values []float32, p packed, column int) {
	scale := d.int8Scale(values, kernel.WeightLength)
	for k := 0; k < len(values); k += 2 {
		// Rounding adds up to 1 to a pair.
		if pair := max(values[k]+values[k+1], -values[k]-values[k+1]); pair*scale > kernel.PairLimit-1 {
			scale = (kernel.PairLimit - 1) / pair
		}
	}
	panel := p.panelOf(column)
	startingSums := cast[int16](panel)
	for k, v := range values {
		weight := int8(math.RoundToEven(float64(v * scale)))
		panel[weightAt(column, k)] = byte(weight)
		startingSums[(k/kernel.Span*kernel.SpanBytes+column%kernel.PanelColumns*kernel.Quad+k%kernel.Quad)/2] -= kernel.ZeroPoint * int16(weight)
		p.offsets[column] -= kernel.ZeroPoint * int32(weight)
	}
	p.scales[column] = 1 / scale
}

// int8Scale returns the largest factor that keeps values within a byte and, once they are
// rounded, their blocks within length.
func (d *Device) int8Scale(values []float32, length float32) float32 {
	magnitude, blockSquares := d.kernels.RowRange(values)
	// The floor serves rows of zeros, and rows so small that their squares underflow.
	const tiny = 1e-15
	return min(math.MaxInt8/max(magnitude, tiny), (length-kernel.RoundingSlack)/max(float32(math.Sqrt(float64(blockSquares))), tiny))
}

// wholeSpans returns row, padded with zeros if its length needs that.
func (w *worker) wholeSpans(row []float32) []float32 {
	if len(row)%kernel.Span == 0 {
		return row
	}
	padded := sized(&w.rowCopy, roundUp(len(row), kernel.Span))
	clear(padded[copy(padded, row):])
	return padded
}

// quantize lays x out in d.quantized and d.rowScales as the left operand of int8 tiles, and
// returns the number of bytes that each tile's rows take.
func (d *Device) quantize(x matrix) int {
	tileBytes := roundUp(x.width, kernel.Span) * kernel.TileRows
	quantized, scales := sized(&d.quantized, divideUp(x.rows, kernel.TileRows)*tileBytes), sized(&d.rowScales, x.rows)
	d.pool.eachRow(x.rows, x.width, func(w *worker, row int) {
		values := w.wholeSpans(x.row(row))
		scale := d.int8Scale(values, kernel.ActivationLength)
		d.kernels.Quantize(values, scale, &quantized[row/kernel.TileRows*tileBytes+row%kernel.TileRows*kernel.Span])
		scales[row] = 1 / scale
	})
	return tileBytes
}

// transpose writes from's columns as to's rows.
func (d *Device) transpose(from, to matrix) {
	const block = 8
	rows, columns := from.rows/block*block, from.width/block*block
	for i := 0; i < rows && columns > 0; i += block {
		d.kernels.Transpose8(&from.row(i)[0], from.stride, columns, &to.data[i], to.stride)
	}
	for i := range from.rows {
		first := columns
		if i >= rows {
			first = 0
		}
		for j := first; j < from.width; j++ {
			to.data[j*to.stride+i] = from.data[i*from.stride+j]
		}
	}
}
