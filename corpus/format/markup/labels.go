package markup

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A menu, a card or a row of buttons is inline elements that a style sheet sets apart. Read as one
// sentence, their words would run together, and some element would come back empty.

var emphasisElements = setOf(`b big del em font i ins mark s strike strong sub sup u`)

// separateLabels puts stops around the elements that no words join. tokens are well nested.
func separateLabels(tokens []token) []token {
	children, hasOwnWords := childElements(tokens)
	if hasOwnWords || len(children) == 0 {
		return tokens
	}
	worded := slices.DeleteFunc(slices.Clone(children), func(c child) bool { return c.firstWord() == "" })
	if len(worded) > 1 && !areLabels(worded) {
		return tokens
	}
	separated, from := make([]token, 0, len(tokens)+2*len(worded)), 0
	addStop := func(at int) {
		if len(worded) > 1 {
			separated = append(separated, token{kind: stop, start: at, end: at})
		}
	}
	for _, c := range worded {
		opening, closing := c.tokens[0], c.tokens[len(c.tokens)-1]
		separated = append(separated, tokens[from:c.at]...)
		addStop(opening.start)
		separated = append(append(append(separated, opening), separateLabels(c.content())...), closing)
		addStop(closing.end)
		from = c.at + len(c.tokens)
	}
	return append(separated, tokens[from:]...)
}

// child is an element, from its opening to its closing, with its place among its parent's tokens.
type child struct {
	at     int
	tokens []token
}

func childElements(tokens []token) (children []child, hasOwnWords bool) {
	depth, first := 0, 0
	for i, t := range tokens {
		switch {
		case t.kind == opening:
			if depth++; depth == 1 {
				first = i
			}
		case t.kind == closing:
			if depth--; depth == 0 {
				children = append(children, child{first, tokens[first : i+1]})
			}
		case depth == 0 && t.hasLetters():
			return nil, true
		}
	}
	return children, false
}

func (c child) content() []token { return c.tokens[1 : len(c.tokens)-1] }

func (c child) firstWord() string {
	if i := slices.IndexFunc(c.tokens, func(t token) bool { return t.kind == words }); i >= 0 {
		return c.tokens[i].text
	}
	return ""
}

func (c child) isLink() bool {
	name := c.tokens[0].name
	return name == "a" || name == "label" || strings.Contains(name, "-")
}

// seemsPartOfSentence reports whether an element starts like the rest of a sentence, or holds the one
// space between two words, as the spans do that word processors write.
func (c child) seemsPartOfSentence() bool {
	isWordSpace := func(t token) bool { return t.kind == space && t.end-t.start == 1 }
	content := c.content()
	first, _ := utf8.DecodeRuneInString(c.firstWord())
	return unicode.IsLower(first) || unicode.Is(unicode.Lo, first) || unicode.Is(unicode.Terminal_Punctuation, first) ||
		utf8.RuneCountInString(c.firstWord()) == 1 && unicode.IsLetter(first) || isWordSpace(content[0]) || isWordSpace(content[len(content)-1])
}

// areLabels reports whether elements that stand side by side are each a text of its own.
func areLabels(elements []child) bool {
	return slices.ContainsFunc(elements, func(c child) bool { return !emphasisElements[c.tokens[0].name] }) &&
		!slices.ContainsFunc(elements, func(c child) bool { return !c.isLink() && c.seemsPartOfSentence() })
}
