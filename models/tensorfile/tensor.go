package tensorfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/x448/float16"
)

// DType is an element type, spelled as safetensors spells it.
type DType string

// The element types that files may hold.
const (
	Bool   DType = "BOOL"
	U8     DType = "U8"
	I8     DType = "I8"
	F8E4M3 DType = "F8_E4M3"
	F8E5M2 DType = "F8_E5M2"
	U16    DType = "U16"
	I16    DType = "I16"
	F16    DType = "F16"
	BF16   DType = "BF16"
	U32    DType = "U32"
	I32    DType = "I32"
	F32    DType = "F32"
	U64    DType = "U64"
	I64    DType = "I64"
	F64    DType = "F64"
)

// Size returns the bytes in one element, or 0 for an unknown type.
func (d DType) Size() int {
	switch d {
	case Bool, U8, I8, F8E4M3, F8E5M2:
		return 1
	case U16, I16, F16, BF16:
		return 2
	case U32, I32, F32:
		return 4
	case U64, I64, F64:
		return 8
	default:
		return 0
	}
}

// maxTensorBytes is far above any real tensor, and keeps sums of sizes from overflowing.
const maxTensorBytes = 1 << 40

// byteSize returns the room that a tensor of this type and shape takes.
func byteSize(dtype DType, shape []int) (int, error) {
	size := dtype.Size()
	if size == 0 {
		return 0, fmt.Errorf("unknown element type %q", dtype)
	}
	for _, extent := range shape {
		if extent < 0 || extent > maxTensorBytes/size {
			return 0, fmt.Errorf("impossible shape %v", shape)
		}
		size *= max(extent, 1)
	}
	if slices.Contains(shape, 0) {
		return 0, nil
	}
	return size, nil
}

// Tensor is a row-major array of little-endian elements.
// Data may point into the mapped file: it is read-only, and valid until the File is closed.
type Tensor struct {
	DType DType
	Shape []int
	Data  []byte
}

// Float32 returns the values of a floating-point tensor.
// For aligned F32 data the result is Data itself, under the same rules.
func (t Tensor) Float32() ([]float32, error) {
	switch t.DType {
	case F32:
		if start := unsafe.Pointer(unsafe.SliceData(t.Data)); len(t.Data) > 0 && uintptr(start)%4 == 0 {
			return unsafe.Slice((*float32)(start), len(t.Data)/4), nil
		}
		return t.convert(func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }), nil
	case F16:
		return t.convert(func(b []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(b)).Float32() }), nil
	case BF16:
		return t.convert(func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) }), nil
	case F64:
		return t.convert(func(b []byte) float32 { return float32(math.Float64frombits(binary.LittleEndian.Uint64(b))) }), nil
	default:
		return nil, fmt.Errorf("cannot read %s elements as float32", t.DType)
	}
}

func (t Tensor) convert(element func([]byte) float32) []float32 {
	size := t.DType.Size()
	values := make([]float32, len(t.Data)/size)
	for i := range values {
		values[i] = element(t.Data[i*size:])
	}
	return values
}

// Bytes returns the memory of values, uncopied, as tensor data.
// Every platform that docmt builds for is little-endian, as the format is.
func Bytes[T int8 | uint16 | int32 | float32](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}
