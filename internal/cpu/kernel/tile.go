package kernel

import "unsafe"

// Matrix products are computed in tiles of up to TileRows by exactly TileColumns values.
// The right operand is packed in panels of PanelColumns columns.
const (
	TileRows     = 6
	PanelColumns = 16
	TilePanels   = 4
	TileColumns  = TilePanels * PanelColumns
)

// An int8 panel stores the depth in spans of Span values. A span is a row of 16-bit starting
// sums, then Span/Quad rows that hold Quad consecutive weights for each column.
//
// AVX2 multiplies bytes into 16-bit sums of neighbouring pairs, and widening each of those costs
// as much as the multiplication. So a whole span is summed in 16 bits, and widened once. That is
// exact because of how values are scaled: the 32 values that meet in one sum (a block: the first
// or the last pair of each quad of a span) have bounded Euclidean lengths, whose product is below
// 2¹⁵. Activations are stored plus 128 to make them unsigned, which the starting sums undo.
const (
	Span      = 64
	Quad      = 4
	QuadRow   = PanelColumns * Quad
	SpanBytes = (1 + Span/Quad) * QuadRow

	// ActivationLength and WeightLength bound the length of a block.
	ActivationLength = 160
	WeightLength     = 204
	// RoundingSlack is the most that rounding adds to the length of a block: √32 / 2.
	RoundingSlack = 2.83
	// ZeroPoint is added to activations.
	ZeroPoint = 128
	// PairLimit bounds the sum of two neighbouring weights, so that multiplying by two unsigned
	// bytes cannot saturate.
	PairLimit = 128
)

// Tile describes Out = max(Left·Right + Bias + Addend, Floor) for one tile. Strides are in bytes.
type Tile struct {
	// Left holds float rows LeftStride apart or, for int8, the spans of TileRows rows in turn.
	Left       unsafe.Pointer
	LeftStride int
	// Right is the first of TilePanels panels that lie PanelStride apart.
	Right       unsafe.Pointer
	PanelStride int
	// Depth counts values for floats, and spans for int8.
	Depth int
	// WantedBytes is the part of each output row that matters. A kernel may skip the panels beyond.
	WantedBytes int

	Bias         *float32
	Addend       *float32
	AddendStride int
	Out          *float32
	OutStride    int
	Floor        float32

	// RowScales and ColumnScales turn int8 sums back into real values.
	// ColumnOffsets hold minus ZeroPoint times the sum of each column's weights.
	RowScales, ColumnScales *float32
	ColumnOffsets           *int32

	// Prefetch is where a panel's worth of bytes that will soon be needed starts. It need not be valid.
	Prefetch uintptr
}

func floatsAt(p *float32, offset, count int) []float32 {
	return unsafe.Slice((*float32)(unsafe.Add(unsafe.Pointer(p), offset)), count)
}

// finish writes one row of a tile from its sums.
func (t *Tile) finish(row int, sums *[TileColumns]float32) {
	bias := floatsAt(t.Bias, 0, TileColumns)
	addend := floatsAt(t.Addend, row*t.AddendStride, TileColumns)
	out := floatsAt(t.Out, row*t.OutStride, TileColumns)
	for j, sum := range sums {
		out[j] = max(sum+bias[j]+addend[j], t.Floor)
	}
}

func floatTile(t *Tile, rows int) {
	for row := range rows {
		left := floatsAt((*float32)(t.Left), row*t.LeftStride, t.Depth)
		var sums [TileColumns]float32
		for first := 0; first*4 < t.WantedBytes; first += 8 {
			panel := floatsAt((*float32)(t.Right), first/PanelColumns*t.PanelStride, t.Depth*PanelColumns)
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for k, a := range left {
				w := (*[8]float32)(panel[k*PanelColumns+first%PanelColumns:])
				s0, s1, s2, s3 = s0+a*w[0], s1+a*w[1], s2+a*w[2], s3+a*w[3]
				s4, s5, s6, s7 = s4+a*w[4], s5+a*w[5], s6+a*w[6], s7+a*w[7]
			}
			*(*[8]float32)(sums[first:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
		t.finish(row, &sums)
	}
}

func int8Tile(t *Tile, rows int) {
	left := unsafe.Slice((*byte)(t.Left), t.Depth*TileRows*Span)
	right := unsafe.Slice((*int8)(t.Right), TilePanels*t.PanelStride)
	rowScales, columnScales := floatsAt(t.RowScales, 0, rows), floatsAt(t.ColumnScales, 0, TileColumns)
	for row := range rows {
		totals := [TileColumns]int32(unsafe.Slice(t.ColumnOffsets, TileColumns))
		for panel := range TilePanels {
			for span := range t.Depth {
				addSpan((*[PanelColumns]int32)(totals[panel*PanelColumns:]),
					(*[Span]byte)(left[(span*TileRows+row)*Span:]), right[panel*t.PanelStride+span*SpanBytes+QuadRow:])
			}
		}
		var sums [TileColumns]float32
		for j, total := range totals {
			sums[j] = float32(total) * rowScales[row] * columnScales[j]
		}
		t.finish(row, &sums)
	}
}

func addSpan(totals *[PanelColumns]int32, left *[Span]byte, right []int8) {
	for k := 0; k < Span; k += Quad {
		a0, a1, a2, a3 := int32(left[k]), int32(left[k+1]), int32(left[k+2]), int32(left[k+3])
		w := (*[QuadRow]int8)(right[k*PanelColumns:])
		for j := range totals {
			totals[j] += a0*int32(w[Quad*j]) + a1*int32(w[Quad*j+1]) + a2*int32(w[Quad*j+2]) + a3*int32(w[Quad*j+3])
		}
	}
}
