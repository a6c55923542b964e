package bilingual

import (
	"regexp"
	"slices"
	"strings"

	"docmt/corpus/format"
	"docmt/corpus/format/internal/inline"
)

var (
	printfPlaceholder = regexp.MustCompile(`^(?:` + printf + `|%%)$`)
	apostrophe        = regexp.MustCompile(`(\pL)'(\pL|$)`)
)

// escape keeps a program from reading the new text of a message as formatting. To printf, "50% von"
// holds a placeholder. To ICU and Java, the apostrophe of "d'{name}" opens a quotation that hides one.
func escape(source, translation []Token) []Token {
	has := func(matches func(Token) bool) bool { return slices.ContainsFunc(source, matches) }
	isPrintf := has(func(t Token) bool { return t.Kind == inline.Verbatim && printfPlaceholder.MatchString(t.Text) }) &&
		!has(func(t Token) bool { return t.Kind == inline.Text && strings.Contains(t.Text, "%") })
	hasBraces := has(func(t Token) bool { return t.Kind != inline.Text && strings.HasPrefix(t.Text, "{") })

	translation = slices.Clone(translation)
	for i := range translation {
		t := &translation[i]
		if t.Kind == inline.Text && isPrintf {
			t.Text = strings.ReplaceAll(t.Text, "%", "%%")
		}
		if t.Kind == inline.Text && hasBraces {
			t.Text = apostrophe.ReplaceAllString(t.Text, "$1’$2")
		}
	}
	return translation
}

// Block is inline.Block for a message, with its translation escaped.
func Block(tokens []Token, line int, keep func(translation []Token, changed bool)) format.Block {
	return inline.Block(tokens, line, func(translation []Token, changed bool) {
		if changed {
			translation = escape(tokens, translation)
		}
		keep(translation, changed)
	})
}
