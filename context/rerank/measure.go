package rerank

import (
	"context"
	"slices"

	"docmt/context/system"
)

// measure gives the candidates the features of the language model and of the reverse model.
func (c *call) measure(ctx context.Context, sentences []*sentence) error {
	covered := filter(sentences, func(s *sentence) bool { return c.lm.covers(s.candidates) })
	for _, s := range covered {
		c.lm.order(s.view.before, s.candidates)
	}
	if err := c.lm.fetch(ctx); err != nil {
		return err
	}
	for _, s := range covered {
		for _, one := range s.candidates {
			one.Features = c.lm.rate(s.view.before, one)
		}
	}
	return c.scoreReverse(ctx, sentences)
}

func (c *call) scoreReverse(ctx context.Context, sentences []*sentence) error {
	reverse := c.config.Reverse
	if reverse == nil {
		return nil
	}
	var items []system.Item
	var asked []*candidate
	for _, s := range sentences {
		if slices.ContainsFunc(s.candidates, func(one *candidate) bool { return !reverse.Fits(system.Pair{Source: one.Text, Target: s.source}) }) {
			continue
		}
		for _, one := range s.candidates {
			if one.Reverse == 0 {
				items, asked = append(items, system.Item{Source: one.Text, Candidates: []string{s.source}}), append(asked, one)
			}
		}
	}
	scores, err := reverse.Score(ctx, items)
	for i := range scores {
		asked[i].Reverse = scores[i][0]
	}
	return err
}

// scoreDirect gives the rivals the base's score. A hypothesis's own will not do: it is a mean over
// the base's tokens, and leaves out a forced opening.
func (c *call) scoreDirect(ctx context.Context, sentences []*sentence) error {
	var items []system.Item
	var asked []*sentence
	for _, s := range sentences {
		unknown := filter(s.rivals, func(one *candidate) bool { _, known := s.direct[one.Text]; return !known })
		if len(unknown) > 0 {
			items, asked = append(items, system.Item{Context: s.view.before, Source: s.source, Candidates: texts(unknown)}), append(asked, s)
		}
	}
	if len(items) > 0 {
		scores, err := c.base.Score(ctx, items)
		if err != nil {
			return err
		}
		for i, item := range items {
			for j, text := range item.Candidates {
				asked[i].direct[text] = scores[i][j]
			}
		}
	}
	for _, s := range sentences {
		for _, rival := range s.rivals {
			rival.Direct = s.direct[rival.Text]
		}
	}
	return nil
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}
