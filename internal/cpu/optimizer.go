package cpu

import (
	"math"

	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
)

// eachSpan cuts count elements into spans that do not depend on the number of threads.
func (d *Device) eachSpan(count int, body func(span, from, to int)) {
	d.pool.each(divideUp(count, rowWork), func(_ *worker, span int) { body(span, span*rowWork, min((span+1)*rowWork, count)) })
}

func (d *Device) squareSum(in, out []graph.Tensor) {
	x := view(in[0]).data
	sums := sized(&d.partials, divideUp(len(x), rowWork))
	d.eachSpan(len(x), func(span, from, to int) { sums[span] = d.kernels.Dot(x[from:to], x[from:to]) })
	view(out[0]).data[0] += d.kernels.Sum(sums)
}

func (d *Device) adamW(op graph.AdamW, in, out []graph.Tensor) {
	step := cast[graph.AdamStep](bytesOf(in[0]))[0]
	root := float32(math.Sqrt(float64(step.SquareBias)))
	factors := &kernel.AdamFactors{
		GradientScale: step.GradientScale, Beta1: op.Beta1, Beta2: op.Beta2, Epsilon: op.Epsilon * root,
		Rate: step.Rate * op.RateScale * root / step.MeanBias, Keep: 1 - step.Rate*op.Decay,
	}
	weight, gradient, mean, square := view(out[0]).data, view(out[1]).data, view(out[2]).data, view(out[3]).data
	d.eachSpan(len(weight), func(_, from, to int) {
		d.kernels.Adam(weight[from:to], gradient[from:to], mean[from:to], square[from:to], factors)
	})
}
