package models

import (
	"docmt/corpus"
	"docmt/internal/graph"
)

// Source is what the encoders read for one sentence. Each part ends with the end token.
type Source struct {
	Tokens []int32
	// Context is for a model with a context encoder.
	Context []int32
	// In a model with source factors, these hold the ids of all of them for each token of the two.
	Factors, ContextFactors []int32
}

// Len returns the number of tokens.
func (s Source) Len() int { return len(s.Tokens) + len(s.Context) }

// Example is a source with its translation.
type Example struct {
	Source Source
	// Prefix is the target's context. Target follows it, and ends with the end token.
	Prefix, Target []int32
	// Weights, unless it is nil, multiplies the loss of each token of Prefix and Target.
	Weights []float32
	// Links join tokens of Source.Tokens to those of Target, in Target's order, for a guided head.
	Links []corpus.Link
}

// Sources are the inputs that describe a packed batch of sources.
type Sources struct {
	config           *Config
	current, context *Sequences
	// toContext lets each source attend to its context.
	toContext *graph.Layout
}

// NewSources declares the inputs in g.
func (m *Transformer) NewSources(g *graph.Graph) *Sources {
	return &Sources{config: &m.Config, current: m.newSourceSequences(g), context: m.newSourceSequences(g), toContext: g.Layout()}
}

// Add appends a source, and returns its rows in each of the memories that Encode gives.
func (s *Sources) Add(source Source) [][]int32 {
	if s.config.IsLanguageModel() {
		return nil
	}
	rows := [][]int32{s.current.addSource(source.Tokens, source.Factors)}
	switch s.config.ContextEncoder {
	case Joined:
	case Hierarchical:
		rows = append(rows, s.context.addSource(source.Context, source.ContextFactors))
	case Gated:
		s.toContext.Add(len(source.Tokens), s.context.addSource(source.Context, source.ContextFactors))
	}
	return rows
}

// Reset empties the batch.
func (s *Sources) Reset() {
	s.current.Reset()
	s.context.Reset()
	s.toContext.Reset()
}

// Batch holds the inputs of a pass over whole targets, as in training and scoring.
type Batch struct {
	Target *Sequences

	model   *Transformer
	sources *Sources
	layouts [2]*graph.Layout // of the memories
	// attending counts the target rows that have a source.
	attending int
}

// NewBatch declares the inputs in g.
func (m *Transformer) NewBatch(g *graph.Graph) *Batch {
	return &Batch{Target: NewSequences(g), model: m, sources: m.NewSources(g), layouts: [2]*graph.Layout{g.Layout(), g.Layout()}}
}

// AddSource gives a source to the target rows that were added since the last one.
func (b *Batch) AddSource(source Source) {
	for i, rows := range b.sources.Add(source) {
		b.layouts[i].Add(b.Target.Len()-b.attending, rows)
	}
	b.attending = b.Target.Len()
}

// Reset empties the batch.
func (b *Batch) Reset() {
	b.Target.Reset()
	b.sources.Reset()
	for _, layout := range b.layouts {
		layout.Reset()
	}
	b.attending = 0
}

// Decode adds the whole model to the graph, and returns a decoded row for each target row.
func (b *Batch) Decode(pass Pass) *graph.Node {
	var memories []Memory
	for i, keyValues := range b.model.Encode(pass, b.sources) {
		memories = append(memories, Memory{keyValues, b.layouts[i]})
	}
	return b.model.Decode(pass, b.Target, memories, nil)
}
