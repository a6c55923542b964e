// Package inline makes a block of a flat list of tokens, and such a list of its translation. It
// suits the formats whose tags need not be well nested.
package inline

import (
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docmt/corpus/format"
)

// Kind is the part that a token plays in its sentence.
type Kind uint8

// Verbatim, Point, Break and Stop become the format.SpanKind of that name.
const (
	// Text is translated.
	Text Kind = iota
	Verbatim
	Point
	Break
	Stop
	// LineEnd is a Break where its sentence seems to go on, and otherwise a Stop.
	LineEnd
	// Open and Close are markup around words. One with no partner keeps its place in the order.
	Open
	Close
)

// Token is a piece of text or markup. C is how a format remembers its markup.
type Token[C any] struct {
	Kind Kind
	// Text is what the token holds of the document's text, with no escapes.
	Text string
	// Key is the same for an Open and its Close.
	Key string
	// Ordered is passed to the format.Span.
	Ordered bool
	Code    C
}

// Plain joins the text of tokens.
func Plain[C any](tokens []Token[C]) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(token.Text)
	}
	return text.String()
}

// Partners returns the index of each token's other half, or -1. Pairs do not overlap.
func Partners[C any](tokens []Token[C]) []int {
	partners := slices.Repeat([]int{-1}, len(tokens))
	var open []int
	for i, token := range tokens {
		if token.Kind == Open && len(open) < format.MaxDepth {
			open = append(open, i)
		}
		for depth := len(open) - 1; token.Kind == Close && depth >= 0; depth-- {
			if start := open[depth]; tokens[start].Key == token.Key {
				partners[start], partners[i], open = i, start, open[:depth]
				break
			}
		}
	}
	return partners
}

// Block returns a block that writes nothing, but passes its translation to keep. Every token but
// those of kind Text is in the translation once.
func Block[C any](tokens []Token[C], line int, keep func(translation []Token[C], changed bool)) format.Block {
	partners := Partners(tokens)
	source := mark(tokens, partners)
	return format.Block{Text: source.Text, Spans: source.Spans, Line: line, SpliceMarked: func(_ io.Writer, text format.Marked) error {
		if text.Equal(source) {
			keep(tokens, false)
		} else {
			keep(restore(tokens, partners, text), true)
		}
		return nil
	}}
}

// Last returns the block that writes a document, once those before it have kept their translations.
func Last(document func() string) format.Block {
	return format.Block{Splice: func(w io.Writer, _ string) error {
		_, err := io.WriteString(w, document())
		return err
	}}
}

func mark[C any](tokens []Token[C], partners []int) format.Marked {
	var out format.Builder
	lineStart := 0
	for i, token := range tokens {
		switch kind, paired := token.Kind, partners[i] >= 0; {
		case kind == Text:
			out.Text(format.OneLine(token.Text))
		case kind == Open && paired:
			out.Add(format.Span{Kind: format.Markup, ID: i, Ordered: token.Ordered}, "")
		case kind == Close && paired:
			out.Close()
		case kind == Stop || kind == LineEnd && !runsOn(out.String()[lineStart:], tokens[i+1:]):
			out.Mark(format.Stop, i)
			out.Text(" ")
			lineStart = len(out.String())
		case kind == Break || kind == LineEnd:
			if out.Mark(format.Break, i); !format.JoinsWithoutSpace(out.String()) {
				out.Text(" ")
			}
			lineStart = len(out.String())
		case kind == Point || kind != Verbatim && token.Text == "":
			out.Add(format.Span{Kind: format.Point, ID: i, Ordered: token.Ordered || kind != Point}, "")
		default:
			out.Add(format.Span{Kind: format.Verbatim, ID: i, Ordered: token.Ordered || kind != Verbatim}, format.OneLine(token.Text))
		}
	}
	return out.Marked()
}

// runsOn reports whether the sentence at the end of a line goes on in the tokens after it.
func runsOn[C any](line string, after []Token[C]) bool {
	const fullLine = 55 // columns past which a line was wrapped, even before a capital
	next := slices.IndexFunc(after, func(token Token[C]) bool { return token.Kind != Open && token.Kind != Close && token.Kind != Point })
	if next < 0 || strings.TrimSpace(line) == "" || format.LooksFinished(line) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(after[next].Text)
	return unicode.IsLower(first) || unicode.IsLetter(first) && format.DisplayWidth(line) >= fullLine
}

func restore[C any](tokens []Token[C], partners []int, text format.Marked) []Token[C] {
	var translation []Token[C]
	afterCut := false // the next space is the one that a Break or a Stop stands for
	for piece := range text.Pieces() {
		switch span := piece.Span; {
		case span == nil:
			if afterCut {
				piece.Text, afterCut = strings.TrimPrefix(piece.Text, " "), false
			}
			if piece.Text != "" {
				translation = append(translation, Token[C]{Text: format.OneLine(piece.Text)})
			}
		case piece.Closes:
			translation = append(translation, tokens[partners[span.ID]])
		default:
			translation = append(translation, tokens[span.ID])
			afterCut = span.Kind == format.Break || span.Kind == format.Stop || afterCut && span.Kind != format.Verbatim
		}
	}
	return translation
}
