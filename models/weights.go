package models

import (
	"fmt"
	"math"

	"docmt/internal/graph"
)

// Role says what a weight is for, which decides how it is stored and initialised.
type Role uint8

// Projections and embeddings are the large matrices, which a device packs for inference.
const (
	Projection Role = iota
	Embedding
	// FactorEmbedding starts at zero, so that a base is not disturbed by gaining one.
	FactorEmbedding
	Gain
	Bias
	// DistanceBias is added to attention scores, by the distance between query and key.
	DistanceBias
	// Opening lets a context encoder's result in: see ContextAttention.
	Opening
	// Reduction and Expansion are the two factors of an adapter.
	Reduction
	Expansion
	// Constant is computed from the configuration, and is in no checkpoint.
	Constant
)

// Weight is a parameter of a model. Its name is the same in every family.
type Weight struct {
	graph.Param
	Role Role
	// LearningScale multiplies the learning rate. Pretrained tensors differ in size by orders of
	// magnitude, and each must move in proportion to its own.
	LearningScale float32
	// fixedRow, unless it is zero, is one more than the row that must not learn.
	fixedRow int
	// compute gives a Constant's bytes.
	compute func() []byte
}

// NewTransformer lays out a model whose weights have names and shapes, but no data yet.
func NewTransformer(config Config) (*Transformer, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	m := &Transformer{Config: config}
	if !config.IsLanguageModel() {
		m.Encoder = m.newStack("encoder", config.Encoder, false)
		m.addFactors()
	}
	m.Decoder = m.newStack("decoder", config.Decoder, true)
	m.addContextEncoder()
	m.Output = &Linear{Weight: m.Decoder.Embedding}
	if !config.TiedOutput {
		m.Output.Weight = m.newWeight("output.weight", Projection, config.Decoder.Vocabulary, config.Width)
	}
	if config.Biases {
		m.Output.Bias = m.newWeight("output.bias", Bias, 1, config.Decoder.Vocabulary)
	}
	return m, nil
}

func (m *Transformer) newWeight(name string, role Role, rows, width int) *graph.Param {
	w := &Weight{Param: graph.Param{Name: name, Tensor: graph.Tensor{Rows: rows, Width: width}}, Role: role}
	m.Weights = append(m.Weights, w)
	return &w.Param
}

func (m *Transformer) newConstant(name string, shape graph.Tensor, compute func() []byte) *graph.Param {
	w := &Weight{Param: graph.Param{Name: name, Tensor: shape}, Role: Constant, compute: compute}
	m.Weights = append(m.Weights, w)
	return &w.Param
}

func (m *Transformer) newStack(name string, size StackConfig, decoder bool) Stack {
	c := &m.Config
	s := Stack{Embedding: m.Encoder.Embedding, Sinusoids: m.Encoder.Sinusoids}
	if s.Embedding == nil || !c.SharedEmbedding {
		s.Embedding = m.newWeight(name+".embedding", Embedding, size.Vocabulary, c.Width)
	}
	if c.Positions == Relative {
		s.BucketBias = m.newWeight(name+".bucket_bias", DistanceBias, c.RelativeBuckets, size.Heads)
		s.Buckets = m.newConstant(name+".buckets", graph.Tensor{Type: graph.Int32, Rows: 2*c.RelativeDistance + 1, Width: 1},
			func() []byte { return graph.Bytes(distanceBuckets(c.RelativeBuckets, c.RelativeDistance, decoder)) })
	} else if s.Sinusoids == nil {
		s.Sinusoids = m.newConstant("sinusoids", graph.Tensor{Rows: c.MaxTokens, Width: c.Width},
			func() []byte { return graph.Bytes(sinusoids(c.MaxTokens, c.Width)) })
	}
	m.addLayers(&s, name, size, decoder)
	return s
}

func layerName(stack string, layer int) string { return fmt.Sprintf("%s.%d.", stack, layer) }

// addLayers completes a stack.
func (m *Transformer) addLayers(s *Stack, name string, size StackConfig, decoder bool) {
	sublayer := func(name string, causal bool) *AttentionSublayer {
		return &AttentionSublayer{Norm: m.newNorm(name + ".norm"), Attention: m.newAttention(name, size, causal)}
	}
	for i := len(s.Layers); i < size.Layers; i++ {
		layer := Layer{Self: sublayer(layerName(name, i)+"self", decoder)}
		if decoder && !m.Config.IsLanguageModel() {
			layer.Cross = sublayer(layerName(name, i)+"cross", false)
		}
		layer.FeedForward = m.newFeedForward(layerName(name, i)+"feed_forward", size.FeedForward)
		s.Layers = append(s.Layers, layer)
	}
	if m.Config.PreNorm {
		s.FinalNorm = m.newNorm(name + ".norm")
	}
}

func (m *Transformer) newAttention(name string, size StackConfig, causal bool) Attention {
	width, inner, scale := m.Config.Width, size.Heads*size.HeadSize, 1.0
	if m.Config.ScaledAttention {
		scale /= math.Sqrt(float64(size.HeadSize))
	}
	return Attention{
		Op:       graph.Attention{Heads: size.Heads, Scale: float32(scale), Causal: causal},
		KeyValue: m.newLinear(name+".key_value", width, 2*inner),
		Query:    m.newLinear(name+".query", width, inner),
		Output:   m.newLinear(name+".output", inner, width),
	}
}

func (m *Transformer) newFeedForward(name string, inner int) FeedForward {
	ff := FeedForward{Norm: m.newNorm(name + ".norm"), Up: m.newLinear(name+".up", m.Config.Width, inner)}
	if m.Config.Gated {
		ff.Gate = m.newLinear(name+".gate", m.Config.Width, inner)
	}
	ff.Down = m.newLinear(name+".down", inner, m.Config.Width)
	return ff
}

func (m *Transformer) newLinear(name string, in, out int) *Linear {
	l := &Linear{Weight: m.newWeight(name+".weight", Projection, out, in)}
	if m.Config.Biases {
		l.Bias = m.newWeight(name+".bias", Bias, 1, out)
	}
	m.linears = append(m.linears, l)
	return l
}

func (m *Transformer) newNorm(name string) Norm {
	c := &m.Config
	n := Norm{Op: graph.Norm{RMS: c.RMSNorm, Epsilon: c.Epsilon}, Gain: m.newWeight(name+".weight", Gain, 1, c.Width)}
	if !c.RMSNorm {
		n.Bias = m.newWeight(name+".bias", Bias, 1, c.Width)
	}
	return n
}
