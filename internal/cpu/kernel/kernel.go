// Package kernel holds the CPU's innermost loops: a portable version of each, and faster ones in
// assembly that are chosen at run time.
package kernel

import (
	"fmt"
	"slices"
	"strings"
)

//go:generate env GOFLAGS=-tags=purego go run ./gen -out kernels_amd64.s -stubs kernels_amd64.go -pkg kernel
//go:generate go run -tags purego ./gen/neon

// Set is one implementation of every kernel. Slices that a kernel walks together must be at
// least as long as the first one. An output may be the same slice as an input.
type Set struct {
	// Name is the instruction set, as Named takes it.
	Name string

	// FloatTile and Int8Tile multiply one tile, by the number of its rows less one.
	FloatTile, Int8Tile [TileRows]func(t *Tile)
	// RowRange returns the largest magnitude in x, and the largest sum of squares of any of its
	// blocks. The length of x is a multiple of Span.
	RowRange func(x []float32) (magnitude, blockSquares float32)
	// Quantize writes round(scale·x), one Span of bytes every TileRows·Span bytes. It adds
	// ZeroPoint unless the set's Int8Tile takes signed bytes, as on arm64.
	Quantize func(x []float32, scale float32, out *byte)
	// PackPanels copies depth rows of TileColumns values into TilePanels float panels.
	PackPanels func(from *float32, fromStride, depth int, to *float32)
	// Transpose8 transposes eight rows of columns values, a multiple of 8.
	Transpose8 func(from *float32, fromStride, columns int, to *float32, toStride int)

	Sum func(x []float32) float32
	Dot func(x, y []float32) float32
	Max func(x []float32) float32
	// FindAbove returns the index of the first element above threshold, or len(x).
	FindAbove func(x []float32, threshold float32) int
	// Exp writes exp(scale·x + shift) and returns its sum.
	Exp func(out, x []float32, scale, shift float32) float32
	// Combine writes a·x + b·y + c.
	Combine func(out, x, y []float32, a, b, c float32)
	// MultiplyAdd writes x·y + z.
	MultiplyAdd func(out, x, y, z []float32)
	// SelfGate writes x·sigmoid(linear·x + cubic·x³), which covers swish and GELU's tanh form.
	SelfGate func(out, x []float32, linear, cubic float32)
	// SelfGateGrad writes grad times the slope of SelfGate at x.
	SelfGateGrad func(out, x, grad []float32, linear, cubic float32)
	// ReLUGrad writes grad where x is positive, and zero elsewhere.
	ReLUGrad func(out, x, grad []float32)
	// Dropout writes residual + scale·x where the top 24 bits of Mix(key+i) reach threshold,
	// and residual elsewhere.
	Dropout func(out, x, residual []float32, key, threshold uint32, scale float32)
	// Adam takes one step of the optimiser, and zeroes the gradient.
	Adam func(weight, gradient, mean, square []float32, f *AdamFactors)

	// The last three work on one head of the listed rows: len(vector) values, a multiple of
	// HeadMultiple, at base + rows[j]·stride.

	// RowDots writes the dot product of vector with each row.
	RowDots func(out, vector []float32, base *float32, rows []int32, stride int)
	// RowSum writes to vector the sum of the rows, each times scale·weights[j].
	RowSum func(weights, vector []float32, base *float32, rows []int32, stride int, scale float32)
	// RowScatter adds scale·weights[j]·vector to each row.
	RowScatter func(weights, vector []float32, base *float32, rows []int32, stride int, scale float32)
}

// HeadMultiple divides the head sizes that assembly kernels take. The portable ones take any.
const HeadMultiple = 16

// Available returns the sets that this CPU can run, fastest first. The last is the portable one.
func Available() []*Set { return append(accelerated(), Portable()) }

// Named returns the set of that name, or the fastest for "".
func Named(name string) (*Set, error) {
	sets := Available()
	if at := slices.IndexFunc(sets, func(s *Set) bool { return name == "" || strings.EqualFold(s.Name, name) }); at >= 0 {
		return sets[at], nil
	}
	var names []string
	for _, s := range sets {
		names = append(names, s.Name)
	}
	return nil, fmt.Errorf("this CPU has no instruction set %q; it has %s", name, strings.Join(names, ", "))
}
