package variant

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"docmt/corpus/word"
)

// Noise does to any sentence what round trips did to some. A weak translator seldom keeps both a
// pronoun and its verb, so a graft alone is mostly a sentence that disagrees with itself, and
// would teach nothing about context.
type Noise struct {
	*Table
	// words counts the words of the text, which are the only ones that a shift may write.
	words map[string]int
}

// Choose draws one of the shifts that a sentence could take, as often as round trips make each.
// It returns nil if there is none.
func (n *Noise) Choose(words []word.Word, random *rand.Rand) *Shift {
	var chosen *Shift
	total := 0
	for i := range n.Shifts {
		if s := &n.Shifts[i]; s.In(words) {
			if total += s.Count + 1; random.IntN(total) <= s.Count {
				chosen = s
			}
		}
	}
	return chosen
}

// Lesson returns how much earlier sentences teach about a sentence that s could shift, from 0 to 1.
// Most sentences have a gender, which would crowd out the other choices. A form of address that
// differs from the one before is mostly another speaker's, and blurs the rule.
func (n *Noise) Lesson(earlier []string, s *Shift) float64 {
	const seldom = 0.25
	switch {
	case len(earlier) == 0, s.Kind == Address && !n.addresses(earlier, nil):
		return 0
	case s.Kind == Gender, s.Kind == Address && n.addresses(earlier, s):
		return seldom
	}
	return 1
}

// Shift returns the change that takes a whole sentence through s.
func (n *Noise) Shift(s *Shift, words []word.Word, random *rand.Rand) Change {
	change := Change{Kind: s.Kind}
	for i, agrees := range s.agreeing(words) {
		var forms []string
		if s.shows(words[i]) {
			forms = s.forms(words[i], s.Showing)
		} else if agrees {
			forms = s.forms(words[i], s.Agreeing)
		}
		if form := n.draw(forms, random); form != "" && !n.isFixed(words[i].Lower) {
			change.Edits = append(change.Edits, inflected(words[i], form))
		}
	}
	return change
}

// draw picks among forms by their frequency, and returns "" if the text has none of them.
func (n *Noise) draw(forms []string, random *rand.Rand) (chosen string) {
	total := 0
	for _, form := range forms {
		times := n.words[strings.ToLower(form)]
		if total += times; times > 0 && random.IntN(total) < times {
			chosen = form
		}
	}
	return chosen
}

// RepeatedName returns the stem of a name that a sentence shares with earlier ones, or "".
func (n *Noise) RepeatedName(earlier []string, words []word.Word, random *rand.Rand) string {
	const longestCase = 2
	var stems []string
	before := word.Split(strings.Join(earlier, "… "))
	for _, w := range words {
		for _, other := range before {
			if !isName(w) || !isName(other) || w.Opens() && other.Opens() {
				continue
			}
			if stem := word.CommonStart(w.Text, other.Text); stem >= max(shortestName, letters(w.Text)-longestCase, letters(other.Text)-longestCase) {
				stems = append(stems, string([]rune(w.Text)[:stem]))
			}
		}
	}
	if len(stems) == 0 {
		return ""
	}
	return stems[random.IntN(len(stems))]
}

// Misspell returns a name with a vowel changed, added or dropped, or a consonant doubled or single.
// It returns the name itself if it finds no way.
func Misspell(name string, random *rand.Rand) string {
	const tries = 20
	vowels := softLetters[0]
	if strings.ContainsFunc(name, func(r rune) bool { return unicode.Is(unicode.Cyrillic, r) }) {
		vowels = []rune("ааееээииооуыяюйь")
	}
	for range tries {
		letters := []rune(strings.ToLower(name))
		at, vowel := random.IntN(len(letters)), vowels[random.IntN(len(vowels))]
		switch soft, way := slices.Contains(vowels, letters[at]), random.IntN(6); {
		case at > 0 && letters[at] == letters[at-1], soft && way == 0:
			letters = slices.Delete(letters, at, at+1)
		case soft && way == 1:
			letters = slices.Insert(letters, at+1, vowel)
		case soft:
			letters[at] = vowel
		case at > 0 && way < 2:
			letters = slices.Insert(letters, at, letters[at])
		}
		if other := word.Capitalise(string(letters)); isRespelling(name, other) {
			return other
		}
	}
	return name
}

// Rename returns a sentence with another stem in each word that starts with stem.
func Rename(sentence, stem, other string) string {
	change := Change{Kind: Name}
	for _, w := range word.Split(sentence) {
		if ending, ok := strings.CutPrefix(w.Text, stem); ok {
			change.Edits = append(change.Edits, Edit{w, other + ending})
		}
	}
	return Apply(sentence, change)
}
