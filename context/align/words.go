// Package align turns a model's attention into links between words.
package align

import (
	"strings"
	"unicode"

	"docmt/context/system"
)

// Words returns the words of text as system.Link defines them.
func Words(text string) []system.Range {
	return split(text, func(r rune) bool {
		return unicode.In(r, unicode.L, unicode.M, unicode.N) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	})
}

// IsWord reports whether text has a letter or a digit, and so is more than punctuation.
func IsWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) })
}

// Fields returns the runs of text between spaces.
func Fields(text string) []system.Range { return split(text, func(rune) bool { return true }) }

// split returns the runs of characters that join, and each other one that is not a space.
func split(text string, joins func(rune) bool) []system.Range {
	var ranges []system.Range
	inside, joining := false, false
	for at, r := range text {
		continues := !unicode.IsSpace(r) && joins(r)
		if continues && joining {
			continue
		}
		if inside {
			ranges[len(ranges)-1].End = at
		}
		if inside, joining = !unicode.IsSpace(r), continues; inside {
			ranges = append(ranges, system.Range{Start: at, End: len(text)})
		}
	}
	return ranges
}
