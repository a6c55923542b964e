//go:build gpu

package cuda

import (
	"fmt"

	"docmt/internal/graph"
)

// These are as in kernels/attention.cuh and attention_tiles.cuh.
const (
	maxHeadSize   = 8 * warpSize
	tileRows      = 16
	tileBlockSize = 128
	maxDistances  = 1024
)

// tileKernels are the kernels for one head size on tensor cores.
type tileKernels struct{ attend, queryGrad, keyGrad string }

var tilesByHeadSize = map[int]tileKernels{
	32: {"attendTiles32", "queryGradTiles32", "keyGradTiles32"},
	64: {"attendTiles64", "queryGradTiles64", "keyGradTiles64"},
}

// attending holds the inputs that all attention ops begin with.
type attending struct {
	graph.Attention
	queries, keyValues, segments, keys, bias matrix
	headSize                                 int
}

func (d *Device) attending(op graph.Attention, in []graph.Tensor) attending {
	a := attending{op, view(in[0]), view(in[1]), view(in[2]), view(in[3]), view(in[4]), in[0].Width / op.Heads}
	if a.headSize > maxHeadSize {
		d.refuse(fmt.Errorf("the GPU takes attention heads of up to %d columns, not %d", maxHeadSize, a.headSize))
	}
	return a
}

// attend launches a kernel whose parameters start with ATTENTION_PARAMETERS. They leave out the
// number of keys, so that the steps of a search are the same commands.
func (d *Device) attend(name string, g grid, a attending, args ...any) {
	d.launch(name, g, []any{
		a.queries.rows, a.Heads, a.headSize, a.queries, a.keyValues, a.segments, a.segments.rows, a.keys, a.bias, a.bias.rows, a.Scale, a.Causal,
	}, args)
}

// warpEachHead is the grid of the plain kernels.
func (a attending) warpEachHead() grid {
	g := warpEach(a.queries.rows)
	g.y = a.Heads
	return g
}

// tileGrid gives each head of each segment as many warps as the usual segment has tiles, and a few
// if any can have several.
func (a attending) tileGrid() grid {
	const few, most = 4, 64
	usual, longest := a.queries.rows/max(a.segments.rows, 1), a.queries.rows-a.segments.rows+1
	warps := min(max(divideUp(usual, tileRows), min(divideUp(longest, tileRows), few), 1), most)
	return grid{divideUp(a.segments.rows, tileBlockSize/warpSize), a.Heads, warps, tileBlockSize}
}

// tiles returns the kernels for tensor cores, if a and any other operand suit them.
func (d *Device) tiles(a attending, others ...matrix) (tileKernels, bool) {
	kernels, ok := tilesByHeadSize[a.headSize]
	suits := func(m matrix) bool { return m.half && m.aligned() }
	for _, m := range others {
		ok = ok && suits(m)
	}
	return kernels, ok && suits(a.queries) && suits(a.keyValues) && a.bias.rows <= maxDistances && d.uses(fastTiles)
}

func (d *Device) attention(op graph.Attention, in, out []graph.Tensor) {
	a := d.attending(op, in)
	if kernels, ok := d.tiles(a); ok {
		d.attend(kernels.attend, a.tileGrid(), a, out[0])
	} else {
		d.attend("attend", a.warpEachHead(), a, out[0])
	}
}

func (d *Device) attentionGrad(op graph.AttentionGrad, in, out []graph.Tensor) {
	a, grad, forKeyValues := d.attending(graph.Attention(op), in), view(in[5]), view(out[1])
	kernels, ok := d.tiles(a, grad)
	if !ok {
		d.sumExactly(forKeyValues, func(sums matrix) { d.attend("attendGrad", a.warpEachHead(), a, grad, out[0], sums, out[2]) })
		return
	}
	saved := d.scratch(scratchStatistics, a.queries.rows, 2*a.Heads, false)
	d.attend(kernels.queryGrad, a.tileGrid(), a, grad, saved, out[0], out[2])
	if forKeyValues.present() {
		d.attend(kernels.keyGrad, a.tileGrid(), a, grad, saved, forKeyValues)
	}
}

// sumExactly has a kernel add its many small terms in float32, where bfloat16 would swallow them.
func (d *Device) sumExactly(total matrix, addTo func(sums matrix)) {
	if !total.half {
		addTo(total)
		return
	}
	sums := d.scratch(scratchSums, total.rows, total.width, false)
	d.zero(sums)
	addTo(sums)
	d.finish(product{out: total, addend: total}, sums)
}

func (d *Device) attentionWeights(op graph.AttentionWeights, in, out []graph.Tensor) {
	a := d.attending(graph.Attention(op), in)
	d.attend("attentionWeights", a.warpEachHead(), a, in[5], in[5].Rows, out[0])
}

func (d *Device) alignmentLoss(op graph.AlignmentLoss, in, out []graph.Tensor) {
	a := d.attending(op.Attention, in)
	d.zero(view(out[0]))
	d.sumExactly(view(out[2]), func(sums matrix) {
		d.attend("alignmentLoss", warpEach(a.queries.rows), a, in[5], in[5].Rows, in[6], op.Head, out[0], out[1], sums)
	})
}
