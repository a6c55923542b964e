package cpu

import (
	"math"

	"docmt/internal/graph"
)

// standardize writes x without its gain and bias, and returns the factor that scaled it.
func (d *Device) standardize(op graph.Norm, out, x []float32) float32 {
	width := float32(len(x))
	if !op.RMS {
		d.kernels.Combine(out, x, x, 1, 0, -d.kernels.Sum(x)/width)
		x = out
	}
	factor := float32(1 / math.Sqrt(float64(d.kernels.Dot(x, x)/width+op.Epsilon)))
	d.kernels.Combine(out, x, x, factor, 0, 0)
	return factor
}

func (d *Device) norm(op graph.Norm, in, out []graph.Tensor) {
	x, gain, result := view(in[0]), view(in[1]).data, view(out[0])
	bias := d.orZeros(view(in[2]), x.width).data
	d.pool.eachRow(x.rows, x.width, func(_ *worker, i int) {
		y := result.row(i)
		d.standardize(op, y, x.row(i))
		d.kernels.MultiplyAdd(y, y, gain, bias)
	})
}

func (d *Device) normGrad(op graph.NormGrad, in, out []graph.Tensor) {
	x, gain, grad, result := view(in[0]), view(in[1]).data, view(in[2]), view(out[0])
	zeros := d.orZeros(matrix{}, x.width).data
	sums := d.sumOverRows(x.rows, 2*x.width, func(w *worker, i int, sums []float32) {
		standard, g, forX := sized(&w.rowCopy, x.width), grad.row(i), result.row(i)
		factor := d.standardize(graph.Norm(op), standard, x.row(i))
		d.kernels.MultiplyAdd(sums[:x.width], g, standard, sums)
		d.addTo(sums[x.width:], g)

		d.kernels.MultiplyAdd(forX, g, gain, zeros)
		var mean float32
		if !op.RMS {
			mean = d.kernels.Sum(forX) / float32(x.width)
		}
		along := d.kernels.Dot(forX, standard) / float32(x.width)
		d.kernels.Combine(forX, forX, standard, factor, -factor*along, -factor*mean)
	})
	d.addTo(view(out[1]).data, sums[:x.width])
	d.addTo(view(out[2]).data, sums[x.width:])
}
