package consistency

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"docmt/corpus/names"
	"docmt/corpus/word"
)

// checkNames finds the names that are spelled in several ways, or only sometimes transliterated.
func checkNames(text []*sentencePair, languages Languages) []Finding {
	known := knownNames(text)
	var uses usesByKey
	for _, pair := range text {
		if pair.source == nil {
			continue
		}
		for _, found := range names.Find(pair.Source, pair.Translation) {
			if known[found.Name.Text] && !joinedToAddress(pair.Source, found.Name) && !joinedToAddress(pair.Translation, found.Word) {
				at := slices.IndexFunc(pair.source, func(w word.Word) bool { return w.Start == found.Name.Start })
				uses.add(found.Name.Text, use{pair, at, found.Word})
			}
		}
	}
	speller := speller{languages.To, ordinaryWords(text, func(p *sentencePair) []word.Word { return p.target })}
	return disagreements(uses, speller.same, speller.rivals)
}

// knownNames returns the words that have a capital where only a name would, and never lack one.
func knownNames(text []*sentencePair) word.Set {
	known, ordinary := word.Set{}, ordinaryWords(text, func(p *sentencePair) []word.Word { return p.source })
	for _, pair := range text {
		if isTitle(pair.source) {
			continue
		}
		for _, w := range pair.source {
			if w.Capitalised() && !w.Opens() && !ordinary[w.Lower] {
				known[w.Text] = true
			}
		}
	}
	return known
}

// ordinaryWords returns the words that one side of a text writes in lower case.
func ordinaryWords(text []*sentencePair, side func(*sentencePair) []word.Word) word.Set {
	ordinary := word.Set{}
	for _, pair := range text {
		for _, w := range side(pair) {
			if !w.Capitalised() {
				ordinary[w.Lower] = true
			}
		}
	}
	return ordinary
}

// isTitle reports whether a sentence has capitals on all its longer words, as a heading may.
func isTitle(words []word.Word) bool {
	const longestMinorWord, fewestWords = 4, 5
	return len(words) >= fewestWords &&
		!slices.ContainsFunc(words, func(w word.Word) bool { return !w.Capitalised() && letters(w.Text) > longestMinorWord })
}

// shortestRoot and longestEnding are in letters.
const shortestRoot, longestEnding = 3, 2

// speller compares the spellings of names in one translation.
type speller struct {
	language string
	ordinary word.Set
}

// same allows for endings, and for the adjectives and compounds that are made of a name.
func (s speller) same(a, b word.Word) bool {
	x, y := strings.ReplaceAll(a.Lower, "ё", "е"), strings.ReplaceAll(b.Lower, "ё", "е")
	if names.Same(s.language, x, y) {
		return true
	}
	if letters(x) > letters(y) {
		x, y = y, x
	}
	isLonger := letters(y) > letters(x)+longestEnding
	if isLonger && strings.Contains(y, x) {
		return true
	}
	xs, ys, shared := []rune(x), []rune(y), word.CommonStart(x, y)
	for root := shared; root >= max(shortestRoot, len(xs)-longestEnding-1); root-- {
		if russianEnding.MatchString(string(xs[root:])) && (isLonger || russianEnding.MatchString(string(ys[root:]))) {
			return true
		}
	}
	return false
}

// russianEnding matches the endings of nouns, adjectives and possessives, and nothing too.
var russianEnding = regexp.MustCompile(`^(?:ин|[ое]в)?(?:[аяуюеиыоьй]|[оеыи][ймех]|[ая][мхя]|[аяыи]ми|[ое](?:го|му)|[уьи]ю|ия)?$`)

// rivals returns the uses that are another spelling of the usual one, and not some other word
// that happens to sound a little like the name.
func (s speller) rivals(usual, other []use) []use {
	return slices.DeleteFunc(other, func(u use) bool {
		return !slices.ContainsFunc(usual, func(v use) bool { return s.respells(u, v) })
	})
}

func (s speller) respells(u, v use) bool {
	a, b := u.rendering, v.rendering
	if s.ordinary[a.Lower] || s.ordinary[b.Lower] || s.holds(u.pair, b) && s.holds(v.pair, a) {
		return false
	}
	if isLatin(a.Text) != isLatin(b.Text) {
		// "York" may well be transliterated where "New York Times" is not.
		x, y := fullName(u), fullName(v)
		return strings.HasSuffix(x, y) || strings.HasSuffix(y, x)
	}
	// Within one script, spellings that start differently must be closer.
	lettersPerEdit := 2
	if isLatin(a.Text) == isLatin(u.source().Text) && word.CommonStart(a.Lower, b.Lower) < shortestRoot {
		lettersPerEdit = 3
	}
	return lettersPerEdit*levenshtein.ComputeDistance(a.Lower, b.Lower) <= max(letters(a.Lower), letters(b.Lower))
}

func (s speller) holds(pair *sentencePair, spelling word.Word) bool {
	return slices.ContainsFunc(pair.target, func(w word.Word) bool { return s.same(w, spelling) })
}

// fullName returns the run of capitalised words that a name stands in.
func fullName(u use) string {
	words, first, last := u.pair.source, u.at, u.at
	joins := func(i int) bool {
		return words[i-1].Capitalised() && words[i].Capitalised() && (words[i].Gap == " " || words[i].Gap == "-")
	}
	for first > 0 && joins(first) {
		first--
	}
	for last+1 < len(words) && joins(last+1) {
		last++
	}
	return u.pair.Source[words[first].Start:words[last].End]
}

func isLatin(text string) bool {
	return strings.IndexFunc(text, func(r rune) bool { return unicode.Is(unicode.Latin, r) }) == 0
}
