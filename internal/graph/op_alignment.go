package graph

import "slices"

// A link names one probability of an Attention: a query row, and a place in the key list of that
// row's segment. Links are rows of an integer input, sorted by query row.
const linkWidth = 2

// Links declares a list of links among the graph's inputs.
func (g *Graph) Links() *Input[int32] { return g.Ints(linkWidth) }

// AttentionWeights gives out probabilities of an Attention, for each of its heads. One that
// causality hides is zero.
//
//	in:  those of Attention, then links [c, 2] int32: (query row, place in its key list), by rising row
//	out: [c, Heads]
type AttentionWeights Attention

// WeightsOf returns the probabilities at links of the Attention whose output is attended.
func WeightsOf(attended, links *Node) *Node {
	op := AttentionWeights(attended.call.op.(Attention))
	return apply(op, append(slices.Clone(attended.call.in), links)...)[0]
}

func (op AttentionWeights) outputs(in []*Node) []shape {
	return []shape{{width: op.Heads, rowsOf: in[5]}}
}

// AlignmentLoss guides one head of an Attention towards given links (Chen et al., 2016): it is
// minus the weighted sum of their log-probabilities. Like CrossEntropy it works out its gradients in
// the same pass, so any scaling belongs in the weights. The attention is not causal and has no
// distance bias.
//
//	in:  those of AttentionWeights, then weights [c, 1]
//	out: loss [1, 1]; added to: for queries [n, w], for keys and values [m, 2w]
type AlignmentLoss struct {
	Attention
	Head int
}

// GuideHead returns the AlignmentLoss of one head of the Attention whose output is attended.
func GuideHead(attended *Node, head int, links, weights *Node) *Node {
	op := AlignmentLoss{attended.call.op.(Attention), head}
	return apply(op, append(slices.Clone(attended.call.in), links, weights)...)[0]
}

func (AlignmentLoss) outputs(in []*Node) []shape {
	return []shape{{width: 1, rows: 1, scalar: true}, sumLike(in[0]), sumLike(in[1])}
}

func (AlignmentLoss) gradients(c *call, _ *Node) []*Node { return c.out[1:] }
