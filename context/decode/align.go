package decode

import (
	"context"
	"slices"
	"sync"

	"docmt/context/align"
	"docmt/context/system"
	"docmt/context/window"
	"docmt/corpus/factors"
	"docmt/models"
)

// longestAligned bounds the tokens on each side of a forced pass, whose memory grows with their
// product. A longer pair is aligned in parts.
const longestAligned = 256

// Align links the words of each pair, of any length, by the attention of the first model. A pair is
// read without context.
func (s *System) Align(ctx context.Context, pairs []system.Pair) ([][]system.Link, error) {
	if s.isLanguageModel() {
		return nil, errLanguageModel
	}
	parts, owners := s.parts(pairs)
	found := make([][]system.Link, len(parts))
	size := func(i int) int {
		const cellsPerToken = 16 // the attention of long pairs takes more memory than their rows
		source, target := len(parts[i].Source.Tokens), len(parts[i].Target.Tokens)
		return max(source+target, source*target/cellsPerToken)
	}
	err := s.inBatches(ctx, len(parts), size, func(l *lane, from, to int) error {
		heads, err := s.aligningHeads(l)
		if err != nil {
			return err
		}
		attended, err := s.attend(l, parts[from:to])
		for i, a := range attended {
			found[from+i] = heads.Links(a)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	links := make([][]system.Link, len(pairs))
	for i, owner := range owners {
		links[owner] = append(links[owner], found[i]...)
	}
	for i := range links { // a word may lie in two parts
		links[i] = slices.CompactFunc(links[i], func(a, b system.Link) bool { return a.Target == b.Target })
	}
	return links, nil
}

// parts returns pieces of the pairs that the model can take, and the index of each one's pair.
func (s *System) parts(pairs []system.Pair) (parts []align.Pair, owners []int) {
	for i, pair := range pairs {
		whole := align.Pair{Source: s.members[0].tokenizeSource(pair.Source), Target: align.Tokenize(s.target(), pair.Target)}
		for _, part := range whole.Parts(s.partLimit()) {
			parts, owners = append(parts, part), append(owners, i)
		}
	}
	return parts, owners
}

// tokenizeSource finds the words of a source, among which its factors are not.
func (m *member) tokenizeSource(text string) align.Text {
	tokenized := align.Tokenize(m.Tokenizer.Source, factors.Blank(text, len(m.factors)))
	tokenized.Text = text
	return tokenized
}

// sourceOf returns the tokens of a source with their factors. A part of one is read without.
func (m *member) sourceOf(text align.Text) window.Pair {
	if len(m.factors) > 0 {
		if whole := m.encodeSource(text.Text); len(whole.Source) == len(text.Tokens) {
			return whole
		}
	}
	return window.Pair{Source: text.Tokens}
}

func (s *System) partLimit() int {
	config := &s.members[0].Transformer.Config
	return max(min(longestAligned, config.MaxTokens-len(config.Prompt)-1), 1)
}

func (s *System) attend(l *lane, pairs []align.Pair) ([]align.Attended, error) {
	first, examples := s.members[0], make([]models.Example, len(pairs))
	for i, pair := range pairs {
		examples[i], _ = first.example(nil, encoded{[]window.Pair{first.sourceOf(pair.Source)}, pair.Target.Tokens})
	}
	attentions, err := l.attender(watch{first, models.TargetToSource}).Attend(examples)
	attended := make([]align.Attended, len(attentions))
	for i, attention := range attentions {
		attended[i] = align.Attended{Pair: pairs[i], Attention: attention.OfSentence(len(pairs[i].Source.Tokens), len(pairs[i].Target.Tokens))}
	}
	return attended, err
}

// lazyHeads holds the heads that align, once some lane has found them.
type lazyHeads struct {
	sync.Mutex
	chosen *align.Heads
}

func (s *System) aligningHeads(l *lane) (*align.Heads, error) {
	s.heads.Lock()
	defer s.heads.Unlock()
	config := &s.members[0].Transformer.Config
	if guided, heads := config.GuidedHead, config.Decoder.Heads; s.heads.chosen == nil && guided != nil {
		s.heads.chosen = new(align.OneHead(guided.Layer*heads+guided.Index, config.Decoder.Layers*heads))
	}
	if s.heads.chosen == nil {
		probes, _ := s.parts(align.Probes())
		attended, err := s.attend(l, probes)
		if err != nil {
			return nil, err
		}
		s.heads.chosen = new(align.ChooseHeads(attended))
	}
	return s.heads.chosen, nil
}
