// Package names finds how a translation spells the names of its source, with no model: by their
// capitals and their sound, in the Latin and Cyrillic scripts.
package names

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"

	"docmt/corpus/word"
)

const (
	shortestName = 3
	longestName  = 40
	// A word renders a name if they sound at least this much alike. Two words that both open a
	// sentence may be no names at all, and must be closer.
	leastLikeness, leastOpeningLikeness = 0.55, 0.65
	reliableLikeness                    = 0.7
)

// commonOpeners are English words that often start a sentence, or stand before a name.
var commonOpeners = word.NewSet(`the this that these those there then than they them their she her his him its you your our who what when
	where which why how and but not nor for from with was were are has had have did does don doesn didn isn can could may might must
	shall should will would let yes yeah well now here some all any one two three tell take too very just only maybe please thank thanks
	mrs miss mister sir doctor mom mum mama mother dad papa father`)

// In returns the words of a sentence that may be names.
func In(sentence string) []word.Word {
	return slices.DeleteFunc(capitalised(sentence), func(w word.Word) bool { return commonOpeners[w.Lower] })
}

func capitalised(sentence string) []word.Word {
	return slices.DeleteFunc(word.Split(sentence), func(w word.Word) bool {
		letters := utf8.RuneCountInString(w.Text)
		return !w.Capitalised() || letters < shortestName || letters > longestName || w.Text == strings.ToUpper(w.Text)
	})
}

// Rendering is a name in a source, and a word of its translation that stands for it.
type Rendering struct{ Name, Word word.Word }

// Find returns the words of a translation that render names of its source, in their order. A word
// goes with the name that it sounds most like. A name that stands n times gets at most n words.
func Find(source, translation string) []Rendering {
	names := In(source)
	if len(names) == 0 {
		return nil
	}
	matches := matchAll(names, capitalised(translation))
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.likeness, a.likeness) })
	var found []Rendering
	for _, m := range matches {
		if !slices.ContainsFunc(found, func(r Rendering) bool { return r.Name.Start == m.Name.Start || r.Word.Start == m.Word.Start }) {
			found = append(found, m.Rendering)
		}
	}
	slices.SortFunc(found, func(a, b Rendering) int { return a.Word.Start - b.Word.Start })
	return found
}

type match struct {
	Rendering
	likeness float64
}

func matchAll(names, words []word.Word) []match {
	sounds := make([][]byte, len(words))
	for i, w := range words {
		sounds[i] = sound(w.Lower)
	}
	var matches []match
	for _, name := range names {
		spoken := sound(name.Lower)
		for i, w := range words {
			alike := likeness(spoken, sounds[i])
			if name.Text == w.Text {
				alike = 2
			}
			if alike >= threshold(name, w) {
				matches = append(matches, match{Rendering{name, w}, alike})
			}
		}
	}
	return matches
}

func threshold(name, w word.Word) float64 {
	switch {
	case !name.Opens() || !w.Opens():
		return leastLikeness
	case OneScript(name.Text, w.Text):
		return 1 // related languages start their sentences with related words
	}
	return leastOpeningLikeness
}

// Reliable reports whether a rendering is fit to be copied to other sentences of a language: it
// sounds close to the name, and is no word that the model failed to put into Cyrillic.
func (r Rendering) Reliable(lang string) bool {
	if script, _ := language.Make(lang).Script(); script.String() == "Cyrl" && strings.ContainsFunc(r.Word.Text, isLatin) {
		return false
	}
	return likeness(sound(r.Name.Lower), sound(r.Word.Lower)) >= reliableLikeness
}

func isLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

// OneScript reports whether two words are both Cyrillic, or neither is.
func OneScript(a, b string) bool { return isCyrillic(a) == isCyrillic(b) }

// Garbled returns the word that probably stands for a name which Find has missed, or the zero Word.
// It answers only across scripts, where a model must spell names anew and capitals are telling.
func Garbled(name word.Word, source, translation string) word.Word {
	found := Find(source, translation)
	spare := slices.DeleteFunc(capitalised(translation), func(w word.Word) bool {
		inPlace := !w.Opens() || standsAlone(name, source) && standsAlone(w, translation)
		return !inPlace || OneScript(w.Text, name.Text) || slices.ContainsFunc(found, func(r Rendering) bool { return r.Word == w })
	})
	if len(spare) == 0 {
		return word.Word{}
	}
	spoken := sound(name.Lower)
	return slices.MaxFunc(spare, func(a, b word.Word) int {
		return cmp.Compare(likeness(spoken, sound(a.Lower)), likeness(spoken, sound(b.Lower)))
	})
}

// standsAlone reports whether a word opens its sentence as a name that is called does.
func standsAlone(w word.Word, sentence string) bool {
	return w.Opens() && strings.IndexAny(sentence[w.End:], ",.!?…") == 0
}
