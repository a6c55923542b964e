// Package cpu is the back end that runs graphs on the processor.
package cpu

import (
	"fmt"
	"slices"

	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
)

// Device runs each op on a fixed number of threads. Its results do not depend on that number,
// and a row's results do not depend on the other rows of its batch.
type Device struct {
	kernels *kernel.Set
	pool    *pool

	// Scratch space, which grows to the largest size asked of it.
	quantized                                     []byte
	rowScales, transposed, logits, partials, none []float32
}

var _ graph.Device = (*Device)(nil)

// New starts a device. Close stops its threads.
func New(kernels *kernel.Set, threads int) *Device {
	return &Device{kernels: kernels, pool: newPool(threads)}
}

// Close stops the device's threads.
func (d *Device) Close() { d.pool.close() }

// Run applies op.
func (d *Device) Run(op graph.Op, in, out []graph.Tensor) error { //nolint:cyclop,gocyclo // one case for each op
	switch op := op.(type) {
	case graph.Linear:
		d.linear(op, in, out)
	case graph.ActivationGrad:
		d.activationGrad(op, in, out)
	case graph.LinearInputGrad:
		return d.inputGrad(view(in[0]), in[1], view(out[0]))
	case graph.LinearWeightGrad:
		d.weightGrad(view(in[0]), view(in[1]), view(out[0]))
	case graph.ColumnSum:
		d.columnSum(view(in[0]), view(out[0]).data)
	case graph.Add:
		d.add(op, in, out)
	case graph.Multiply:
		d.multiplyElements(in, out)
	case graph.Dropout:
		d.dropout(op, in, out)
	case graph.Norm:
		d.norm(op, in, out)
	case graph.NormGrad:
		d.normGrad(op, in, out)
	case graph.Embed:
		d.embed(op, in, out)
	case graph.EmbedGrad:
		d.embedGrad(op, in, out)
	case graph.Store:
		d.store(in, out)
	case graph.Narrow:
		narrow(view(in[0]), view(out[0]))
	case graph.Attention:
		d.attention(op, in, out)
	case graph.AttentionGrad:
		d.attentionGrad(op, in, out)
	case graph.AttentionWeights:
		d.attentionWeights(op, in, out)
	case graph.AlignmentLoss:
		d.alignmentLoss(op, in, out)
	case graph.LogProb:
		d.logProb(op, in, out)
	case graph.CrossEntropy:
		return d.crossEntropy(op, in, out)
	case graph.Pick:
		d.pick(op, in, out)
	case graph.SquareSum:
		d.squareSum(in, out)
	case graph.AdamW:
		d.adamW(op, in, out)
	default:
		return fmt.Errorf("the CPU has no kernel for %T", op)
	}
	return nil
}

// sized makes *scratch count long, keeping none of its contents.
func sized[T any](scratch *[]T, count int) []T {
	*scratch = slices.Grow((*scratch)[:0], count)[:count]
	return *scratch
}

// orZeros stands a row of zeros in for an absent matrix, so that kernels need no second form.
func (d *Device) orZeros(m matrix, width int) matrix {
	if m.data != nil {
		return m
	}
	return matrix{data: sized(&d.none, width), width: width}
}

func divideUp(a, b int) int { return (a + b - 1) / b }
func roundUp(a, b int) int  { return divideUp(a, b) * b }
