package markup

import (
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docmt/corpus/format"
)

// run is the tokens of a paragraph, a heading, a cell or an attribute.
type run struct {
	edit
	document *document
	tokens   []token
	write    writer
}

// writer writes marked text in the syntax of its run. A span's ID is the index of its token.
type writer func(*run, format.Marked) string

// addRun keeps tokens as a run, unless they have nothing to translate.
func (d *document) addRun(tokens []token, write writer) {
	if !slices.ContainsFunc(tokens, token.hasLetters) {
		return
	}
	tokens = joinSpaces(separateLabels(nest(tokens)))
	for i, t := range tokens {
		if t.kind == lineBreak && !breaksSentence(tokens, i) {
			tokens[i].kind = stop
		}
	}
	r := &run{edit: edit{start: tokens[0].start, end: tokens[len(tokens)-1].end}, document: d, tokens: tokens, write: write}
	d.runs, d.edits, d.kept = append(d.runs, r), append(d.edits, &r.edit), d.kept+runCost+len(tokens)
}

// joinSpaces leaves out the spaces at both ends, and gives those beside a stop or a line break to
// it, which keeps the layout of the source there.
func joinSpaces(tokens []token) []token {
	absorbs := func(t token) bool { return t.kind == stop || t.kind == lineBreak || t.kind == space }
	joined := tokens[:0]
	for _, t := range tokens {
		last := len(joined) - 1
		switch {
		case t.kind == space && last < 0:
		case t.kind == space && absorbs(joined[last]):
			joined[last].end = t.end
		case absorbs(t) && last >= 0 && joined[last].kind == space:
			t.start = joined[last].start
			joined[last] = t
		default:
			joined = append(joined, t)
		}
	}
	if last := len(joined) - 1; joined[last].kind == space {
		return joined[:last]
	}
	return joined
}

func (r *run) block(line int) format.Block {
	original := r.marked()
	return format.Block{Text: original.Text, Spans: original.Spans, Line: line, SpliceMarked: func(_ io.Writer, text format.Marked) error {
		if !text.Equal(original) {
			r.text = r.write(r, text)
			r.made = true
		}
		return nil
	}}
}

func (r *run) marked() format.Marked {
	var b format.Builder
	var open []int
	for i, t := range r.tokens {
		switch t.kind {
		case words:
			b.Text(t.text)
		case space:
			b.Text(" ")
		case opening:
			b.Open(i)
			open = append(open, i)
		case closing:
			b.Close()
			r.tokens[open[len(open)-1]].partner, open = i, open[:len(open)-1]
		case verbatim:
			b.Verbatim(i, t.text)
		case point:
			b.Add(format.Span{Kind: format.Point, ID: i, Ordered: t.name == commentName}, "")
		case lineBreak:
			b.Mark(format.Break, i)
			b.Text(" ")
		default:
			b.Mark(format.Stop, i)
		}
	}
	return b.Marked()
}

// breaksSentence reports whether a sentence goes on, in lower case, after the line break at i.
func breaksSentence(tokens []token, i int) bool {
	if i == 0 || i == len(tokens)-1 || tokens[i-1].kind != words || tokens[i+1].kind != words {
		return false
	}
	next := tokens[i+1].text
	first, _ := utf8.DecodeRuneInString(next)
	return unicode.IsLower(first) && strings.Contains(next, " ") && !format.LooksFinished(tokens[i-1].text)
}

// part is a step in writing a run: new text, or a token of the source.
type part struct {
	// token is nil for new text.
	token *token
	// text is unescaped for new text, and otherwise ready to be written.
	text string
}

func (r *run) parts(text format.Marked) []part {
	var parts []part
	afterBreak := false
	for piece := range text.Pieces() {
		if piece.Span == nil {
			if afterBreak {
				piece.Text = strings.TrimLeft(piece.Text, " ")
			}
			parts = append(parts, part{text: piece.Text})
		} else {
			t := &r.tokens[piece.Span.ID]
			if piece.Closes {
				t = &r.tokens[t.partner]
			}
			parts = append(parts, part{token: t, text: r.document.render(t.start, t.end)})
		}
		afterBreak = piece.Span != nil && piece.Span.Kind == format.Break
	}
	mendBreaks(parts)
	return parts
}

// mendBreaks takes the line end from a break that has no words left on one side, since a blank
// line would end a block of Markdown.
func mendBreaks(parts []part) {
	hasWords := func(i int) bool {
		return 0 <= i && i < len(parts) && parts[i].token == nil && strings.TrimSpace(parts[i].text) != ""
	}
	for i, p := range parts {
		if p.token != nil && p.token.kind == lineBreak && (!hasWords(i-1) || !hasWords(i+1)) {
			parts[i].text = p.token.text
		}
	}
}
