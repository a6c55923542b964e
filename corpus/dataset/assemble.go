package dataset

import (
	"docmt/corpus"
)

const (
	// maxDocumentLines is where a longer document is cut. The Bible has 31,102 verses.
	maxDocumentLines = 50_000
	// maxChapterLines is the length up to which a file in a folder is taken for one document.
	maxChapterLines = 2_000
	// independentChunk is the number of independent pairs that are passed on together.
	independentChunk = 1_000
)

// Summary counts what a pass over a corpus met.
type Summary struct {
	// Lines counts the lines or segments that were read, before any is split.
	Lines int `json:"lines"`
	// Documents does not count Independent lines, which have no context.
	Documents   int `json:"documents"`
	Independent int `json:"independent_lines"`
	// Skipped counts the pairs that lack one side.
	Skipped int `json:"skipped_lines"`
}

// chunk is a document, or some independent lines.
type chunk struct {
	corpus.Document
	independent bool
	bytes       int
}

// assembler gathers one part's rows into documents. It holds back the first of them until it
// has seen whether anything marks documents at all.
type assembler struct {
	options Options
	part    part
	summary *Summary
	emit    func(chunk) error

	current     chunk
	hasIDs      bool // markup or ids cut the documents, so blank lines do not
	hasGaps     bool // blank lines cut them
	afterGap    bool
	independent bool
}

func assemble(p part, options Options, summary *Summary, emit func(chunk) error) error {
	a := assembler{options: options, part: p, summary: summary, emit: emit}
	a.independent = options.Boundaries == None || options.Boundaries == Auto && p.main.format == TMX && p.idPath == ""
	if err := p.rows(options)(a.add); err != nil {
		return err
	}
	return a.flush()
}

func (a *assembler) add(r row) error {
	if r.opens && !a.independent {
		if err := a.flush(); err != nil {
			return err
		}
		a.hasIDs, a.current.ID = true, r.documentID
	}
	switch {
	case r.blank():
		a.afterGap = len(a.current.Source) > 0 && a.options.Boundaries == Auto && !a.hasIDs && !a.independent
		return nil
	case a.options.To != "" && !a.options.keepIncomplete && (r.text[sourceSide] == "" || r.text[targetSide] == ""):
		a.summary.Skipped++
		return nil
	}
	a.hasGaps = a.hasGaps || a.afterGap
	if a.afterGap || a.full() {
		if err := a.flush(); err != nil {
			return err
		}
	}
	a.current.Source = append(a.current.Source, r.text[sourceSide])
	if a.options.To != "" {
		a.current.Target = append(a.current.Target, r.text[targetSide])
	}
	if a.part.alignmentPath != "" {
		a.current.Alignments = append(a.current.Alignments, r.links)
	}
	a.current.bytes += len(r.text[sourceSide]) + len(r.text[targetSide])
	return nil
}

func (a *assembler) full() bool {
	limit := maxDocumentLines
	if a.independent {
		limit = independentChunk
	}
	return len(a.current.Source) >= limit || a.current.bytes >= maxDocumentBytes
}

func (a *assembler) flush() error {
	done, lines := a.current, len(a.current.Source)
	if lines == 0 {
		return nil
	}
	a.current, a.afterGap = chunk{Document: corpus.Document{ID: done.ID}}, false
	unmarked := !a.hasIDs && !a.hasGaps && a.options.Boundaries == Auto
	isChapter := a.part.main.inFolder && lines <= maxChapterLines
	a.independent = a.independent || unmarked && a.options.To != "" && !isChapter
	done.independent = a.independent
	a.summary.Lines += lines
	if done.independent {
		a.summary.Independent += lines
	} else {
		a.summary.Documents++
	}
	return a.emit(done)
}
