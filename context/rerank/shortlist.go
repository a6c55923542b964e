package rerank

import (
	"slices"
	"unicode/utf8"

	"docmt/corpus/word"
)

// shortlist drops the hypotheses that only reword the draft. A small language model has nothing
// to say about those but noise, and asking it would cost more than translating. The noisy channel
// and a full n-best list are there for rewording, and keep all.
func (c *call) shortlist(s *sentence) {
	if w := c.weights; c.config.NBest > 1 || c.config.Reverse != nil || w.LM != 0 || w.Length != 0 {
		return
	}
	draft := s.candidates[0]
	s.candidates = filter(s.candidates, func(one *candidate) bool {
		return one == draft || c.weights.Challenges(&one.Features, &draft.Features) || c.config.LM != nil && s.mayAgreeBetter(one, draft)
	})
}

const (
	// grammarLetters is the length of the longest pronouns and articles, and of the longest endings.
	grammarLetters = 4
	// echoLetters is how much of a word must recur for it to be taken from the sentence before.
	echoLetters = 4
	// leadingWords are those of a sentence that the one before may decide. Later words agree with
	// something nearer.
	leadingWords = 12
)

// mayAgreeBetter reports whether a candidate differs from the draft only in ways that context
// decides: in short words, in endings, and in words taken from the translation before.
func (s *sentence) mayAgreeBetter(one, draft *candidate) bool {
	if len(s.view.before) == 0 || len(one.words) != len(draft.words) {
		return false
	}
	differs := false
	for i, w := range one.words {
		old := draft.words[i]
		if w.Lower == old.Lower {
			continue
		}
		if !differs && i >= leadingWords {
			return false
		}
		shared, letters := word.CommonStart(w.Lower, old.Lower), max(utf8.RuneCountInString(w.Lower), utf8.RuneCountInString(old.Lower))
		if differs = true; letters > grammarLetters && (shared < stemLetters || letters-shared > grammarLetters) && !s.echoes(w) {
			return false
		}
	}
	return differs
}

func (s *sentence) echoes(w word.Word) bool {
	before := s.view.before[len(s.view.before)-1]
	return !overlong(before) && slices.ContainsFunc(word.Split(before.Target), func(earlier word.Word) bool {
		return word.CommonStart(w.Lower, earlier.Lower) >= echoLetters
	})
}
