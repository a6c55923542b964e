package cpu

import (
	"errors"
	"math"

	"docmt/internal/graph"
)

// selfGates holds the linear and cubic coefficients of the activations that kernel.SelfGate computes.
var selfGates = map[graph.Activation][2]float32{
	graph.Swish:    {1, 0},
	graph.GELUTanh: {2 * math.Sqrt2 / math.SqrtPi, 2 * math.Sqrt2 / math.SqrtPi * 0.044715},
}

// curves holds the rarer activations, which have no vector kernel.
var curves = map[graph.Activation]struct{ value, slope func(float64) float64 }{
	graph.GELU: {
		func(x float64) float64 { return x * normalCDF(x) },
		func(x float64) float64 { return normalCDF(x) + x*math.Exp(-x*x/2)/(math.Sqrt2*math.SqrtPi) },
	},
	graph.Sigmoid: {sigmoid, func(x float64) float64 { s := sigmoid(x); return s * (1 - s) }},
}

func normalCDF(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }
func sigmoid(x float64) float64   { return 1 / (1 + math.Exp(-x)) }

func (d *Device) linear(op graph.Linear, in, out []graph.Tensor) {
	y, before := view(out[0]), view(out[1])
	if before.data == nil {
		before = y
	}
	p := against(view(in[0]), in[1], before)
	p.bias, p.addend, p.relu = view(in[2]).data, view(in[3]), op.Activation == graph.ReLU
	d.multiply(p)
	if op.Activation == graph.Identity || p.relu {
		return
	}
	gate, gated := selfGates[op.Activation]
	curve := curves[op.Activation]
	d.pool.eachRow(y.rows, y.width, func(_ *worker, i int) {
		if gated {
			d.kernels.SelfGate(y.row(i), before.row(i), gate[0], gate[1])
			return
		}
		for j, x := range before.row(i) {
			y.row(i)[j] = float32(curve.value(float64(x)))
		}
	})
}

func (d *Device) activationGrad(op graph.ActivationGrad, in, out []graph.Tensor) {
	x, grad, result := view(in[0]), view(in[1]), view(out[0])
	gate, gated := selfGates[op.Activation]
	curve := curves[op.Activation]
	d.pool.eachRow(x.rows, x.width, func(_ *worker, i int) {
		switch {
		case op.Activation == graph.ReLU:
			d.kernels.ReLUGrad(result.row(i), x.row(i), grad.row(i))
		case gated:
			d.kernels.SelfGateGrad(result.row(i), x.row(i), grad.row(i), gate[0], gate[1])
		default:
			for j, v := range x.row(i) {
				result.row(i)[j] = grad.row(i)[j] * float32(curve.slope(float64(v)))
			}
		}
	})
}

func (d *Device) inputGrad(grad matrix, weight graph.Tensor, out matrix) error {
	if weight.Type != graph.Float32 {
		return errors.New("gradients cannot pass through packed weights")
	}
	d.multiply(product{left: grad, byDepth: view(weight), out: out})
	return nil
}

// weightGrad transposes the gradient a slab at a time, since tiles read their left operand by rows.
func (d *Device) weightGrad(grad, x, out matrix) {
	const slabColumns, stripRows = 1024, 32
	for row := 0; row < grad.rows; row += floatDepth {
		depth := min(floatDepth, grad.rows-row)
		for column := 0; column < grad.width; column += slabColumns {
			columns := min(slabColumns, grad.width-column)
			// The padding keeps rows of a power-of-two length off the same cache sets.
			slab := dense(sized(&d.transposed, columns*(floatDepth+16)), columns, floatDepth+16).part(0, 0, columns, depth)
			d.pool.each(divideUp(depth, stripRows), func(_ *worker, strip int) {
				first := strip * stripRows
				rows := min(stripRows, depth-first)
				d.transpose(grad.part(row+first, column, rows, columns), slab.part(0, first, columns, rows))
			})
			sums := out.between(column, column+columns)
			d.multiply(product{left: slab, byDepth: x.between(row, row+depth), out: sums, addend: sums})
		}
	}
}

func (d *Device) columnSum(x matrix, out []float32) {
	sums := d.sumOverRows(x.rows, x.width, func(_ *worker, i int, sums []float32) { d.addTo(sums, x.row(i)) })
	d.addTo(out, sums)
}

// sumOverRows returns width sums that body adds to for each row. The rows are always split into
// the same parts, so that rounding does not depend on the number of threads.
func (d *Device) sumOverRows(rows, width int, body func(w *worker, row int, sums []float32)) []float32 {
	const parts = 16
	partials := dense(sized(&d.partials, parts*width), parts, width)
	d.pool.each(parts, func(w *worker, part int) {
		clear(partials.row(part))
		for row := part * rows / parts; row < (part+1)*rows/parts; row++ {
			body(w, row, partials.row(part))
		}
	})
	for part := 1; part < parts; part++ {
		d.addTo(partials.row(0), partials.row(part))
	}
	return partials.row(0)
}

// addTo adds x to sums, which may be absent.
func (d *Device) addTo(sums, x []float32) { d.kernels.Combine(sums, sums, x, 1, 1, 0) }
