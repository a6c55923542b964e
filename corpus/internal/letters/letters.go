// Package letters reduces text to what stays the same however it was cased, punctuated,
// tokenised or cut into lines.
package letters

import (
	"html"
	"iter"
	"unicode"
	"unicode/utf8"
)

// Distinctive is the length, about four words, from which a sentence seldom recurs by chance.
const Distinctive = 20

// firstIdeograph is where the Chinese, Japanese and Korean scripts begin.
const firstIdeograph = 0x2e80

// Text is the letters of some sentences, run together.
type Text struct {
	// Letters has one byte for a letter and three for an ideograph, which says about as much, so
	// lengths compare across scripts. It is for matching and cannot be read.
	Letters []byte
	// Starts holds the offset of each word. An ideograph is a word.
	Starts []int
}

// Of returns the letters of one sentence.
func Of(sentence string) Text {
	var t Text
	t.Append(sentence)
	return t
}

// Reset empties t and keeps its memory.
func (t *Text) Reset() { t.Letters, t.Starts = t.Letters[:0], t.Starts[:0] }

// Append adds a sentence. Entities count as their characters, since Moses's tokeniser writes &apos;.
func (t *Text) Append(sentence string) {
	letters, inWord := t.Letters, false
	for _, r := range html.UnescapeString(sentence) {
		if int(r) < len(common) {
			r = common[r]
		} else {
			r = fold(r)
		}
		if r != 0 && (!inWord || r >= firstIdeograph) {
			t.Starts = append(t.Starts, len(letters))
		}
		switch inWord = r != 0 && r < firstIdeograph; {
		case r == 'ß':
			letters = append(letters, "ss"...)
		case inWord:
			letters = append(letters, byte(r)) // the low byte tells an alphabet's letters apart
		case r != 0:
			letters = utf8.AppendRune(letters, r)
		}
	}
	t.Letters = letters
}

// Words yields the letters of each word.
func (t Text) Words() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i, start := range t.Starts {
			end := len(t.Letters)
			if i+1 < len(t.Starts) {
				end = t.Starts[i+1]
			}
			if !yield(t.Letters[start:end]) {
				return
			}
		}
	}
}

// fold returns a letter without its case, and 0 for what is no letter.
func fold(r rune) rune {
	if !unicode.IsLetter(r) && !unicode.IsMark(r) {
		return 0
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

// common holds fold for the Latin, Greek, Cyrillic, Hebrew and Arabic letters.
var common = func() (table [0x700]rune) {
	for r := range table {
		table[r] = fold(rune(r))
	}
	return table
}()
