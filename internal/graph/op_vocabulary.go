package graph

// NoToken is the Masked of an op that masks nothing. A masked token is removed before the softmax.
const NoToken = -1

// LogProb projects rows onto the vocabulary and gives the log-probabilities of chosen tokens,
// without holding all logits at once.
//
//	in:  x [n, w], weight [v, w], bias [1, v]?, choices [c, 2] int32: (row, token), by rising row
//	out: [c, 1]
type LogProb struct {
	Masked int32
}

// Apply adds the op to x's graph.
func (op LogProb) Apply(x, weight, bias, choices *Node) *Node {
	mustMatch(op, x.width, weight.width)
	return apply(op, x, weight, bias, choices)[0]
}

func (LogProb) outputs(in []*Node) []shape { return []shape{{width: 1, rowsOf: in[3]}} }

// CrossEntropy projects rows onto the vocabulary and sums their weighted, label-smoothed losses.
// It works out its gradients in the same pass, so that the logits are never all held; hence it
// must be the loss itself, and any scaling belongs in the weights.
//
//	in:  x [n, w], weight [v, w], bias [1, v]?, targets [n, 1] int32, weights [n, 1]
//	out: loss [1, 1], for x [n, w]; added to: for weight [v, w] or only its last rows, for bias [1, v]
type CrossEntropy struct {
	Smoothing float32
	Masked    int32
}

// Apply adds the op to x's graph.
func (op CrossEntropy) Apply(x, weight, bias, targets, weights *Node) *Node {
	mustMatch(op, x.width, weight.width)
	return apply(op, x, weight, bias, targets, weights)[0]
}

func (CrossEntropy) outputs(in []*Node) []shape {
	return []shape{{width: 1, rows: 1, scalar: true}, like(in[0]), sumLike(in[1]), sumLike(in[2])}
}

func (CrossEntropy) gradients(c *call, _ *Node) []*Node { return c.out[1:] }

// Pick finds the Count likeliest tokens of each row, best first. With a Temperature it draws
// them instead, one for each number in [0, 1) of draws.
//
// Biases are added to single logits before the softmax; minus infinity bans a token.
// Pick may overwrite the logits.
//
//	in:  logits [n, v], biased [b, 2] int32: (row, token), biases [b, 1], draws [n, Count]
//	out: tokens [n, Count] int32, their log-probabilities [n, Count]
type Pick struct {
	Count       int
	Temperature float32
	Masked      int32
}

// Apply adds the op to logits' graph.
func (op Pick) Apply(logits, biased, biases, draws *Node) (tokens, logProbs *Node) {
	out := apply(op, logits, biased, biases, draws)
	return out[0], out[1]
}

func (op Pick) outputs(in []*Node) []shape {
	return []shape{{typ: Int32, width: op.Count, rowsOf: in[0]}, {width: op.Count, rowsOf: in[0]}}
}
