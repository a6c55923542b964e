package subtitle

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/sentence"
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
	const cuesPerSentence = 10 // at most, in a punctuated file
	s := &style{language: language, lowerCase: map[string]int{}}
	finished := 0
	for _, c := range cues {
		if format.LooksFinished(c.rows[len(c.rows)-1].trimmed()) {
			finished++
		}
		for _, r := range c.rows {
			s.countWords(strings.Fields(r.String()))
		}
	}
	s.punctuated = finished*cuesPerSentence >= len(cues)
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
		sentences := sentence.Split(before+" "+after, s.language)
		return !slices.ContainsFunc(sentences, func(span corpus.Span) bool { return span.End == len(before) })
	case !unicode.IsUpper(firstLetter(after)) || last == ',' || last == ';':
		return true
	case strings.HasSuffix(before, "--") || last == '—': // the speaker was cut short
		return false
	case !strings.ContainsFunc(before, unicode.IsLower):
		return !strings.ContainsFunc(after, unicode.IsLower) // or else before is a title on the screen
	default:
		return s.punctuated && !s.opensSentence(strings.Fields(after))
	}
}

// opensSentence reports whether the capital of the first word can have no other reason.
func (s *style) opensSentence(words []string) bool {
	return s.lowerCase[bare(words[0])] > 0 && (len(words) == 1 || startsLower(words[1]))
}

func bare(word string) string { return strings.ToLower(strings.TrimFunc(word, unicode.IsPunct)) }

func startsLower(text string) bool { return unicode.IsLower(firstLetter(text)) }

// firstLetter returns the first letter or digit.
func firstLetter(text string) rune {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }))
	return r
}
