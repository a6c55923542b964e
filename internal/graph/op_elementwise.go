package graph

// Add computes A·a + B·b.
//
//	in:  a [n, w], b [n, w]?
//	out: [n, w]
type Add struct {
	A, B float32
}

// Apply adds the op to a's graph.
func (op Add) Apply(a, b *Node) *Node {
	mustMatch(op, a.width, b.width)
	return apply(op, a, b)[0]
}

// Sum returns a + b.
func Sum(a, b *Node) *Node { return Add{1, 1}.Apply(a, b) }

// Difference returns a - b.
func Difference(a, b *Node) *Node { return Add{1, -1}.Apply(a, b) }

// Scale returns factor·x.
func Scale(x *Node, factor float32) *Node {
	if factor == 1 {
		return x
	}
	return apply(Add{A: factor}, x, nil)[0]
}

func (Add) outputs(in []*Node) []shape { return []shape{like(in[0])} }

func (op Add) gradients(_ *call, grad *Node) []*Node {
	return []*Node{Scale(grad, op.A), Scale(grad, op.B)}
}

// Multiply multiplies element by element.
//
//	in:  a [n, w], b [n, w]
//	out: [n, w]
type Multiply struct{}

// Apply adds the op to a's graph.
func (op Multiply) Apply(a, b *Node) *Node {
	mustMatch(op, a.width, b.width)
	return apply(op, a, b)[0]
}

func (Multiply) outputs(in []*Node) []shape { return []shape{like(in[0])} }

func (op Multiply) gradients(c *call, grad *Node) []*Node {
	return []*Node{op.Apply(grad, c.in[1]), op.Apply(grad, c.in[0])}
}

// Dropout zeroes a share Rate of x, scales the rest up to match, and adds residual. Which
// elements go depends only on the seed, Site and their position, so no mask is saved.
//
//	in:  x [n, w], seed [1, 1] int32, residual [n, w]?
//	out: [n, w]
type Dropout struct {
	Rate float32
	// Site tells apart the dropouts of one graph. Apply sets it.
	Site uint32
}

// Apply adds the op to x's graph.
func (op Dropout) Apply(x, seed, residual *Node) *Node {
	op.Site = uint32(x.id)
	return apply(op, x, seed, residual)[0]
}

func (Dropout) outputs(in []*Node) []shape { return []shape{like(in[0])} }

func (op Dropout) gradients(c *call, grad *Node) []*Node {
	return []*Node{apply(op, grad, c.in[1], nil)[0], nil, grad}
}

// Norm scales each row to unit mean square, after taking out its mean unless RMS is set, and
// applies a gain and a bias.
//
//	in:  x [n, w], gain [1, w], bias [1, w]?
//	out: [n, w]
type Norm struct {
	RMS     bool
	Epsilon float32
}

// Apply adds the op to x's graph.
func (op Norm) Apply(x, gain, bias *Node) *Node {
	mustMatch(op, x.width, gain.width)
	return apply(op, x, gain, bias)[0]
}

func (Norm) outputs(in []*Node) []shape { return []shape{like(in[0])} }

func (op Norm) gradients(c *call, grad *Node) []*Node {
	return apply(NormGrad(op), c.in[0], c.in[1], grad)
}

// NormGrad is the backward pass of Norm.
//
//	in:  x [n, w], gain [1, w], grad [n, w]
//	out: for x [n, w]; added to: for gain [1, w], for bias [1, w]
type NormGrad Norm

func (NormGrad) outputs(in []*Node) []shape {
	return []shape{like(in[0]), sumLike(in[1]), sumLike(in[1])}
}
