package address

import (
	"strings"

	"docmt/corpus/word"
)

// place is a word in its sentence.
type place struct {
	sentence string
	words    []word.Word
	index    int
}

func (p place) word() word.Word { return p.words[p.index] }

// near returns the word at a distance in the same clause, or the zero Word.
func (p place) near(distance int) word.Word {
	first, last := min(p.index, p.index+distance), max(p.index, p.index+distance)
	if first < 0 || last >= len(p.words) {
		return word.Word{}
	}
	for _, w := range p.words[first+1 : last+1] {
		if w.OpensClause() {
			return word.Word{}
		}
	}
	return p.words[p.index+distance]
}

// endOfClause returns the last word of the clause.
func (p place) endOfClause() word.Word {
	last := p.index
	for last+1 < len(p.words) && !p.words[last+1].OpensClause() {
		last++
	}
	return p.words[last]
}

// clauseReach is how far back a word's subject is looked for.
const clauseReach = 12

// within reports whether a word up to that distance away in the clause passes a test.
func (p place) within(distance int, test func(lower string) bool) bool {
	for d := min(distance, 1); d <= max(distance, -1); d++ {
		if w := p.near(d); w.Text != "" && test(w.Lower) {
			return true
		}
	}
	return false
}

// asks reports whether the word's sentence ends as a question.
func (p place) asks() bool {
	rest := p.sentence[p.word().End:]
	end := strings.IndexAny(rest, ".!?")
	return end >= 0 && rest[end] == '?'
}

// isName reports whether the word has a capital that its position does not explain.
func (p place) isName() bool { return p.word().Capitalised() && !p.word().Opens() }

// twins pairs informal words or endings with formal ones.
type twins [][2]string

// newTwins reads a list of "informal:formal".
func newTwins(list string) twins {
	var t twins
	for pair := range strings.FieldsSeq(list) {
		informal, formal, _ := strings.Cut(pair, ":")
		t = append(t, [2]string{informal, formal})
	}
	return t
}

// form returns the side that a word is on.
func (t twins) form(lower string) Form {
	for _, pair := range t {
		switch lower {
		case pair[0]:
			return Informal
		case pair[1]:
			return Formal
		}
	}
	return None
}

// others returns the twins of a word of that form.
func (t twins) others(lower string, form Form) []string {
	var found []string
	for _, pair := range t {
		if pair[form-Informal] == lower {
			found = append(found, pair[Formal-form])
		}
	}
	return found
}

// conjugation turns a verb from one form of address into the other.
type conjugation struct{ irregular, endings twins }

// others returns a verb of that form in the other, by the longest ending that fits.
func (c conjugation) others(verb string, form Form) []string {
	if found := c.irregular.others(verb, form); found != nil {
		return found
	}
	for cut := 1; cut < len(verb); cut++ {
		if found := c.endings.others(verb[cut:], form); found != nil {
			return around(verb[:cut], found, "")
		}
	}
	return nil
}

func around(before string, texts []string, after string) []string {
	var all []string
	for _, text := range texts {
		all = append(all, before+text+after)
	}
	return all
}

func is(lower string) func(string) bool {
	return func(other string) bool { return other == lower }
}
