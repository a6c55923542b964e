package consistency

import (
	"cmp"
	"slices"
	"strings"

	"docmt/corpus/stem"
	"docmt/corpus/word"
	"docmt/internal/langid"
)

const (
	shortestTerm = 4
	// The usual rendering of a term must be found leastUsual times. Its links confirm each other,
	// so only one of them need be as sure as that of a rival.
	leastUsual                  = 2
	leastStrength, sureStrength = 0.1, 0.5
)

// checkTerms finds the nouns that are mostly translated by one word, and somewhere by another.
func checkTerms(text []*sentencePair, languages Languages) []Finding {
	t := terms{Languages: languages, signs: nounSigns[languages.From], stemmer: stem.For(languages.To), writesLatin: langid.Script(languages.To) == "Latn"}
	var uses usesByKey
	for _, pair := range text {
		for i, l := range pair.links {
			u := use{pair, i, pair.target[l.target]}
			if singular := strings.TrimSuffix(u.source().Lower, "s"); l.strength >= leastStrength && !t.vague[singular] && t.mayBeTerm(u) {
				uses.add(singular, u)
			}
		}
	}
	return disagreements(uses, t.related, t.rivals)
}

// terms compares the translations of nouns.
type terms struct {
	Languages
	*signs
	stemmer     stem.Stemmer
	writesLatin bool
}

// mayBeTerm leaves out names, short words, the parts of addresses and words left in another script.
func (t terms) mayBeTerm(u use) bool {
	w, rendering := u.source(), u.rendering
	// German alone gives every noun a capital.
	return w.Capitalised() == (t.From == "de") && (rendering.Capitalised() || t.To != "de") && isLatin(rendering.Text) == t.writesLatin &&
		min(letters(w.Text), letters(rendering.Text)) >= shortestTerm && !joinedToAddress(u.pair.Source, w)
}

// related reports whether two words have a root in common: by inflection, derivation or compounding.
func (t terms) related(a, b word.Word) bool {
	const sureRoot = 5
	x, y := t.root(a), t.root(b)
	if letters(x) > letters(y) {
		x, y = y, x
	}
	// A short root may lose its vowel or change it, as in "день" and "дня".
	return x == y || letters(x) >= shortestRoot && strings.Contains(y, x) || consonants(x) == consonants(y) ||
		word.CommonStart(x, y) >= min(sureRoot, max(shortestRoot, letters(x)-longestEnding))
}

// irregularStems are the plurals that have another root than their singular.
var irregularStems = map[string]string{
	"люд": "человек", "людьм": "человек", "дет": "ребенок", "детьм": "ребенок", "ребенк": "ребенок", "лет": "год", "yeux": "œil",
}

func (t terms) root(w word.Word) string {
	root := t.stemmer.Stem(w.Lower)
	return cmp.Or(irregularStems[root], root)
}

// rivals returns the uses that surely have another word in the place of the usual one.
func (t terms) rivals(usual, other []use) []use {
	isSure := func(u use) bool { return t.inPhrase(u) && u.pair.links[u.at].strength >= sureStrength }
	if len(usual) < leastUsual || !slices.ContainsFunc(usual, isSure) || !slices.ContainsFunc(slices.Concat(usual, other), t.isNoun) {
		return nil
	}
	// A word that stands beside the usual one somewhere is its companion, not its rival.
	if slices.ContainsFunc(usual, func(v use) bool { return t.adjoins(v, other[0].rendering) }) {
		return nil
	}
	return slices.DeleteFunc(other, func(u use) bool {
		return u.pair.links[u.at].strength < sureStrength ||
			!slices.ContainsFunc(usual, func(v use) bool { return t.standsAlike(u, v) }) ||
			slices.ContainsFunc(u.pair.target, func(w word.Word) bool { return t.related(w, usual[0].rendering) })
	})
}

// adjoins reports whether a word like other stands within two of a use's rendering.
func (t terms) adjoins(u use, other word.Word) bool {
	const reach = 2
	at := u.pair.links[u.at].target
	near := u.pair.target[max(at-reach, 0):min(at+reach+1, len(u.pair.target))]
	return slices.ContainsFunc(near, func(w word.Word) bool { return t.related(w, other) })
}

func consonants(root string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("aeiouyаеёиоуыэюяь", r) {
			return -1
		}
		return r
	}, root)
}
