package repair

import (
	"context"

	"docmt/context/system"
)

// Drafts returns items as a repair model takes them, with base's drafts for sources, and the
// log-probability that base gives each draft, where that is known.
//
// A plain model reads base's translations of the item's sentences. A grafted one changes only
// variants, so a free translation would lead it to none of the candidates: its draft is the
// candidate that base likes best.
func (m Method) Drafts(ctx context.Context, base system.System, items []system.Item) ([]system.Item, []float64, error) {
	if m == Plain {
		drafted, err := translatedDrafts(ctx, base, items)
		return drafted, make([]float64, len(items)), err
	}
	scores, err := base.Score(ctx, items)
	if err != nil {
		return nil, nil, err
	}
	drafted, best := make([]system.Item, len(items)), make([]float64, len(items))
	for i, item := range items {
		drafted[i] = system.Item{Context: repaired(newDocument(item.Context).texts), Candidates: item.Candidates}
		for k, candidate := range item.Candidates {
			// A tie goes by the text, since the order of a suite's candidates gives the answer away.
			if score := scores[i][k]; k == 0 || score > best[i] || score == best[i] && candidate < drafted[i].Source {
				drafted[i].Source, best[i] = candidate, score
			}
		}
	}
	return drafted, best, nil
}

func translatedDrafts(ctx context.Context, base system.System, items []system.Item) ([]system.Item, error) {
	passages := make([]system.Passage, len(items))
	for i, item := range items {
		for _, pair := range item.Context {
			passages[i].Source = append(passages[i].Source, pair.Source)
		}
		passages[i].Source = append(passages[i].Source, item.Source)
	}
	translations, err := base.Translate(ctx, passages, system.Search{})
	if err != nil {
		return nil, err
	}
	drafted := make([]system.Item, len(items))
	for i, item := range items {
		drafted[i] = system.Item{Source: translations[i][len(item.Context)][0].Text, Candidates: item.Candidates}
		for k, pair := range item.Context {
			drafted[i].Context = append(drafted[i].Context, system.Pair{Source: translations[i][k][0].Text, Target: pair.Target})
		}
	}
	return drafted, nil
}
