package docmt

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"docmt/context/system"
	"docmt/corpus/format"
	"docmt/models"
)

// contextSentences is how much of a document is remembered.
const contextSentences = 2 * models.MaxWindow // sentences with no letters are no model's context

// pipeline translates chunks as the writer comes to need them.
type pipeline struct {
	translator *Translator
	options    TextOptions
	chunks     <-chan []*unit
	// ready holds what is translated and not yet written.
	ready []*unit
	// history holds the last sentences of the document that the last chunk ended in.
	history []system.Pair
}

// writeJob writes units to w up to the end of the current job.
func (p *pipeline) writeJob(ctx context.Context, w io.Writer) error {
	buffered := bufio.NewWriter(w)
	for {
		if len(p.ready) == 0 {
			if err := buffered.Flush(); err != nil {
				return err
			}
			if err := p.translateNext(ctx); err != nil {
				return err
			}
		}
		u := p.ready[0]
		p.ready = p.ready[1:]
		if u.endsJob {
			if err := buffered.Flush(); err != nil {
				return err
			}
			return u.err
		}
		if err := p.write(buffered, u); err != nil {
			return err
		}
	}
}

func (p *pipeline) translateNext(ctx context.Context) error {
	units, open := <-p.chunks
	if !open {
		return ctx.Err() // nothing else ends the chunks before the last job does
	}
	p.ready = units
	passages, continues := p.passages(units)
	if len(passages) == 0 {
		return nil
	}
	results, err := p.translator.Translate(ctx, passages, p.options.Search)
	if err != nil {
		return err
	}
	translations := slices.Concat(results...)
	if p.options.Progress != nil {
		p.options.Progress(len(translations))
	}
	for _, u := range units {
		u.translations, translations = translations[:len(u.sentences)], translations[len(u.sentences):]
	}
	if last := len(passages) - 1; continues {
		p.history = slices.Clone(passages[last].Context)
		for i, source := range passages[last].Source {
			p.history = remember(p.history, system.Pair{Source: source, Target: results[last][i][0].Text})
		}
	}
	return nil
}

// passages groups the sentences of units by document, and reports whether the last passage may
// go on in the next chunk.
func (p *pipeline) passages(units []*unit) (passages []system.Passage, continues bool) {
	for _, u := range units {
		if u.StartsDocument || u.endsJob {
			p.history, continues = nil, false
		}
		if len(u.sentences) == 0 {
			continue
		}
		if !continues {
			passages, continues = append(passages, system.Passage{Context: p.history}), true
		}
		passage := &passages[len(passages)-1]
		for i := range u.sentences {
			passage.Source = append(passage.Source, u.source(i))
		}
		if len(p.options.Prefixes) > 0 {
			prefixes := make([]string, len(u.sentences))
			copy(prefixes, u.prefixes)
			passage.Prefixes = append(passage.Prefixes, prefixes...)
		}
	}
	return passages, continues
}

// remember appends pair to history and forgets what is too old. Earlier slices stay valid.
func remember(history []system.Pair, pair system.Pair) []system.Pair {
	return append(history[max(0, len(history)-contextSentences+1):], pair)
}

func (p *pipeline) write(w io.Writer, u *unit) error {
	if p.options.Search.NBest == 0 {
		text, _ := u.join(0, p.translator.options.To)
		return u.Splice(w, text)
	}
	ranks := 0
	for _, translation := range u.translations {
		ranks = max(ranks, len(translation))
	}
	for rank := range ranks {
		text, score := u.join(rank, p.translator.options.To)
		if _, err := fmt.Fprintf(w, "%d\t%.4f\t%s\n", u.Line, score, format.OneLine(text)); err != nil {
			return err
		}
	}
	return nil
}

// join returns the block's text with each sentence replaced by its hypothesis of that rank, or by
// its last, and the mean of their scores.
func (u *unit) join(rank int, to string) (text string, score float64) {
	var joined strings.Builder
	at := 0
	for i, span := range u.sentences {
		hypothesis := u.translations[i][min(rank, len(u.translations[i])-1)]
		gap := u.Text[at:span.Start]
		if i > 0 && gap == "" && hypothesis.Text != u.source(i) && spacesSentences(to) {
			gap = " "
		}
		joined.WriteString(gap + hypothesis.Text)
		at, score = span.End, score+hypothesis.Score/float64(len(u.sentences))
	}
	return joined.String() + u.Text[at:], score
}

func spacesSentences(lang string) bool {
	base, _ := language.Make(lang).Base()
	return base.String() != "zh" && base.String() != "ja"
}
