//go:build gpu

package cuda

import (
	"errors"
	"fmt"
	"slices"

	"docmt/internal/graph"
)

// maxPlans bounds the plans that are kept. Training needs new ones for nearly every batch.
const maxPlans = 16384

var errNoAlgorithm = errors.New("cuBLASLt has no algorithm")

// activations is in the order of kernels/product.cuh.
var activations = []graph.Activation{graph.Identity, graph.ReLU, graph.GELU, graph.GELUTanh, graph.Swish, graph.Sigmoid}

func (d *Device) activation(a graph.Activation) int {
	number := slices.Index(activations, a)
	if number < 0 {
		d.refuse(fmt.Errorf("the GPU has no activation %q", a))
	}
	return number
}

// product is out = activation(left·right + bias + addend). An operand that is transposed is stored
// the other way round. Unless left is, right is a weight; if it is, both have a row for each token.
type product struct {
	left, right, out              matrix
	transposeLeft, transposeRight bool
	bias, addend                  matrix
	activation                    graph.Activation
}

func (d *Device) linear(op graph.Linear, in, out []graph.Tensor) {
	p := product{left: view(in[0]), right: view(in[1]), transposeRight: true, out: view(out[0]), addend: view(in[3]), activation: op.Activation}
	if p.bias = view(in[2]); p.bias.present() && p.out.half && p.bias.aligned() {
		if rounded := in[2].Data.(*buffer).rounded; rounded != nil {
			p.bias.address, p.bias.half = rounded.address, true
		}
	}
	if before := view(out[1]); before.present() {
		p.out, p.activation = before, graph.Identity
		d.multiply(p)
		d.finish(product{out: view(out[0]), activation: op.Activation}, before)
		return
	}
	d.multiply(p)
}

func (d *Device) weightGrad(grad, x, sums matrix) {
	d.multiply(product{left: grad, transposeLeft: true, right: x, out: sums, addend: sums})
}

func (d *Device) columnSum(x, sums matrix) {
	if sums.present() {
		d.launch("columnSum", columnBlocks(x), []any{x.rows, x.width, sums, x, x.stride})
	}
}

// multiply gives cuBLASLt only aligned matrices of padded sizes, for which it has its fast kernels.
func (d *Device) multiply(p product) {
	if p.left.rows == 0 {
		return
	}
	p.left, p.right = d.operand(scratchLeft, p.left, d.half, false), d.operand(scratchRight, p.right, d.half, !p.transposeLeft)
	if d.uses(fastEpilogues) && p.fitsInPlace() && d.multiplyInPlace(p) {
		return
	}
	sums := d.scratch(scratchSums, p.problem().d.columns, padded(p.out.width), false)
	d.refuse(d.enqueueProduct(product{left: p.left, right: p.right, transposeLeft: p.transposeLeft, transposeRight: p.transposeRight, out: sums}))
	d.finish(p, sums)
}

// fitsInPlace says that cuBLASLt can write straight to out.
func (p product) fitsInPlace() bool {
	return p.out.aligned() && p.problem().d.columns == p.out.rows && (p.left.half || !p.out.half) &&
		(!p.addend.present() || p.addend.aligned() && p.addend.half == p.out.half)
}

// multiplyInPlace reports false if cuBLASLt cannot do all of p at once.
func (d *Device) multiplyInPlace(p product) bool {
	if p.bias.present() {
		p.bias = d.operand(scratchBias, p.bias, p.out.half, false)
	}
	err := d.enqueueProduct(p)
	if errors.Is(err, errNoAlgorithm) {
		return false
	}
	if d.refuse(err); p.activation != graph.Identity && p.activation != graph.ReLU {
		d.finish(product{out: p.out, activation: p.activation}, p.out)
	}
	return true
}

// finish does all of p that comes after the sums.
func (d *Device) finish(p product, sums matrix) {
	d.overGroups("finishProduct", p.out, p.out, p.out.stride, sums, sums.stride, p.bias, p.addend, d.activation(p.activation))
}

// operand returns m aligned and in the given type, as a copy in place if need be.
func (d *Device) operand(place int, m matrix, half, padRows bool) matrix {
	rows := m.rows
	if padRows {
		rows = padded(rows)
	}
	if m.half == half && m.aligned() && (rows == m.rows || m.paddedRows) {
		return m
	}
	copied := d.scratch(place, rows, padded(m.width), half)
	d.copyMatrix(copied, m)
	copied.rows, copied.width, copied.paddedRows = m.rows, m.width, padRows
	return copied
}

// copyMatrix cuts from, or pads it with zeros, to the size of into.
func (d *Device) copyMatrix(into, from matrix) {
	d.overGroups("copyMatrix", into, into, from, from.rows, from.width, from.stride)
}

// problem states p for cuBLASLt. A matrix stored by rows is its transpose stored by columns, so
// the operands change places: outᵀ = rightᵀ·leftᵀ.
func (p product) problem() problem {
	byColumns := func(m matrix, rows int) layout { return layout{m.half, padded(m.width), rows, m.stride} }
	rightRows, outRows := padded(p.right.rows), p.left.rows
	if p.transposeLeft {
		rightRows, outRows = p.right.rows, padded(p.left.width)
	}
	return problem{
		a: byColumns(p.right, rightRows), transposeA: p.transposeRight,
		b: byColumns(p.left, p.left.rows), transposeB: p.transposeLeft,
		d: byColumns(p.out, outRows), bias: p.bias.present(), relu: p.activation == graph.ReLU,
	}
}

func (d *Device) enqueueProduct(p product) error {
	workspace := d.scratch(scratchWorkspace, 1, workspaceBytes/floatBytes, false)
	if d.refused != nil {
		return d.refused
	}
	plan, err := d.plan(p.problem(), workspace)
	if err != nil {
		return err
	}
	c := command{plan: plan}
	for i, m := range []matrix{p.right, p.left, p.addend, p.out, p.bias, workspace} {
		c.args[i] = uint64(m.address)
	}
	d.enqueue(&c)
	return nil
}

// plan remembers a problem that has no algorithm as nil.
func (d *Device) plan(p problem, workspace matrix) (made *plan, err error) {
	made, known := d.plans[p]
	if !known {
		// A list with a new plan cannot be a replay, so the GPU may as well work while cuBLASLt chooses.
		d.afterQueue(func() error {
			if len(d.plans) >= maxPlans {
				d.forgetPlans()
			}
			if made, err = d.gpu.blas.newPlan(p, workspace.address); err == nil {
				d.plans[p] = made
			}
			return nil
		})
	}
	if made == nil && err == nil {
		err = fmt.Errorf("%w for %+v", errNoAlgorithm, p)
	}
	return made, err
}

// forgetPlans needs the context and an empty queue.
func (d *Device) forgetPlans() {
	d.forgetRecordings()
	for _, p := range d.plans {
		d.gpu.blas.destroy(p)
	}
	clear(d.plans)
}
