package graph

// Embed looks rows up in a table, scales them and adds addend. The table may be any value,
// so this is also how rows are selected.
//
//	in:  table [v, w], ids [n, 1] int32, addend [n, w]?
//	out: [n, w]
type Embed struct {
	Scale float32
}

// Apply adds the op to table's graph.
func (op Embed) Apply(table, ids, addend *Node) *Node { return apply(op, table, ids, addend)[0] }

// Select returns the rows of x that ids name.
func Select(x, ids *Node) *Node { return Embed{Scale: 1}.Apply(x, ids, nil) }

func (Embed) outputs(in []*Node) []shape { return []shape{{width: in[0].width, rowsOf: in[1]}} }

func (op Embed) gradients(c *call, grad *Node) []*Node {
	return []*Node{apply(EmbedGrad(op), c.in[0], c.in[1], grad)[0], nil, grad}
}

// EmbedGrad is the backward pass of Embed. It needs the table only for its shape.
//
//	in:  table [v, w], ids [n, 1] int32, grad [n, w]
//	out: added to: [v, w], or only its last rows
type EmbedGrad Embed

func (EmbedGrad) outputs(in []*Node) []shape { return []shape{sumLike(in[0])} }

// Store writes rows into a state. Its output is the state itself, so that whatever reads the
// output runs after the write.
//
//	in:  rows [n, w], slots [n, 1] int32
//	out: the state [slots, w]
type Store struct{}

// Apply adds the op to rows' graph.
func (op Store) Apply(state *State, rows, slots *Node) *Node {
	mustMatch(op, state.value.Width, rows.width)
	out := apply(op, rows, slots)[0]
	out.home = state
	return out
}

func (Store) outputs(in []*Node) []shape { return []shape{{width: in[0].width}} }

// Narrow keeps the first Width columns.
//
//	in:  x [n, w]
//	out: [n, Width]
type Narrow struct {
	Width int
}

// Apply adds the op to x's graph, unless x is that narrow already.
func (op Narrow) Apply(x *Node) *Node {
	if x.width == op.Width {
		return x
	}
	return apply(op, x)[0]
}

func (op Narrow) outputs(in []*Node) []shape { return []shape{{width: op.Width, rowsOf: in[0]}} }
