package subword

import (
	"strings"
	"unicode/utf8"
)

// Decode returns the text of ids. Special tokens and ids outside the
// vocabulary are dropped, and the unknown token is written as unknown.
func (v *Vocabulary) Decode(ids []int32, unknown string) string {
	const typicalPieceBytes = 6
	out := make([]byte, 0, typicalPieceBytes*len(ids))
	for _, id := range ids {
		switch p := v.piece(id); {
		case p.isText():
			out = appendUnescaped(out, p.text)
		case p.kind == unknownPiece:
			out = append(out, unknown...)
		case p.kind == bytePiece:
			if b, ok := p.byteValue(); ok {
				out = append(out, b)
			}
		}
	}
	text := v.trim(string(out))
	if !utf8.ValidString(text) { // stray byte pieces: each becomes U+FFFD
		text = string([]rune(text))
	}
	if denormalizer := &v.model.denormalizer; len(denormalizer.rules.units) > 0 {
		text = string(denormalizer.normalize(out, text))
	}
	return text
}

func appendUnescaped(out []byte, text string) []byte {
	for {
		before, after, found := strings.Cut(text, spaceMark)
		out = append(out, before...)
		if !found {
			return out
		}
		out, text = append(out, ' '), after
	}
}
