package models

import (
	"docmt/internal/graph"
)

// Transformer is an encoder-decoder model or, with an empty encoder, a language model. Training, scoring and search all build their graphs
// from its methods.
type Transformer struct {
	Config           Config
	Encoder, Decoder Stack
	// Context encodes the earlier sentences, in a model with a context encoder.
	Context *Stack
	Output  *Linear
	// Weights lists every parameter once.
	Weights []*Weight

	linears []*Linear // those of the layers
}

// Stack is an encoder or a decoder.
type Stack struct {
	Embedding *graph.Param
	// Factors are the tables whose rows an encoder adds to each token's.
	Factors []*graph.Param
	// A stack has either Sinusoids, by position, or a BucketBias and the Buckets of each distance.
	Sinusoids, BucketBias, Buckets *graph.Param
	Layers                         []Layer
	FinalNorm                      Norm // with pre-norm only
}

// Layer is one block of a stack. Only the decoder of a translation model has Cross.
type Layer struct {
	Self, Cross *AttentionSublayer
	FeedForward FeedForward
}

// AttentionSublayer attends to its own stack or to the source and, if it has Context, blends in
// attention to the context encoder.
type AttentionSublayer struct {
	Norm Norm
	Attention
	Context *ContextAttention
}

// Attention is multi-head attention. One projection gives the keys and then the values.
type Attention struct {
	Op                      graph.Attention
	Query, KeyValue, Output *Linear
}

// FeedForward is a feed-forward sublayer. Only a gated one has Gate.
type FeedForward struct {
	Norm           Norm
	Up, Gate, Down *Linear
}

// Linear is a projection. Its bias may be nil. While an adapter trains, Expand·Reduce is added
// to its weight.
type Linear struct {
	Weight, Bias   *graph.Param
	Reduce, Expand *graph.Param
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
	// Watch, unless it is nil, is shown the output of each graph.Attention as it is built, layer by
	// layer. A context encoder's attention to itself is not shown.
	Watch func(sight Sight, attended *graph.Node)
}

// Memory is something that a stack attends to: each layer's keys and values, and which of them
// each row may see.
type Memory struct {
	KeyValues []*graph.Node
	Layout    *graph.Layout
}

// Encode returns the keys and values that each decoder layer takes from the source and then, in
// a hierarchical model, from the context. A language model has none.
func (m *Transformer) Encode(pass Pass, sources *Sources) [][]*graph.Node {
	if m.Config.IsLanguageModel() {
		return nil
	}
	f := forward{Pass: pass, config: &m.Config, toSelf: SourceToSource, toContext: SourceToContext}
	var context *graph.Node
	if m.Context != nil {
		unwatched := f
		unwatched.Watch = nil
		context = unwatched.stack(m.Context, sources.context)
	}
	if m.Config.ContextEncoder == Gated {
		f.context = Memory{m.Encoder.project(context, func(l Layer) *Attention { return l.Self.contextAttention() }), sources.toContext}
	}
	memories := [][]*graph.Node{m.Decoder.project(f.stack(&m.Encoder, sources.current), func(l Layer) *Attention { return &l.Cross.Attention })}
	if m.Config.ContextEncoder == Hierarchical {
		memories = append(memories, m.Decoder.project(context, func(l Layer) *Attention { return l.Cross.contextAttention() }))
	}
	return memories
}

// project returns the keys and values of encoded for each layer that has the attention.
func (s *Stack) project(encoded *graph.Node, attention func(Layer) *Attention) []*graph.Node {
	keyValues := make([]*graph.Node, len(s.Layers))
	for i, layer := range s.Layers {
		if a := attention(layer); a != nil {
			keyValues[i] = a.KeyValue.apply(encoded, graph.Identity, nil)
		}
	}
	return keyValues
}

// Decode returns a row for each target token, ready for the output projection. The memories are
// in the order of Encode. With a cache, the target's layout lists slots of the cache; without
// one, rows of the target itself.
func (m *Transformer) Decode(pass Pass, target *Sequences, memories []Memory, cache Cache) *graph.Node {
	f := forward{Pass: pass, config: &m.Config, cache: cache, toSelf: TargetToTarget, toContext: TargetToContext}
	if len(memories) > 0 {
		f.source, f.context = memories[0], memories[len(memories)-1]
	}
	return graph.Scale(f.stack(&m.Decoder, target), m.Config.OutputScale)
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
