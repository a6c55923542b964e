package server

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"docmt"
	"docmt/context/system"
	"docmt/eval/report"
)

// view is what the page shows of a translation.
type view struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Blocks are the paragraphs, cells or cues.
	Blocks [][]sentenceView `json:"blocks"`
	// UsesContext says that the pair's system has context to compare with.
	UsesContext bool `json:"usesContext"`
	// Text is the translation of pasted text, and Link the address of that of a file.
	Text  string   `json:"text,omitempty"`
	Link  string   `json:"link,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

type sentenceView struct {
	Source      string        `json:"source"`
	Translation []report.Span `json:"translation"`
	// WithoutContext is set if it differs.
	WithoutContext []report.Span `json:"withoutContext,omitempty"`
}

// sideBySide translates for the page: with context and, if asked to compare, without it too.
func (s *Server) sideBySide(ctx context.Context, r *request) (any, error) {
	read := r.textDocuments
	if r.file != nil {
		read = r.fileDocuments
	}
	documents, err := read()
	if err != nil {
		return nil, err
	}
	pair, _, err := s.pairs.choose(r, documents)
	if err != nil {
		return nil, err
	}
	if pair.System == nil {
		return nil, badRequest("the text is in %s already", languageName(pair.To))
	}

	var with, without recording
	passes, ctx := errgroup.WithContext(ctx)
	passes.Go(func() error { return with.translate(ctx, pair, documents[0]) })
	if pair.WithoutContext != nil && r.form.Has("compare") {
		passes.Go(func() error {
			return without.translate(withoutNotes(ctx), Pair{From: pair.From, To: pair.To, System: pair.WithoutContext}, documents[0])
		})
	}
	if err := passes.Wait(); err != nil {
		return nil, err
	}
	v := view{From: pair.From, To: pair.To, Blocks: compare(with.blocks, without.blocks), UsesContext: pair.WithoutContext != nil, Notes: r.notes.all()}
	if r.file == nil {
		v.Text = with.text
	} else {
		v.Link, err = s.offer(r.file.name, pair.To, with.text)
	}
	return v, err
}

// recording is a document's translation, whole and sentence by sentence.
type recording struct {
	text   string
	blocks [][]system.Pair
}

func (r *recording) translate(ctx context.Context, pair Pair, d document) error {
	texts, err := translateAll(ctx, pair, []document{d}, docmt.TextOptions{
		Translated: func(block docmt.TranslatedBlock) {
			if len(block.Pairs) > 0 {
				r.blocks = append(r.blocks, block.Pairs)
			}
		},
	})
	r.text = texts[0]
	return err
}

// compare marks the words in which two translations of the same sentences differ. without may be empty.
func compare(with, without [][]system.Pair) [][]sentenceView {
	others := slices.Concat(without...)
	blocks := make([][]sentenceView, len(with))
	for i, pairs := range with {
		for _, pair := range pairs {
			sentence := sentenceView{Source: pair.Source, Translation: report.Plain(pair.Target)}
			if len(others) > 0 {
				if other := others[0].Target; other != pair.Target {
					sentence.Translation, sentence.WithoutContext = report.Mark(pair.Target, other), report.Mark(other, pair.Target)
				}
				others = others[1:]
			}
			blocks[i] = append(blocks[i], sentence)
		}
	}
	return blocks
}
