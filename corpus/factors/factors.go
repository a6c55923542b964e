// Package factors reads source text whose words carry features, such as "lamps|lamp|NNS", for a
// model that embeds them beside the words (Sennrich and Haddow, 2016).
package factors

import (
	"fmt"
	"strings"
	"unicode"

	"docmt/corpus/subword"
)

const separator = '|'

// Max is the most factors that a word may have.
const Max = 8

// Scheme numbers the values of each factor from 1. Any other value is 0.
// A Scheme of no factors reads plain text.
type Scheme []map[string]int32

// New returns the scheme that knows some values of each factor.
func New(values [][]string) Scheme {
	var s Scheme
	for _, known := range values {
		ids := make(map[string]int32, len(known))
		for i, value := range known {
			ids[value] = int32(i + 1)
		}
		s = append(s, ids)
	}
	return s
}

// split takes count values from the end of a field, so that the word itself may hold the
// separator. A field with too few is a word with none.
func split(field string, count int) (word string, values []string) {
	word, values = field, make([]string, count)
	for i := count - 1; i >= 0; i-- {
		at := strings.LastIndexByte(word, separator)
		if at < 1 {
			return field, nil
		}
		word, values[i] = word[:at], word[at+1:]
	}
	return word, values
}

// Check reports the first word of text that has fewer than count factors.
func Check(text string, count int) error {
	if count == 0 {
		return nil
	}
	for field := range strings.FieldsSeq(text) {
		if _, values := split(field, count); values == nil {
			return fmt.Errorf("%.40q in %.80q is not of the form word%s", field, text, strings.Repeat("|FACTOR", count))
		}
	}
	return nil
}

// Blank returns text with spaces in place of its count factors, so that each word keeps its place.
func Blank(text string, count int) string {
	if count == 0 {
		return text
	}
	blanked, at := []byte(text), 0
	for field := range strings.FieldsSeq(text) {
		at = len(text) - len(strings.TrimLeftFunc(text[at:], unicode.IsSpace))
		word, _ := split(field, count)
		copy(blanked[at+len(word):], strings.Repeat(" ", len(field)-len(word)))
		at += len(field)
	}
	return string(blanked)
}

// Encode returns the tokens of the words of text and, for each token, the ids of its word's factors.
func (s Scheme) Encode(vocabulary *subword.Vocabulary, text string) (tokens, ids []int32) {
	if len(s) == 0 {
		return vocabulary.Encode(text), nil
	}
	own := make([]int32, len(s))
	for field := range strings.FieldsSeq(text) {
		word, values := split(field, len(s))
		clear(own)
		for i, value := range values {
			own[i] = s[i][value]
		}
		for _, token := range vocabulary.Encode(word) {
			tokens, ids = append(tokens, token), append(ids, own...)
		}
	}
	return tokens, ids
}
