package subtitle

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docmt/corpus/format"
)

// style is how a file is written, which tells where a sentence ends with no full stop.
type style struct {
	language string
	// punctuated is false for lyrics and for the output of speech recognition.
	punctuated bool
	// lowerCase counts how much more often a word has no capital than has one inside a sentence.
	lowerCase map[string]int
}

func newStyle(cues []*cue, language string) *style {
	const longestSentence = 500 // bytes, on average, in a punctuated file
	s := &style{language: language, lowerCase: map[string]int{}}
	size, stops := 0, 0
	for _, c := range cues {
		for _, r := range c.rows {
			words := strings.Fields(r.String())
			s.countWords(words)
			size += len(r.String())
			stops += len(slices.DeleteFunc(words, func(word string) bool { return !format.LooksFinished(word) }))
		}
	}
	s.punctuated = stops*longestSentence >= size
	return s
}

func (s *style) countWords(words []string) {
	for i, word := range words {
		if startsLower(word) {
			s.lowerCase[bare(word)]++
		} else if i > 0 && startsLower(words[i-1]) && !format.LooksFinished(words[i-1]) {
			s.lowerCase[bare(word)]--
		}
	}
}

// runsOn reports whether the sentence at the end of before goes on in after.
func (s *style) runsOn(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	switch {
	case before == "" || after == "":
		return false
	case format.LooksFinished(before):
		return !format.EndsSentence(before, after, s.language)
	case !unicode.IsUpper(format.FirstLetter(after)) || last == ',' || last == ';':
		return true
	case strings.HasSuffix(before, "--") || last == '—': // the speaker was cut short
		return false
	case !strings.ContainsFunc(before, unicode.IsLower):
		return !strings.ContainsFunc(after, unicode.IsLower) // or else before is a title on the screen
	default:
		return s.punctuated && !s.opensSentence(strings.Fields(before), strings.Fields(after))
	}
}

// opensSentence reports whether the capital that starts after can have no other reason: the word is
// common, it is not part of a longer name, and no article or preposition leads up to it.
func (s *style) opensSentence(before, after []string) bool {
	previous, first := before[len(before)-1], after[0]
	inName := len(after) > 1 && len(after[1]) > 1 && !startsLower(after[1]) || !startsLower(previous) && !isShort(first)
	return s.lowerCase[bare(first)] > 0 && !inName && !isShort(previous)
}

// isShort is true for most articles and prepositions.
func isShort(word string) bool { return utf8.RuneCountInString(word) <= len("the") }

func bare(word string) string { return strings.ToLower(strings.TrimFunc(word, unicode.IsPunct)) }

func startsLower(text string) bool { return unicode.IsLower(format.FirstLetter(text)) }
