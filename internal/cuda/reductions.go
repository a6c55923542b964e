//go:build gpu

package cuda

import "docmt/internal/graph"

func (d *Device) norm(op graph.Norm, in, out []graph.Tensor) {
	x := view(in[0])
	d.launch("normalize", warpEach(x.rows), []any{x.rows, x.width, out[0], x, in[1], in[2], op.RMS, op.Epsilon})
}

func (d *Device) normGrad(op graph.NormGrad, in, out []graph.Tensor) {
	x, grad := view(in[0]), view(in[2])
	moments := d.scratch(scratchStatistics, x.rows, 2, false)
	d.launch("normInputGrad", warpEach(x.rows), []any{x.rows, x.width, out[0], moments, x, in[1], grad, op.RMS, op.Epsilon})
	if forGain := view(out[1]); forGain.present() {
		d.launch("normGainGrad", columnBlocks(x), []any{x.rows, x.width, forGain, moments, x, grad})
	}
	d.columnSum(grad, view(out[2]))
}

func (d *Device) squareSum(in, out []graph.Tensor) {
	const mostBlocks = 1024 // each adds to the same number
	count := in[0].Rows * in[0].Width
	d.launch("squareSum", grid{min(divideUp(count, groupSize*blockSize), mostBlocks), 1, 1, blockSize}, []any{count, out[0], in[0]})
}
