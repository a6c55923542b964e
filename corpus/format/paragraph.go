package format

import (
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/width"
)

const tabWidth = 8

// paragraph is one line of plain text, or the lines that one paragraph was wrapped over.
type paragraph []row

func (p paragraph) blocks() []Block {
	if len(p) == 1 {
		return cells(p[0].line)
	}
	original := p.unwrap()
	return []Block{{Text: original, Line: p[0].number, Splice: func(w io.Writer, text string) error {
		wrapped := p.asRead()
		if text != original {
			wrapped = p.wrap(OneLine(text))
		}
		_, err := io.WriteString(w, wrapped)
		return err
	}}}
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

// maxColumns bounds the blocks made of one line.
const maxColumns = 1000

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
		if i > 0 && !joinsWithoutSpace(p[i-1].text) {
			text.WriteByte(' ')
		}
		text.WriteString(r.text)
	}
	return text.String()
}

// joinsWithoutSpace reports whether a line was broken after a hyphen or in Chinese or Japanese.
func joinsWithoutSpace(text string) bool {
	stem, hyphenated := strings.CutSuffix(text, "-")
	last, _ := utf8.DecodeLastRuneInString(stem)
	if hyphenated {
		return unicode.IsLetter(last)
	}
	return isWide(last) && !unicode.In(last, unicode.Hangul, unicode.So)
}

// wrap fills the paragraph's frame with text, at the paragraph's own width.
func (p paragraph) wrap(text string) string {
	margin, last := max(marginOf(p), narrowestWrap), p[len(p)-1]
	var out strings.Builder
	out.WriteString(p[0].lead)
	column, gap := displayWidth(p[0].lead), ""
	for rest := text; rest != ""; {
		word := firstPiece(rest)
		size := displayWidth(word)
		if rest != text && column+len(gap)+size > margin {
			out.WriteString(p[0].end + last.lead)
			column, gap = displayWidth(last.lead), ""
		}
		out.WriteString(gap + word)
		column += len(gap) + size
		next := strings.TrimLeft(rest[len(word):], " ")
		gap, rest = rest[len(word):len(rest)-len(next)], next
	}
	return out.String() + last.trail + last.end
}

// firstPiece returns text up to the first place where a line may be broken. Of the places that
// Unicode allows (UAX #14) it takes spaces and those in Chinese or Japanese, so that no address
// or compound is broken.
func firstPiece(text string) string {
	for rest, state := text, -1; rest != ""; {
		var segment string
		segment, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		if last, _ := utf8.DecodeLastRuneInString(segment); last == ' ' || isWide(last) && joinsWithoutSpace(segment) {
			return strings.TrimRight(text[:len(text)-len(rest)], " ")
		}
	}
	return text
}

// displayWidth returns the columns that text takes in a fixed-width font.
func displayWidth(text string) int {
	columns := 0
	for _, r := range text {
		switch {
		case r == '\t':
			columns += tabWidth - columns%tabWidth
		case isWide(r):
			columns += 2
		case r < utf8.RuneSelf || !unicode.Is(unicode.Mn, r):
			columns++
		}
	}
	return columns
}

func isWide(r rune) bool {
	if r < utf8.RuneSelf {
		return false
	}
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}
