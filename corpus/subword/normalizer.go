package subword

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// normalizer rewrites text into the form that a model's pieces are cut from.
type normalizer struct {
	rules     charsmap
	protected *trie // the user-defined pieces, which no rule touches; may be nil

	addDummyPrefix bool // mark the first word like every other
	spaceAsSuffix  bool // the mark ends words, so the dummy goes last
	squeezeSpaces  bool // drop leading, trailing and repeated spaces
	escapeSpaces   bool // write spaces as spaceMark
	unicodeSpaces  bool // white space that no rule covers is a space too
}

// defaultNormalizer has the settings that a file implies by leaving them out.
func defaultNormalizer() normalizer {
	return normalizer{addDummyPrefix: true, squeezeSpaces: true, escapeSpaces: true}
}

// normalize returns the normal form of text, reusing the memory of buffer.
func (n *normalizer) normalize(buffer []byte, text string) []byte {
	out := buffer[:0]
	if n.squeezeSpaces {
		text = n.skipSpaces(text)
	}
	if text == "" {
		return out
	}
	space := " "
	if n.escapeSpaces {
		space = spaceMark
	}
	if n.addDummyPrefix && !n.spaceAsSuffix {
		out = append(out, space...)
	}
	out = n.appendRewritten(out, text, space)
	for n.squeezeSpaces && bytes.HasSuffix(out, []byte(space)) {
		out = out[:len(out)-len(space)]
	}
	if n.addDummyPrefix && n.spaceAsSuffix {
		out = append(out, space...)
	}
	return out
}

func (n *normalizer) skipSpaces(text string) string {
	for text != "" {
		chunk, length := n.next(text)
		if chunk != " " {
			break
		}
		text = text[length:]
	}
	return text
}

func (n *normalizer) appendRewritten(out []byte, text, space string) []byte {
	afterSpace := true
	for text != "" {
		chunk, length := n.next(text)
		text = text[length:]
		if afterSpace && n.squeezeSpaces {
			chunk = strings.TrimLeft(chunk, " ")
		}
		for i := range len(chunk) {
			if afterSpace = chunk[i] == ' '; afterSpace {
				out = append(out, space...)
			} else {
				out = append(out, chunk[i])
			}
		}
	}
	return out
}

// next rewrites the start of text, and returns how many bytes that took.
func (n *normalizer) next(text string) (chunk string, length int) {
	if length = longestKey(n.protected, text); length > 0 {
		return text[:length], length
	}
	if chunk, length = n.rules.match(text); length > 0 {
		return chunk, length
	}
	r, length := utf8.DecodeRuneInString(text)
	switch {
	case r == utf8.RuneError:
		return string(utf8.RuneError), length
	case n.unicodeSpaces && unicode.IsSpace(r):
		return " ", length
	default:
		return text[:length], length
	}
}
