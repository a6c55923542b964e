package docmt

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"docmt/context/align"
	"docmt/context/system"
	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/format/segment"
)

// writer translates chunks as it comes to need them.
type writer struct {
	Pipeline
	options TextOptions
	chunks  <-chan []*unit
	// ready holds what is translated and not yet written.
	ready []*unit
	// history holds the last sentences of the document that the last chunk ended in.
	history []system.Pair
}

// writeJob writes units to out up to the end of the current job.
func (w *writer) writeJob(ctx context.Context, out io.Writer) error {
	buffered := bufio.NewWriter(out)
	for {
		if len(w.ready) == 0 {
			if err := buffered.Flush(); err != nil {
				return err
			}
			if err := w.translateNext(ctx); err != nil {
				return err
			}
		}
		u := w.ready[0]
		w.ready = w.ready[1:]
		if u.endsJob {
			if err := buffered.Flush(); err != nil {
				return err
			}
			return u.err
		}
		if err := w.write(buffered, u); err != nil {
			return err
		}
	}
}

func (w *writer) translateNext(ctx context.Context) error {
	var open bool
	if w.ready, open = <-w.chunks; !open {
		return ctx.Err() // nothing else ends the chunks before the last job does
	}
	return w.translateChunk(ctx, w.ready)
}

func (w *writer) write(out io.Writer, u *unit) error {
	if w.options.Translated != nil && len(u.translations) > 0 {
		w.options.Translated(u.translated())
	}
	if w.options.Search.NBest > 0 {
		return w.writeNBest(out, u)
	}
	text := u.Marked()
	if len(u.translations) > 0 {
		text = u.sentences.Join(u.best, w.To)
	}
	if w.options.Alignments != nil && u.Spans == nil {
		if _, err := fmt.Fprintln(w.options.Alignments, u.alignment(text.Text)); err != nil {
			return err
		}
	}
	return u.Write(out, text)
}

// alignment links the words of a line with no spans to those of its translation.
func (u *unit) alignment(translation string) string {
	var links []system.Link
	var source, target corpus.Span
	findNext := func(last corpus.Span, text, sentence string) corpus.Span {
		start := last.End + strings.Index(text[last.End:], sentence)
		return corpus.Span{Start: start, End: start + len(sentence)}
	}
	for i, best := range u.best {
		source, target = findNext(source, u.Text, u.sentences.Sentence(i)), findNext(target, translation, best.Text)
		for _, link := range best.Links {
			links = append(links, system.Link{
				Source: system.Range{Start: source.Start + link.Source.Start, End: source.Start + link.Source.End},
				Target: system.Range{Start: target.Start + link.Target.Start, End: target.Start + link.Target.End},
			})
		}
	}
	return align.Pharaoh(system.Pair{Source: u.Text, Target: translation}, links)
}

func (u *unit) translated() TranslatedBlock {
	block := TranslatedBlock{Job: u.job, Line: u.Line}
	for i, translation := range u.translations {
		translation = slices.Clone(translation)
		for k := range translation {
			translation[k].Text = u.sentences.Reveal(i, translation[k].Text)
		}
		block.Pairs = append(block.Pairs, system.Pair{Source: u.sentences.Reveal(i, u.sentences.Sentence(i)), Target: translation[0].Text})
		block.Translations = append(block.Translations, translation)
	}
	return block
}

// writeNBest writes a row for each rank: every sentence's hypothesis of that rank, or its last,
// and the mean of their scores.
func (w *writer) writeNBest(out io.Writer, u *unit) error {
	ranks := 0
	for _, translation := range u.translations {
		ranks = max(ranks, len(translation))
	}
	for rank := range ranks {
		row, score := make([]segment.Translation, len(u.translations)), 0.0
		for i, translation := range u.translations {
			hypothesis := translation[min(rank, len(translation)-1)]
			row[i].Text, score = format.OneLine(hypothesis.Text), score+hypothesis.Score/float64(len(row))
		}
		if _, err := fmt.Fprintf(out, "%d\t%.4f\t%s\n", u.Line, score, u.sentences.Join(row, w.To).Text); err != nil {
			return err
		}
	}
	return nil
}
