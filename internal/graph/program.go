package graph

import (
	"fmt"
	"slices"
)

// Program computes some nodes of a graph on a device. Its intermediate values share one arena,
// which is planned again only when a run has more rows than any before it.
type Program struct {
	device  Device
	values  []*value // in graph order
	byNode  map[*Node]*value
	steps   []step
	arena   Buffer
	in, out []Tensor // reused for each step
}

// value is a node's place in a program.
type value struct {
	node   *Node
	tensor Tensor
	// first and last are the steps between which the value is live.
	first, last int
	// capacity is the number of bytes set aside in the arena, at offset.
	capacity, offset int
	inArena          bool
}

type step struct {
	op      Op
	in, out []*value // nil where absent or unread
	after   []func()
}

// ancestors marks, by node id, the nodes that must be computed to get results.
func (g *Graph) ancestors(results []*Node) []bool {
	needed := make([]bool, len(g.nodes))
	for _, n := range results {
		needed[n.id] = true
	}
	for _, n := range slices.Backward(g.nodes) {
		if !needed[n.id] || n.call == nil {
			continue
		}
		needed[n.call.out[0].id] = true // kernels always write their first output
		for _, in := range n.call.in {
			if in != nil {
				needed[in.id] = true
			}
		}
	}
	return needed
}

// Compile returns a program that computes results, which belong to one graph.
func Compile(device Device, results ...*Node) *Program {
	g := results[0].graph
	p := &Program{device: device, byNode: map[*Node]*value{}}
	for id, needed := range g.ancestors(results) {
		if needed {
			n := g.nodes[id]
			_, isInput := n.home.(fed)
			v := &value{node: n, tensor: Tensor{Type: n.typ, Width: n.width}, inArena: n.home == nil || isInput}
			p.values, p.byNode[n] = append(p.values, v), v
		}
	}
	for _, v := range p.values {
		if c := v.node.call; c != nil && c.out[0] == v.node {
			p.addStep(c)
		}
	}
	for _, n := range results {
		p.byNode[n].last = len(p.steps)
	}
	p.chooseStorage(results)
	return p
}

func (p *Program) addStep(c *call) {
	s, now := step{op: c.op}, len(p.steps)
	for _, n := range c.in {
		v := p.byNode[n]
		if s.in = append(s.in, v); v != nil {
			v.last = now
		}
	}
	for _, n := range c.out {
		v := p.byNode[n]
		if s.out = append(s.out, v); v != nil {
			v.first, v.last = now, now
		}
	}
	p.steps = append(p.steps, s)
}

// Run computes the results from the inputs' present values.
func (p *Program) Run() error {
	if !p.measure() {
		if err := p.replan(); err != nil {
			return err
		}
	}
	for _, v := range p.values {
		if in, ok := v.node.home.(fed); ok {
			v.tensor.Data.Write(in.bytes())
		}
	}
	for _, s := range p.steps {
		for _, v := range s.out {
			if v != nil && v.inArena && v.node.accumulates {
				v.tensor.Data.Zero()
			}
		}
		p.in, p.out = tensors(p.in[:0], s.in), tensors(p.out[:0], s.out)
		if err := p.device.Run(s.op, p.in, p.out); err != nil {
			return fmt.Errorf("%T: %w", s.op, err)
		}
		for _, call := range s.after {
			call()
		}
	}
	return Finish(p.device)
}

func tensors(into []Tensor, values []*value) []Tensor {
	for _, v := range values {
		if v == nil {
			into = append(into, Tensor{})
		} else {
			into = append(into, v.tensor)
		}
	}
	return into
}

// measure sets this run's row counts, and reports whether they fit the arena as it is planned.
func (p *Program) measure() bool {
	fits := p.arena != nil
	for _, v := range p.values {
		switch n := v.node; {
		case !v.inArena:
			v.tensor = n.home.tensor()
			continue
		case n.home != nil:
			v.tensor.Rows = n.home.tensor().Rows
		case n.rowsOf != nil:
			v.tensor.Rows = p.byNode[n.rowsOf].tensor.Rows
		default:
			v.tensor.Rows = n.rows
		}
		fits = fits && v.tensor.bytes() <= v.capacity
	}
	return fits
}

// Read returns the value that a result had in the last run, reusing into's memory.
func Read[T float32 | int32](p *Program, result *Node, into []T) []T {
	t := p.byNode[result].tensor
	into = slices.Grow(into[:0], t.Rows*t.Width)[:t.Rows*t.Width]
	t.Data.Read(Bytes(into))
	return into
}

// Free releases the arena. The program can still be run.
func (p *Program) Free() {
	if p.arena != nil {
		p.arena.Free()
		p.arena = nil
	}
}
