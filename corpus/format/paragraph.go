package format

import (
	"io"
	"strings"
)

// maxColumns bounds the blocks made of one line.
const maxColumns = 1000

// paragraph is one line of plain text, or the lines that one paragraph was wrapped over.
type paragraph []row

// shape is how a paragraph is wrapped.
type shape struct {
	margin              int
	firstLead, nextLead string
	lineEnd             string
}

func (p paragraph) shape() shape {
	return shape{margin: max(marginOf(p), narrowestWrap), firstLead: p[0].lead, nextLead: p[len(p)-1].lead, lineEnd: p[0].end}
}

// fits reports whether a paragraph of one line would have had this shape, had it been longer.
func (s shape) fits(r row) bool {
	return r.width <= s.margin && r.lead == s.firstLead && LooksFinished(r.text) && isProse(r.text)
}

func (p paragraph) block(s shape) Block {
	original, last := p.unwrap(), p[len(p)-1]
	return Block{Text: original, Line: p[0].number, Splice: func(w io.Writer, text string) error {
		wrapped := p.asRead()
		if text != original {
			wrapped = s.wrap(OneLine(text)) + last.trail + last.end
		}
		_, err := io.WriteString(w, wrapped)
		return err
	}}
}

// cells returns a block for each column of a line, since a model would drop the gaps.
func cells(l line) []Block {
	if !hasColumns(l.text) {
		return []Block{l.block()}
	}
	var blocks []Block
	start := 0
	for _, gap := range columnGap.FindAllStringIndex(l.text, maxColumns) {
		blocks = append(blocks, line{number: l.number, lead: l.lead, text: l.text[start:gap[0]]}.block())
		l.lead, start = l.text[gap[0]:gap[1]], gap[1]
	}
	l.text = l.text[start:]
	return append(blocks, l.block())
}

func (p paragraph) asRead() string {
	var text strings.Builder
	for _, r := range p {
		text.WriteString(r.lead + r.text + r.trail + r.end)
	}
	return text.String()
}

func (p paragraph) unwrap() string {
	var text strings.Builder
	for i, r := range p {
		if i > 0 && !JoinsWithoutSpace(p[i-1].text) {
			text.WriteByte(' ')
		}
		text.WriteString(r.text)
	}
	return text.String()
}

func (s shape) wrap(text string) string {
	var out strings.Builder
	out.WriteString(s.firstLead)
	column, gap := DisplayWidth(s.firstLead), ""
	for rest := text; rest != ""; {
		word := FirstPiece(rest)
		size := DisplayWidth(word)
		if rest != text && column+len(gap)+size > s.margin {
			out.WriteString(s.lineEnd + s.nextLead)
			column, gap = DisplayWidth(s.nextLead), ""
		}
		out.WriteString(gap + word)
		column += len(gap) + size
		next := strings.TrimLeft(rest[len(word):], " ")
		gap, rest = rest[len(word):len(rest)-len(next)], next
	}
	return out.String()
}
