package segment

import (
	"regexp"
	"strconv"
	"strings"

	"docmt/corpus/format"
)

// tag is a span, or one end of a Markup span, in the masked text.
type tag struct {
	format.Piece
	at int
	// partner is where the other end of a Markup span is, and otherwise the same as at.
	partner int
	// placeholder stands for a Verbatim span.
	placeholder string
}

func (g tag) end() int { return g.at + len(g.placeholder) }

func (g tag) cuts() bool { return g.Span.Kind == format.Break || g.Span.Kind == format.Stop }

// Placeholders are written as in Python's format strings, which the guards hide from a model. They
// take those with a colon to be filled by position, and see that they keep their order.
var placeholderPattern = regexp.MustCompile(`\{:?\d+\}`)

func mask(text format.Marked) *Text {
	if len(text.Spans) == 0 {
		return &Text{masked: text.Text}
	}
	names := newNamer(text)
	var masked strings.Builder
	var tags []tag
	var open []int
	for piece := range text.Pieces() {
		g := tag{Piece: piece, at: masked.Len(), partner: masked.Len()}
		switch {
		case piece.Span == nil:
			masked.WriteString(piece.Text)
			continue
		case piece.Closes:
			opening := &tags[open[len(open)-1]]
			opening.partner, g.partner, open = g.at, opening.at, open[:len(open)-1]
		case piece.Span.Kind == format.Markup:
			open = append(open, len(tags))
		case piece.Span.Kind == format.Verbatim:
			g.placeholder = names.next(piece.Span.Ordered)
			masked.WriteString(g.placeholder)
		}
		tags = append(tags, g)
	}
	return &Text{masked: masked.String(), tags: tags}
}

// namer makes placeholders that the text does not hold already.
type namer struct {
	taken map[string]bool
	last  int
}

func newNamer(text format.Marked) *namer {
	n := &namer{taken: map[string]bool{}}
	for _, name := range placeholderPattern.FindAllString(text.Text, -1) {
		n.taken[name] = true
	}
	return n
}

func (n *namer) next(ordered bool) string {
	opening := "{"
	if ordered {
		opening = "{:"
	}
	for {
		n.last++
		if name := opening + strconv.Itoa(n.last) + "}"; !n.taken[name] {
			return name
		}
	}
}

// Reveal puts the text of sentence i's Verbatim spans in place of their placeholders in text, which
// is that sentence or a translation of it.
func (t *Text) Reveal(i int, text string) string {
	var pairs []string
	for _, g := range t.sentences[i].tags {
		if g.placeholder != "" {
			pairs = append(pairs, g.placeholder, g.Text)
		}
	}
	if pairs == nil {
		return text
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

var bareBraces = strings.NewReplacer("{:", " X", "{", "X", "}", " ")

// Readable turns placeholders into words of the same length that any model can read, for alignment.
func Readable(text string) string {
	return placeholderPattern.ReplaceAllStringFunc(text, bareBraces.Replace)
}
