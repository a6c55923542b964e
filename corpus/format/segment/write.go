package segment

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"docmt/corpus"
	"docmt/corpus/format"
)

// write adds the translation under a placed node to out.
func (p *placer) write(out *format.Builder, n *node) {
	at := n.target.Start
	for _, child := range n.children {
		p.writeText(out, at, child.target.Start)
		at = child.target.End
		if child.kind() != format.Markup {
			p.writeLeaf(out, child)
			continue
		}
		if child.opened {
			out.Piece(child.tag.Piece)
		}
		if p.write(out, child); child.closed {
			out.Close()
		}
	}
	p.writeText(out, at, n.target.End)
}

// writeLeaf adds the spaces that a span needs if it stands as a word where the model wrote none.
func (p *placer) writeLeaf(out *format.Builder, n *node) {
	standsAlone := n.kind() == format.Verbatim ||
		n.kind() == format.Point && endsInSpace(p.sourceText[:n.source.Start]) && startsWithSpace(p.sourceText[n.source.End:])
	inserted := standsAlone && n.target.Start == n.target.End
	if inserted && n.target.Start > 0 && !endsInSpace(out.String()) {
		out.Text(" ")
	}
	out.Piece(n.tag.Piece)
	if next, _ := utf8.DecodeRuneInString(p.text[n.target.End:]); inserted && isAlphanumeric(next) {
		out.Text(" ")
	}
}

// writeText leaves out the placeholders that were written twice, or where their span cannot be.
func (p *placer) writeText(out *format.Builder, from, to int) {
	for i, end := overlapping(p.target, corpus.Span{Start: from, End: to}); i < end; i++ {
		if w := p.target[i]; w.isPlaceholder && !p.kept[i] {
			out.Text(strings.TrimSuffix(p.text[from:w.Start], " "))
			from = w.End
		}
	}
	out.Text(p.text[from:to])
}

func endsInSpace(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsSpace(r)
}

func startsWithSpace(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsSpace(r)
}
