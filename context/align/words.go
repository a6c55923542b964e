// Package align turns a model's attention into links between words.
package align

import (
	"strings"
	"unicode"

	"docmt/context/system"
	"docmt/corpus/subword"
)

// Words returns the words of text as system.Link defines them.
func Words(text string) []system.Range {
	return split(text, func(r rune) bool {
		return unicode.In(r, unicode.L, unicode.M, unicode.N) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	})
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

// Text is a sentence as a model reads it.
type Text struct {
	Text   string
	Tokens []int32
	// Spelled holds the part of Text that each token spells.
	Spelled []system.Range
}

// Tokenize encodes text, and finds where each token comes from.
func Tokenize(vocabulary *subword.Vocabulary, text string) Text {
	t := Text{Text: text}
	for _, field := range Fields(text) {
		t.addField(vocabulary, field)
	}
	return t
}

// addField looks for each piece in turn. Those that are not to be found, because they are unknown
// or were normalised, share the text between their neighbours.
func (t *Text) addField(vocabulary *subword.Vocabulary, field system.Range) {
	at := field.Start
	placeRest := func(end int) {
		// A piece with no text of its own, such as a lone space mark, goes with what follows it.
		gap := system.Range{Start: min(at, field.End-1), End: min(max(end, at+1), field.End)}
		for len(t.Spelled) < len(t.Tokens) {
			t.Spelled = append(t.Spelled, gap)
		}
	}
	for _, id := range vocabulary.Encode(field.Of(t.Text)) {
		piece := strings.TrimSpace(vocabulary.Decode([]int32{id}, ""))
		if skipped := strings.Index(t.Text[at:field.End], piece); piece != "" && skipped >= 0 {
			placeRest(at + skipped)
			at += skipped + len(piece)
			t.Spelled = append(t.Spelled, system.Range{Start: at - len(piece), End: at})
		}
		t.Tokens = append(t.Tokens, id)
	}
	placeRest(field.End)
}
