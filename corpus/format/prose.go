package format

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docmt/corpus"
	"docmt/corpus/sentence"
)

// EndsSentence reports whether a sentence ends between two lines.
func EndsSentence(first, second, lang string) bool {
	return LooksFinished(first) && slices.ContainsFunc(sentence.Split(first+" "+second, lang), func(s corpus.Span) bool {
		return s.End == len(first)
	})
}

// LooksFinished reports whether text ends with a stop or a colon, and perhaps quotes or brackets.
func LooksFinished(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.Quotation_Mark, unicode.Pe, unicode.Zs)
	}))
	return unicode.Is(unicode.Sentence_Terminal, last) || last == '…' || last == ':'
}

// FirstLetter returns the first letter or digit of text, or 0.
func FirstLetter(text string) rune {
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
	}
	return 0
}
