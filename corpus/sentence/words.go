package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type wordSet map[string]bool

func newWordSet(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// has matches an entry in lower case however word is written, and any other entry exactly.
func (s wordSet) has(word string) bool { return s[word] || s[strings.ToLower(word)] }

func head(text string) string { return text[:min(len(text), reach)] }

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isInitial(word string) bool {
	return utf8.RuneCountInString(word) == 1 && unicode.IsUpper(firstRune(word))
}

// firstWord returns the letters and digits that text starts with.
func firstWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, isAlphanumeric))]
}

// lastWord returns the word that text ends with. Inner stops are part of it, as in "U.S", and so
// is what comes before an apostrophe, or the "t" of "don't" would look like an abbreviation.
func lastWord(text string) string {
	text = text[max(0, len(text)-reach):]
	rest := strings.TrimRightFunc(text, func(r rune) bool {
		return isAlphanumeric(r) || unicode.IsMark(r) || strings.ContainsRune(".'’&/:,°", r)
	})
	return strings.TrimLeftFunc(text[len(rest):], func(r rune) bool { return !isAlphanumeric(r) })
}
