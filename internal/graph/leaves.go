package graph

// leaf is a value that no op computes: a parameter, a state or an input.
type leaf interface {
	// tensor returns the value as it is now. An input's has no Data: it is fed into the arena.
	tensor() Tensor
}

func (g *Graph) leaf(l leaf) *Node {
	if n, ok := g.leaves[l]; ok {
		return n
	}
	t := l.tensor()
	n := g.add(&Node{shape: shape{typ: t.Type, width: t.Width}, home: l})
	g.leaves[l] = n
	g.express(n)
	return n
}

// Param is a weight or a constant. Graphs and devices share it.
type Param struct {
	Name string
	Tensor
	// Gradient has the shape of Learned, and every backward pass adds to it.
	// A parameter without one is frozen.
	Gradient Buffer
	// FrozenRows at the start of a vocabulary table have no gradient, so that added rows can
	// learn alone. Embed and CrossEntropy honour it.
	FrozenRows int
	// Transposed lets gradients pass through a packed weight, which can only be multiplied one way.
	Transposed *Param
}

// Learned returns the rows that Gradient covers.
func (p *Param) Learned() Tensor {
	rowBytes := p.Width * elementBytes
	return Tensor{Rows: p.Rows - p.FrozenRows, Width: p.Width, Data: p.Data.Slice(p.FrozenRows*rowBytes, p.Rows*rowBytes)}
}

func (p *Param) tensor() Tensor { return p.Tensor }

// Param returns the node for p, or nil for an absent parameter.
func (g *Graph) Param(p *Param) *Node {
	if p == nil {
		return nil
	}
	n := g.leaf(p)
	n.learns = p.Gradient != nil
	return n
}

// State is a matrix that keeps its rows from run to run, such as a key/value cache.
// Store writes to it.
type State struct {
	value Tensor
}

// NewState returns a state with no rows yet.
func NewState(width int) *State { return &State{Tensor{Width: width}} }

func (s *State) tensor() Tensor { return s.value }

// State returns the node for s.
func (g *Graph) State(s *State) *Node { return g.leaf(s) }

// Reserve makes room for at least rows rows, keeping those that are there.
func (s *State) Reserve(device Device, rows int) error {
	if rows <= s.value.Rows {
		return nil
	}
	grown := Tensor{Type: Storage(device), Rows: max(rows, 2*s.value.Rows), Width: s.value.Width}
	var err error
	if grown.Data, err = device.Alloc(grown.bytes()); err != nil {
		return err
	}
	if s.value.Data != nil {
		grown.Data.CopyFrom(s.value.Data)
	}
	s.Free()
	s.value = grown
	return nil
}

// Free releases the rows.
func (s *State) Free() {
	if s.value.Data != nil {
		s.value.Data.Free()
	}
	s.value.Rows, s.value.Data = 0, nil
}

// Input is data that the caller sets before each run. Its length decides its row count.
type Input[T float32 | int32] struct {
	*Node
	Values []T
	form   Tensor
}

// fed is any kind of Input.
type fed interface {
	bytes() []byte
}

func (in *Input[T]) bytes() []byte { return Bytes(in.Values) }

func (in *Input[T]) tensor() Tensor {
	t := in.form
	t.Rows = len(in.Values) / t.Width
	return t
}

// Append adds values to the input.
func (in *Input[T]) Append(values ...T) { in.Values = append(in.Values, values...) }

// Reset empties the input.
func (in *Input[T]) Reset() { in.Values = in.Values[:0] }

// Ints declares an integer input.
func (g *Graph) Ints(width int) *Input[int32] {
	in := &Input[int32]{form: Tensor{Type: Int32, Width: width}}
	in.Node = g.leaf(in)
	return in
}

// Floats declares a floating-point input.
func (g *Graph) Floats(width int) *Input[float32] {
	in := &Input[float32]{form: Tensor{Width: width}}
	in.Node = g.leaf(in)
	return in
}
