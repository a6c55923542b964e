// Package rerank makes a document's translations agree with each other, over any system.
//
// The base system drafts every sentence. Where a draft breaks with the sentences before it,
// variants are proposed: a name as it was first spelt, the other form of address, another pronoun.
// A beam over the document then chooses among drafts, n-best lists and variants by a weighted sum
// that covers the noisy channel (Yu et al., 2019) and PMI (Sugiyama and Yoshinaga, 2021).
package rerank

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"

	"docmt/context/system"
	"docmt/corpus/address"
)

// Limits says how much of a document a model reads.
type Limits interface {
	// Fits reports whether the model can score a pair of that length.
	Fits(pair system.Pair) bool
	// Reach is the number of earlier sentences that it reads, and TargetReach that of translations.
	Reach() int
	TargetReach() int
}

// LanguageModel scores a sentence after the context's translations.
type LanguageModel interface {
	system.TokenScorer
	Limits
	Signature() string
}

// Model is a system with its limits.
type Model struct {
	system.System
	Limits
}

// Config describes a reranker.
type Config struct {
	// From and To are bare language codes, or empty if they are not known.
	From, To string
	Weights  Weights
	// Formality, unless it is None, takes the place of the document's first form of address.
	Formality address.Form
	// Beam is the base's default beam. The hypotheses that its search ends with are the n-best list.
	Beam int
	// NBest, above 1, asks the base for a full list of that length instead, which takes longer.
	NBest int
	// DocumentBeam is the number of ways through the document that are kept. The default is 1.
	DocumentBeam int
	// LM may be nil.
	LM LanguageModel
	// Reverse translates the other way. It may be nil.
	Reverse *Model
}

// formalityWeight is the least weight of a form of address that the user asked for. It gives way
// only where every variant is nonsense to the base.
const formalityWeight = 40

// System is a base system with reranking.
type System struct {
	base    Model
	config  Config
	weights Weights
	grammar *address.Grammar
}

var _ system.System = (*System)(nil)

// New returns base with reranking.
func New(base Model, config Config) *System {
	s := &System{base: base, config: config, weights: config.Weights, grammar: address.For(config.To)}
	s.config.DocumentBeam = cmp.Or(config.DocumentBeam, 1)
	if config.Formality != address.None {
		s.weights.Address = max(s.weights.Address, formalityWeight+s.weights.Margin)
	}
	return s
}

// Signature adds the models, and a checksum of the settings, to the base's signature.
func (s *System) Signature() string {
	c := s.config
	settings := fmt.Append(nil, c.Weights, c.NBest, c.DocumentBeam)
	signature := fmt.Sprintf("%s|rerank:%08x", s.base.Signature(), crc32.ChecksumIEEE(settings))
	if c.LM != nil {
		signature += "|lm:" + c.LM.Signature()
	}
	if c.Reverse != nil {
		signature += "|reverse:" + c.Reverse.Signature()
	}
	if c.Formality != address.None {
		signature += "|formality:" + c.Formality.String()
	}
	return signature
}

// Score returns each candidate's weighted sum, which is not a log-probability.
func (s *System) Score(ctx context.Context, items []system.Item) ([][]float64, error) {
	measured, err := s.Measure(ctx, items)
	if err != nil {
		return nil, err
	}
	scores := make([][]float64, len(items))
	for i, candidates := range measured {
		for j := range candidates {
			scores[i] = append(scores[i], s.weights.Sum(&candidates[j]))
		}
	}
	return scores, nil
}

// Measure returns the features of each candidate, whatever their weights.
func (s *System) Measure(ctx context.Context, items []system.Item) ([][]Features, error) {
	sentences := make([]*sentence, len(items))
	for i, item := range items {
		d := s.newDocument(system.Passage{Context: item.Context, Source: []string{item.Source}})
		s.recall(d)
		sentences[i] = d.sentences[0]
		for _, text := range item.Candidates {
			sentences[i].candidates = append(sentences[i].candidates, s.newCandidate(sentences[i], system.Hypothesis{Text: text}))
		}
		sentences[i].rivals = sentences[i].candidates
	}
	c := s.newCall(system.Search{})
	if err := c.measure(ctx, sentences); err != nil {
		return nil, err
	}
	if err := c.scoreDirect(ctx, sentences); err != nil {
		return nil, err
	}
	measured := make([][]Features, len(items))
	for i, current := range sentences {
		for _, one := range current.candidates {
			measured[i] = append(measured[i], one.Features)
		}
	}
	return measured, nil
}
