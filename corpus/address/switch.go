package address

import (
	"slices"
	"strings"

	"docmt/corpus/word"
)

// Rewrite is a guess at a sentence in another form of address.
type Rewrite struct {
	Text string
	// Opening is the start of Text, up to the last word that was changed. A model that writes on
	// from there can make the rest agree.
	Opening string
	// Partial says that words after Opening may have to change in ways that take a lexicon.
	Partial bool
}

// maxEdits bounds the words of one sentence that are switched, and maxRewrites the guesses.
const maxEdits, maxRewrites = 16, 4

// CanSwitch reports whether Switch and Example know the language.
func (g *Grammar) CanSwitch() bool { return g != nil && g.rewrite != nil }

// Switch puts a translation into a form of address, word by word. from and source are as for
// MarksIn. Where a word has several counterparts there are several guesses, some of them
// ungrammatical: a model must choose.
func (g *Grammar) Switch(translation, from, source string, to Form) []Rewrite {
	if !g.CanSwitch() {
		return nil
	}
	var done []Rewrite
	open := []Rewrite{{Text: translation}}
	for step := 0; step <= maxEdits && len(open) > 0; step++ {
		var next []Rewrite
		for _, r := range open {
			marks := g.MarksIn(r.Text, from, source)
			stray := slices.IndexFunc(marks, func(mark Mark) bool { return mark.Form != to })
			switch {
			case stray >= 0 && !r.Partial:
				next = append(next, g.switchWord(r, marks[stray])...)
			case step > 0:
				done = append(done, r)
			}
		}
		open = next[:min(len(next), maxRewrites-len(done))]
	}
	return done
}

func (g *Grammar) switchWord(r Rewrite, mark Mark) []Rewrite {
	words := word.Split(r.Text)
	at := place{r.Text, words, slices.IndexFunc(words, func(w word.Word) bool { return w.Start == mark.Start })}
	var all []Rewrite
	for _, e := range g.rewrite(at, mark.Form) {
		if e.first.Opens() && e.first.Capitalised() {
			e.text = word.Capitalise(e.text)
		}
		opening, rest := r.Text[:e.first.Start]+e.text, r.Text[e.last.End:]
		text := opening + rest
		switch {
		case len(r.Opening) > e.last.End: // an earlier edit reached further
			opening += r.Opening[e.last.End:]
		case strings.HasPrefix(r.Text, opening):
			opening += sequel(rest)
		}
		all = append(all, Rewrite{Text: text, Opening: opening, Partial: e.unsettled})
	}
	return all
}

// sequel returns the word or the punctuation that rest starts with. After a bare stem it keeps a
// model from adding the ending that was just taken off.
func sequel(rest string) string {
	switch words := word.Split(rest); {
	case len(words) == 0:
		return rest
	case strings.TrimSpace(words[0].Gap) != "":
		return strings.TrimRight(words[0].Gap, " ")
	default:
		return rest[:words[0].End]
	}
}

// edit replaces a run of words.
type edit struct {
	first, last word.Word
	text        string
	// unsettled says that words further on may have to agree with it.
	unsettled bool
}

func unsettled(all []edit) []edit {
	for i := range all {
		all[i].unsettled = true
	}
	return all
}

func edits(first, last word.Word, texts ...string) []edit {
	var all []edit
	for _, text := range texts {
		all = append(all, edit{first: first, last: last, text: text})
	}
	return all
}
