package cpu

import (
	"math"
	"sort"

	"docmt/internal/graph"
)

// link is one row of an op's links.
type link struct{ row, place int32 }

func linksOf(t graph.Tensor) []link { return cast[link](bytesOf(t))[:t.Rows] }

// eachLinked visits one head of the segment's queries that have links, with the range of those links.
func (a *attending) eachLinked(s graph.Segment, head int, links []link, visit func(q query, from, to int)) {
	from := sort.Search(len(links), func(i int) bool { return links[i].row >= s.FirstQuery })
	for from < len(links) && links[from].row < s.FirstQuery+s.Queries {
		to := from + 1
		for to < len(links) && links[to].row == links[from].row {
			to++
		}
		visit(a.query(s, int(links[from].row-s.FirstQuery), head), from, to)
		from = to
	}
}

func (d *Device) attentionWeights(op graph.AttentionWeights, in, out []graph.Tensor) {
	a, links, result := d.attending(graph.Attention(op), in), linksOf(in[5]), view(out[0])
	d.pool.each(len(a.segments), func(w *worker, segment int) {
		for head := range op.Heads {
			a.eachLinked(a.segments[segment], head, links, func(q query, from, to int) {
				weights := sized(&w.scores, int(a.segments[segment].Keys))
				factor := a.weigh(q, weights[:len(q.keys)])
				clear(weights[len(q.keys):])
				for i := from; i < to; i++ {
					result.row(i)[head] = factor * weights[links[i].place]
				}
			})
		}
	})
}

// alignmentLoss runs on one thread: segments may share keys, and one head is little work.
func (d *Device) alignmentLoss(op graph.AlignmentLoss, in, out []graph.Tensor) {
	a, links, weights := d.attending(op.Attention, in), linksOf(in[5]), view(in[6]).data
	forQueries, forKeys, stride := view(out[1]), view(out[2]), a.keyValues.stride
	var total float64
	for _, segment := range a.segments {
		a.eachLinked(segment, op.Head, links, func(q query, from, to int) {
			scratch := sized(&d.partials, 2*len(q.keys)+a.headSize)
			scores, forScores, forQuery := scratch[:len(q.keys)], scratch[len(q.keys):2*len(q.keys)], scratch[2*len(q.keys):]
			a.kernels.RowDots(scores, a.headOf(a.queries, q), a.keysIn(a.keyValues, q), q.keys, stride)
			total += a.linkLoss(scores, forScores, links[from:to], weights[from:to])
			if forQueries.data != nil {
				a.kernels.RowSum(forScores, forQuery, a.keysIn(a.keyValues, q), q.keys, stride, a.Scale)
				d.addTo(a.headOf(forQueries, q), forQuery)
			}
			if forKeys.data != nil {
				a.kernels.RowScatter(forScores, a.headOf(a.queries, q), a.keysIn(forKeys, q), q.keys, stride, a.Scale)
			}
		})
	}
	view(out[0]).data[0] = float32(total)
}

// linkLoss returns the loss of one query's links, and writes its gradient for the scaled scores.
// It takes logarithms of scores rather than of probabilities, which may round to zero.
func (a *attending) linkLoss(scores, forScores []float32, links []link, weights []float32) (loss float64) {
	largest := a.Scale * a.kernels.Max(scores)
	sum := a.kernels.Exp(forScores, scores, a.Scale, -largest)
	a.kernels.Combine(forScores, forScores, forScores, a.kernels.Sum(weights)/sum, 0, 0)
	logNormalizer := float64(largest) + math.Log(float64(sum))
	for i, l := range links {
		loss += float64(weights[i]) * (logNormalizer - float64(a.Scale*scores[l.place]))
		forScores[l.place] -= weights[i]
	}
	return loss
}
