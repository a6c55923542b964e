package train

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"docmt/internal/atomicfile"
	"docmt/internal/graph"
	"docmt/models/tensorfile"
)

// ErrNotFinite is the cause of a run that has diverged.
var ErrNotFinite = errors.New("not finite")

func finite[T float32 | float64](v T) bool { return math.Abs(float64(v)) <= math.MaxFloat32 }

// named is a tensor on the device, with its name in files.
type named struct {
	name string
	graph.Tensor
}

// read returns a tensor's values, reusing the memory of the slice.
func read(values []float32, t graph.Tensor) []float32 {
	values = slices.Grow(values[:0], t.Rows*t.Width)[:t.Rows*t.Width]
	t.Data.Read(graph.Bytes(values))
	return values
}

// saveTensors leaves the file at path as it was unless every value is finite.
func saveTensors(path string, metadata map[string]string, tensors []named) error {
	var entries []tensorfile.Entry
	var values []float32
	for _, t := range tensors {
		entries = append(entries, tensorfile.Entry{
			Name: t.name, DType: tensorfile.F32, Shape: []int{t.Rows, t.Width},
			Data: func() ([]byte, error) {
				values = read(values, t.Tensor)
				if slices.ContainsFunc(values, func(v float32) bool { return !finite(v) }) {
					return nil, fmt.Errorf("%s is %w", t.name, ErrNotFinite)
				}
				return graph.Bytes(values), nil
			},
		})
	}
	return atomicfile.Write(path, func(w io.Writer) error { return tensorfile.Write(w, metadata, entries) })
}

// loadTensors sets each tensor to the mean of its values in some files. It maps a file for one
// tensor at a time, so that the files never add to the memory in use.
func loadTensors(tensors []named, paths ...string) error {
	var mean []float32
	for _, t := range tensors {
		mean = slices.Grow(mean[:0], t.Rows*t.Width)[:t.Rows*t.Width]
		for i, path := range paths {
			err := withValues(path, t, func(values []float32) {
				if i == 0 {
					copy(mean, values)
				} else {
					blas32.Axpy(1, vector(values), vector(mean))
				}
			})
			if err != nil {
				return err
			}
		}
		blas32.Scal(1/float32(len(paths)), vector(mean))
		t.Data.Write(graph.Bytes(mean))
	}
	return nil
}

func vector(values []float32) blas32.Vector {
	return blas32.Vector{N: len(values), Inc: 1, Data: values}
}

func withValues(path string, t named, use func([]float32)) error {
	file, err := tensorfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	stored, _ := file.Tensor(t.name)
	if !slices.Equal(stored.Shape, []int{t.Rows, t.Width}) {
		return fmt.Errorf("%s has no tensor %s of %d by %d values", path, t.name, t.Rows, t.Width)
	}
	values, err := stored.Float32()
	if err != nil {
		return fmt.Errorf("%s: tensor %s: %w", path, t.name, err)
	}
	use(values)
	return nil
}
