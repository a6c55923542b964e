package models

import (
	"math"

	"docmt/internal/graph"
)

// Transformer is an encoder-decoder model. Training, scoring and search all build their graphs
// from its methods.
type Transformer struct {
	Config           Config
	Encoder, Decoder Stack
	Output           Linear
	// Weights lists every parameter once.
	Weights []*Weight
}

// Stack is an encoder or a decoder.
type Stack struct {
	Embedding *graph.Param
	// A stack has either Sinusoids, by position, or a BucketBias and the Buckets of each distance.
	Sinusoids, BucketBias, Buckets *graph.Param
	Layers                         []Layer
	FinalNorm                      Norm // with pre-norm only
}

// Layer is one block of a stack. Only a decoder's has Cross.
type Layer struct {
	Self        Attention
	Cross       *Attention
	FeedForward FeedForward
}

// Attention is an attention sublayer. One projection gives the keys and then the values.
type Attention struct {
	Op                      graph.Attention
	Norm                    Norm
	Query, KeyValue, Output Linear
}

// FeedForward is a feed-forward sublayer. Only a gated one has Gate.
type FeedForward struct {
	Norm     Norm
	Up, Down Linear
	Gate     *Linear
}

// Linear is a projection. Its bias may be nil.
type Linear struct {
	Weight, Bias *graph.Param
}

// Norm is a layer normalisation. Its bias may be nil.
type Norm struct {
	Op         graph.Norm
	Gain, Bias *graph.Param
}

// Pass holds what differs between the uses of a model. Its zero value is inference.
type Pass struct {
	// Dropout is the rate on embeddings and on each sublayer's output; Seed is its [1, 1] input.
	Dropout float32
	Seed    *graph.Node
}

// Memory is what a decoder attends to: each layer's keys and values, and which of them each
// target row may see.
type Memory struct {
	KeyValues []*graph.Node
	Layout    *graph.Layout
}

// Encode returns a row for each source token.
func (m *Transformer) Encode(pass Pass, source *Sequences) *graph.Node {
	return forward{pass, &m.Config}.stack(&m.Encoder, source, Memory{}, nil)
}

// Memorize projects encoded rows to the keys and values of each decoder layer.
func (m *Transformer) Memorize(encoded *graph.Node) []*graph.Node {
	var keyValues []*graph.Node
	for _, layer := range m.Decoder.Layers {
		keyValues = append(keyValues, layer.Cross.KeyValue.apply(encoded, graph.Identity, nil))
	}
	return keyValues
}

// Decode returns a row for each target token, ready for the output projection. With a cache,
// the target's layout lists slots of the cache; without one, rows of the target itself.
func (m *Transformer) Decode(pass Pass, target *Sequences, memory Memory, cache Cache) *graph.Node {
	return graph.Scale(forward{pass, &m.Config}.stack(&m.Decoder, target, memory, cache), m.Config.OutputScale)
}

// Logits projects decoded rows onto the vocabulary.
func (m *Transformer) Logits(decoded *graph.Node) *graph.Node {
	return m.Output.apply(decoded, graph.Identity, nil)
}

// LogProbs gives the log-probability of each (row, token) of choices.
func (m *Transformer) LogProbs(decoded, choices *graph.Node) *graph.Node {
	g := decoded.Graph()
	return graph.LogProb{Masked: m.Config.Masked}.Apply(decoded, g.Param(m.Output.Weight), g.Param(m.Output.Bias), choices)
}

// Loss sums the weighted cross-entropy of a target token for each decoded row.
func (m *Transformer) Loss(decoded, targets, weights *graph.Node, smoothing float32) *graph.Node {
	g := decoded.Graph()
	op := graph.CrossEntropy{Smoothing: smoothing, Masked: m.Config.Masked}
	return op.Apply(decoded, g.Param(m.Output.Weight), g.Param(m.Output.Bias), targets, weights)
}

// forward builds the layers of one pass.
type forward struct {
	Pass
	config *Config
}

func (f forward) stack(s *Stack, tokens *Sequences, memory Memory, cache Cache) *graph.Node {
	g := tokens.Tokens.Graph()
	var positions, distanceBias *graph.Node
	if f.config.Positions == Sinusoidal {
		positions = graph.Select(g.Param(s.Sinusoids), tokens.Positions.Node)
	} else {
		distanceBias = graph.Select(g.Param(s.BucketBias), g.Param(s.Buckets))
	}
	x := f.dropout(graph.Embed{Scale: f.config.EmbeddingScale}.Apply(g.Param(s.Embedding), tokens.Tokens.Node, positions), nil)

	for i, layer := range s.Layers {
		x = f.sublayer(x, layer.Self.Norm, layer.Self.Output, func(x *graph.Node) *graph.Node {
			keyValues := layer.Self.KeyValue.apply(x, graph.Identity, nil)
			if cache != nil {
				keyValues = graph.Store{}.Apply(cache[i], keyValues, tokens.Slots.Node)
			}
			return layer.Self.attend(x, keyValues, tokens.Layout, distanceBias)
		})
		if layer.Cross != nil {
			x = f.sublayer(x, layer.Cross.Norm, layer.Cross.Output, func(x *graph.Node) *graph.Node {
				return layer.Cross.attend(x, memory.KeyValues[i], memory.Layout, nil)
			})
		}
		x = f.sublayer(x, layer.FeedForward.Norm, layer.FeedForward.Down, func(x *graph.Node) *graph.Node {
			return layer.FeedForward.expand(x, f.config.Activation)
		})
	}
	if f.config.PreNorm {
		x = f.dropout(s.FinalNorm.apply(x), nil)
	}
	return x
}

// sublayer returns x + output(inner(x)), normalised before or after.
func (f forward) sublayer(x *graph.Node, norm Norm, output Linear, inner func(*graph.Node) *graph.Node) *graph.Node {
	residual := x
	if f.config.PreNorm {
		x = norm.apply(x)
	}
	if f.Dropout > 0 {
		x = f.dropout(output.apply(inner(x), graph.Identity, nil), residual)
	} else {
		x = output.apply(inner(x), graph.Identity, residual)
	}
	if f.config.PreNorm {
		return x
	}
	return norm.apply(x)
}

func (f forward) dropout(x, residual *graph.Node) *graph.Node {
	if f.Dropout == 0 {
		return x
	}
	return graph.Dropout{Rate: f.Dropout}.Apply(x, f.Seed, residual)
}

func (a *Attention) attend(x, keyValues *graph.Node, layout *graph.Layout, distanceBias *graph.Node) *graph.Node {
	return a.Op.Apply(a.Query.apply(x, graph.Identity, nil), keyValues, layout, distanceBias)
}

func (ff *FeedForward) expand(x *graph.Node, activation graph.Activation) *graph.Node {
	hidden := ff.Up.apply(x, activation, nil)
	if ff.Gate == nil {
		return hidden
	}
	return graph.Multiply{}.Apply(hidden, ff.Gate.apply(x, graph.Identity, nil))
}

func (l Linear) apply(x *graph.Node, activation graph.Activation, residual *graph.Node) *graph.Node {
	g := x.Graph()
	return graph.Linear{Activation: activation}.Apply(x, g.Param(l.Weight), g.Param(l.Bias), residual)
}

func (n Norm) apply(x *graph.Node) *graph.Node {
	g := x.Graph()
	return n.Op.Apply(x, g.Param(n.Gain), g.Param(n.Bias))
}

func attentionScale(config *Config, headSize int) float32 {
	if config.ScaledAttention {
		return float32(1 / math.Sqrt(float64(headSize)))
	}
	return 1
}
