package markup

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"docmt/corpus/format"
)

// maxRunTokens bounds the tags and texts of one paragraph, which are copied as they are nested.
const maxRunTokens = 1 << 20

const commentName = "!"

// scanner turns HTML into runs.
type scanner struct {
	*document
	in format.Input
	// text is the source as it is scanned. In Markdown, it has spaces for the marks of quotes and lists.
	text             string
	isXML, asciiOnly bool
	// pageLanguage is what the root says, which may be wrong.
	pageLanguage string

	open []element
	// tokens is the run so far.
	tokens []token
}

type element struct {
	name string
	// literal says that its text is code or data, and marked that it is not to be translated.
	literal, marked bool
}

func (e element) isKept() bool { return e.literal || e.marked }

func newScanner(in format.Input, source string) *scanner {
	return &scanner{document: &document{source: source}, in: in, text: source}
}

func (s *scanner) current() element {
	if len(s.open) == 0 {
		return element{}
	}
	return s.open[len(s.open)-1]
}

func (s *scanner) errorAt(offset int, err error) error {
	return fmt.Errorf("line %d: %w", lineAt(s.source, offset), err)
}

// scanBlock adds the runs of text[start:end].
func (s *scanner) scanBlock(start, end int) error {
	err := s.scan(start, end, func(token) { s.endRun() })
	s.endRun()
	return err
}

func (s *scanner) endRun() {
	s.addRun(s.tokens, s.htmlWriter(""))
	s.tokens = s.tokens[:0]
}

// scan adds the tokens of text[start:end]. It calls atBoundary in place of adding one.
func (s *scanner) scan(start, end int, atBoundary func(token)) error {
	z := html.NewTokenizer(strings.NewReader(s.text[start:end]))
	for at := start; at < end; {
		z.AllowCDATA(s.isXML)
		kind := z.Next()
		t := token{kind: boundary, start: at, end: at + len(z.Raw())}
		switch kind {
		case html.ErrorToken: // the text ends inside a tag
			t.end = end
		case html.TextToken:
			s.addText(t.start, t.end, html.UnescapeString)
		case html.CommentToken:
			t.kind, t.name = point, commentName
		case html.StartTagToken, html.SelfClosingTagToken:
			name, _ := z.TagName()
			t.name = string(name)
			isEmpty := voidElements[t.name] || kind == html.SelfClosingTagToken && (s.isXML || !rawElements[t.name] || s.current().literal)
			if isEmpty || t.name == "noscript" {
				z.NextIsNotRawText()
			}
			t = s.startTag(t, isEmpty)
		case html.EndTagToken:
			name, _ := z.TagName()
			t.name = string(name)
			t.kind = s.endTag(t.name)
		}
		switch at = t.end; {
		case len(s.open) > format.MaxDepth:
			return s.errorAt(t.start, format.ErrTooDeep)
		case len(s.tokens) > maxRunTokens:
			return s.errorAt(t.start, fmt.Errorf("a paragraph has more than the limit of %d tags and texts", maxRunTokens))
		case s.kept > maxKept:
			return s.errorAt(t.start, errTooMuchMarkup)
		case kind == html.TextToken:
		case t.kind == boundary:
			atBoundary(t)
		default:
			s.tokens = append(s.tokens, t)
		}
	}
	return nil
}

func (s *scanner) addText(start, end int, decode func(string) string) {
	if s.current().isKept() || s.isXML && strings.HasPrefix(s.text[start:end], "<![CDATA[") {
		s.tokens = append(s.tokens, token{kind: kept, start: start, end: end, text: decode(s.text[start:end])})
	} else {
		s.tokens = appendText(s.tokens, s.text, start, end, decode)
	}
}

func (s *scanner) startTag(t token, isEmpty bool) token {
	s.closeImplied(t.name)
	parent, attributes := s.current(), findAttributes(s.text, t)
	e := element{name: t.name, literal: parent.literal || literalElements[t.name], marked: s.isMarked(t.name, attributes)}
	if !parent.literal && !e.marked {
		s.addAttributes(t, attributes)
	}
	if !isEmpty {
		s.open = append(s.open, e)
	}
	switch {
	case parent.isKept() && e.isKept():
		t.kind = kept
	case !isInline(t.name):
		t.kind = boundary
	case t.name == "br":
		t.kind, t.text = lineBreak, oneSpace(s.text[t.start:t.end])
	case isEmpty:
		t.kind = point
	default:
		t.kind = opening
	}
	return t
}

// closeImplied ends the elements whose end tag may be left out before this start tag.
func (s *scanner) closeImplied(name string) {
	for i, e := range slices.Backward(s.open) {
		if endedBy[e.name][name] {
			s.open = s.open[:i]
		} else if !isInline(e.name) {
			return
		}
	}
}

func (s *scanner) endTag(name string) tokenKind {
	closed, matched := s.current(), false
	for i, e := range slices.Backward(s.open) {
		if matched = e.name == name; matched {
			closed, s.open = e, s.open[:i]
			break
		}
	}
	switch {
	case closed.isKept() && s.current().isKept():
		return kept
	case !isInline(name):
		return boundary
	case matched:
		return closing
	default:
		return stop
	}
}
