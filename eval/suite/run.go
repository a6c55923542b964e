package suite

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rs/zerolog"

	"docmt/context/system"
	"docmt/corpus/stem"
)

// itemsPerCall is enough for a system to fill its batches, and few enough to show progress.
const itemsPerCall = 4096

// Score asks a system to score each item's candidates. The true one must be strictly best.
func (s *Suite) Score(ctx context.Context, sys system.System) (*Result, error) {
	if s.translationOnly {
		return nil, s.errTranslationOnly()
	}
	scores, err := inBatches(ctx, s, func(items []Item) ([][]float64, error) {
		questions := make([]system.Item, len(items))
		for i, item := range items {
			questions[i] = item.Item
		}
		return sys.Score(ctx, questions)
	})
	if err != nil {
		return nil, err
	}
	return s.judgeScores(sys.Signature(), scores)
}

// Generate asks a system to translate each item's sentence after its context, and judges the
// words of the translation.
func (s *Suite) Generate(ctx context.Context, sys system.System, search system.Search) (*Result, error) {
	answers, err := inBatches(ctx, s, func(items []Item) ([][]system.Translation, error) {
		passages := make([]system.Passage, len(items))
		for i, item := range items {
			passages[i] = system.Passage{Context: item.Context, Source: []string{item.Source}}
		}
		return sys.Translate(ctx, passages, search)
	})
	if err != nil {
		return nil, err
	}
	translations := make([]string, len(answers))
	for i, sentences := range answers {
		if len(sentences) != 1 || len(sentences[0]) == 0 {
			return nil, fmt.Errorf("%s, item %d: the system did not give one translation", s.Name, s.Items[i].Number)
		}
		translations[i] = sentences[0][0].Text
	}
	return s.judgeTranslations(sys.Signature(), translations), nil
}

func inBatches[Answer any](ctx context.Context, s *Suite, ask func([]Item) ([]Answer, error)) ([]Answer, error) {
	answers := make([]Answer, 0, len(s.Items))
	for items := range slices.Chunk(s.Items, itemsPerCall) {
		if len(answers) > 0 {
			zerolog.Ctx(ctx).Info().Msgf("%s: %d of %d items done", s.Name, len(answers), len(s.Items))
		}
		batch, err := ask(items)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		if len(batch) != len(items) {
			return nil, fmt.Errorf("%s: the system gave %d answers for %d items", s.Name, len(batch), len(items))
		}
		answers = append(answers, batch...)
	}
	return answers, nil
}

func (s *Suite) errTranslationOnly() error {
	return fmt.Errorf("%s has no distractors to score: it judges translations only", s.Name)
}

// judgeScores takes the scores of each item's candidates, higher being better.
func (s *Suite) judgeScores(signature string, scores [][]float64) (*Result, error) {
	outcomes := make([]Outcome, len(s.Items))
	for i, item := range s.Items {
		if len(scores[i]) != len(item.Candidates) {
			return nil, fmt.Errorf("%s, item %d: %d scores for %d candidates", s.Name, item.Number, len(scores[i]), len(item.Candidates))
		}
		if slices.ContainsFunc(scores[i], math.IsNaN) {
			return nil, fmt.Errorf("%s, item %d: a score is NaN", s.Name, item.Number)
		}
		outcomes[i] = Outcome{Verdict: rank(scores[i]), Scores: scores[i]}
	}
	return s.summarise(signature, Contrastive, outcomes), nil
}

// rank judges the first score against the others.
func rank(scores []float64) Verdict {
	switch {
	case slices.Max(scores) > scores[0]:
		return Wrong
	case slices.Contains(scores[1:], scores[0]):
		return Tie
	default:
		return Right
	}
}

func (s *Suite) judgeTranslations(signature string, translations []string) *Result {
	stemmer := stem.For(s.To)
	outcomes := make([]Outcome, len(s.Items))
	for i, translation := range translations {
		outcomes[i] = Outcome{Verdict: s.Items[i].judgeTranslation(translation, stemmer), Translation: translation}
	}
	return s.summarise(signature, Generative, outcomes)
}
