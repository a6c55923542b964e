package models

import (
	"fmt"

	"docmt/internal/graph"
)

// addFactors gives the encoder a table for each source factor. Row 0 is for any unknown value.
func (m *Transformer) addFactors() {
	for i, values := range m.Config.Factors {
		m.Encoder.Factors = append(m.Encoder.Factors, m.newWeight(fmt.Sprint("encoder.factor.", i), FactorEmbedding, len(values)+1, m.Config.Width))
	}
}

// newSourceSequences declares the inputs of an encoder in g.
func (m *Transformer) newSourceSequences(g *graph.Graph) *Sequences {
	s := NewSequences(g)
	for range m.Config.Factors {
		s.factors = append(s.factors, g.Ints(1))
	}
	return s
}

// addSource appends a new sequence, with the factors of its tokens, and returns its rows.
func (s *Sequences) addSource(tokens, factors []int32) []int32 {
	for i, id := range factors {
		s.factors[i%len(s.factors)].Append(id)
	}
	return s.Add(tokens, nil)
}

// withFactors adds the embeddings of the tokens' factors to x, which may be nil.
func (f forward) withFactors(x *graph.Node, s *Stack, tokens *Sequences) *graph.Node {
	for i, table := range s.Factors {
		x = graph.Embed{Scale: f.config.EmbeddingScale}.Apply(tokens.Tokens.Graph().Param(table), tokens.factors[i].Node, x)
	}
	return x
}
