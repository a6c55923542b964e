package consistency

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"docmt/corpus/format"
)

// ErrUnequal marks a translation whose parts cannot be paired with those of its source.
var ErrUnequal = errors.New("they cannot be paired")

// ReadLines pairs two texts line by line. A document ends at a blank line of the source or, if that
// has DocumentIDs, where the id changes.
func ReadLines(source, translation format.Input) ([]Document, error) {
	sources, translations, err := readBoth(format.Lines, source, translation)
	if err != nil {
		return nil, err
	}
	// Blank lines at the end of either file mean nothing.
	shared := min(len(sources), len(translations))
	if len(withText(slices.Concat(sources[shared:], translations[shared:]))) > 0 {
		return nil, unequal("lines", source.Name, len(sources), translation.Name, len(translations))
	}
	return pairBlocks(sources[:shared], translations, source.DocumentIDs), nil
}

// Read pairs two documents of one format paragraph by paragraph, or cue by cue.
func Read(read format.Format, source, translation format.Input) ([]Document, error) {
	sources, translations, err := readBoth(read, source, translation)
	if err != nil {
		return nil, err
	}
	// A file such as PO or XLIFF holds its own sources.
	if slices.ContainsFunc(translations, func(b format.Block) bool { return b.Translation != "" }) {
		sources = slices.Clone(translations)
		for i := range translations {
			translations[i].Text = translations[i].Translation
		}
		return pairBlocks(sources, translations, nil), nil
	}
	sources, translations = withText(sources), withText(translations)
	// Subtitles join their cues by punctuation, which a translation need not keep.
	sourceParts, translationParts := splitAtBreaks(sources...), splitAtBreaks(translations...)
	if len(sourceParts) == len(translationParts) {
		translations = joinAs(sources, translationParts)
	} else if len(sources) != len(translations) {
		return nil, unequal("paragraphs or cues", source.Name, len(sourceParts), translation.Name, len(translationParts))
	}
	return pairBlocks(sources, translations, nil), nil
}

// splitAtBreaks returns the parts of blocks between their Break spans.
func splitAtBreaks(blocks ...format.Block) []format.Block {
	var parts []format.Block
	for _, block := range blocks {
		start := 0
		for _, span := range block.Spans {
			if span.Kind == format.Break {
				parts, start = append(parts, format.Block{Text: block.Text[start:span.Start], Line: block.Line}), span.Start
			}
		}
		parts = append(parts, format.Block{Text: block.Text[start:], Line: block.Line})
	}
	return parts
}

// joinAs joins parts into a block for each of models, with as many parts as that has.
func joinAs(models, parts []format.Block) []format.Block {
	blocks := make([]format.Block, len(models))
	for i, model := range models {
		var texts []string
		for _, part := range parts[:len(splitAtBreaks(model))] {
			texts = append(texts, strings.TrimSpace(part.Text))
		}
		blocks[i], parts = format.Block{Text: strings.Join(texts, " "), Line: parts[0].Line}, parts[len(texts):]
	}
	return blocks
}

func unequal(parts, source string, sources int, translation string, translations int) error {
	return fmt.Errorf("%s has %d %s and %s has %d, so %w", source, sources, parts, translation, translations, ErrUnequal)
}

func readBoth(read format.Format, source, translation format.Input) (sources, translations []format.Block, err error) {
	if sources, err = readBlocks(read, source); err == nil {
		translations, err = readBlocks(read, translation)
	}
	return sources, translations, err
}

func readBlocks(read format.Format, in format.Input) ([]format.Block, error) {
	var blocks []format.Block
	for block, err := range read(in) {
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, block)
	}
	return blocks, nil
}

// withText drops the blocks that are only frame, and keeps the document boundaries that they mark.
func withText(blocks []format.Block) []format.Block {
	var kept []format.Block
	starts := false
	for _, block := range blocks {
		if starts = starts || block.StartsDocument; block.Text != "" {
			block.StartsDocument, starts = starts, false
			kept = append(kept, block)
		}
	}
	return kept
}

// pairBlocks takes ids, if there are any, as those of the sources.
func pairBlocks(sources, translations []format.Block, ids []string) []Document {
	var documents []Document
	for i, source := range sources {
		if i == 0 || source.StartsDocument {
			documents = append(documents, Document{})
		}
		document := &documents[len(documents)-1]
		if i < len(ids) {
			document.ID = ids[i]
		}
		if translation := translations[i]; source.Text != "" && translation.Text != "" {
			document.Segments = append(document.Segments, Segment{source.Text, translation.Text, source.Line, translation.Line})
		}
	}
	return slices.DeleteFunc(documents, func(d Document) bool { return len(d.Segments) == 0 })
}
