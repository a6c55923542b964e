package rerank

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"docmt/context/system"
)

// phrasebook is a base that knows a few translations of each source, with their log-probabilities.
// Without a prefix it finds only those within 3 of the best.
type phrasebook struct {
	entries map[string]map[string]float64
	// bonus, if set, makes it a model that reads the translation before.
	bonus func(before, candidate string) float64

	translations, translateCalls, scores int
}

const unlisted = -100

func (p *phrasebook) logProb(context []system.Pair, source, candidate string) float64 {
	logProb, ok := p.entries[source][candidate]
	if !ok {
		return unlisted
	}
	if p.bonus != nil && len(context) > 0 {
		logProb += p.bonus(context[len(context)-1].Target, candidate)
	}
	return logProb
}

func (p *phrasebook) Translate(_ context.Context, passages []system.Passage, search system.Search) ([][]system.Translation, error) {
	p.translateCalls++
	all := make([][]system.Translation, len(passages))
	for i, passage := range passages {
		context := slices.Clone(passage.Context)
		for k, source := range passage.Source {
			prefix := ""
			if len(passage.Prefixes) > 0 {
				prefix = passage.Prefixes[k]
			}
			found := p.find(context, source, prefix)
			all[i] = append(all[i], found[:min(len(found), max(search.NBest, 1))])
			context = append(context, system.Pair{Source: source, Target: found[0].Text})
		}
	}
	return all, nil
}

func (p *phrasebook) find(context []system.Pair, source, prefix string) system.Translation {
	p.translations++
	found := system.Translation{{Text: prefix + " " + source, Score: unlisted}}
	for text := range p.entries[source] {
		if strings.HasPrefix(text, prefix) {
			found = append(found, system.Hypothesis{Text: text, Score: p.logProb(context, source, text)})
		}
	}
	slices.SortFunc(found, func(a, b system.Hypothesis) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Text, b.Text))
	})
	return filter(found, func(h system.Hypothesis) bool { return h.Score >= found[0].Score-3 })
}

func (p *phrasebook) Score(_ context.Context, items []system.Item) ([][]float64, error) {
	scores := make([][]float64, len(items))
	for i, item := range items {
		for _, candidate := range item.Candidates {
			p.scores++
			scores[i] = append(scores[i], p.logProb(item.Context, item.Source, candidate))
		}
	}
	return scores, nil
}

func (*phrasebook) Signature() string     { return "phrasebook" }
func (*phrasebook) Fits(system.Pair) bool { return true }

func (p *phrasebook) Reach() int { return p.TargetReach() }

func (p *phrasebook) TargetReach() int {
	if p.bonus == nil {
		return 0
	}
	return 1
}

// triggers is a language model in which a word of the sentence before raises the log-probability
// of a word in this one. Its keys are "earlier later".
type triggers map[string]float32

func (t triggers) ScoreTokens(_ context.Context, items []system.Item) ([][][]float32, error) {
	scores := make([][][]float32, len(items))
	for i, item := range items {
		before := strings.Fields(strings.ReplaceAll(lastTargets(item.Context, 1), "\x00", ""))
		for _, candidate := range item.Candidates {
			var tokens []float32
			for _, token := range append(strings.Fields(candidate), "end") {
				logProb := float32(-8)
				for _, earlier := range before {
					logProb += t[earlier+" "+token]
				}
				tokens = append(tokens, logProb)
			}
			scores[i] = append(scores[i], tokens)
		}
	}
	return scores, nil
}

func (triggers) Signature() string     { return "triggers" }
func (triggers) Fits(system.Pair) bool { return true }
func (triggers) Reach() int            { return 1 }
func (triggers) TargetReach() int      { return 1 }
