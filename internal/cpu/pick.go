package cpu

import "docmt/internal/graph"

func (d *Device) pick(op graph.Pick, in, out []graph.Tensor) {
	logits, biased, draws := view(in[0]), ints(in[1]), view(in[3])
	for i, bias := range view(in[2]).data {
		logits.row(int(biased[2*i]))[biased[2*i+1]] += bias
	}
	tokens, logProbs := ints(out[0]), view(out[1])
	d.pool.each(logits.rows, func(w *worker, i int) {
		row, chosen, values := logits.row(i), tokens[i*op.Count:][:op.Count], logProbs.row(i)
		exponentials := sized(&w.rowCopy, len(row))
		mask(row, op.Masked)
		d.largest(row, chosen, values)
		largest := values[0]
		if op.Temperature > 0 {
			sum := d.kernels.Exp(exponentials, row, 1/op.Temperature, -largest/op.Temperature)
			best := chosen[0]
			for j, draw := range draws.row(i) {
				if chosen[j] = d.sample(exponentials, draw*sum); chosen[j] < 0 || row[chosen[j]] == minusInfinity {
					chosen[j] = best // rounding carried the draw past the end, or onto a banned token
				}
				values[j] = row[chosen[j]]
			}
		}
		_, logNormalizer := d.exponentiate(exponentials, row, largest)
		for j := range values {
			values[j] -= logNormalizer
		}
	})
}

// largest fills tokens and values with the largest logits, in falling order.
func (d *Device) largest(logits []float32, tokens []int32, values []float32) {
	for j := range values {
		tokens[j], values[j] = 0, minusInfinity
	}
	last := len(values) - 1
	for at := 0; ; at++ {
		if at += d.kernels.FindAbove(logits[at:], values[last]); at == len(logits) {
			return
		}
		j := last
		for ; j > 0 && values[j-1] < logits[at]; j-- {
			tokens[j], values[j] = tokens[j-1], values[j-1]
		}
		tokens[j], values[j] = int32(at), logits[at]
	}
}

// sample returns the index at which the running sum of weights passes target, or -1.
func (d *Device) sample(weights []float32, target float32) int32 {
	const stride = 256
	at := 0
	for ; at+stride < len(weights); at += stride {
		sum := d.kernels.Sum(weights[at : at+stride])
		if sum > target {
			break
		}
		target -= sum
	}
	for ; at < len(weights); at++ {
		if target -= weights[at]; target < 0 {
			return int32(at)
		}
	}
	return -1
}
