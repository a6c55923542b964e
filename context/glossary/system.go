package glossary

import (
	"context"
	"slices"

	"github.com/rs/zerolog"

	"docmt/context/system"
)

// Model is what a glossary asks of the model at the bottom of a system.
type Model interface {
	system.Aligner
	// TargetReach is the number of earlier translations that the model reads.
	TargetReach() int
}

// New returns inner with the glossary's terms in its translations. One that has its terms anyway
// stays as it is. Score is inner's own.
//
// Hypotheses that lack a term are left out, so an n-best list may be shorter than asked for.
func New(inner system.System, model Model, g *Glossary) system.System {
	return &enforcer{System: inner, model: model, glossary: g}
}

type enforcer struct {
	system.System
	model    Model
	glossary *Glossary
}

func (e *enforcer) Signature() string { return e.System.Signature() + "|" + e.glossary.signature() }

// sentence is one sentence of a passage, with its translation so far.
type sentence struct {
	// pairs is the passage's context and then its sentences. This one is at index.
	pairs []system.Pair
	index int
	// prefix is the start that the caller forces.
	prefix string
	// uses are the terms of the source, and tried those that a correction has been made for.
	uses, tried []use
	translation *system.Translation
	corrected   bool
}

func (s *sentence) pair() system.Pair { return s.pairs[s.index] }

func (s *sentence) set(translation system.Translation) {
	*s.translation, s.pairs[s.index].Target = translation, translation[0].Text
}

// passage asks for another translation of the sentence, in its context as that is now.
func (s *sentence) passage(source, prefix string) system.Passage {
	return system.Passage{Context: s.pairs[:s.index:s.index], Source: []string{source}, Prefixes: []string{prefix}}
}

func (e *enforcer) Translate(ctx context.Context, passages []system.Passage, how system.Search) ([][]system.Translation, error) {
	translations, err := e.System.Translate(ctx, passages, how)
	if err != nil {
		return nil, err
	}
	var sentences []*sentence
	for i, passage := range passages {
		sentences = append(sentences, e.sentencesOf(passage, translations[i])...)
	}
	if err := e.enforce(ctx, sentences, how); err != nil {
		return nil, err
	}
	if e.model.TargetReach() > 0 {
		if err := e.followUp(ctx, sentences, how); err != nil {
			return nil, err
		}
	}
	for _, s := range sentences {
		e.conclude(ctx, s, how)
	}
	return translations, nil
}

// conclude warns of a term that could not be placed, and leaves out the hypotheses that lack more
// than the first. Samples are made up to their number again.
func (e *enforcer) conclude(ctx context.Context, s *sentence, how system.Search) {
	count, lacked := len(*s.translation), e.glossary.lacking(s.uses, s.pair().Target)
	for _, u := range lacked {
		zerolog.Ctx(ctx).Warn().Str("term", u.source.string).Str("text", s.pair().Source).Msg("found no place for a glossary term in the translation")
	}
	kept := slices.DeleteFunc(*s.translation, func(h system.Hypothesis) bool { return len(e.glossary.lacking(s.uses, h.Text)) > len(lacked) })
	for i := 0; how.Temperature > 0 && len(kept) < count; i++ {
		kept = append(kept, kept[i])
	}
	s.set(kept)
}

func (e *enforcer) sentencesOf(passage system.Passage, translations []system.Translation) []*sentence {
	pairs := slices.Concat(passage.Context, make([]system.Pair, len(passage.Source)))
	sentences := make([]*sentence, len(passage.Source))
	for i, source := range passage.Source {
		s := &sentence{pairs: pairs, index: len(passage.Context) + i, uses: e.glossary.uses(source), translation: &translations[i]}
		if len(passage.Prefixes) > 0 {
			s.prefix = passage.Prefixes[i]
		}
		pairs[s.index], sentences[i] = system.Pair{Source: source, Target: translations[i][0].Text}, s
	}
	return sentences
}

// followUp translates again each sentence after a corrected one, so that its pronouns agree with the term.
func (e *enforcer) followUp(ctx context.Context, sentences []*sentence, how system.Search) error {
	var followers []*sentence
	var passages []system.Passage
	for i := 1; i < len(sentences); i++ {
		if s, previous := sentences[i], sentences[i-1]; previous.corrected && previous.index < len(previous.pairs)-1 {
			followers, passages = append(followers, s), append(passages, s.passage(s.pair().Source, s.prefix))
		}
	}
	translations, err := e.System.Translate(ctx, passages, how)
	if err != nil {
		return err
	}
	for i, s := range followers {
		s.set(translations[i][0])
		s.tried = nil
	}
	return e.enforce(ctx, followers, how)
}
