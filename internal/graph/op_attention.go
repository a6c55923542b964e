package graph

import (
	"iter"
	"slices"
)

// Segment is a run of query rows that attend to one list of keys. It is one row of
// Layout.Segments.
type Segment struct {
	FirstQuery, Queries int32
	// FirstKey and Keys locate the list in Layout.Keys.
	FirstKey, Keys int32
}

const segmentWidth = 4

// Layout says which rows attend to which. Keys are lists of row numbers, so hypotheses with a
// common beginning share those rows, and nothing is copied when a beam is reordered.
type Layout struct {
	Segments, Keys *Input[int32]
	queries        int32
}

// Layout declares a layout among the graph's inputs.
func (g *Graph) Layout() *Layout { return &Layout{Segments: g.Ints(segmentWidth), Keys: g.Ints(1)} }

// Add lets the next queries rows attend to the rows that keys lists.
func (l *Layout) Add(queries int, keys []int32) {
	l.Segments.Append(l.queries, int32(queries), int32(len(l.Keys.Values)), int32(len(keys)))
	l.Keys.Append(keys...)
	l.queries += int32(queries)
}

// All returns the segments in the order in which they were added.
func (l *Layout) All() iter.Seq[Segment] {
	return func(yield func(Segment) bool) {
		for s := range slices.Chunk(l.Segments.Values, segmentWidth) {
			if !yield(Segment{s[0], s[1], s[2], s[3]}) {
				return
			}
		}
	}
}

// Reset empties the layout.
func (l *Layout) Reset() {
	l.Segments.Reset()
	l.Keys.Reset()
	l.queries = 0
}

// Attention is multi-head attention over packed sequences.
//
// For causality and distances, a segment's queries stand at the last positions of its key list.
// Row r+d of the distance bias is added to the score of a key d positions after the query;
// larger distances use the first or last row.
//
//	in:  queries [n, w], keys and values side by side [m, 2w], segments, keys, distance bias [2r+1, Heads]?
//	out: [n, w]
type Attention struct {
	Heads  int
	Scale  float32
	Causal bool
}

// Apply adds the op to queries' graph.
func (op Attention) Apply(queries, keyValues *Node, layout *Layout, distanceBias *Node) *Node {
	mustMatch(op, 2*queries.width, keyValues.width)
	return apply(op, queries, keyValues, layout.Segments.Node, layout.Keys.Node, distanceBias)[0]
}

func (Attention) outputs(in []*Node) []shape { return []shape{like(in[0])} }

func (op Attention) gradients(c *call, grad *Node) []*Node {
	out := apply(AttentionGrad(op), c.in[0], c.in[1], c.in[2], c.in[3], c.in[4], grad)
	return []*Node{out[0], out[1], nil, nil, out[2]}
}

// AttentionGrad is the backward pass of Attention. It computes the probabilities again.
//
//	in:  those of Attention, then grad [n, w]
//	out: for queries [n, w]; added to: for keys and values [m, 2w], for the distance bias
type AttentionGrad Attention

func (AttentionGrad) outputs(in []*Node) []shape {
	return []shape{like(in[0]), sumLike(in[1]), sumLike(in[4])}
}
