// Package address tells formal from informal address in a sentence: du from Sie, tu from vous,
// ты from вы. It goes by pronouns and verb endings, with no parser.
//
// Where a language has one form for politeness and for several people, that form counts as formal.
package address

import (
	"slices"
	"strings"

	"golang.org/x/text/language"

	"docmt/corpus/word"
)

// Form is a way to address someone. Forms combine as bits.
type Form uint8

// The forms that a word or a sentence may have.
const (
	None Form = iota
	Informal
	Formal
	// Mixed is a sentence with both.
	Mixed
)

func (f Form) String() string { return [...]string{"none", "informal", "formal", "mixed"}[f&Mixed] }

// Other returns Formal for Informal, and Informal for Formal.
func (f Form) Other() Form { return f ^ Mixed }

// Mark is a word that shows a form of address.
type Mark struct {
	// Start and End are byte offsets in the sentence.
	Start, End int
	Form       Form
}

// Grammar knows one language's forms of address. The nil Grammar finds none.
type Grammar struct {
	// read returns the form of a word, and whether the word may also be a third person.
	read func(at place) (form Form, doubtful bool)
	// rewrite returns the ways to say a word of that form in the other. It may be nil.
	rewrite func(at place, form Form) []edit
	// examples are Question in each form.
	examples map[Form]string
}

var grammars = map[string]*Grammar{
	"bg": bulgarian, "cs": czech, "de": german, "es": spanish, "fr": french, "it": italian,
	"nl": dutch, "ro": romanian, "ru": russian, "tr": turkish, "uk": ukrainian,
}

// For returns the grammar of a language, such as "de" or "fr-CA", or nil if there is none.
func For(lang string) *Grammar { return grammars[bare(lang)] }

func bare(lang string) string {
	base, _, _ := language.Make(lang).Raw()
	return base.String()
}

// Of returns the form of address in a sentence.
func (g *Grammar) Of(sentence string) Form { return FormOf(g.Marks(sentence)) }

// FormOf returns the form that marks have together.
func FormOf(marks []Mark) Form {
	form := None
	for _, mark := range marks {
		form |= mark.Form
	}
	return form
}

// Marks returns the words of a sentence that show a form of address, in order. A word that may as
// well be a third person, such as a German "Sie" that starts the sentence, is left out.
func (g *Grammar) Marks(sentence string) []Mark { return g.marks(sentence, false) }

// MarksIn is Marks for a translation of source, which is in the language from. The source settles
// doubtful words, and there are no marks if it plainly speaks to several people.
func (g *Grammar) MarksIn(translation, from, source string) []Mark {
	if g == nil {
		return nil
	}
	persons := persons{second: For(from).Of(source) != None}
	if bare(from) == "en" {
		persons = englishPersons(source)
	}
	if persons.several {
		return nil
	}
	return slices.DeleteFunc(g.marks(translation, persons.second && !persons.third), func(mark Mark) bool {
		// A name that was copied from the source may end as a verb does.
		text := translation[mark.Start:mark.End]
		return len(text) > len("Vous") && text != strings.ToLower(text) && strings.Contains(source, text)
	})
}

func (g *Grammar) marks(sentence string, withDoubtful bool) []Mark {
	if g == nil {
		return nil
	}
	var marks []Mark
	words := word.Split(sentence)
	for i, w := range words {
		if form, doubtful := g.read(place{sentence, words, i}); form != None && (withDoubtful || !doubtful) {
			marks = append(marks, Mark{w.Start, w.End, form})
		}
	}
	return marks
}

// Question is the English sentence that Example translates.
const Question = "Can you help me?"

// Example returns a sentence in a form of address, or "" if it has none.
func (g *Grammar) Example(form Form) string {
	if g == nil {
		return ""
	}
	return g.examples[form]
}
