// Package langid guesses the language of a text from its script and its letter trigrams.
package langid

import (
	"slices"

	"github.com/abadojack/whatlanggo"
	"golang.org/x/text/language"
)

const (
	// SampleBytes is how much of a text is read.
	SampleBytes = 8 << 10
	// The library grows less sure with length, so pieces of this size vote.
	pieceBytes = 512
)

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
	votes, total, best := map[string]float64{}, 0.0, ""
	for piece := range slices.Chunk([]byte(text[:min(len(text), SampleBytes)]), pieceBytes) {
		info := whatlanggo.DetectWithOptions(string(piece), options)
		code := info.Lang.Iso6391()
		// A script that only one language uses overrides the library's whitelist.
		if code == "" || len(among) > 0 && !slices.Contains(among, code) {
			continue
		}
		votes[code] += info.Confidence
		if total += info.Confidence; best == "" || votes[code] > votes[best] {
			best = code
		}
	}
	lead := votes[best] - (total - votes[best])
	return Guess{Language: best, Confidence: min(max(lead, 0), 1)}
}

// Script returns the ISO 15924 code of the script that a language is mostly written in, such as "Latn".
func Script(code string) string {
	script, _ := language.Make(code).Script()
	return script.String()
}
