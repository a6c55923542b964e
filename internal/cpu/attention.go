package cpu

import (
	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
)

// attending holds the operands that attention and its backward pass share.
type attending struct {
	graph.Attention
	kernels                          *kernel.Set
	queries, keyValues, distanceBias matrix
	segments                         []graph.Segment
	keys                             []int32
	headSize                         int
}

var portable = kernel.Portable()

func (d *Device) attending(op graph.Attention, in []graph.Tensor) *attending {
	a := &attending{
		Attention: op, kernels: d.kernels, queries: view(in[0]), keyValues: view(in[1]), distanceBias: view(in[4]),
		segments: cast[graph.Segment](bytesOf(in[2]))[:in[2].Rows], keys: ints(in[3]), headSize: in[0].Width / op.Heads,
	}
	if a.headSize%kernel.HeadMultiple != 0 {
		a.kernels = portable
	}
	return a
}

// query is one head of one query row.
type query struct {
	row, head int
	// position is the query's place in its segment's key list, and keys the part that it may see.
	position int
	keys     []int32
}

func (a *attending) query(s graph.Segment, index, head int) query {
	q := query{
		row: int(s.FirstQuery) + index, head: head,
		position: int(s.Keys-s.Queries) + index, keys: a.keys[s.FirstKey : s.FirstKey+s.Keys],
	}
	if a.Causal {
		q.keys = q.keys[:q.position+1]
	}
	return q
}

func (a *attending) headOf(m matrix, q query) []float32 {
	return m.row(q.row)[q.head*a.headSize:][:a.headSize]
}
func (a *attending) keysIn(m matrix, q query) *float32 { return &m.data[q.head*a.headSize] }
func (a *attending) valuesIn(m matrix, q query) *float32 {
	return &m.data[a.queries.width+q.head*a.headSize]
}

// biasAt is the position of the distance bias for the query's key number j.
func (a *attending) biasAt(q query, j int) int {
	return min(max(j-q.position+a.distanceBias.rows/2, 0), a.distanceBias.rows-1)*a.Heads + q.head
}

// weigh writes the query's attention weights, and returns the factor that makes them sum to one.
func (a *attending) weigh(q query, weights []float32) float32 {
	a.kernels.RowDots(weights, a.headOf(a.queries, q), a.keysIn(a.keyValues, q), q.keys, a.keyValues.stride)
	scale := a.Scale
	if bias := a.distanceBias.data; bias != nil {
		for j, score := range weights {
			weights[j] = score*scale + bias[a.biasAt(q, j)]
		}
		scale = 1
	}
	return 1 / a.kernels.Exp(weights, weights, scale, -scale*a.kernels.Max(weights))
}

func (d *Device) attention(op graph.Attention, in, out []graph.Tensor) {
	a, result := d.attending(op, in), view(out[0])
	d.pool.each(len(a.segments)*op.Heads, func(w *worker, item int) {
		segment := a.segments[item/op.Heads]
		for i := range int(segment.Queries) {
			q := a.query(segment, i, item%op.Heads)
			weights := sized(&w.scores, len(q.keys))
			factor := a.weigh(q, weights)
			a.kernels.RowSum(weights, a.headOf(result, q), a.valuesIn(a.keyValues, q), q.keys, a.keyValues.stride, factor)
		}
	})
}

// attentionGrad gives each thread whole heads, because segments may share keys.
func (d *Device) attentionGrad(op graph.AttentionGrad, in, out []graph.Tensor) {
	a := d.attending(graph.Attention(op), in)
	grads := attentionGrads{result: view(in[5]), queries: view(out[0]), keyValues: view(out[1])}
	// Sums for the distance bias are kept by head, so that threads write to separate cache lines.
	biasSize := len(view(out[2]).data)
	biasSums := dense(sized(&d.partials, op.Heads*biasSize), op.Heads, biasSize)
	clear(biasSums.data)
	d.pool.each(op.Heads, func(w *worker, head int) {
		for _, segment := range a.segments {
			for i := range int(segment.Queries) {
				a.backward(w, a.query(segment, i, head), &grads, biasSums.row(head))
			}
		}
	})
	for head := range op.Heads {
		d.addTo(view(out[2]).data, biasSums.row(head))
	}
}

type attentionGrads struct {
	result, queries, keyValues matrix
}

func (a *attending) backward(w *worker, q query, grads *attentionGrads, biasSums []float32) {
	scratch, stride := sized(&w.scores, 2*len(q.keys)), a.keyValues.stride
	weights, forScores := scratch[:len(q.keys)], scratch[len(q.keys):]
	factor, grad := a.weigh(q, weights), a.headOf(grads.result, q)

	a.kernels.RowDots(forScores, grad, a.valuesIn(a.keyValues, q), q.keys, stride)
	mean := factor * a.kernels.Dot(weights, forScores)
	for j, weight := range weights {
		forScores[j] = factor * weight * (forScores[j] - mean)
	}

	a.kernels.RowSum(forScores, a.headOf(grads.queries, q), a.keysIn(a.keyValues, q), q.keys, stride, a.Scale)
	if grads.keyValues.data != nil {
		a.kernels.RowScatter(forScores, a.headOf(a.queries, q), a.keysIn(grads.keyValues, q), q.keys, stride, a.Scale)
		a.kernels.RowScatter(weights, grad, a.valuesIn(grads.keyValues, q), q.keys, stride, factor)
	}
	if len(biasSums) > 0 {
		for j, g := range forScores {
			biasSums[a.biasAt(q, j)] += g
		}
	}
}
