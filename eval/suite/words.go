package suite

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// word matches a run of letters and digits, or one character of a script without spaces.
var word = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]|[^\s\pZ\pP\pS\pC\p{Han}\p{Hiragana}\p{Katakana}]+`)

// words returns the words of a text in lower case, without its punctuation.
func words(text string) []string {
	return word.FindAllString(strings.ToLower(norm.NFC.String(text)), -1)
}

func sameWords(a, b string) bool { return slices.Equal(words(a), words(b)) }

// wordPairs returns each two neighbouring words, the sentence's start and end counting as words.
func wordPairs(words []string) []string {
	pairs := make([]string, 0, len(words)+1)
	previous := ""
	for _, w := range words {
		pairs = append(pairs, previous+" "+w)
		previous = w
	}
	return append(pairs, previous+" ")
}

// bag counts words.
type bag map[string]int

func newBag(words []string) bag {
	b := bag{}
	for _, w := range words {
		b[w]++
	}
	return b
}
