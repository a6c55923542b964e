package docmt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"docmt/context/system"
	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/format/segment"
)

// contextSentences is how much of a document is remembered. No model reads so far back, but names
// and terms are held to their first translation.
const contextSentences = 2048

// translateChunk gives each unit its translations.
func (w *writer) translateChunk(ctx context.Context, units []*unit) error {
	translations, err := w.translatePassages(ctx, w.passages(units))
	if err != nil {
		return locate(err, units)
	}
	for _, u := range units {
		u.translations, translations = translations[:u.sentences.Len()], translations[u.sentences.Len():]
		w.history = u.addKnown(w.history)
		for i, translation := range u.translations {
			u.best = append(u.best, segment.Translation{Text: format.OneLine(translation[0].Text)})
			w.history = remember(w.history, contextSentences, system.Pair{Source: u.sentences.Sentence(i), Target: translation[0].Text})
		}
	}
	return w.align(ctx, units)
}

// addKnown returns the history as it stands at a unit's first sentence.
func (u *unit) addKnown(history []system.Pair) []system.Pair {
	if u.StartsDocument || u.endsJob {
		history = nil
	}
	return remember(history, contextSentences, u.kept...)
}

// remember appends pairs to history and keeps the last limit. Earlier slices stay valid.
func remember(history []system.Pair, limit int, pairs ...system.Pair) []system.Pair {
	history = append(history, pairs...)
	return history[max(0, len(history)-limit):]
}

// passages groups the sentences of units by document. A kept translation starts a new passage,
// whose context is all that the document is known to say so far.
func (w *writer) passages(units []*unit) (passages []system.Passage) {
	known, continues := slices.Clip(w.history), false
	for _, u := range units {
		known = u.addKnown(known)
		continues = continues && !u.StartsDocument && !u.endsJob && u.kept == nil
		if u.sentences.Len() == 0 {
			continue
		}
		if !continues {
			passages, continues = append(passages, system.Passage{Context: slices.Clip(known)}), true
		}
		passage := &passages[len(passages)-1]
		for i := range u.sentences.Len() {
			passage.Source = append(passage.Source, u.sentences.Sentence(i))
		}
		if len(w.options.Prefixes) > 0 {
			prefixes := make([]string, u.sentences.Len())
			copy(prefixes, u.prefixes)
			passage.Prefixes = append(passage.Prefixes, prefixes...)
		}
	}
	return passages
}

func (w *writer) translatePassages(ctx context.Context, passages []system.Passage) ([]system.Translation, error) {
	if len(passages) == 0 {
		return nil, nil
	}
	progress := &chunkProgress{report: w.options.Progress}
	for _, passage := range passages {
		progress.left += len(passage.Source)
	}
	results, err := w.System.Translate(system.WithProgress(ctx, func() { progress.add(1) }), passages, w.options.Search)
	if err != nil {
		return nil, err
	}
	translations := slices.Concat(results...)
	progress.add(len(translations))
	return translations, nil
}

// chunkProgress reports each sentence of a chunk once, however often it is decoded.
type chunkProgress struct {
	turn   sync.Mutex
	report func(sentences int)
	left   int
}

func (p *chunkProgress) add(sentences int) {
	p.turn.Lock()
	defer p.turn.Unlock()
	if sentences = min(sentences, p.left); sentences > 0 && p.report != nil {
		p.left -= sentences
		p.report(sentences)
	}
}

// locate adds the file and the line to an error about one sentence.
func locate(err error, units []*unit) error {
	refused, ok := errors.AsType[*system.TooLongError](err)
	if !ok {
		return err
	}
	for _, u := range units {
		for i := range u.sentences.Len() {
			if u.sentences.Sentence(i) == refused.Source {
				return fmt.Errorf("%s: line %d: %w", u.job.Name, u.Line, err)
			}
		}
	}
	return err
}

// align finds links for the sentences whose markup must move, or for all if they are to be written.
func (w *writer) align(ctx context.Context, units []*unit) error {
	var pairs []system.Pair
	var waiting []*segment.Translation
	for _, u := range units {
		for i, best := range u.best {
			if source := u.sentences.Sentence(i); w.options.Alignments != nil || best.Text != source && u.sentences.NeedsLinks(i) {
				pairs = append(pairs, system.Pair{Source: segment.Readable(source), Target: segment.Readable(best.Text)})
				waiting = append(waiting, &u.best[i])
			}
		}
	}
	aligner, ok := w.System.(system.Aligner)
	if !ok || len(pairs) == 0 {
		return nil
	}
	found, err := aligner.Align(ctx, pairs)
	for i, links := range found {
		for _, link := range links {
			waiting[i].Links = append(waiting[i].Links, segment.Link{Source: corpus.Span(link.Source), Target: corpus.Span(link.Target), Weight: link.Weight})
		}
	}
	return err
}
