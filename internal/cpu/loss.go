package cpu

import (
	"math"

	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
)

// Logits exist for this many rows at a time. Training takes more, since each chunk also makes a
// pass over the projection's gradient.
const (
	scoringRows  = 21 * kernel.TileRows
	trainingRows = 64 * kernel.TileRows
)

// eachLogits projects x, given with its weight and bias in the first three inputs, chunk by chunk.
func (d *Device) eachLogits(in []graph.Tensor, chunkRows int, body func(first int, logits matrix) error) error {
	x, weight := view(in[0]), in[1]
	for first := 0; first < x.rows; first += chunkRows {
		rows := min(chunkRows, x.rows-first)
		p := against(x.between(first, first+rows), weight, dense(sized(&d.logits, rows*weight.Rows), rows, weight.Rows))
		p.bias = view(in[2]).data
		d.multiply(p)
		if err := body(first, p.out); err != nil {
			return err
		}
	}
	return nil
}

func mask(logits []float32, token int32) {
	if token != graph.NoToken {
		logits[token] = minusInfinity
	}
}

// exponentiate writes values proportional to the softmax, and returns their sum and the
// logarithm of the softmax's denominator.
func (d *Device) exponentiate(out, logits []float32, largest float32) (sum, logNormalizer float32) {
	sum = d.kernels.Exp(out, logits, 1, -largest)
	return sum, largest + float32(math.Log(float64(sum)))
}

func (d *Device) logProb(op graph.LogProb, in, out []graph.Tensor) {
	choices, results := ints(in[3]), view(out[0]).data
	var normalizers [scoringRows]float32
	_ = d.eachLogits(in, scoringRows, func(first int, logits matrix) error {
		d.pool.each(logits.rows, func(w *worker, i int) {
			row := logits.row(i)
			mask(row, op.Masked)
			_, normalizers[i] = d.exponentiate(sized(&w.rowCopy, len(row)), row, d.kernels.Max(row))
		})
		for ; len(choices) > 0 && int(choices[0]) < first+logits.rows; choices, results = choices[2:], results[1:] {
			i := int(choices[0]) - first
			results[0] = logits.row(i)[choices[1]] - normalizers[i]
		}
		return nil
	})
}

func (d *Device) crossEntropy(op graph.CrossEntropy, in, out []graph.Tensor) error {
	x, targets, weights := view(in[0]), ints(in[3]), view(in[4]).data
	forX, forWeight, forBias := view(out[1]), view(out[2]), view(out[3])
	var total float64
	var losses [trainingRows]float32
	err := d.eachLogits(in, trainingRows, func(first int, logits matrix) error {
		end := first + logits.rows
		d.pool.each(logits.rows, func(_ *worker, i int) {
			losses[i] = d.lossAndGradient(op, logits.row(i), targets[first+i], weights[first+i])
		})
		total += float64(d.kernels.Sum(losses[:logits.rows]))
		if forWeight.data != nil {
			d.weightGrad(logits.part(0, logits.width-forWeight.rows, logits.rows, forWeight.rows), x.between(first, end), forWeight)
		}
		if forBias.data != nil {
			d.columnSum(logits, forBias.data)
		}
		if forX.data != nil {
			return d.inputGrad(logits, in[1], forX.between(first, end))
		}
		return nil
	})
	view(out[0]).data[0] = float32(total)
	return err
}

// lossAndGradient returns one row's weighted loss, and replaces its logits with their gradient.
func (d *Device) lossAndGradient(op graph.CrossEntropy, logits []float32, target int32, weight float32) float32 {
	tokens := float32(len(logits))
	if op.Masked != graph.NoToken {
		logits[op.Masked] = 0
		tokens--
	}
	expected := (1-op.Smoothing)*logits[target] + op.Smoothing*d.kernels.Sum(logits)/tokens
	mask(logits, op.Masked)
	sum, logNormalizer := d.exponentiate(logits, logits, d.kernels.Max(logits))
	d.kernels.Combine(logits, logits, logits, weight/sum, 0, -weight*op.Smoothing/tokens)
	logits[target] -= weight * (1 - op.Smoothing)
	if op.Masked != graph.NoToken {
		logits[op.Masked] = 0
	}
	return weight * (logNormalizer - expected)
}
