package format

import (
	"iter"
	"slices"
	"strings"
)

// SpanKind says how a span follows its text into a translation.
type SpanKind uint8

const (
	// Markup covers words, as emphasis and links do, and moves onto their translation. It alone
	// holds other spans. It may come back empty, if the translation has too few words.
	Markup SpanKind = iota
	// Verbatim covers text that is read as a word and never changed, such as code or a placeholder.
	Verbatim
	// Point has no width and stays beside its word, as a footnote mark or an image does.
	Point
	// Break has no width and cuts a sentence for its layout, as the end of a subtitle does. It
	// moves to a natural pause at about the same share of the sentence, before the space there.
	// Breaks keep their order, and have a word between them wherever there are words enough.
	Break
	// Stop has no width and ends a sentence, as a tab or a change of speaker does.
	Stop
)

// Span is a piece of inline markup. Each one comes back from translation exactly once, inside the
// same Markup as before, but perhaps in another order among its siblings.
type Span struct {
	Kind SpanKind
	// ID is the format's own, to know the span again.
	ID int
	// Start and End are byte offsets in the text.
	Start, End int
	// Depth is the number of Markup spans around it.
	Depth int
	// Ordered spans keep their order among themselves, as %s and %d must, or the two ends of a
	// bookmark.
	Ordered bool
}

// Marked is text with inline markup.
type Marked struct {
	Text string
	// Spans are well nested, and listed in the order in which they open.
	Spans []Span
}

// Equal reports whether nothing differs, in which case a format writes its original bytes.
func (m Marked) Equal(other Marked) bool {
	return m.Text == other.Text && slices.Equal(m.Spans, other.Spans)
}

// Piece is a step through marked text: a run of plain text, a span, or the end of a Markup span.
type Piece struct {
	// Span is nil for plain text.
	Span *Span
	// Text is the plain text, or that of a Verbatim span.
	Text string
	// Closes tells the end of a Markup span from its start.
	Closes bool
}

// Pieces yields the text and its spans in the order in which they are written.
func (m Marked) Pieces() iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		at, open := 0, []*Span{}
		emit := func(offset int, piece Piece) bool {
			text := m.Text[at:offset]
			at = offset + len(piece.Text)
			return (text == "" || yield(Piece{Text: text})) && (piece.Span == nil || yield(piece))
		}
		closeTo := func(depth int) bool {
			for ; len(open) > depth; open = open[:len(open)-1] {
				if last := open[len(open)-1]; !emit(last.End, Piece{Span: last, Closes: true}) {
					return false
				}
			}
			return true
		}
		for i := range m.Spans {
			piece := Piece{Span: &m.Spans[i]}
			if piece.Span.Kind == Verbatim {
				piece.Text = m.Text[piece.Span.Start:piece.Span.End]
			}
			if !closeTo(piece.Span.Depth) || !emit(piece.Span.Start, piece) {
				return
			}
			if piece.Span.Kind == Markup {
				open = append(open, piece.Span)
			}
		}
		_ = closeTo(0) && emit(len(m.Text), Piece{})
	}
}

// Builder makes marked text from left to right. The zero value is ready to use.
type Builder struct {
	text  strings.Builder
	spans []Span
	open  []int
}

// Text adds plain text.
func (b *Builder) Text(text string) { b.text.WriteString(text) }

// Open starts a Markup span.
func (b *Builder) Open(id int) { b.Add(Span{Kind: Markup, ID: id}, "") }

// Close ends the innermost open Markup span, if there is one.
func (b *Builder) Close() {
	if last := len(b.open) - 1; last >= 0 {
		b.spans[b.open[last]].End, b.open = b.text.Len(), b.open[:last]
	}
}

// Verbatim adds a Verbatim span over text.
func (b *Builder) Verbatim(id int, text string) { b.Add(Span{Kind: Verbatim, ID: id}, text) }

// Mark adds a Point, a Break or a Stop. Any space that it stands for must be added as Text.
func (b *Builder) Mark(kind SpanKind, id int) { b.Add(Span{Kind: kind, ID: id}, "") }

// Add is the general form of Open, Verbatim and Mark. It sets the span's offsets and depth.
func (b *Builder) Add(span Span, text string) {
	span.Start, span.End, span.Depth = b.text.Len(), b.text.Len()+len(text), len(b.open)
	if span.Kind == Markup {
		b.open = append(b.open, len(b.spans))
	}
	b.spans = append(b.spans, span)
	b.Text(text)
}

// Piece adds a piece of other marked text.
func (b *Builder) Piece(piece Piece) {
	switch {
	case piece.Span == nil:
		b.Text(piece.Text)
	case piece.Closes:
		b.Close()
	default:
		b.Add(*piece.Span, piece.Text)
	}
}

// String returns the text so far.
func (b *Builder) String() string { return b.text.String() }

// Marked closes what is still open, and returns the result.
func (b *Builder) Marked() Marked {
	for len(b.open) > 0 {
		b.Close()
	}
	return Marked{Text: b.text.String(), Spans: b.spans}
}
