//go:build gpu

package cuda

import (
	"encoding/binary"
	"math"

	"gorgonia.org/cu"

	"docmt/internal/graph"
)

const floatBytes, halfBytes = 4, 2

// matrix is rows of float32, or of bfloat16 if it is half. An absent one has no address.
type matrix struct {
	address             cu.DevicePtr
	half                bool
	rows, width, stride int
	// paddedRows says that zeros follow, up to padded(rows). They always follow width, up to stride.
	paddedRows bool
}

// padded rounds a size up to what tensor cores need.
func padded(size int) int { return divideUp(size, groupSize) * groupSize }

func view(t graph.Tensor) matrix {
	if t.Data == nil {
		return matrix{}
	}
	m := layOut(t.Type, t.Rows, t.Width)
	m.address = t.Data.(*buffer).address
	return m
}

// layOut pads packed weights. Those that are asked for in int8 are held in bfloat16, since a GPU
// gains little by int8 at these sizes.
func layOut(as graph.Type, rows, width int) matrix {
	m := matrix{rows: rows, width: width, stride: width}
	m.half = as == graph.BFloat16 || as == graph.PackedBFloat16 || as == graph.PackedInt8
	if as.Packed() {
		m.stride, m.paddedRows = padded(width), true
	}
	return m
}

func (m matrix) present() bool { return m.address != 0 }

func (m matrix) elementBytes() int {
	if m.half {
		return halfBytes
	}
	return floatBytes
}

// tagged is the Values of kernels/values.cuh.
func (m matrix) tagged() uint64 { return uint64(m.address) + uint64(oneIf(m.half)) }

// aligned says that every row starts on a whole group.
func (m matrix) aligned() bool {
	return int(m.address)%(groupSize*m.elementBytes()) == 0 && m.stride%groupSize == 0
}

// part returns count rows from first on.
func (m matrix) part(first, count int) matrix {
	m.address += cu.DevicePtr(first * m.stride * m.elementBytes())
	m.rows, m.paddedRows = count, false
	return m
}

// lastColumns returns that many of every row.
func (m matrix) lastColumns(count int) matrix {
	m.address += cu.DevicePtr((m.width - count) * m.elementBytes())
	m.width = count
	return m
}

// Pack converts a weight matrix to a packed type.
func (d *Device) Pack(to graph.Type, values []float32, rows, width int) []byte {
	m, packed := layOut(to, rows, width), make([]byte, d.PackedBytes(to, rows, width))
	for row := range rows {
		from, into := values[row*width:][:width], packed[row*m.stride*m.elementBytes():]
		if !m.half {
			copy(into, graph.Bytes(from))
			continue
		}
		for i, v := range from {
			bits := math.Float32bits(v)
			binary.LittleEndian.PutUint16(into[halfBytes*i:], uint16((bits+0x7fff+bits>>16&1)>>16)) // to the nearest, ties to even
		}
	}
	return packed
}

// PackedBytes is the size of what Pack returns.
func (*Device) PackedBytes(to graph.Type, rows, width int) int {
	return padded(rows) * padded(width) * layOut(to, rows, width).elementBytes()
}

// PackedLayout names the layout that Pack writes.
func (*Device) PackedLayout() string { return "cuda1" }
