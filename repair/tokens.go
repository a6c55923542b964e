package repair

import (
	"strings"
	"unicode"

	"docmt/corpus/word"
)

// TokenCounter returns the number of a model's tokens in a text.
type TokenCounter func(text string) int

// Deciding returns, of a value for each of a sentence's tokens, those that decide one of its words.
// The token after the word is among them, since it says that the word ends there.
func (count TokenCounter) Deciding(w word.Word, sentence string, values []float32) []float32 {
	end := min(count(sentence[:w.End])+1, len(values))
	return values[min(count(before(w, sentence)), end):end]
}

// before returns a sentence up to the last space before a word. No token spans a space.
func before(w word.Word, sentence string) string {
	return sentence[:max(strings.LastIndexFunc(sentence[:w.Start], unicode.IsSpace), 0)]
}
