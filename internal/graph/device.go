package graph

import "unsafe"

// Type is how a tensor's elements are stored.
type Type uint8

// The packed types hold read-only weight matrices, in a layout that the device chooses.
const (
	Float32 Type = iota
	Int32
	PackedFloat32
	PackedInt8
	// Only an Accelerator is given these two.
	PackedBFloat16
	BFloat16
)

// Packed reports whether the layout is the device's own.
func (t Type) Packed() bool { return t == PackedFloat32 || t == PackedInt8 || t == PackedBFloat16 }

// elementBytes is the size of an element of Float32 or Int32.
const elementBytes = 4

// Tensor is a matrix in device memory, row after row unless it is packed.
// Data is nil for an optional input that is absent, and for an output that nothing reads.
type Tensor struct {
	Type        Type
	Rows, Width int
	Data        Buffer
}

// bytes is the size of a tensor that is not packed.
func (t Tensor) bytes() int {
	if t.Type == BFloat16 {
		return t.Rows * t.Width * 2
	}
	return t.Rows * t.Width * elementBytes
}

// Buffer is a range of device memory. Write, Read and CopyFrom work from its start.
type Buffer interface {
	// Slice returns a view that is valid until the buffer is freed.
	Slice(from, to int) Buffer
	Write(data []byte)
	Read(into []byte)
	CopyFrom(other Buffer)
	Zero()
	// Free releases what Alloc or Load returned.
	Free()
}

// Device is a back end. One goroutine uses it at a time, but devices of one kind share buffers.
type Device interface {
	// Alloc returns zeroed memory.
	Alloc(bytes int) (Buffer, error)
	// Load makes read-only data available to kernels. The buffer may refer to data itself.
	Load(data []byte) (Buffer, error)
	// Run applies op. The documentation of each op gives the order of its inputs and outputs.
	Run(op Op, in, out []Tensor) error

	// Pack converts a weight matrix to a packed type, in PackedBytes bytes.
	Pack(to Type, values []float32, rows, width int) []byte
	PackedBytes(to Type, rows, width int) int
	// PackedLayout names the layout that Pack writes, and changes whenever it does.
	PackedLayout() string

	Close()
}

// Bytes views values as the bytes that a Buffer reads and writes.
func Bytes[T float32 | int32](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*elementBytes)
}
