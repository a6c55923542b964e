package cpu

import (
	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
)

func (d *Device) add(op graph.Add, in, out []graph.Tensor) {
	a, result := view(in[0]), view(out[0])
	b := d.orZeros(view(in[1]), a.width)
	d.pool.eachRow(a.rows, a.width, func(_ *worker, i int) {
		d.kernels.Combine(result.row(i), a.row(i), b.row(i), op.A, op.B, 0)
	})
}

func (d *Device) multiplyElements(in, out []graph.Tensor) {
	a, b, result := view(in[0]), view(in[1]), view(out[0])
	zeros := d.orZeros(matrix{}, a.width)
	d.pool.eachRow(a.rows, a.width, func(_ *worker, i int) {
		d.kernels.MultiplyAdd(result.row(i), a.row(i), b.row(i), zeros.data)
	})
}

func (d *Device) dropout(op graph.Dropout, in, out []graph.Tensor) {
	x, result := view(in[0]), view(out[0])
	residual := d.orZeros(view(in[2]), x.width)
	site := kernel.Mix(kernel.Mix(uint32(ints(in[1])[0])) + op.Site)
	threshold := uint32(op.Rate * (1 << 24))
	d.pool.eachRow(x.rows, x.width, func(_ *worker, i int) {
		d.kernels.Dropout(result.row(i), x.row(i), residual.row(i), kernel.Mix(site+uint32(i)), threshold, 1/(1-op.Rate))
	})
}
