package combine

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// kind is the part that a token plays in a sentence as it is written.
type kind uint8

const (
	edge      kind = iota // the start or the end of the segment
	word                  // letters, digits and symbols, with any punctuation inside them
	character             // of a script without spaces
	frontMark             // punctuation before a word
	backMark              // punctuation after one
	loneMark              // punctuation between spaces
)

// token is a word or a punctuation mark. Opening and closing quotes that look alike differ in kind.
type token struct {
	text string
	kind kind
}

func (t token) isMark() bool { return t.kind >= frontMark }

func (t token) first() rune {
	r, _ := utf8.DecodeRuneInString(t.text)
	return r
}

// isPaired reports whether the token is a quotation mark or a bracket.
func (t token) isPaired() bool { return t.isMark() && isPaired(t.first()) }

func isPaired(r rune) bool {
	return r == '"' || r == '\'' || unicode.In(r, unicode.Ps, unicode.Pe, unicode.Pi, unicode.Pf)
}

// spaced is a token with the white space before it.
type spaced struct {
	token
	space string
}

// tokenize loses nothing: the spaces and tokens, joined, are the text up to its last token.
func tokenize(text string) []spaced {
	var tokens []spaced
	for field := range strings.FieldsSeq(text) {
		start, first := strings.Index(text, field), len(tokens)
		tokens = appendField(tokens, field)
		tokens[first].space, text = text[:start], text[start+len(field):]
	}
	return tokens
}

// appendField splits text that has no spaces.
func appendField(tokens []spaced, field string) []spaced {
	first, markKind := len(tokens), frontMark
	for field != "" {
		r, size := utf8.DecodeRuneInString(field)
		t := token{kind: markKind}
		switch {
		case unicode.IsPunct(r) && !isPaired(r): // "..." is one mark
			size = len(field) - len(strings.TrimLeft(field, field[:size]))
		case unicode.IsPunct(r):
		case isUnspaced(r):
			t.kind, markKind = character, backMark
		default:
			t.kind, markKind, size = word, backMark, wordLength(field)
		}
		t.text, field = field[:size], field[size:]
		tokens = append(tokens, spaced{token: t})
	}
	if markKind == frontMark {
		for i := range tokens[first:] {
			tokens[first+i].kind = loneMark
		}
	}
	return tokens
}

// wordLength keeps "don't", "3.5" and "a.org/b" whole, but ends a word at a bracket or a quotation mark.
func wordLength(text string) int {
	end := strings.IndexFunc(text, func(r rune) bool {
		return isUnspaced(r) || r != '\'' && r != '’' && unicode.IsPunct(r) && isPaired(r)
	})
	if end >= 0 {
		text = text[:end]
	}
	return len(strings.TrimRightFunc(text, unicode.IsPunct))
}

var characterScripts = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana}

func isUnspaced(r rune) bool {
	const firstIdeograph = 0x2e80
	return r >= firstIdeograph && unicode.In(r, characterScripts...)
}

// stemLetters is how much of a word decides what it aligns to, so that its inflections meet.
const stemLetters = 5

// alignmentKey is the same for tokens that should compete for one place.
func (t token) alignmentKey() token {
	switch {
	case t.isPaired():
		t.text = `"`
	case t.kind == word:
		letters := []rune(strings.ToLower(t.text))
		t.text = string(letters[:min(stemLetters, len(letters))])
	}
	return t
}
