package glossary

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"docmt/corpus/stem"
	"docmt/corpus/word"
)

const (
	// longestEnding is the most letters that inflection adds. A stemmer alone would also join words
	// that are only related, such as "organ" and "organisation".
	longestEnding = 3
	// shortestRoot keeps short words from matching whatever starts like them.
	shortestRoot = 3
	// endingVowels are the letters of a dictionary form that other endings replace.
	endingVowels = "aeiouyáéíýаеёиоуыэюяйьії"
)

// grammar is the little that a glossary needs to know of a language.
type grammar struct {
	stemmer stem.Stemmer
	// endings, if any, are the only ones that a term takes.
	endings []string
	// declensions, if any, give all the regular forms of a term.
	declensions []declension
	// appends says that endings follow the whole dictionary form, and compounds that nouns are written together.
	appends, compounds bool
}

func grammarOf(code string) grammar {
	base, _, _ := language.Make(code).Raw()
	among := func(list string) bool { return slices.Contains(strings.Fields(list), base.String()) }
	g := grammar{stemmer: stem.For(base.String()), appends: among("da de en es fr nb nl no pt sv tr"), compounds: among("da de et fi hu nb nl no sv")}
	if among("ru") {
		g.declensions = russianDeclensions
	}
	if among("en") { // "accounting" is no form of "account"
		g.endings = []string{"s", "es"}
	}
	return g
}

// fold removes the differences that are only in how a word was typed.
func fold(w string) string { return typedAlike.Replace(strings.ToLower(norm.NFC.String(w))) }

var typedAlike = strings.NewReplacer("’", "'", "ё", "е")

// root returns the part of a term's word that all its forms start with.
func (g grammar) root(w string) string {
	if g.appends {
		return w
	}
	for range 2 { // as in an adjective's "-ый"
		last, size := utf8.DecodeLastRuneInString(w)
		if length(w) > shortestRoot && strings.ContainsRune(endingVowels, last) {
			w = w[:len(w)-size]
		}
	}
	return w
}

// keys returns strings of which a word shares at least one with each of its forms.
func (g grammar) keys(w string) []string {
	w = fold(w)
	start := []rune(w)[:min(length(w), shortestRoot)]
	if g.stemmer == nil {
		return []string{string(start)}
	}
	keys := []string{w, g.root(w), g.stemmer.Stem(w)}
	for _, ending := range g.endings {
		keys = append(keys, strings.TrimSuffix(w, ending))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// isForm reports whether w is a form of a term's word.
func (g grammar) isForm(w, termWord string) bool {
	w, termWord = fold(w), fold(termWord)
	root := g.root(termWord)
	ending, rooted := strings.CutPrefix(w, root)
	switch {
	case w == termWord:
		return true
	case g.endings != nil:
		return length(root) > 1 && (rooted && slices.Contains(g.endings, ending) || w == strings.TrimSuffix(root, "y")+"ies")
	case length(root) < shortestRoot || length(w) > length(root)+longestEnding || length(w) < length(root)-1:
		return false
	case g.stemmer == nil:
		return rooted
	}
	stemmed := g.stemmer.Stem(w)
	return stemmed == root || stemmed == g.stemmer.Stem(termWord)
}

// standsFor reports whether a word of a source is a term's word. As in a spelling dictionary, small
// letters match any case and capitals only capitals, so "IT" is not "it".
func (g grammar) standsFor(w, termWord string) bool {
	letters := []rune(w)
	for i, r := range []rune(termWord) {
		if unicode.IsUpper(r) && (i >= len(letters) || !unicode.IsUpper(letters[i])) {
			return false
		}
	}
	return g.isForm(w, termWord)
}

// withoutUmlauts lets a compound end in a plural, such as "-länder".
var withoutUmlauts = strings.NewReplacer("ä", "a", "ö", "o", "ü", "u")

// renders reports whether a word of a translation has a term's word: in some form, or as the first
// or last part of a compound.
func (g grammar) renders(w, termWord string) bool {
	if g.isForm(w, termWord) {
		return true
	}
	w, termWord = withoutUmlauts.Replace(fold(w)), withoutUmlauts.Replace(fold(termWord))
	at := strings.Index(w, termWord)
	if !g.compounds || length(termWord) <= shortestRoot || at < 0 {
		return false
	}
	before, after := length(w[:at]), length(w[at+len(termWord):])
	return before == 0 && after > longestEnding || before >= shortestRoot && (after > longestEnding || g.isForm(w[at:], termWord))
}

// cased returns a term as it is written after the start of a translation, in place of replaced.
func cased(term, before, replaced string) string {
	switch words := word.Split(before + "x"); {
	case length(replaced) > longestEnding && replaced != strings.ToLower(replaced) && before+replaced == strings.ToUpper(before+replaced) && len(words) > 1:
		return strings.ToUpper(term)
	case words[len(words)-1].Opens() && term == strings.ToLower(term) && replaced != strings.ToLower(replaced):
		return word.Capitalise(term)
	}
	return term
}

func length(s string) int { return utf8.RuneCountInString(s) }
