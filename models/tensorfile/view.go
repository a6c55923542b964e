package tensorfile

import (
	"errors"
	"slices"
)

// A view is a tensor as a file stores it. With no strides it is row-major.
// Otherwise Data runs from its first element to its last, and strides count elements.
type view struct {
	Tensor
	strides []int
}

// stridedView checks that a strided tensor lies within storage. offset counts elements.
func stridedView(dtype DType, storage []byte, offset int, shape, strides []int) (view, error) {
	size, err := byteSize(dtype, shape)
	if err != nil {
		return view{}, err
	}
	v := view{Tensor: Tensor{DType: dtype, Shape: shape}}
	if size == 0 {
		return v, nil
	}
	errOutside := errors.New("it does not fit in its storage")
	elements := len(storage) / dtype.Size()
	if len(strides) != len(shape) || size > len(storage) || offset < 0 || offset >= elements {
		return view{}, errOutside
	}
	last, rowMajorStride := offset, 1
	for axis, extent := range slices.Backward(shape) {
		if extent == 1 {
			continue
		}
		if strides[axis] < 0 || strides[axis] > (elements-1-last)/(extent-1) {
			return view{}, errOutside
		}
		if strides[axis] != rowMajorStride {
			v.strides = strides
		}
		last += strides[axis] * (extent - 1)
		rowMajorStride *= extent
	}
	v.Data = storage[offset*dtype.Size() : (last+1)*dtype.Size()]
	return v, nil
}

// rowMajor copies the elements only if they are stored in another order.
func (v view) rowMajor() Tensor {
	tensor := Tensor{DType: v.DType, Shape: slices.Clone(v.Shape), Data: slices.Clip(v.Data)}
	if v.strides != nil {
		tensor.Data = v.gather(make([]byte, 0, len(v.Data)), 0, 0)
	}
	return tensor
}

// gather appends to out the sub-tensor from axis onwards that starts at element first.
func (v view) gather(out []byte, axis, first int) []byte {
	if axis == len(v.Shape) {
		size := v.DType.Size()
		return append(out, v.Data[first*size:][:size]...)
	}
	for i := range v.Shape[axis] {
		out = v.gather(out, axis+1, first+i*v.strides[axis])
	}
	return out
}
