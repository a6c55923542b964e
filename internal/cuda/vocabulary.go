//go:build gpu

package cuda

import (
	"errors"

	"docmt/internal/graph"
)

// eachLogits projects x, given with its weight and bias in the first three inputs, chunk by chunk.
// The body also gets the weight in the form that products take.
func (d *Device) eachLogits(in []graph.Tensor, half bool, body func(first int, logits, weight matrix)) {
	x, weight := view(in[0]), d.operand(scratchVocabulary, view(in[1]), d.half, true)
	stride := padded(weight.rows)
	chunks := divideUp(x.rows*stride*matrix{half: half}.elementBytes(), d.logitBytes)
	for chunk := range chunks {
		first, end := chunk*x.rows/chunks, (chunk+1)*x.rows/chunks
		logits := d.scratch(scratchLogits, end-first, stride, half)
		logits.width = weight.rows
		d.multiply(product{left: x.part(first, logits.rows), right: weight, transposeRight: true, bias: view(in[2]), out: logits})
		body(first, logits, weight)
	}
}

func (d *Device) logProb(op graph.LogProb, in, out []graph.Tensor) {
	d.eachLogits(in, false, func(first int, logits, _ matrix) {
		normalizers := d.scratch(scratchStatistics, logits.rows, 1, false)
		d.launch("logNormalizers", blockEach(logits), []any{normalizers, logits, logits.width, logits.stride, int(op.Masked)})
		d.overGroups("chosenLogProbs", view(out[0]), out[0], in[3], logits, first, logits.rows, logits.stride, int(op.Masked), normalizers)
	})
}

func (d *Device) crossEntropy(op graph.CrossEntropy, in, out []graph.Tensor) {
	x, targets, weights := view(in[0]), view(in[3]), view(in[4])
	forX, forWeight, forBias := view(out[1]), view(out[2]), view(out[3])
	backward := forX.present() || forWeight.present() || forBias.present()
	d.zero(view(out[0]))
	d.eachLogits(in, d.half && backward, func(first int, logits, weight matrix) {
		d.launch("crossEntropy", blockEach(logits), []any{
			out[0], logits, logits.width, logits.stride, int(op.Masked),
			targets.part(first, logits.rows), weights.part(first, logits.rows), op.Smoothing, backward,
		})
		if forWeight.present() {
			d.weightGrad(logits.lastColumns(forWeight.rows), x.part(first, logits.rows), forWeight)
		}
		d.columnSum(logits, forBias)
		if forX.present() {
			d.multiply(product{left: logits, right: weight, out: forX.part(first, logits.rows)})
		}
	})
}

func (d *Device) pick(op graph.Pick, in, out []graph.Tensor) {
	logits := view(in[0])
	if logits.half {
		d.refuse(errors.New("tokens are picked from float32 logits"))
	}
	d.overGroups("biasLogits", view(in[2]), logits, logits.width, in[1], in[2])
	args := []any{out[0], out[1], op.Count, logits, logits.width, int(op.Masked)}
	if op.Temperature > 0 {
		d.launch("pickDrawn", blockEach(logits), args, []any{in[3], op.Temperature})
	} else {
		d.launch("pickBest", blockEach(logits), args)
	}
}
