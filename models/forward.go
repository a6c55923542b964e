package models

import "docmt/internal/graph"

// forward builds the layers of one pass.
type forward struct {
	Pass
	config          *Config
	source, context Memory
	cache           Cache
	// toSelf and toContext name the stack's attentions for Watch.
	toSelf, toContext Sight
}

func (f forward) stack(s *Stack, tokens *Sequences) *graph.Node {
	g := tokens.Tokens.Graph()
	var positions, distanceBias *graph.Node
	if f.config.Positions == Sinusoidal {
		positions = graph.Select(g.Param(s.Sinusoids), tokens.Positions.Node)
	} else {
		distanceBias = graph.Select(g.Param(s.BucketBias), g.Param(s.Buckets))
	}
	x := f.dropout(graph.Embed{Scale: f.config.EmbeddingScale}.Apply(g.Param(s.Embedding), tokens.Tokens.Node, f.withFactors(positions, s, tokens)), nil)

	for i, layer := range s.Layers {
		x = f.attention(x, layer.Self, i, func(x *graph.Node) *graph.Node {
			keyValues := layer.Self.KeyValue.apply(x, graph.Identity, nil)
			if f.cache != nil {
				keyValues = graph.Store{}.Apply(f.cache[i], keyValues, tokens.Slots.Node)
			}
			return f.watched(f.toSelf, layer.Self.attend(x, keyValues, tokens.Layout, distanceBias))
		})
		if layer.Cross != nil {
			x = f.attention(x, layer.Cross, i, func(x *graph.Node) *graph.Node {
				return f.watched(TargetToSource, layer.Cross.attend(x, f.source.KeyValues[i], f.source.Layout, nil))
			})
		}
		x = f.sublayer(x, layer.FeedForward.Norm, func(x, residual *graph.Node) *graph.Node {
			return layer.FeedForward.apply(x, f.config.Activation, residual)
		})
	}
	if f.config.PreNorm {
		x = f.dropout(s.FinalNorm.apply(x), nil)
	}
	return x
}

func (f forward) attention(x *graph.Node, s *AttentionSublayer, layer int, attend func(*graph.Node) *graph.Node) *graph.Node {
	return f.sublayer(x, s.Norm, func(x, residual *graph.Node) *graph.Node {
		if s.Context == nil {
			return s.Output.apply(attend(x), graph.Identity, residual)
		}
		own := s.Output.apply(attend(x), graph.Identity, nil)
		blended := s.Context.blend(x, own, f.watched(f.toContext, s.Context.attend(x, f.context.KeyValues[layer], f.context.Layout, nil)))
		if residual == nil {
			return blended
		}
		return graph.Sum(blended, residual)
	})
}

// sublayer returns x + body(x), normalised before or after. Unless dropout comes between, body
// is given the residual, so that its last projection adds it for free.
func (f forward) sublayer(x *graph.Node, norm Norm, body func(x, residual *graph.Node) *graph.Node) *graph.Node {
	residual := x
	if f.config.PreNorm {
		x = norm.apply(x)
	}
	if f.Dropout > 0 {
		x = f.dropout(body(x, nil), residual)
	} else {
		x = body(x, residual)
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

func (ff *FeedForward) apply(x *graph.Node, activation graph.Activation, residual *graph.Node) *graph.Node {
	hidden := ff.Up.apply(x, activation, nil)
	if ff.Gate != nil {
		hidden = graph.Multiply{}.Apply(hidden, ff.Gate.apply(x, graph.Identity, nil))
	}
	return ff.Down.apply(hidden, graph.Identity, residual)
}

// apply returns activation(projection of x + addend).
func (l *Linear) apply(x *graph.Node, activation graph.Activation, addend *graph.Node) *graph.Node {
	g := x.Graph()
	if l.Reduce != nil {
		addend = graph.Linear{}.Apply(graph.Linear{}.Apply(x, g.Param(l.Reduce), nil, nil), g.Param(l.Expand), nil, addend)
	}
	return graph.Linear{Activation: activation}.Apply(x, g.Param(l.Weight), g.Param(l.Bias), addend)
}

func (n Norm) apply(x *graph.Node) *graph.Node {
	g := x.Graph()
	return n.Op.Apply(x, g.Param(n.Gain), g.Param(n.Bias))
}
