package glossary

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"

	"docmt/context/system"
)

// declension is the endings that replace one ending of a dictionary form. A hyphen is the empty one.
type declension struct {
	ending, others string
	adjective      bool
}

// russianDeclensions are regular. A word takes the first that fits, and some of its forms may be
// wrong for it: the model is the judge.
var russianDeclensions = []declension{
	{"ый", "ого ому ым ом ые ых ыми", true},
	{"ой", "ого ому ым ом ые ых ыми оя ою оем", true},
	{"ий", "его ему им ем ие их ими ого ому ом ия ию ием ии иев", true},
	{"ая", "ой ей ую ые ых ым ыми", true},
	{"яя", "ей юю ие их им ими", true},
	{"ое", "ого ому ым ом ые ых ыми", true},
	{"ия", "ии ию ией ий иям иями иях", false},
	{"ие", "ия ию ием ии ий иям иями иях", false},
	{"а", "ы е у ой ей - ам ами ах", false},
	{"я", "и е ю ей ям ями ях", false},
	{"о", "а у ом е - ам ами ах", false},
	{"е", "я ю ем ей ям ями ях", false},
	{"ь", "я ю ем е и ью ей ям ями ях", false},
	{"й", "я ю ем е и ев ям ями ях", false},
	{"", "а у ом е ы ов ам ами ах", false},
}

// forms returns a word and its other forms, and whether the word after it must agree with it.
func (g grammar) forms(w string) (forms []string, adjective bool) {
	forms = []string{w}
	if last, _ := utf8.DecodeLastRuneInString(w); !unicode.IsLower(last) || !unicode.Is(unicode.Cyrillic, last) {
		return forms, true // a foreign word, an abbreviation or a hyphen
	}
	d := g.declensions[slices.IndexFunc(g.declensions, func(d declension) bool { return strings.HasSuffix(w, d.ending) })]
	root := strings.TrimSuffix(w, d.ending)
	last, _ := utf8.DecodeLastRuneInString(root)
	for ending := range strings.FieldsSeq(d.others) {
		if strings.ContainsRune("гкхжчшщ", last) {
			ending = strings.Replace(ending, "ы", "и", 1)
		}
		if form := root + strings.Trim(ending, "-"); g.isForm(form, w) {
			forms = append(forms, form)
		}
	}
	return forms, d.adjective
}

// decline tries every form of each word of a term in its sentence, and keeps the likeliest. Unlike a
// forced root, a whole word is cut into the pieces that the model knows. Words after the term's noun
// depend on it, and stay as they are.
func (e *enforcer) decline(ctx context.Context, open []*inflection) error {
	for len(open) > 0 {
		items := make([]system.Item, len(open))
		for i, f := range open {
			items[i] = system.Item{Context: f.pairs[:f.index:f.index], Source: f.pair().Source}
			forms, _ := e.glossary.target.forms(f.term.word(f.next))
			for _, form := range forms {
				items[i].Candidates = append(items[i].Candidates, f.written+form+f.term.string[f.term.words[f.next].End:]+f.after)
			}
		}
		scores, err := e.Score(ctx, items)
		if err != nil {
			return err
		}
		for i, f := range open {
			best := floats.MaxIdx(scores[i])
			forms, adjective := e.glossary.target.forms(f.term.word(f.next))
			f.best.Text = items[i].Candidates[best]
			if f.write(forms[best]); !adjective {
				f.next = len(f.term.words)
			}
		}
		open = slices.DeleteFunc(open, (*inflection).finished)
	}
	return nil
}
