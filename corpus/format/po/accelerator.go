package po

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docmt/corpus/format/internal/bilingual"
	"docmt/corpus/format/internal/inline"
)

// accelerator is the mark before the letter that selects a menu item, as in "Save _As" or "E&xit".
type accelerator struct {
	mark   string
	letter rune
}

// acceleratorPattern finds a mark, as one of its groups, in a label. It passes over entities, names such
// as AT&T, and identifiers such as file_name.
var acceleratorPattern = regexp.MustCompile(`^(?:[^&_\n]{0,50} )?(?:([&_])\pL|(?:\p{Lu}\p{Ll}*|\p{Ll}{1,2})([&_])\p{Ll}|\p{Ll}+(&)\p{Ll})[^&_;\n]{0,50}$`)

// cutAccelerator returns text without its mark, which a model would take for part of a word.
func cutAccelerator(text string) (string, accelerator) {
	m := acceleratorPattern.FindStringSubmatchIndex(text)
	if m == nil {
		return text, accelerator{}
	}
	at := max(m[2], m[4], m[6])
	letter, _ := utf8.DecodeRuneInString(text[at+1:])
	return text[:at] + text[at+1:], accelerator{mark: text[at : at+1], letter: unicode.ToLower(letter)}
}

// restore marks the same letter in a translation, or else its first.
func (a accelerator) restore(tokens []bilingual.Token) string {
	for _, wanted := range []func(rune) bool{func(r rune) bool { return unicode.ToLower(r) == a.letter }, unicode.IsLetter} {
		for i, token := range tokens {
			if at := strings.IndexFunc(token.Text, wanted); at >= 0 && token.Kind == inline.Text {
				tokens = slices.Clone(tokens)
				tokens[i].Text = token.Text[:at] + a.mark + token.Text[at:]
				return inline.Plain(tokens)
			}
		}
	}
	return inline.Plain(tokens)
}
