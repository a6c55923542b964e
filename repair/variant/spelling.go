package variant

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"docmt/corpus/names"
	"docmt/corpus/word"
)

const (
	// Shorter names are too easily each other's variants, and longer words are no names.
	shortestName, longestName = 4, 40
	// Two spellings differ in one letter, or in two from longName letters on.
	longName = 6
	// nameReach is the number of sentences for which a spelling holds after its last use.
	nameReach = 200
)

// softLetters are those in which transliterations of a name differ, by script, without their accents.
var softLetters = [][]rune{[]rune("aeiouy"), []rune("аеиоуыэюяьъ")}

func isSoft(r rune) bool {
	return slices.ContainsFunc(softLetters, func(script []rune) bool { return slices.Contains(script, r) })
}

func isName(w word.Word) bool {
	length := letters(w.Text)
	return w.Capitalised() && length >= shortestName && length <= longestName && w.Text != strings.ToUpper(w.Text)
}

// plain returns a word in lower case without accents.
func plain(text string) []rune {
	return slices.DeleteFunc([]rune(norm.NFD.String(strings.ToLower(text))), unicode.IsMark)
}

// skeleton returns the consonants of a plain word, a doubled one once.
func skeleton(letters []rune) []rune {
	return slices.DeleteFunc(slices.Compact(slices.Clone(letters)), isSoft)
}

// isRespelling reports whether two words differ only by a vowel or a doubled letter or two, and
// not as two forms of one word do: by an accent, an ending, or a vowel that drops out before it.
func isRespelling(a, b string) bool {
	x, y := plain(a), plain(b)
	if len(x) < len(y) {
		x, y = y, x
	}
	limit := 1
	if len(y) >= longName {
		limit = 2
	}
	if !slices.Equal(skeleton(x), skeleton(y)) {
		return false
	}
	distance := levenshtein.ComputeDistance(string(x), string(y))
	if distance == 0 || distance > limit {
		return false
	}
	shared := 0
	for shared < len(y) && x[len(x)-1-shared] == y[len(y)-1-shared] {
		shared++
	}
	last := len(x) - 1 - shared // the last letter that differs
	consonants := len(skeleton(x[last+1:]))
	dropsOut := distance == 1 && len(x) > len(y) && consonants == 1 &&
		last > 0 && !isSoft(x[last-1]) && isSoft(x[last]) && !isSoft(x[last+1])
	return consonants > 0 && !dropsOut
}

// Register remembers how a document spells its names. The first spelling holds.
type Register struct {
	table *Table
	// mentions are grouped by the first consonant of the name.
	mentions  map[rune][]mention
	sentences int
}

type mention struct {
	name     word.Word
	skeleton []rune
	sentence string
	number   int
}

// Respelling would spell a name as an earlier sentence does.
type Respelling struct {
	Change
	Earlier string
}

// NewRegister returns the register of a document that has not begun.
func (t *Table) NewRegister() *Register { return &Register{table: t, mentions: map[rune][]mention{}} }

// Read takes the document's next sentence, and returns its names that may be spelt another way than before.
func (r *Register) Read(sentence string) []Respelling {
	r.sentences++
	var found []Respelling
	for _, w := range word.Split(sentence) {
		if !isName(w) || r.table.isFixed(w.Lower) {
			continue
		}
		consonants := skeleton(plain(w.Text))
		if len(consonants) == 0 {
			continue
		}
		earlier := slices.DeleteFunc(r.mentions[consonants[0]], func(m mention) bool { return r.sentences-m.number > nameReach })
		if respelling, ok := r.respell(w, consonants, earlier); ok {
			found = append(found, respelling)
		} else {
			earlier = slices.DeleteFunc(earlier, func(m mention) bool { return m.name.Text == w.Text && (m.name.Opens() || !w.Opens()) })
			earlier = append(earlier[max(len(earlier)-nameReach, 0):], mention{w, consonants, sentence, r.sentences})
		}
		r.mentions[consonants[0]] = earlier
	}
	return found
}

func (r *Register) respell(w word.Word, own []rune, earlier []mention) (Respelling, bool) {
	lang := r.table.Language
	alike := slices.DeleteFunc(slices.Clone(earlier), func(m mention) bool { return !startAlike(own, m.skeleton) })
	if r.table.Known[w.Text] || slices.ContainsFunc(alike, func(m mention) bool { return names.Same(lang, m.name.Text, w.Text) }) {
		return Respelling{}, false
	}
	for _, m := range slices.Backward(alike) {
		// Two words that both open a sentence may be no names. Two names of one sentence are two people.
		if w.Opens() && m.name.Opens() || m.number == r.sentences {
			continue
		}
		for _, form := range names.Respell(lang, w.Text, m.name.Text) {
			if isRespelling(w.Text, form) {
				return Respelling{Change{Kind: Name, Edits: []Edit{{w, form}}}, m.sentence}, true
			}
		}
	}
	return Respelling{}, false
}

// startAlike reports whether two skeletons are the same but for an ending.
func startAlike(a, b []rune) bool {
	shorter := min(len(a), len(b))
	return max(len(a), len(b))-shorter <= 1 && slices.Equal(a[:shorter], b[:shorter])
}
