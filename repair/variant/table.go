package variant

import (
	"slices"
	"strings"

	"docmt/corpus/word"
)

// Table holds the variants of one language, as a Survey has learnt them.
type Table struct {
	// Language is a code without a region.
	Language string  `json:"language"`
	Shifts   []Shift `json:"shifts"`
	// Known are the capitalised words that the text often has. They are no misspellings of others.
	Known Words `json:"known"`
}

func (t *Table) language() language { return languages()[t.Language] }

// Graft returns what a sentence can take from another version of it and still say the same: for
// each shift, the words that the other has shifted, and each name that it spells another way.
func (t *Table) Graft(sentence, other string) []Change {
	words := word.Split(sentence)
	links := t.language().align(words, word.Split(other))
	links = slices.DeleteFunc(links, func(l link) bool {
		return l.own.Lower == l.other.Lower || t.isFixed(l.own.Lower) || t.isFixed(l.other.Lower)
	})
	var changes []Change
	for i := range t.Shifts {
		if change, ok := t.Shifts[i].graft(words, links); ok {
			changes = append(changes, change)
		}
	}
	for _, l := range links {
		if isName(l.own) && !l.own.Opens() && isRespelling(l.own.Text, l.other.Text) {
			changes = append(changes, Change{Kind: Name, Edits: []Edit{{l.own, l.other.Text}}})
		}
	}
	return changes
}

// isFixed reports whether a word is a negation or a number.
func (t *Table) isFixed(lower string) bool { return t.language().fixed[lower] }

// graft takes the linked words that differ by the shift. Endings alone are no reason for it,
// unless they show the choice.
func (s *Shift) graft(words []word.Word, links []link) (change Change, ok bool) {
	change.Kind = s.Kind
	agrees := s.agreeing(words)
	for _, l := range links {
		forms := s.forms(l.own, s.Showing)
		if agrees[slices.Index(words, l.own)] {
			forms = s.forms(l.own, s.Agreeing, s.Showing)
		}
		if at := indexFold(forms, l.other.Text); at >= 0 {
			if change.Edits = append(change.Edits, inflected(l.own, forms[at])); s.shows(l.own) {
				change.sign, ok = l.own, true
			}
		}
	}
	return change, ok
}

func indexFold(forms []string, text string) int {
	return slices.IndexFunc(forms, func(form string) bool { return strings.EqualFold(form, text) })
}

// Suspects returns the shifts that might make a sentence agree with those before it. A form of
// address is in doubt only if they have the other; a gender may come from any noun.
func (t *Table) Suspects(earlier []string, words []word.Word) []*Shift {
	var suspects []*Shift
	for i := range t.Shifts {
		if s := &t.Shifts[i]; len(earlier) > 0 && s.In(words) && (s.Kind != Address || t.addresses(earlier, s)) {
			suspects = append(suspects, s)
		}
	}
	return suspects
}

// addresses reports whether sentences show a form of address, apart from that of except.
func (t *Table) addresses(sentences []string, except *Shift) bool {
	words := word.Split(strings.Join(sentences, "… "))
	for i := range t.Shifts {
		if s := &t.Shifts[i]; s.Kind == Address && s != except && s.In(words) {
			return true
		}
	}
	return false
}

// Mends reports whether a change from Graft may make a sentence agree with those before it.
// A name is not for a model to respell from memory, and a form of address changes throughout or not at all.
func (t *Table) Mends(earlier []string, sentence string, change Change) bool {
	if change.Kind != Address {
		return change.Kind != Name
	}
	words := word.Split(Apply(sentence, change))
	return slices.ContainsFunc(t.Suspects(earlier, []word.Word{change.sign}), func(s *Shift) bool {
		return s.Kind == Address && !slices.ContainsFunc(words, func(w word.Word) bool { return s.pronoun(w) != nil })
	})
}
