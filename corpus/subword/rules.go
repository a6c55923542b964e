package subword

import (
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// standardRules is the normaliser of the vocabularies that we learn. It
// composes accents, turns all white space into spaces, takes Latin ligatures
// apart and drops invisible characters. Unlike SentencePiece's usual NFKC it
// keeps ², ½, … and №, which a translation should be able to write.
var standardRules = sync.OnceValue(func() charsmap {
	const lastDecomposable = 0x2FA1D
	rules := map[string]string{}
	for r := rune(1); r <= lastDecomposable; r++ { // a rule cannot match NUL
		switch character := string(r); {
		case r != ' ' && unicode.IsSpace(r), r == spaceRune:
			rules[character] = " "
		case unicode.IsControl(r), r == '\u00AD', r == '\u200B', r == '\u2060', r == '\uFEFF':
			rules[character] = "" // also the soft hyphen, zero-width space, word joiner and byte order mark
		case 'ﬀ' <= r && r <= 'ﬆ':
			rules[character] = norm.NFKC.String(character)
		default:
			addCompositions(rules, character)
		}
	}
	return compileCharsmap(rules)
})

// addCompositions maps a character's decomposed and partly composed spellings
// to its NFC form.
func addCompositions(rules map[string]string, character string) {
	if norm.NFD.IsNormalString(character) {
		return
	}
	decomposed, composed := norm.NFD.String(character), norm.NFC.String(character)
	spellings := []string{character}
	for i := range decomposed {
		spellings = append(spellings, norm.NFC.String(decomposed[:i])+decomposed[i:])
	}
	for _, spelling := range spellings {
		if spelling != composed {
			rules[spelling] = composed
		}
	}
}
