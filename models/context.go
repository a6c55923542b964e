package models

import "docmt/internal/graph"

// ContextAttention attends to a context encoder, and blends the result with its sublayer's own:
//
//	own + Opening(share) · (context - own)
//
// In a new model Opening starts as the identity, which gives the blend of the papers. Added to
// a trained model it starts at zero, so that training begins from exactly that model.
type ContextAttention struct {
	Attention
	// Own and Other project the two results. Without Energy, share is the sigmoid of their sum,
	// one for each column. With it, share is the context's weight in a softmax over the two,
	// whose scores also depend on the sublayer's input through State.
	Own, Other    *Linear
	State, Energy *Linear
	Opening       *Linear
}

func (s *AttentionSublayer) contextAttention() *Attention {
	if s.Context == nil {
		return nil
	}
	return &s.Context.Attention
}

func (c *ContextAttention) blend(x, own, attended *graph.Node) *graph.Node {
	other := c.Output.apply(attended, graph.Identity, nil)
	var share *graph.Node
	if c.Energy == nil {
		share = c.Other.apply(other, graph.Sigmoid, c.Own.apply(own, graph.Identity, nil))
	} else {
		state := c.State.apply(x, graph.Identity, nil)
		lead := graph.Difference(c.Other.apply(other, graph.GELUTanh, state), c.Own.apply(own, graph.GELUTanh, state))
		share = c.Energy.apply(lead, graph.Sigmoid, nil)
	}
	return graph.Sum(own, graph.Multiply{}.Apply(c.Opening.apply(share, graph.Identity, nil), graph.Difference(other, own)))
}

// addContextEncoder lays out the weights of the configured context encoder.
func (m *Transformer) addContextEncoder() {
	c := &m.Config
	switch c.ContextEncoder {
	case Joined:
	case Hierarchical:
		m.Context = m.newContextStack(0)
		for i, layer := range m.Decoder.Layers {
			name, hidden := layerName("decoder", i), max(c.Width/4, 1)
			layer.Cross.Context = m.newContextAttention(name, c.Decoder, hidden, 1)
			layer.Cross.Context.State = m.newLinear(name+"blend.state", c.Width, hidden)
			layer.Cross.Context.Energy = m.newLinear(name+"blend.energy", hidden, 1)
		}
	case Gated:
		last := c.Encoder.Layers - 1
		m.Context = m.newContextStack(last)
		m.Encoder.Layers[last].Self.Context = m.newContextAttention(layerName("encoder", last), c.Encoder, c.Width, c.Width)
	}
}

// newContextStack returns an encoder that shares the source's embeddings, positions and first layers.
func (m *Transformer) newContextStack(sharedLayers int) *Stack {
	s := m.Encoder
	s.Layers = s.Layers[:sharedLayers:sharedLayers]
	m.addLayers(&s, "context", m.Config.Encoder, false)
	return &s
}

func (m *Transformer) newContextAttention(layer string, size StackConfig, hidden, shares int) *ContextAttention {
	width := m.Config.Width
	return &ContextAttention{
		Attention: m.newAttention(layer+"context", size, false),
		Own:       m.newLinear(layer+"blend.own", width, hidden),
		Other:     m.newLinear(layer+"blend.other", width, hidden),
		Opening:   &Linear{Weight: m.newWeight(layer+"blend.opening.weight", Opening, width, shares)},
	}
}
