package metrics

import (
	"unicode"

	"golang.org/x/text/language"

	"docmt/corpus/stem"
)

// baseLanguage turns "pt-BR", "PT" or "por" into "pt", and anything unknown into "und".
func baseLanguage(lang string) string {
	base, _, _ := language.Make(lang).Raw()
	return base.String()
}

func stemmerFor(lang string) stem.Stemmer {
	return stem.For(baseLanguage(lang))
}

func stemSetting(lang string) string {
	if stemmerFor(lang) == nil {
		return "stem:none"
	}
	return "stem:snowball-" + baseLanguage(lang)
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// Unspaced reports whether the references begin mostly in a script that puts no spaces between words.
func (t TestSet) Unspaced() bool {
	const sample = 10 // segments
	balance := 0
	for _, reference := range t.References {
		for _, segment := range reference[:min(sample, len(reference))] {
			for _, r := range segment {
				if unicode.In(r, unspacedScripts...) {
					balance++
				} else if unicode.IsLetter(r) {
					balance--
				}
			}
		}
	}
	return balance > 0
}
