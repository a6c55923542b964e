package markup

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"docmt/corpus/format"
)

type tokenKind uint8

const (
	// words is text to translate. It neither starts nor ends with white space.
	words tokenKind = iota
	space
	// kept is text, or a tag, inside an element that is not translated.
	kept
	opening
	closing
	verbatim
	point
	lineBreak
	// stop ends a sentence and stays between the same sentences.
	stop
	// boundary ends a run.
	boundary
)

// token is bytes of the source. The tokens of a run leave no gaps.
type token struct {
	kind       tokenKind
	start, end int
	// text is what a reader sees. For a lineBreak it is a form that can stand anywhere.
	text string
	// name is that of the HTML element, or of the one that Markdown renders.
	name string
	// markdown says that it is not written in HTML.
	markdown bool
	// ending, if set, is written after a closing whose words have changed.
	ending string
	// partner is the index of an opening's closing.
	partner int
}

const whiteSpace = " \t\r\n\f"

var whiteSpaces = regexp.MustCompile(`[` + whiteSpace + `]+`)

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func (t token) hasLetters() bool { return t.kind == words && hasLetters(t.text) }

// template matches the tags of Liquid, Jinja, Hugo, Mustache and their like.
const template = `\{\{\{?[^{}\n]*\}\}+|\{%[^{}\n]*%\}`

var (
	templates = regexp.MustCompile(template)
	// statement matches the tags that steer a template, and so must not move.
	statement = regexp.MustCompile(`^\{%|^\{\{[-~ ]*(?:[#/^!>]|[<%] */|(?:if|else|end|range|with|define|block)\b)`)
)

func templateKind(tag string) tokenKind {
	if statement.MatchString(tag) {
		return stop
	}
	return verbatim
}

// appendText adds the tokens of source[start:end], which decode turns into what a reader sees.
func appendText(tokens []token, source string, start, end int, decode func(string) string) []token {
	from := start
	for _, m := range templates.FindAllStringIndex(source[start:end], maxRunTokens) {
		tag := source[start+m[0] : start+m[1]]
		tokens = appendWords(tokens, source, from, start+m[0], decode)
		tokens, from = append(tokens, token{kind: templateKind(tag), start: start + m[0], end: start + m[1], text: oneSpace(tag)}), start+m[1]
	}
	return appendWords(tokens, source, from, end, decode)
}

func appendWords(tokens []token, source string, start, end int, decode func(string) string) []token {
	first := end - len(strings.TrimLeft(source[start:end], whiteSpace))
	last := first + len(strings.TrimRight(source[first:end], whiteSpace))
	for _, t := range []token{
		{kind: space, start: start, end: first},
		{kind: words, start: first, end: last, text: oneSpace(decode(source[first:last]))},
		{kind: space, start: last, end: end},
	} {
		if t.start < t.end {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

func oneSpace(text string) string { return whiteSpaces.ReplaceAllLiteralString(text, " ") }

// nest makes a stop of each tag that lacks its other half, and one token of each element that has
// nothing to translate.
func nest(tokens []token) []token {
	nested := make([]token, 0, len(tokens))
	var open []int
	for _, t := range tokens {
		switch t.kind {
		case opening:
			open, t.kind = append(open, len(nested)), stop
		case closing:
			if i := findOpening(nested, open, t); i >= 0 {
				first := open[i]
				nested[first].kind, open = opening, open[:i]
				nested = append(nested[:first], collapse(append(nested[first:], t))...)
				continue
			}
			t.kind = stop
		}
		nested = append(nested, t)
	}
	return nested
}

// findOpening returns the place in open of a closing's other half, or -1. An HTML element cannot
// reach out of one of Markdown's.
func findOpening(tokens []token, open []int, closing token) int {
	for i, index := range slices.Backward(open) {
		switch t := tokens[index]; {
		case t.markdown == closing.markdown && t.name == closing.name:
			return i
		case t.markdown || !closing.markdown && len(open)-i > format.MaxDepth:
			return -1
		}
	}
	return -1
}

// collapse returns an element as one token if it has no words, or is the mark of a footnote.
func collapse(element []token) []token {
	first := element[0]
	isMark := first.name == "sup" && !slices.ContainsFunc(element, token.hasLetters)
	if !isMark && slices.ContainsFunc(element, func(t token) bool { return t.kind == words }) {
		return element
	}
	whole := token{kind: point, start: first.start, end: element[len(element)-1].end}
	var text strings.Builder
	hasSpace := false
	for _, t := range element {
		switch t.kind {
		case kept, verbatim:
			text.WriteString(t.text)
		case stop, lineBreak:
			whole.kind = stop
		case space:
			hasSpace = true
		}
	}
	switch whole.text = strings.TrimSpace(oneSpace(text.String())); {
	case whole.text != "" && !isMark && first.name != "svg":
		whole.kind = verbatim
	case hasSpace && len(element) == len("< >"):
		return element // it may be all that parts two words
	}
	return append(element[:0], whole)
}
