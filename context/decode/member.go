package decode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"docmt/context/system"
	"docmt/context/window"
	"docmt/corpus/factors"
	"docmt/corpus/subword"
	"docmt/models"
)

// Member is one of the models of an ensemble.
type Member struct {
	Transformer *models.Transformer
	Tokenizer   *subword.Tokenizer
}

// member is a model with its own view of a document.
type member struct {
	Member
	window  *window.Window
	factors factors.Scheme
	// index is its place among the system's members.
	index int
}

// newMembers returns the models in the order given, except that the one with the smallest target
// vocabulary comes first. The others must have all its tokens, so it is the one that they write in.
func newMembers(given []Member) ([]*member, error) {
	smallest := slices.Index(given, slices.MinFunc(given, func(a, b Member) int {
		return cmp.Compare(a.Tokenizer.Target.Size(), b.Tokenizer.Target.Size())
	}))
	var members []*member
	for i, m := range given {
		if len(given) > 1 && m.Transformer.Config.IsLanguageModel() != given[0].Transformer.Config.IsLanguageModel() {
			return nil, errors.New("an ensemble cannot mix language models with translation models")
		}
		if len(m.Transformer.Config.Factors) != len(given[0].Transformer.Config.Factors) {
			return nil, errors.New("the models of an ensemble must read the same number of source factors")
		}
		if err := m.extends(given[smallest]); i != smallest && err != nil {
			return nil, fmt.Errorf("models %d and %d cannot be an ensemble, because their target vocabularies differ: %w",
				min(i, smallest)+1, max(i, smallest)+1, err)
		}
		frames, err := window.New(m.Transformer.Config, m.Tokenizer)
		if err != nil {
			return nil, err
		}
		members = append(members, &member{Member: m, window: frames, factors: factors.New(m.Transformer.Config.Factors)})
	}
	members = slices.Concat(members[smallest:smallest+1], members[:smallest], members[smallest+1:])
	for i, m := range members {
		m.index = i
	}
	return members, nil
}

// extends reports the first target token of base that m does not have under the same id. A
// fine-tuned model extends its base: it only adds a separator and missing letters.
func (m Member) extends(base Member) error {
	if m.Tokenizer == base.Tokenizer {
		return nil
	}
	for id := range int32(base.Tokenizer.Target.Size()) {
		if own, other := m.Tokenizer.Target.Piece(id), base.Tokenizer.Target.Piece(id); own != other {
			return fmt.Errorf("token %d is %q in one and %q in the other", id, own, other)
		}
	}
	if m.Transformer.Config.Start != base.Transformer.Config.Start {
		return errors.New("their translations start with different tokens")
	}
	return nil
}

// encoded is a sentence and its translation as tokens. Each member reads the source in its own way.
type encoded struct {
	sources []window.Pair // with no targets
	target  []int32
}

func (m *member) view(e encoded) window.Pair {
	pair := e.sources[m.index]
	pair.Target = e.target
	return pair
}

func (m *member) encodeSource(text string) (source window.Pair) {
	source.Source, source.Factors = m.factors.Encode(m.Tokenizer.Source, text)
	return source
}

// example frames a sentence with its translation, or with the start of one, leaving out as much
// context as it takes to fit. It reports false if the sentence is too long on its own.
func (m *member) example(context []encoded, current encoded) (models.Example, bool) {
	pairs := make([]window.Pair, len(context))
	for i, e := range context {
		pairs[i] = m.view(e)
	}
	for ; ; pairs = pairs[1:] {
		if example, fits := m.window.Example(pairs, m.view(current), window.Noise{}, nil); fits || len(pairs) == 0 {
			return example, fits
		}
	}
}

func (s *System) encode(pair system.Pair) encoded {
	e := encoded{target: s.target().Encode(pair.Target)}
	for _, m := range s.members {
		e.sources = append(e.sources, m.encodeSource(pair.Source))
	}
	return e
}

// encodeContext returns the tokens of the sentences of context that are within reach.
func (s *System) encodeContext(context []system.Pair) []encoded {
	var pairs []encoded
	for _, pair := range context[max(len(context)-s.reach, 0):] {
		pairs = append(pairs, s.encode(pair))
	}
	return pairs
}

// checkSentence refuses a source without its factors, and returns a *system.TooLongError for a
// sentence that some member cannot take.
func (s *System) checkSentence(current encoded, source string) error {
	if err := factors.Check(source, len(s.members[0].factors)); err != nil {
		return fmt.Errorf("the model reads source factors: %w", err)
	}
	for _, m := range s.members {
		if _, fits := m.example(nil, current); !fits {
			tokens := max(len(current.sources[m.index].Source), len(current.target))
			return &system.TooLongError{Source: source, Tokens: tokens, Limit: m.Transformer.Config.MaxTokens}
		}
	}
	return nil
}

// Fits reports whether a pair is short enough to score.
func (s *System) Fits(pair system.Pair) bool { return s.checkSentence(s.encode(pair), "") == nil }
