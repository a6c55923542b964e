package made

import (
	"cmp"
	"slices"
	"strings"
)

// noun is a noun of the target language with its English translation, if there is a source.
type noun struct{ target, english string }

func (n noun) compare(other noun) int {
	return cmp.Or(cmp.Compare(n.target, other.target), cmp.Compare(n.english, other.english))
}

// lexicon learns the gender of nouns from their determiners, and their translations from what
// follows a determiner on the other side.
type lexicon struct {
	grammar
	// fits counts, for each gender, a noun's determiners that allow it.
	fits             map[string][genders]int
	targets, english map[string]int
	together         map[noun]int
}

func newLexicon(g grammar) *lexicon {
	return &lexicon{grammar: g, fits: map[string][genders]int{}, targets: map[string]int{}, english: map[string]int{}, together: map[noun]int{}}
}

func (l *lexicon) count(source, target sentence) {
	var english []string
	for i, word := range source.words {
		if englishDeterminers[source.word(i-1)] && source.isWord(i) {
			english = append(english, word)
			l.english[word]++
		}
	}
	for i, word := range target.words {
		pronouns, ok := l.determiners[target.word(i-1)]
		if !ok || !l.mayBeNoun(target, i) {
			continue
		}
		fits := l.fits[word]
		for g := range pronouns {
			fits[g]++
		}
		l.fits[word] = fits
		l.targets[word]++
		for _, other := range english {
			l.together[noun{word, other}]++
		}
	}
}

// gender returns the one gender that nearly all of a word's determiners allow. A plural that
// does not tell has that of its singular.
func (l *lexicon) gender(word string) (gender, bool) {
	for _, form := range []string{word, strings.TrimSuffix(word, "s")} {
		fits := l.fits[form]
		best := slices.Max(fits[:])
		g := gender(slices.Index(fits[:], best))
		fits[g] = 0
		if best > slices.Max(fits[:]) && 10*best >= 9*l.targets[form] {
			return g, true
		}
	}
	return 0, false
}

// find returns the noun that the target's word i is, and where the source has it.
func (l *lexicon) find(source, target sentence, i int) (n noun, at int, ok bool) {
	const leastOverlap = 0.3 // by Dice's coefficient
	n.target = target.words[i]
	if _, ok := l.gender(n.target); !ok || !l.mayBeNoun(target, i) {
		return n, 0, false
	}
	best := leastOverlap
	for j, word := range source.words {
		together := l.together[noun{n.target, word}]
		if overlap := 2 * float64(together) / float64(l.targets[n.target]+l.english[word]); together > 1 && overlap > best {
			n.english, at, best = word, j, overlap
		}
	}
	return n, at, source.text == "" || n.english != ""
}

// replace returns the sentence with a pronoun for its noun i and the determiner before it.
func (l *lexicon) replace(target sentence, i int) (string, bool) {
	g, _ := l.gender(target.words[i])
	pronoun := l.determiners[target.word(i-1)][g]
	if pronoun == "" {
		return "", false
	}
	return l.place(target, i, pronoun)
}
