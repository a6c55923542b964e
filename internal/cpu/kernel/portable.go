package kernel

import (
	"math"
	"slices"
	"unsafe"

	"gonum.org/v1/gonum/blas/gonum"
)

var blas gonum.Implementation

// Portable returns the kernels that run on any CPU.
func Portable() *Set {
	s := &Set{
		Name: "portable", RowRange: rowRange, Quantize: quantize, PackPanels: packPanels, Transpose8: transpose8,
		Sum: sum, Dot: dot, Max: slices.Max[[]float32], FindAbove: findAbove, Exp: exp,
		Combine: combine, MultiplyAdd: multiplyAdd, SelfGate: selfGate, SelfGateGrad: selfGateGrad,
		ReLUGrad: reluGrad, Dropout: dropout, RowDots: rowDots, RowSum: rowSum, RowScatter: rowScatter,
		Adam: adam,
	}
	for i := range TileRows {
		s.FloatTile[i] = func(t *Tile) { floatTile(t, i+1) }
		s.Int8Tile[i] = func(t *Tile) { int8Tile(t, i+1) }
	}
	return s
}

func rowRange(x []float32) (magnitude, blockSquares float32) {
	for span := range slices.Chunk(x, Span) {
		var squares [2]float32
		for k, v := range span {
			magnitude = max(magnitude, v, -v)
			squares[k%Quad/2] += v * v
		}
		blockSquares = max(blockSquares, squares[0], squares[1])
	}
	return magnitude, blockSquares
}

func quantize(x []float32, scale float32, out *byte) {
	for k, v := range x {
		*(*byte)(unsafe.Add(unsafe.Pointer(out), k/Span*TileRows*Span+k%Span)) = byte(int(math.RoundToEven(float64(v*scale))) + ZeroPoint)
	}
}

func packPanels(from *float32, fromStride, depth int, to *float32) {
	source, target := unsafe.Slice(from, (depth-1)*fromStride+TileColumns), unsafe.Slice(to, depth*TileColumns)
	for k := range depth {
		for panel := range TilePanels {
			copy(target[(panel*depth+k)*PanelColumns:][:PanelColumns], source[k*fromStride+panel*PanelColumns:])
		}
	}
}

func transpose8(from *float32, fromStride, columns int, to *float32, toStride int) {
	source, target := unsafe.Slice(from, 7*fromStride+columns), unsafe.Slice(to, (columns-1)*toStride+8)
	for i := range 8 {
		for j, v := range source[i*fromStride:][:columns] {
			target[j*toStride+i] = v
		}
	}
}

func sum(x []float32) float32 {
	var total float64
	for _, v := range x {
		total += float64(v)
	}
	return float32(total)
}

func dot(x, y []float32) float32 { return blas.Sdot(len(x), x, 1, y, 1) }

func findAbove(x []float32, threshold float32) int {
	for i, v := range x {
		if v > threshold {
			return i
		}
	}
	return len(x)
}

// ExpLimit clamps the argument of every exponential, which keeps slow subnormal numbers out of
// later products.
const ExpLimit = 60

// Assembly computes e^x as 2^n · e^r, with a Taylor polynomial for the small remainder r.
const (
	ExpDegree    = 6
	MantissaBits = 23
	// ExpRounder, when it is added to a number, leaves the nearest whole one in the low bits.
	ExpRounder = 1.5 * (1 << MantissaBits)
	// Ln2High has so few bits that n·Ln2High is exact.
	Ln2High = 0.693359375
)

func clampedExp(x float32) float32 {
	return float32(math.Exp(float64(min(max(x, -ExpLimit), ExpLimit))))
}

func exp(out, x []float32, scale, shift float32) float32 {
	for i := range out {
		out[i] = clampedExp(scale*x[i] + shift)
	}
	return sum(out)
}

func combine(out, x, y []float32, a, b, c float32) {
	for i := range out {
		out[i] = a*x[i] + b*y[i] + c
	}
}

func multiplyAdd(out, x, y, z []float32) {
	for i := range out {
		out[i] = x[i]*y[i] + z[i]
	}
}

func gate(x, linear, cubic float32) float32 { return 1 / (1 + clampedExp(-x*(linear+cubic*x*x))) }

func selfGate(out, x []float32, linear, cubic float32) {
	for i := range out {
		out[i] = x[i] * gate(x[i], linear, cubic)
	}
}

func selfGateGrad(out, x, grad []float32, linear, cubic float32) {
	for i := range out {
		v := x[i]
		s := gate(v, linear, cubic)
		out[i] = grad[i] * s * (1 + v*(1-s)*(linear+3*cubic*v*v))
	}
}

func reluGrad(out, x, grad []float32) {
	for i := range out {
		if x[i] > 0 {
			out[i] = grad[i]
		} else {
			out[i] = 0
		}
	}
}

// The multipliers of Mix, from MurmurHash3's finaliser.
const (
	MixFirst  = 0x85ebca6b
	MixSecond = 0xc2b2ae35
)

// Mix scrambles a counter into bits that pass for random.
func Mix(x uint32) uint32 {
	x = (x ^ x>>16) * MixFirst
	x = (x ^ x>>13) * MixSecond
	return x ^ x>>16
}

func dropout(out, x, residual []float32, key, threshold uint32, scale float32) {
	for i := range out {
		kept := float32(0)
		if Mix(key+uint32(i))>>8 >= threshold {
			kept = scale * x[i]
		}
		out[i] = kept + residual[i]
	}
}

func headAt(base *float32, row int32, stride, size int) []float32 {
	return floatsAt(base, int(row)*stride*4, size)
}

func rowDots(out, vector []float32, base *float32, rows []int32, stride int) {
	for j, row := range rows {
		out[j] = dot(vector, headAt(base, row, stride, len(vector)))
	}
}

func rowSum(weights, vector []float32, base *float32, rows []int32, stride int, scale float32) {
	clear(vector)
	for j, row := range rows {
		blas.Saxpy(len(vector), scale*weights[j], headAt(base, row, stride, len(vector)), 1, vector, 1)
	}
}

func rowScatter(weights, vector []float32, base *float32, rows []int32, stride int, scale float32) {
	for j, row := range rows {
		blas.Saxpy(len(vector), scale*weights[j], vector, 1, headAt(base, row, stride, len(vector)), 1)
	}
}
