package rerank

import (
	"cmp"
	"context"
	"slices"

	"docmt/context/system"
)

// maxPasses bounds how often a sentence is examined again because an earlier one has changed.
const maxPasses = 8

// call is the state of one call to a System.
type call struct {
	*System
	search system.Search
	lm     lmScores
}

func (s *System) newCall(search system.Search) *call {
	return &call{System: s, search: search, lm: lmScores{model: s.config.LM, known: map[[2]string][]float32{}}}
}

// Translate drafts the passages with the base, and mends them. Samples are the base's own.
//
// Going sentence by sentence would leave the models' batches empty. So each pass examines all
// sentences at once, after the translations chosen so far, and the next pass takes up only those
// whose context it changed.
func (s *System) Translate(ctx context.Context, passages []system.Passage, search system.Search) ([][]system.Translation, error) {
	if search.Temperature > 0 {
		return s.base.Translate(ctx, passages, search)
	}
	c := s.newCall(search)
	documents, err := c.draft(ctx, passages)
	if err != nil {
		return nil, err
	}
	for range maxPasses {
		stale := c.stale(documents)
		if len(stale) == 0 {
			break
		}
		if err := c.examine(ctx, stale); err != nil {
			return nil, err
		}
		if err := c.chooseAll(ctx, documents); err != nil {
			return nil, err
		}
	}
	translations := make([][]system.Translation, len(documents))
	for i, d := range documents {
		for _, done := range d.sentences {
			translations[i] = append(translations[i], done.translation(s.weights, max(search.NBest, 1)))
		}
	}
	return translations, nil
}

// listSearch asks for the n-best list.
func (c *call) listSearch() system.Search {
	search := c.search
	if search.NBest = max(search.NBest, c.config.NBest); search.NBest <= 1 {
		search.NBest, search.Close = cmp.Or(search.Beam, c.config.Beam), true
	}
	return search
}

func (c *call) draft(ctx context.Context, passages []system.Passage) ([]*document, error) {
	drafts, err := c.base.Translate(ctx, passages, c.listSearch())
	if err != nil {
		return nil, err
	}
	documents := make([]*document, len(passages))
	for i, passage := range passages {
		d := c.newDocument(passage)
		for k, s := range d.sentences {
			s.setDrafts(drafts[i][k], lastTargets(d.before(k), c.base.TargetReach()))
			s.view.spellings = make([]string, len(s.names))
			d.choose(k, c.newCandidate(s, s.drafts[0]))
		}
		documents[i] = d
	}
	return documents, nil
}

func (s *sentence) setDrafts(drafts system.Translation, after string) {
	s.drafts, s.draftedAfter = drafts, after
	s.written, s.direct = map[request]system.Translation{}, map[string]float64{}
}

// stale returns the sentences whose context has changed since they were last examined.
func (c *call) stale(documents []*document) []*sentence {
	var stale []*sentence
	for _, d := range documents {
		stale = append(stale, c.recall(d)...)
	}
	return stale
}

// examine finds the rivals of each sentence in its present context.
func (c *call) examine(ctx context.Context, sentences []*sentence) error {
	if err := c.redraft(ctx, sentences); err != nil {
		return err
	}
	if err := c.propose(ctx, sentences); err != nil {
		return err
	}
	return c.admit(ctx, sentences, c.weights.Challenges)
}

// redraft translates again where the base would now read other translations.
func (c *call) redraft(ctx context.Context, sentences []*sentence) error {
	after := func(s *sentence) string { return lastTargets(s.view.before, c.base.TargetReach()) }
	sentences = filter(sentences, func(s *sentence) bool { return after(s) != s.draftedAfter })
	passages := make([]system.Passage, len(sentences))
	for i, s := range sentences {
		passages[i] = system.Passage{Context: s.view.before, Source: []string{s.source}, Prefixes: []string{s.prefix}}
	}
	drafts, err := c.translateQuietly(ctx, passages, c.listSearch())
	for i := range drafts {
		sentences[i].setDrafts(drafts[i][0], after(sentences[i]))
	}
	return err
}

// admit finds the rivals of each draft. The base scores only those, which is what keeps reranking
// cheap: most sentences have none.
func (c *call) admit(ctx context.Context, sentences []*sentence, challenges func(candidate, draft *Features) bool) error {
	for _, s := range sentences {
		draft := s.candidates[0]
		fits := func(one *candidate) bool { return c.base.Fits(system.Pair{Source: s.source, Target: one.Text}) }
		s.rivals = filter(s.candidates, func(one *candidate) bool {
			return one == draft || challenges(&one.Features, &draft.Features) && fits(one) && fits(draft)
		})
	}
	contested := filter(sentences, func(s *sentence) bool { return len(s.rivals) > 1 })
	if err := c.scoreDirect(ctx, contested); err != nil {
		return err
	}
	for _, s := range contested {
		s.scoreVariants()
	}
	return nil
}

// scoreVariants gives each variant a score on the scale of the drafts'.
func (s *sentence) scoreVariants() {
	draft := s.rivals[0]
	for _, rival := range s.rivals[1:] {
		if draft.Direct < 0 && !slices.Contains(s.drafts, rival.Hypothesis) {
			rival.Score = draft.Score * rival.Direct / draft.Direct
		}
	}
}
