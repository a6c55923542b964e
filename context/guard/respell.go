package guard

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// undecomposed spells the Latin letters that are not a base letter with marks.
var undecomposed = strings.NewReplacer(
	"ł", "l", "Ł", "L", "ø", "o", "Ø", "O", "đ", "d", "Đ", "D", "ð", "d", "Ð", "D", "ħ", "h", "Ħ", "H",
	"æ", "ae", "Æ", "Ae", "œ", "oe", "Œ", "Oe", "þ", "th", "Þ", "Th", "ß", "ss", "ẞ", "SS",
	"ı", "i", "ə", "a", "Ə", "A", "ŋ", "ng", "Ŋ", "Ng", "ʻ", "", "ʼ", "", "ʿ", "", "ʾ", "",
)

// fold takes the diacritics off: Łódź becomes Lodz.
func fold(word string) string {
	return norm.NFC.String(undecomposed.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(word))))
}

func foldedKey(word string) string { return strings.ToLower(fold(word)) }

// readable respells a word that the vocabulary does not cover. A word of the source language is
// understood best with its marks kept: "ölpreis", not "Olpreis".
func (g *guard) readable(word string) string {
	if lower := strings.ToLower(word); !g.isName(word) && g.source.Covers(lower) {
		return lower
	}
	return fold(word)
}

// isName reports whether a word with letters that the vocabulary lacks must come back as it is.
// Österreich in a German source need not, nor Zoë in a translation into another script.
func (g *guard) isName(word string) bool {
	foreign := func(r rune) bool { return !g.source.Covers(string(r)) && !g.source.hasLetter(r) }
	return g.target.latin && unicode.IsUpper(firstRune(word)) && strings.ContainsFunc(norm.NFC.String(word), foreign)
}

// respelling is a word that the model reads in a plainer spelling.
type respelling struct {
	original string
	// required is the number of times that it must come back.
	required int
}

// respellings is keyed by foldedKey. A key with no original stands for a word of the sentence that
// was not respelt, and must not be taken for one that was.
type respellings map[string]respelling

// shortestRespelling is the number of letters below which a respelt word is too easily mistaken.
const shortestRespelling = 3

// respell makes every word of text readable. It reports false if a name could not be told from
// another word afterwards.
func (g *guard) respell(text string) (string, respellings, bool) {
	if g.source.Covers(text) {
		return text, nil, true
	}
	known := respellings{}
	for _, word := range wordPattern.FindAllString(text, -1) {
		if g.source.Covers(word) {
			known[foldedKey(word)] = respelling{}
		}
	}
	distinct := true
	text = wordPattern.ReplaceAllStringFunc(text, func(word string) string {
		if g.source.Covers(word) {
			return word
		}
		key, name := foldedKey(word), g.isName(word)
		r, seen := known[key]
		switch {
		case seen && r.original != word || len(key) < shortestRespelling:
			distinct = distinct && !name
		case name:
			known[key] = respelling{original: word, required: r.required + 1}
		case len(g.target.Encode(fold(word))) > 1: // else it is a word in its own right: Israël, Israel
			known[key] = respelling{original: word}
		}
		return g.readable(word)
	})
	return text, known, distinct
}

// restoreSpelling gives respelt words their letters back, keeping any ending that the model added.
// It reports whether each name came back as often as it went in.
func (all respellings) restoreSpelling(output string) (string, bool) {
	if len(all) == 0 {
		return output, true
	}
	found := map[string]int{}
	output = wordPattern.ReplaceAllStringFunc(output, func(word string) string {
		letters := []rune(word)
		for stem := len(letters); 3*stem >= 2*len(letters); stem-- {
			key := foldedKey(string(letters[:stem]))
			r, ok := all[key]
			if !ok {
				continue
			}
			if r.original == "" {
				break
			}
			found[key]++
			if unicode.IsUpper(letters[0]) {
				r.original = mapFirstLetter(r.original, unicode.ToUpper)
			}
			return r.original + string(letters[stem:])
		}
		return word
	})
	for key, r := range all {
		if r.required > 0 && found[key] != r.required {
			return output, false
		}
	}
	return output, true
}
