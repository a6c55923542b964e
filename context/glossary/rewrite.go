package glossary

import (
	"context"
	"slices"
	"strings"

	"docmt/context/system"
)

const (
	// choices is the number of hypotheses among which a sound one is looked for.
	choices = 4
	// longestInflected, in characters, keeps a sentence that the model must read whole within its limit.
	longestInflected = 600
)

// rewrite has the model write each sentence around its term.
func (e *enforcer) rewrite(ctx context.Context, corrections []*correction, how system.Search) error {
	how.NBest, how.Close, how.Temperature = choices, true, 0
	if err := e.substitute(ctx, corrections, how); err != nil {
		return err
	}
	if e.glossary.target.declensions != nil {
		return e.decline(ctx, inflections(corrections))
	}
	// Where nouns seldom inflect for case, asking for an ending mostly turns a sound singular into a plural.
	settled := func(c *correction) bool { return c.rewritten && e.glossary.target.appends }
	return e.inflect(ctx, inflections(slices.DeleteFunc(slices.Clone(corrections), settled)), how)
}

// substitute translates each source with the term's translation written into it. Models copy such a
// word, and often know its gender, so this is how the article before it comes to agree. It would
// lose the ending of a term that has one in the source.
func (e *enforcer) substitute(ctx context.Context, corrections []*correction, how system.Search) error {
	corrections = slices.DeleteFunc(slices.Clone(corrections), func(c *correction) bool {
		return !strings.EqualFold(c.Of(c.pair().Source), c.source.string)
	})
	passages := make([]system.Passage, len(corrections))
	for i, c := range corrections {
		source, _ := replace(c.pair().Source, c.Range, c.target.string)
		passages[i] = c.passage(source, c.prefix)
	}
	translations, err := e.System.Translate(ctx, passages, how)
	if err != nil {
		return err
	}
	for i, c := range corrections {
		c.offer(translations[i][0])
	}
	return nil
}

// inflection is a correction whose term the model is writing, a word at a time.
type inflection struct {
	*correction
	// term is as it stands in the best version. Its words before next are in written, inflected.
	term text
	next int
	// written starts with the text before the term, and after is the text that follows it.
	written, after string
}

// inflections returns the corrections whose term has a place that may be changed.
func inflections(corrections []*correction) (open []*inflection) {
	for _, c := range corrections {
		if c.place.Start < c.place.End && c.place.Start >= len(c.prefix) && length(c.best.Text) <= longestInflected {
			open = append(open, &inflection{correction: c, term: c.dictionaryForm(), written: c.best.Text[:c.place.Start], after: c.best.Text[c.place.End:]})
		}
	}
	return open
}

// write adds a form of the next word, and the space after it.
func (f *inflection) write(form string) {
	if f.next++; !f.finished() {
		f.written += form + f.term.string[f.term.words[f.next-1].End:f.term.words[f.next].Start]
	}
}

func (f *inflection) finished() bool { return f.next == len(f.term.words) }

// inflect forces each translation up to the root of its term, and lets the model choose the ending and go on.
func (e *enforcer) inflect(ctx context.Context, open []*inflection, how system.Search) error {
	for len(open) > 0 {
		passages := make([]system.Passage, len(open))
		for i, f := range open {
			passages[i] = f.passage(f.pair().Source, f.written+e.glossary.target.root(f.term.word(f.next)))
		}
		translations, err := e.System.Translate(ctx, passages, how)
		if err != nil {
			return err
		}
		for i, f := range open {
			f.advance(translations[i][0])
		}
		open = slices.DeleteFunc(open, (*inflection).finished)
	}
	return nil
}

// dictionaryForm returns the term in the letter case that its place calls for.
func (c *correction) dictionaryForm() text {
	return newText(cased(c.target.string, c.best.Text[:c.place.Start], c.place.Of(c.best.Text)))
}

// advance takes the ending of the next word from what the model wrote. After the last word it takes the rest too.
func (f *inflection) advance(translation system.Translation) {
	form := f.term.word(f.next)
	for _, h := range translation {
		rest := newText(strings.TrimPrefix(h.Text, f.written))
		if len(rest.words) > 0 && f.glossary.target.isForm(rest.word(0), form) {
			form = rest.word(0)
			break
		}
	}
	if f.write(form); f.finished() {
		f.offer(translation)
	}
}
