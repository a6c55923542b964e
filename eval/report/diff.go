package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
)

// Span is a stretch of a sentence. A sentence's spans, joined, give it back unchanged.
type Span struct {
	Text   string
	Marked bool
}

// piece matches a run of spaces, a word, or any other character. Scripts
// written without spaces are compared character by character.
var piece = regexp.MustCompile(`(?s)\s+|[^\s\pP\pS\p{Han}\p{Hiragana}\p{Katakana}]+|.`)

// Plain is text with nothing marked.
func Plain(text string) []Span {
	return []Span{{Text: text}}
}

// Mark marks the words of text that other lacks at that place.
func Mark(text, other string) []Span {
	pieces := piece.FindAllString(text, -1)
	differs := differingWords(words(pieces), words(piece.FindAllString(other, -1)))

	var spans []Span
	next := 0 // the index of the first word not yet placed
	for _, p := range pieces {
		var marked bool
		if isSpace(p) {
			marked = next > 0 && next < len(differs) && differs[next-1] && differs[next]
		} else {
			marked = differs[next]
			next++
		}
		if last := len(spans) - 1; last >= 0 && spans[last].Marked == marked {
			spans[last].Text += p
		} else {
			spans = append(spans, Span{Text: p, Marked: marked})
		}
	}
	return spans
}

// differingWords says for each word of a whether it is outside the runs shared with b.
func differingWords(a, b []string) []bool {
	differs := slices.Repeat([]bool{true}, len(a))
	for _, run := range difflib.NewMatcher(a, b).GetMatchingBlocks() {
		clear(differs[run.A : run.A+run.Size])
	}
	return differs
}

func words(pieces []string) []string {
	var kept []string
	for _, p := range pieces {
		if !isSpace(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

func isSpace(piece string) bool {
	return strings.TrimSpace(piece) == ""
}
