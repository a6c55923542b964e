package graph

import (
	"errors"
	"fmt"
	"hash"
	"strconv"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// differentiable is an op with a backward rule.
type differentiable interface {
	// gradients returns a gradient for each input of c, given that of its first output.
	// It may build more than is needed: a program runs only what its results depend on.
	gradients(c *call, grad *Node) []*Node
}

// Backward derives the gradient of the sum of losses for every trainable parameter that affects it.
// A program compiled with the returned nodes adds those gradients to each Param.Gradient.
func Backward(losses ...*Node) ([]*Node, error) {
	g, total := losses[0].graph, losses[0].expr
	for _, loss := range losses[1:] {
		total = gorgonia.Must(gorgonia.Add(total, loss.expr))
	}
	var params []*Node
	var exprs gorgonia.Nodes
	for id, needed := range g.ancestors(losses) {
		if n := g.nodes[id]; needed && n.call == nil && n.learns {
			params, exprs = append(params, n), append(exprs, n.expr)
		}
	}
	if len(params) == 0 {
		return nil, errors.New("no trainable parameter affects the loss")
	}
	grads, err := gorgonia.Grad(total, exprs...)
	if err != nil {
		return nil, fmt.Errorf("deriving the backward pass: %w", err)
	}
	var updates []*Node
	for i, param := range params {
		for _, term := range g.terms(grads[i]) {
			if !term.accumulates {
				return nil, fmt.Errorf("%T cannot take a trainable parameter there", term.call.op)
			}
			term.home = gradientOf{param.home.(*Param)}
			updates = append(updates, term)
		}
	}
	return updates, nil
}

// gradientOf is the home of every term of a parameter's gradient, so that a tied weight needs
// no temporary copies and no adds.
type gradientOf struct{ param *Param }

func (h gradientOf) tensor() Tensor {
	return Tensor{Rows: h.param.Rows - h.param.FrozenRows, Width: h.param.Width, Data: h.param.Gradient}
}

// terms returns the summands of a gradient that gorgonia has added up.
func (g *Graph) terms(sum *gorgonia.Node) []*Node {
	if n, ok := g.byExpr[sum]; ok {
		return []*Node{n}
	}
	var terms []*Node
	for children := g.expr.From(sum.ID()); children.Next(); {
		terms = append(terms, g.terms(children.Node().(*gorgonia.Node))...)
	}
	return terms
}

// gradientNode returns our node for a gradient from gorgonia, which makes only two kinds of its
// own: sums, and the constant 1 that starts the pass, for which the result is nil.
func (g *Graph) gradientNode(grad *gorgonia.Node) *Node {
	var sum *Node
	for _, term := range g.terms(grad) {
		if sum == nil {
			sum = term
		} else {
			sum = Sum(sum, term)
		}
	}
	return sum
}

// express mirrors n in the gorgonia graph.
func (g *Graph) express(n *Node) {
	if n.call == nil {
		n.expr = gorgonia.NewMatrix(g.expr, tensor.Float32,
			gorgonia.WithShape(exprOp{n}.shape()...), gorgonia.WithName(strconv.Itoa(n.id)))
	} else {
		var children gorgonia.Nodes
		for _, in := range (exprOp{n}).operands() {
			children = append(children, in.expr)
		}
		n.expr = gorgonia.Must(gorgonia.ApplyOp(exprOp{n}, children...))
	}
	g.byExpr[n.expr] = n
}

// exprOp presents one output of a call to gorgonia as an op of its own.
type exprOp struct{ node *Node }

var _ gorgonia.SDOp = exprOp{}

func (o exprOp) operands() []*Node {
	var present []*Node
	for _, in := range o.node.call.in {
		if in != nil {
			present = append(present, in)
		}
	}
	return present
}

// shape gives every matrix the same height, since real row counts are known only at run time.
func (o exprOp) shape() tensor.Shape {
	if o.node.scalar {
		return tensor.ScalarShape()
	}
	return tensor.Shape{2, max(o.node.width, 1)}
}

func (o exprOp) Type() hm.Type {
	var types []hm.Type
	for _, n := range append(o.operands(), o.node) {
		if n.scalar {
			types = append(types, tensor.Float32)
		} else {
			types = append(types, gorgonia.TensorType{Dims: 2, Of: tensor.Float32})
		}
	}
	return hm.NewFnType(types...)
}

func (o exprOp) DiffWRT(int) []bool {
	var wanted []bool
	for _, in := range o.operands() {
		wanted = append(wanted, o.node.learns && in.learns)
	}
	return wanted
}

func (o exprOp) SymDiff(_ gorgonia.Nodes, _, grad *gorgonia.Node) (gorgonia.Nodes, error) {
	c := o.node.call
	grads := c.op.(differentiable).gradients(c, o.node.graph.gradientNode(grad))
	var exprs gorgonia.Nodes
	for i, in := range c.in {
		switch {
		case in == nil:
		case !in.learns:
			exprs = append(exprs, nil)
		case i >= len(grads) || grads[i] == nil:
			return nil, fmt.Errorf("%T has no gradient for its input %d", c.op, i)
		default:
			exprs = append(exprs, grads[i].expr)
		}
	}
	return exprs, nil
}

func (o exprOp) Arity() int { return len(o.operands()) }

func (o exprOp) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) { return o.shape(), nil }

func (exprOp) Do(...gorgonia.Value) (gorgonia.Value, error) {
	return nil, errors.New("only a Program runs this op")
}

func (exprOp) ReturnsPtr() bool     { return false }
func (exprOp) CallsExtern() bool    { return false }
func (exprOp) OverwritesInput() int { return -1 }
func (o exprOp) String() string     { return fmt.Sprintf("%T#%d", o.node.call.op, o.node.id) }

// The hash is the node's id, because gorgonia merges nodes whose hashes are equal.
func (o exprOp) WriteHash(h hash.Hash) { _, _ = h.Write([]byte(strconv.Itoa(o.node.id))) }
func (o exprOp) Hashcode() uint32      { return uint32(o.node.id) }
