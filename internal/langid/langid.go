// Package langid guesses the language of a text from its script and its letter trigrams.
package langid

import (
	"slices"

	"github.com/abadojack/whatlanggo"
)

// SampleBytes is how much of a text is read. More would not change the answer.
const SampleBytes = 8 << 10

// Guess is a language and how well it stands out from the next likeliest.
type Guess struct {
	// Language is a two-letter code, or empty if nothing fits.
	Language string
	// Confidence is from 0 to 1.
	Confidence float64
}

// Sure reports whether the guess can be acted on. That seldom holds for less than a sentence.
func (g Guess) Sure() bool { return g.Language != "" && g.Confidence >= 1 }

// Detect chooses among the languages with the given two-letter codes or, with none, among all
// that it knows.
func Detect(text string, among ...string) Guess {
	options := whatlanggo.Options{Whitelist: map[whatlanggo.Lang]bool{}}
	for lang := range whatlanggo.Langs {
		if slices.Contains(among, lang.Iso6391()) {
			options.Whitelist[lang] = true
		}
	}
	info := whatlanggo.DetectWithOptions(text[:min(len(text), SampleBytes)], options)
	code := info.Lang.Iso6391()
	// A script that only one language uses overrides the library's whitelist.
	if code == "" || len(among) > 0 && !slices.Contains(among, code) {
		return Guess{}
	}
	return Guess{Language: code, Confidence: info.Confidence}
}
