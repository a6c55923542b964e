// Package sentence splits a paragraph into sentences.
package sentence

import (
	"strings"
	"unicode"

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
	for pieces := sentences.FromString(text); pieces.Next(); {
		body, dotted := strings.CutSuffix(strings.TrimRight(pieces.Value(), " "), ".")
		word := lastWord(body)
		if !dotted || !isInitial(word) && !sharedTitles[word] {
			cuts = append(cuts, pieces.End())
		}
	}
	return cuts
}
