package markup

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"

	"docmt/corpus/format"
)

// errLostPlace reports markup whose bytes are not where the tree suggests, as with ~~a~ b~.
var errLostPlace = errors.New("its markup is ambiguous")

// bareAddress names an address that is a link only while spaces or punctuation stand around it.
const bareAddress = "address"

// paragraph turns the inline nodes of a paragraph, a heading or a cell into tokens.
type paragraph struct {
	*markdownReader
	layout
	// lines starts with the line of at, which is how far the source has been read. The text from
	// pending up to there has no token yet.
	lines       []text.Segment
	pending, at int
}

func (r *markdownReader) addParagraph(n ast.Node, lines []text.Segment) error {
	p := &paragraph{markdownReader: r, layout: newLayout(r.source, n, lines), lines: lines, pending: lines[0].Start, at: lines[0].Start}
	open := slices.Clone(r.open) // a tag that is never closed ends with its paragraph
	defer func() { r.open, r.tokens = open, r.tokens[:0] }()
	err := p.addChildren(n, 0)
	switch {
	case errors.Is(err, errLostPlace):
		r.in.Notef(lineAt(r.source, p.at), "a paragraph is not translated: %v", err)
		return nil
	case err == nil:
		p.flush()
		layout := p.layout
		r.addRun(r.tokens, func(run *run, text format.Marked) string { return layout.write(run, text, r.checker) })
	}
	return err
}

func (p *paragraph) flush() {
	if p.pending < p.at {
		p.addText(p.pending, p.at, decodeMarkdown)
	}
	p.pending = p.at
}

// add adds a token from where the last one ended.
func (p *paragraph) add(t token, end int) {
	p.flush()
	t.start, t.end, t.markdown = p.at, end, true
	p.tokens, p.pending, p.at = append(p.tokens, t), end, end
}

func (p *paragraph) addChildren(parent ast.Node, depth int) error {
	if depth > format.MaxDepth {
		return p.errorAt(p.at, format.ErrTooDeep)
	}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if err := p.addInline(n, depth); err != nil {
			return err
		}
	}
	return nil
}

func (p *paragraph) addInline(n ast.Node, depth int) error {
	place := p.places[n]
	switch n := n.(type) {
	case *ast.Text:
		// What is left of a run of delimiters has the right length, but may have the wrong start.
		if p.at = max(p.at, n.Segment.Start) + n.Segment.Stop - n.Segment.Start; n.SoftLineBreak() || n.HardLineBreak() {
			p.addLineEnd(n.HardLineBreak())
		}
	case *ast.Emphasis:
		return p.addEmphasis(n, depth, [...]string{"em", "strong"}[n.Level-1], n.Level)
	case *gfm.Strikethrough:
		return p.addEmphasis(n, depth, "del", 1+strings.Count(p.text[p.at:p.at+2], "~~"))
	case *ast.Link:
		return p.addLink(n, depth)
	case *ast.Image:
		p.addImage(n)
	case *ast.RawHTML:
		p.flush()
		start := p.at
		p.pending, p.at = place.End, place.End
		return p.addHTML(start, place.End)
	case *gfm.TaskCheckBox:
		p.pending, p.at = place.End, place.End
	case *dialectNode:
		p.add(token{kind: n.token, text: n.source}, place.End)
	case *ast.AutoLink:
		t := token{kind: verbatim, text: p.text[p.at:place.End]}
		if !strings.HasPrefix(t.text, "<") {
			t.name = bareAddress
		}
		p.add(t, place.End)
	default:
		p.add(token{kind: verbatim, text: strings.Trim(oneSpace(p.text[p.at:place.End]), "`")}, place.End)
	}
	return nil
}

// addHTML keeps a tag that could start a block from moving to the start of a line.
func (p *paragraph) addHTML(start, end int) error {
	if !strings.ContainsAny(p.text[start+1:start+2], "!?") {
		return p.scan(start, end, func(t token) {
			t.kind = stop
			p.tokens = append(p.tokens, t)
		})
	}
	p.tokens = append(p.tokens, token{kind: stop, start: start, end: end})
	return nil
}

func (p *paragraph) addEmphasis(n ast.Node, depth int, name string, size int) error {
	delimiter := p.text[p.at : p.at+size]
	if strings.Trim(delimiter, "*_~") != "" {
		return errLostPlace
	}
	p.add(token{kind: opening, name: name}, p.at+size)
	if err := p.addChildren(n, depth+1); err != nil {
		return err
	}
	if !strings.HasPrefix(p.text[p.at:], delimiter) {
		return errLostPlace
	}
	p.add(token{kind: closing, name: name}, p.at+size)
	return nil
}

