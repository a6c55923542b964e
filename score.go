package docmt

import (
	"context"
	"fmt"
	"iter"

	"docmt/context/system"
	"docmt/corpus/format"
	"docmt/models"
)

// scoringContext is how many earlier lines an item gets. Lines with no letters are no model's context.
const scoringContext = 2 * models.MaxWindow

// LineScore is the score of one line of a translation.
type LineScore struct {
	// LogProbability is the natural logarithm, summed over the line's tokens and its end.
	LogProbability float64
	// Blank says that the line is blank in both texts, and has no score.
	Blank bool
}

// ScoreLines scores each line of target as the translation of the same line of source, after the
// lines before it in its document. Documents are found in source, as format.Lines finds them.
// Scores go to emit in order, a chunk at a time, so that memory does not grow with the input.
func (t *Translator) ScoreLines(ctx context.Context, source, target format.Input, emit func([]LineScore) error) error {
	return scoreLines(ctx, t.decoder, source, target, emit)
}

func scoreLines(ctx context.Context, scorer system.System, source, target format.Input, emit func([]LineScore) error) error {
	var pending lineChunk
	var history []system.Pair
	for line, err := range pairLines(source, target) {
		if err != nil {
			return err
		}
		if line.startsDocument {
			history = nil
		}
		blank := line.Pair == system.Pair{}
		pending.scores = append(pending.scores, LineScore{Blank: blank})
		if !blank {
			pending.items = append(pending.items, system.Item{Context: history, Source: line.Source, Candidates: []string{line.Target}})
			pending.bytes += len(line.Source) + len(line.Target)
			history = remember(history, scoringContext, line.Pair)
		}
		if len(pending.scores) >= chunkSentences || pending.bytes >= chunkBytes {
			if err := pending.score(ctx, scorer, emit); err != nil {
				return err
			}
			pending = lineChunk{}
		}
	}
	return pending.score(ctx, scorer, emit)
}

// lineChunk holds lines that wait for their scores, with an item for each that is not blank.
type lineChunk struct {
	scores []LineScore
	items  []system.Item
	bytes  int
}

func (c lineChunk) score(ctx context.Context, scorer system.System, emit func([]LineScore) error) error {
	results, err := scorer.Score(ctx, c.items)
	if err != nil {
		return err
	}
	for i := range c.scores {
		if !c.scores[i].Blank {
			c.scores[i].LogProbability, results = results[0][0], results[1:]
		}
	}
	return emit(c.scores)
}

type pairedLine struct {
	system.Pair
	startsDocument bool
}

// pairLines yields a pair for each line of source. The texts may differ in their last blank lines.
func pairLines(source, target format.Input) iter.Seq2[pairedLine, error] {
	return func(yield func(pairedLine, error) bool) {
		nextSource, stopSource := iter.Pull2(format.Lines(source))
		defer stopSource()
		nextTarget, stopTarget := iter.Pull2(format.Lines(target))
		defer stopTarget()
		for {
			s, sourceErr, inSource := nextSource()
			t, targetErr, inTarget := nextTarget()
			var err error
			switch {
			case sourceErr != nil:
				err = sourceErr
			case targetErr != nil:
				err = targetErr
			case !inSource && !inTarget:
				return
			case !inTarget && s.Text != "":
				err = fmt.Errorf("%s has no line %d, but %s has: the files must have the same lines", target.Name, s.Line, source.Name)
			case !inSource && t.Text != "":
				err = fmt.Errorf("%s has no line %d, but %s has: the files must have the same lines", source.Name, t.Line, target.Name)
			case !inSource:
				continue
			}
			if !yield(pairedLine{system.Pair{Source: s.Text, Target: t.Text}, s.StartsDocument}, err) || err != nil {
				return
			}
		}
	}
}
