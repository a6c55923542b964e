package graph

import "fmt"

// Activation is a function applied to each element.
type Activation string

// The activations. GELUTanh is the approximation that T5 v1.1 uses.
const (
	Identity Activation = ""
	ReLU     Activation = "relu"
	GELU     Activation = "gelu"
	GELUTanh Activation = "gelu_tanh"
	Swish    Activation = "swish"
	Sigmoid  Activation = "sigmoid"
)

// Linear computes activation(x·weightᵀ + bias + residual).
//
//	in:  x [n, in], weight [out, in], bias [1, out]?, residual [n, out]?
//	out: y [n, out], the value before the activation [n, out]
type Linear struct {
	Activation Activation
}

// Apply adds the op to x's graph.
func (op Linear) Apply(x, weight, bias, residual *Node) *Node {
	mustMatch(op, x.width, weight.width)
	return apply(op, x, weight, bias, residual)[0]
}

func (Linear) outputs(in []*Node) []shape {
	y := shape{width: in[1].home.tensor().Rows, rowsOf: in[0]}
	return []shape{y, y}
}

func (op Linear) gradients(c *call, grad *Node) []*Node {
	switch op.Activation {
	case Identity:
	case ReLU: // its output tells the slope, so nothing more is saved
		grad = apply(ActivationGrad(op), c.out[0], grad)[0]
	default:
		grad = apply(ActivationGrad(op), c.out[1], grad)[0]
	}
	x, weight := c.in[0], c.in[1]
	return []*Node{
		inputGradient(grad, weight),
		apply(LinearWeightGrad{}, grad, x)[0],
		apply(ColumnSum{}, grad)[0],
		grad,
	}
}

func inputGradient(grad, weight *Node) *Node {
	if p, ok := weight.home.(*Param); ok && p.Transposed != nil {
		return Linear{}.Apply(grad, grad.graph.Param(p.Transposed), nil, nil)
	}
	return apply(LinearInputGrad{}, grad, weight)[0]
}

// ActivationGrad multiplies a gradient by the activation's slope.
//
//	in:  x [n, w], grad [n, w]
//	out: [n, w]
type ActivationGrad struct {
	Activation Activation
}

func (ActivationGrad) outputs(in []*Node) []shape { return []shape{like(in[0])} }

// LinearInputGrad computes grad·weight.
//
//	in:  grad [n, out], weight [out, in]
//	out: [n, in]
type LinearInputGrad struct{}

func (LinearInputGrad) outputs(in []*Node) []shape {
	return []shape{{width: in[1].width, rowsOf: in[0]}}
}

// LinearWeightGrad adds gradᵀ·x to its output.
//
//	in:  grad [n, out], x [n, in]
//	out: [out, in]
type LinearWeightGrad struct{}

func (LinearWeightGrad) outputs(in []*Node) []shape {
	return []shape{{width: in[1].width, rows: in[0].width, accumulates: true}}
}

// ColumnSum adds all rows of x to its output.
//
//	in:  x [n, w]
//	out: [1, w]
type ColumnSum struct{}

func (ColumnSum) outputs(in []*Node) []shape {
	return []shape{{width: in[0].width, rows: 1, accumulates: true}}
}

func mustMatch(op Op, a, b int) {
	if a != b {
		panic(fmt.Sprintf("graph: %T joins widths %d and %d", op, a, b))
	}
}