func (p *paragraph) addLink(n *ast.Link, depth int) error {
	p.add(token{kind: opening, name: "a"}, p.at+len("["))
	if err := p.addChildren(n, depth+1); err != nil {
		return err
	}
	tail := p.places[n]
	if p.at != tail.Start {
		return errLostPlace
	}
	if n.Reference == nil && len(n.Title) > 0 {
		p.addTitle(tail.Start, tail.End-len(")"))
	}
	if strings.HasPrefix(string(n.Destination), "#") && len(n.Destination) > 1 && !p.notedAnchors {
		p.notedAnchors = true
		p.in.Notef(lineAt(p.source, p.at), "check links such as %s: an anchor that is made from a heading changes with it", n.Destination)
	}
	p.add(token{kind: closing, name: "a", ending: explicitLabel(n.Reference)}, tail.End)
	return nil
}

// explicitLabel returns how a link that is named by its text must end once that changes.
func explicitLabel(reference *ast.ReferenceLink) string {
	if reference == nil || reference.Type == ast.ReferenceLinkFull {
		return ""
	}
	return "][" + oneSpace(string(reference.Value)) + "]"
}

// addImage translates the description, which is shown as plain text whatever markup it has.
func (p *paragraph) addImage(n *ast.Image) {
	tail := p.places[n]
	description := token{kind: words, start: p.at + len("!["), end: tail.Start, text: oneSpace(plainText(n, p.text))}
	ending, write := explicitLabel(n.Reference), labelWriter("[]*_`<~")
	if ending != "" {
		description.end = tail.End
	}
	if !p.current().isKept() {
		p.addRun([]token{description}, func(r *run, text format.Marked) string { return write(r, text) + ending })
	}
	if n.Reference == nil && len(n.Title) > 0 {
		p.addTitle(tail.Start, tail.End-len(")"))
	}
	p.add(token{kind: point}, tail.End)
}

func plainText(parent ast.Node, source string) string {
	var raw strings.Builder
	_ = ast.Walk(parent, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := n.(type) {
		case *ast.Text:
			if entering {
				raw.WriteString(source[n.Segment.Start:n.Segment.Stop])
			} else if n.SoftLineBreak() || n.HardLineBreak() {
				raw.WriteByte(' ')
			}
		case *dialectNode:
			if entering {
				raw.WriteString(n.source)
			}
		}
		return ast.WalkContinue, nil
	})
	return decodeMarkdown(raw.String())
}

func (p *paragraph) addLineEnd(hard bool) {
	for len(p.lines) > 1 && p.lines[1].Start <= p.at {
		p.lines = p.lines[1:]
	}
	if len(p.lines) == 1 {
		return
	}
	p.flush()
	line, next := p.lines[0], p.lines[1]
	switch {
	case hard:
		p.add(token{kind: lineBreak, text: "<br />"}, next.Start)
	case p.endsOnPurpose(line, next):
		p.add(token{kind: stop}, next.Start)
	default:
		p.newLine = p.source[len(strings.TrimRight(p.source[:line.Stop], "\r\n")):next.Start]
		p.add(token{kind: space}, next.Start)
	}
}

// endsOnPurpose tells a line that was not just wrapped: it holds only images or tags, or ends a
// sentence, or stops well short of the margin before a capital.
func (p *paragraph) endsOnPurpose(line, next text.Segment) bool {
	const fullShare = 0.6
	hasWords := false
	for i := len(p.tokens) - 1; i >= 0 && p.tokens[i].end > line.Start && !hasWords; i-- {
		hasWords = slices.Contains([]tokenKind{words, verbatim, kept}, p.tokens[i].kind)
	}
	first, second := strings.TrimSpace(p.text[line.Start:line.Stop]), strings.TrimSpace(p.text[next.Start:next.Stop])
	initial, _ := utf8.DecodeRuneInString(strings.TrimLeft(second, "*_"))
	isShort := float64(format.DisplayWidth(first+" "+format.FirstPiece(second))) < fullShare*float64(p.margin)
	return !hasWords || isShort && unicode.IsUpper(initial) || format.EndsSentence(first, second, p.in.Language)
}

var escapeOrEntity = regexp.MustCompile(`\\[[:punct:]]|&#?\w+;`)

func decodeMarkdown(raw string) string {
	return escapeOrEntity.ReplaceAllStringFunc(raw, func(escape string) string {
		if escape[0] == '\\' {
			return escape[1:]
		}
		// HTML would also take the &not of &notit; for an entity.
		if decoded := html.UnescapeString(escape); decoded == ";" || !strings.HasSuffix(decoded, ";") {
			return decoded
		}
		return escape
	})
}
