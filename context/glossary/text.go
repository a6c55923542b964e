package glossary

import (
	"slices"
	"strings"
	"sync"

	"docmt/context/align"
	"docmt/context/guard"
	"docmt/context/system"
	"docmt/corpus"
)

// text is a sentence or a term, with its words. Punctuation marks are words too, as in "C++".
type text struct {
	string
	words    []system.Range
	literals func() []corpus.Span
}

func newText(s string) text {
	return text{s, align.Words(s), sync.OnceValue(func() []corpus.Span { return guard.Literals(s) })}
}

func (t text) word(at int) string { return t.words[at].Of(t.string) }

func (t text) span(at, words int) system.Range {
	return system.Range{Start: t.words[at].Start, End: t.words[at+words-1].End}
}

// holds reports whether the words from at on match those of a term.
func (t text) holds(at int, term text, match func(word, termWord string) bool) bool {
	if at+len(term.words) > len(t.words) {
		return false
	}
	for i := range term.words {
		if !match(t.word(at+i), term.word(i)) {
			return false
		}
	}
	return true
}

// likeness is highest if the words from at on are exactly a term's, and then if only their case differs.
func (t text) likeness(at int, term text) int {
	switch written := t.span(at, len(term.words)).Of(t.string); {
	case written == term.string:
		return 2
	case strings.EqualFold(written, term.string):
		return 1
	}
	return 0
}

// inLiteral reports whether a span touches something that is never translated, such as a URL.
func (t text) inLiteral(span system.Range) bool {
	return slices.ContainsFunc(t.literals(), func(literal corpus.Span) bool {
		return span.Overlaps(system.Range{Start: literal.Start, End: literal.End})
	})
}
