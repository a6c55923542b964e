// Package graph describes a model as an expression over a few coarse ops, derives its backward
// pass with gorgonia, and runs it on a Device.
//
// Every value is a matrix of packed rows. Widths are fixed when the graph is built; row counts
// follow from the inputs of each run. Building a graph wrongly is a bug, and panics.
package graph

import (
	"gorgonia.org/gorgonia"
)

// Graph collects nodes in an order in which they can be computed.
type Graph struct {
	expr   *gorgonia.ExprGraph
	nodes  []*Node
	byExpr map[*gorgonia.Node]*Node
	leaves map[leaf]*Node
}

// New returns an empty graph.
func New() *Graph {
	return &Graph{expr: gorgonia.NewGraph(), byExpr: map[*gorgonia.Node]*Node{}, leaves: map[leaf]*Node{}}
}

// Op is an operation with its fixed attributes. A device switches on its concrete type.
type Op interface {
	outputs(in []*Node) []shape
}

// shape describes one output of an op.
type shape struct {
	typ   Type
	width int
	// rowsOf is the node whose row count this output has. When it is nil the count is rows.
	rowsOf *Node
	rows   int
	// accumulates says that the kernel adds to the output instead of overwriting it.
	accumulates bool
	// scalar marks a loss, from which gradients can be taken.
	scalar bool
}

func like(n *Node) shape { return shape{width: n.width, rowsOf: n} }

// sumLike is the shape of a gradient of n that kernels add to. n may be an absent input.
func sumLike(n *Node) shape {
	if n == nil {
		return shape{}
	}
	return shape{width: n.width, rowsOf: n, accumulates: true}
}

// Node is a value in a graph: a leaf, or one output of an op.
type Node struct {
	shape
	graph *Graph
	id    int
	expr  *gorgonia.Node

	// call is the application of an op that produces the value; nil for a leaf.
	call *call
	// home is where the value lives when that is outside the arena.
	home leaf
	// learns says that a trainable parameter affects the value.
	learns bool
}

// call is one application of an op. Absent optional inputs are nil.
type call struct {
	op      Op
	in, out []*Node
}

// Width returns the number of columns.
func (n *Node) Width() int { return n.width }

// Graph returns the graph that the node belongs to.
func (n *Node) Graph() *Graph { return n.graph }

func (g *Graph) add(n *Node) *Node {
	n.graph, n.id = g, len(g.nodes)
	g.nodes = append(g.nodes, n)
	return n
}

// apply adds a call of op. Only the first output is differentiable: the others are saved
// values and further results, which a kernel skips when nothing reads them.
func apply(op Op, in ...*Node) []*Node {
	c := in[0].graph.record(op, in)
	for _, out := range c.out {
		out.graph.express(out)
	}
	return c.out
}

func (g *Graph) record(op Op, in []*Node) *call {
	c := &call{op: op, in: in}
	for _, s := range op.outputs(in) {
		c.out = append(c.out, g.add(&Node{shape: s, call: c}))
	}
	if _, ok := op.(differentiable); ok {
		for _, n := range in {
			c.out[0].learns = c.out[0].learns || n != nil && n.learns
		}
	}
	return c
}
