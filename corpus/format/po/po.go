// Package po reads gettext catalogs and templates. It fills the empty translations, and marks them
// as fuzzy so that a person reviews them.
package po

import (
	"iter"
	"slices"

	"docmt/corpus/format"
	"docmt/corpus/format/internal/bilingual"
	"docmt/corpus/format/internal/inline"
)

// Read reads a PO or POT file.
func Read(in format.Input) iter.Seq2[format.Block, error] {
	in = in.WithDeclaredEncoding(declaredCharset)
	return format.Whole(in, func(text string) ([]format.Block, error) {
		c, err := parse(text)
		if err != nil {
			return nil, err
		}
		forms, err := c.prepareHeader(in)
		if err != nil {
			return nil, err
		}
		r := &reader{in: in, forms: forms}
		for _, e := range c.entries {
			r.addEntry(e)
		}
		return append(r.blocks, inline.Last(c.String)), nil
	})
}

// reader makes the blocks of a catalog.
type reader struct {
	in     format.Input
	forms  []pluralForm
	blocks []format.Block
}

func (r *reader) addEntry(e *entry) {
	switch {
	case e.isHeader():
	case r.in.Revise:
		for i, text := range e.translations {
			r.addText(e, text, func(revised string) { e.translations[i], e.changed = revised, e.changed || revised != text })
		}
	case e.isPlural && r.forms != nil:
		r.addPlural(e)
	default:
		for i := range e.translations {
			r.addForm(e, i, []string{e.id, e.plural}[min(i, 1)], nil)
		}
	}
}

func (r *reader) addPlural(e *entry) {
	if r.in.Overwrite || !e.isTranslated() {
		e.translations = nil
	}
	if missing := len(r.forms) - len(e.translations); missing > 0 {
		e.translations = slices.Concat(e.translations, make([]string, missing))
	}
	for i, form := range r.forms {
		source, numbers := form.source(e)
		r.addForm(e, i, source, numbers)
	}
}

// addForm fills msgstr i from source, unless the file has it. numbers are counts that take this form.
func (r *reader) addForm(e *entry, i int, source string, numbers []int) {
	if held := e.translations[i]; held != "" && !r.in.Overwrite {
		if !e.isFuzzy() {
			source, _ = cutAccelerator(source)
			held, _ = cutAccelerator(held)
			r.blocks = append(r.blocks, bilingual.Context(source, held, e.line))
		}
		return
	}
	r.addText(e, source, func(translation string) {
		if translation != source || r.in.TargetLanguage != "" {
			e.translations[i], e.changed = translation, true
		}
	})
	if example, ok := newExample(source, numbers); ok {
		r.addText(e, example.text, func(translation string) {
			if general, ok := example.generalize(translation, source); ok && translation != example.text {
				e.translations[i] = general
			}
		})
	}
}

func (r *reader) addText(e *entry, text string, keep func(translation string)) {
	plain, key := cutAccelerator(text)
	tokens := new(bilingual.Lexer).Tokens(plain)
	r.blocks = append(r.blocks, bilingual.Block(tokens, e.line, func(translation []bilingual.Token, changed bool) {
		if changed {
			keep(key.restore(translation))
		} else {
			keep(text)
		}
	}))
}
