package cpu

import (
	"fmt"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"docmt/internal/graph"
)

const (
	floatBytes = 4
	// mapThreshold is the size from which memory comes straight from the system. The garbage
	// collector would let the heap grow by as much again, and untouched pages cost nothing.
	mapThreshold = 64 << 10
)

type buffer struct {
	bytes  []byte
	mapped mmap.MMap
}

// Alloc returns zeroed memory.
func (*Device) Alloc(bytes int) (graph.Buffer, error) {
	if bytes < mapThreshold {
		return &buffer{bytes: graph.Bytes(make([]float32, divideUp(bytes, floatBytes)))}, nil
	}
	mapped, err := mmap.MapRegion(nil, bytes, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot get %d MB of memory: %w", bytes>>20, err)
	}
	preferHugePages(mapped)
	return &buffer{bytes: mapped, mapped: mapped}, nil
}

// Load uses data where it is, so that weights stay in their memory-mapped file.
func (*Device) Load(data []byte) (graph.Buffer, error) { return &buffer{bytes: data}, nil }

func (b *buffer) Slice(from, to int) graph.Buffer { return &buffer{bytes: b.bytes[from:to]} }
func (b *buffer) Write(data []byte)               { copy(b.bytes[:len(data)], data) }
func (b *buffer) Read(into []byte)                { copy(into, b.bytes[:len(into)]) }
func (b *buffer) CopyFrom(other graph.Buffer)     { b.Write(other.(*buffer).bytes) }
func (b *buffer) Zero()                           { clear(b.bytes) }

func (b *buffer) Free() {
	if b.mapped != nil {
		_ = b.mapped.Unmap() // fails only for a range that was never mapped
	}
	*b = buffer{}
}

// cast views bytes as values of another type.
func cast[T any](bytes []byte) []T {
	var one T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), len(bytes)/int(unsafe.Sizeof(one)))
}

func bytesOf(t graph.Tensor) []byte { return t.Data.(*buffer).bytes }

func ints(t graph.Tensor) []int32 { return cast[int32](bytesOf(t))[:t.Rows*t.Width] }

// matrix is rows of floats. An absent one has no data; a stride of zero repeats one row.
type matrix struct {
	data                []float32
	rows, width, stride int
}

func view(t graph.Tensor) matrix {
	if t.Data == nil {
		return matrix{}
	}
	return dense(cast[float32](bytesOf(t)), t.Rows, t.Width)
}

func dense(data []float32, rows, width int) matrix {
	return matrix{data: data[:rows*width], rows: rows, width: width, stride: width}
}

func (m matrix) row(i int) []float32 { return m.data[i*m.stride:][:m.width] }

// part returns rows of the given height and width, starting at row and column.
func (m matrix) part(row, column, rows, width int) matrix {
	return matrix{data: m.data[row*m.stride+column:], rows: rows, width: width, stride: m.stride}
}

// between returns the rows from one index up to another.
func (m matrix) between(from, to int) matrix { return m.part(from, 0, to-from, m.width) }
