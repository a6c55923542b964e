// Package sentence splits a paragraph into sentences.
package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"docmt/corpus"
)

// Split returns the byte ranges of the sentences of text, in order. They neither start nor end
// with white space, and only white space lies outside them. lang is a language tag such as "en"
// or "de-CH". English, German, French and Russian have rules of their own; other languages follow
// Unicode's (UAX #29). Time is linear in the length of text.
func Split(text, lang string) []corpus.Span {
	var cuts []int
	if rules, ok := rulesFor(lang); ok {
		cuts = rules.cuts(text)
	} else {
		cuts = unicodeCuts(text)
	}
	var spans []corpus.Span
	start := 0
	for _, cut := range append(cuts, len(text)) {
		piece := strings.TrimLeftFunc(text[start:cut], unicode.IsSpace)
		if size := len(strings.TrimRightFunc(piece, unicode.IsSpace)); size > 0 {
			spans = append(spans, corpus.Span{Start: cut - len(piece), End: cut - len(piece) + size})
		}
		start = cut
	}
	return spans
}

// Strings returns the sentences that Split finds.
func Strings(text, lang string) []string {
	var result []string
	for _, span := range Split(text, lang) {
		result = append(result, text[span.Start:span.End])
	}
	return result
}

// unicodeCuts follows UAX #29, except after the initials and titles that many languages share.
func unicodeCuts(text string) []int {
	var cuts []int
	for at := 0; at < len(text); {
		size, ended := firstUnicodeSentence(text[at:])
		at += size
		body, dotted := strings.CutSuffix(strings.TrimRight(text[at-size:at], " "), ".")
		if word := lastWord(body); ended && (!dotted || !isInitial(word) && !sharedTitles[word]) {
			cuts = append(cuts, at)
		}
	}
	return cuts
}

// firstUnicodeSentence returns the size of the first sentence of text, or of a part of it if it is
// long. The library is shown one window at a time, since it is quadratic in a run of spaces.
func firstUnicodeSentence(text string) (size int, ended bool) {
	const window = 6 * reach
	pieces := sentences.FromString(text[:min(len(text), window)])
	pieces.Next()
	if len(text) <= window || pieces.End() <= window-reach {
		return max(pieces.End(), 1), true
	}
	size = window - 2*reach
	for size < window-reach && !utf8.RuneStart(text[size]) {
		size++
	}
	return size, false
}
