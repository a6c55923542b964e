package docmt

import (
	"context"
	"fmt"

	"docmt/context/align"
	"docmt/context/system"
	"docmt/corpus/format"
	"docmt/models"
)

// AlignLines links the words of each line of target to those of the same line of source. The lines go to
// emit in order, with their links, a chunk at a time, so that memory does not grow with the input.
func (t *Translator) AlignLines(ctx context.Context, source, target format.Input, emit func([]system.Pair, [][]system.Link) error) error {
	var pairs []system.Pair
	size := 0
	flush := func() error {
		links, err := t.Align(ctx, pairs)
		if err == nil {
			err = emit(pairs, links)
		}
		pairs, size = nil, 0
		return err
	}
	for line, err := range pairLines(source, target) {
		if err != nil {
			return err
		}
		pairs, size = append(pairs, line.Pair), size+len(line.Source)+len(line.Target)
		if len(pairs) >= chunkSentences || size >= chunkBytes {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

// InspectLine returns what the model attends to when it translates one line of source, counted from 1,
// as that line of target. The earlier lines of its document are the context. align.Draw makes a picture of it.
func (t *Translator) InspectLine(ctx context.Context, source, target format.Input, number int) ([]align.Map, error) {
	var history []system.Pair
	read := 0
	for line, err := range pairLines(source, target) {
		if err != nil {
			return nil, err
		}
		if line.startsDocument {
			history = nil
		}
		if read++; read == number {
			maps, err := t.decoder.Inspect(ctx, history, line.Pair)
			if err != nil {
				return nil, fmt.Errorf("%s: line %d: %w", source.Name, number, err)
			}
			return maps, nil
		}
		if line.Pair != (system.Pair{}) {
			history = remember(history, models.MaxWindow, line.Pair)
		}
	}
	return nil, fmt.Errorf("%s has no line %d: it has %d", source.Name, number, read)
}
