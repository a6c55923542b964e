package rerank

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"docmt/context/system"
	"docmt/corpus/address"
	"docmt/corpus/names"
	"docmt/corpus/word"
)

// longestSentence, in bytes, is far beyond what a model translates whole. Longer text is left as
// the base drafted it, since comparing its words would take time by the square.
const longestSentence = 4096

func overlong(pair system.Pair) bool {
	return max(len(pair.Source), len(pair.Target)) > longestSentence
}

// newCandidate returns a candidate with the features that need no model.
func (s *System) newCandidate(current *sentence, h system.Hypothesis) *candidate {
	if overlong(system.Pair{Source: current.source, Target: h.Text}) {
		return &candidate{Hypothesis: h}
	}
	c := &candidate{
		Hypothesis: h,
		words:      word.Split(h.Text),
		renderings: names.Find(current.source, h.Text),
		marks:      s.grammar.MarksIn(h.Text, s.config.From, current.source),
	}
	c.Length = float64(len(c.words))
	c.Names = -float64(len(s.strayNames(current, c)))
	c.Cache = repetition(c.words, current.cache())
	if current.missedForm(c) != address.None {
		c.Address = -1
	}
	return c
}

// missedForm returns the form of address that a candidate breaks with, or None. It is the
// document's or, if there is none yet, the one that the candidate starts in.
func (s *sentence) missedForm(c *candidate) address.Form {
	if len(c.marks) == 0 {
		return address.None
	}
	wanted := cmp.Or(s.view.address, c.marks[0].Form)
	if address.FormOf(c.marks) == wanted {
		return address.None
	}
	return wanted
}

const (
	// cacheReach is the number of earlier sentences whose words are in the cache.
	cacheReach = 4
	// A source word of termLetters or more, or a name, links the sentences that share it.
	termLetters = 5
	// Words that share stemLetters are taken for forms of one word. Longer words are rarer, and
	// count for more, up to rareLetters.
	stemLetters, rareLetters = 3, 8
)

// cache returns the words of the recent translations whose source shares a term with this one.
func (s *sentence) cache() []word.Word {
	if s.view.cache != nil {
		return s.view.cache
	}
	terms := word.Set{}
	for _, w := range word.Split(s.source) {
		terms[w.Lower] = terms[w.Lower] || utf8.RuneCountInString(w.Lower) >= termLetters || slices.Contains(s.names, w)
	}
	s.view.cache = []word.Word{}
	for _, pair := range last(s.view.before, cacheReach) {
		if !overlong(pair) && slices.ContainsFunc(word.Split(pair.Source), func(w word.Word) bool { return terms[w.Lower] }) {
			s.view.cache = append(s.view.cache, word.Split(pair.Target)...)
		}
	}
	return s.view.cache
}

// repetition adds up how closely each distinct word repeats one in the cache.
func repetition(words, cache []word.Word) float64 {
	total, counted := 0.0, word.Set{}
	for _, w := range words {
		if counted[w.Lower] {
			continue
		}
		counted[w.Lower] = true
		closest := 0.0
		for _, earlier := range cache {
			if shared := word.CommonStart(w.Lower, earlier.Lower); shared >= stemLetters {
				share := float64(shared) / float64(max(utf8.RuneCountInString(w.Lower), utf8.RuneCountInString(earlier.Lower)))
				closest = max(closest, share*share*float64(min(shared, rareLetters))/rareLetters)
			}
		}
		total += closest
	}
	return total
}
