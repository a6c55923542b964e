// Package word finds the words of a text, for rules that look at one word and its neighbours.
package word

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Word is a run of letters. Hyphens and apostrophes part words.
type Word struct {
	// Text is the word as written, and Lower the same in lower case.
	Text, Lower string
	// Start and End are byte offsets.
	Start, End int
	// Gap is what stands between the word and the one before it.
	Gap string
}

// Split returns the words of text in order.
func Split(text string) []Word {
	var words []Word
	for end := 0; ; {
		gap := strings.IndexFunc(text[end:], unicode.IsLetter)
		if gap < 0 {
			return words
		}
		start := end + gap
		length := strings.IndexFunc(text[start:], func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
		if length < 0 {
			length = len(text) - start
		}
		written := text[start : start+length]
		words = append(words, Word{Text: written, Lower: strings.ToLower(written), Start: start, End: start + length, Gap: text[end:start]})
		end = start + length
	}
}

// Capitalised reports whether the word starts with a capital.
func (w Word) Capitalised() bool {
	first, _ := utf8.DecodeRuneInString(w.Text)
	return unicode.IsUpper(first)
}

// Opens reports whether the word starts a sentence or a quotation, where a capital means nothing.
func (w Word) Opens() bool {
	return w.Start == len(w.Gap) || strings.ContainsAny(w.Gap, ".!?…:\"„“«»‚‘‹›(—–") || strings.Contains(w.Gap, "- ")
}

// OpensClause reports whether the word starts a sentence or follows a pause.
func (w Word) OpensClause() bool { return w.Opens() || strings.ContainsAny(w.Gap, ",;") }

// Capitalise returns text with its first letter as a capital.
func Capitalise(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// HasEnding reports whether text ends with any of endings.
func HasEnding(text string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// Set is a set of words in lower case.
type Set map[string]bool

// NewSet returns the set of the words in list, which spaces separate.
func NewSet(list string) Set {
	set := Set{}
	for w := range strings.FieldsSeq(list) {
		set[w] = true
	}
	return set
}

// CommonStart returns the number of characters with which both texts start.
func CommonStart(a, b string) int {
	count := 0
	for _, r := range a {
		other, size := utf8.DecodeRuneInString(b)
		if size == 0 || other != r {
			break
		}
		count, b = count+1, b[size:]
	}
	return count
}
