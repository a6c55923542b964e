package rerank

import (
	"context"
	"slices"
	"unicode/utf8"

	"docmt/context/system"
)

// lmScores asks a language model in batches, and never twice for the same.
type lmScores struct {
	model LanguageModel
	// known is keyed by context and then by sentence. A score that is on order is nil.
	known   map[[2]string][]float32
	ordered []system.Item
}

func (s *System) lmReach() int {
	if s.config.LM == nil {
		return 0
	}
	return s.config.LM.TargetReach()
}

// contextLetters bounds the translations that the model reads, beyond the last one. Reading them
// is most of its work, and what lies further back seldom decides anything.
const contextLetters = 160

// reads returns the part of a context that the model is given.
func (l *lmScores) reads(before []system.Pair) []system.Pair {
	before = last(before, l.model.TargetReach())
	letters := 0
	for i, pair := range slices.Backward(before) {
		if letters += utf8.RuneCountInString(pair.Target); letters > contextLetters && i < len(before)-1 {
			return before[i+1:]
		}
	}
	return before
}

// covers reports whether there is a model that can score all the candidates.
func (l *lmScores) covers(candidates []*candidate) bool {
	return l.model != nil && !slices.ContainsFunc(candidates, func(c *candidate) bool { return !l.model.Fits(system.Pair{Target: c.Text}) })
}

// order adds to the next fetch what rate will need, and reports whether rate must wait for it.
func (l *lmScores) order(before []system.Pair, candidates []*candidate) (wait bool) {
	for _, context := range [][]system.Pair{nil, l.reads(before)} {
		item, after := system.Item{Context: context}, lastTargets(context, len(context))
		for _, c := range candidates {
			tokens, asked := l.known[[2]string{after, c.Text}]
			if wait = wait || tokens == nil; !asked {
				l.known[[2]string{after, c.Text}], item.Candidates = nil, append(item.Candidates, c.Text)
			}
		}
		if len(item.Candidates) > 0 {
			l.ordered = append(l.ordered, item)
		}
	}
	return wait
}

func (l *lmScores) fetch(ctx context.Context) error {
	if len(l.ordered) == 0 {
		return nil
	}
	scores, err := l.model.ScoreTokens(ctx, l.ordered)
	if err != nil {
		return err
	}
	for i, item := range l.ordered {
		after := lastTargets(item.Context, len(item.Context))
		for j, text := range item.Candidates {
			l.known[[2]string{after, text}] = scores[i][j]
		}
	}
	l.ordered = nil
	return nil
}

// rate returns a candidate's features after a context, from scores that have been fetched.
func (l *lmScores) rate(before []system.Pair, c *candidate) Features {
	context := l.reads(before)
	inContext, alone := l.known[[2]string{lastTargets(context, len(context)), c.Text}], l.known[[2]string{"", c.Text}]
	f := c.Features
	f.LM, f.PMI = 0, make([]float32, len(inContext))
	for i, logProb := range inContext {
		f.LM, f.PMI[i] = f.LM+float64(logProb), logProb-alone[i]
	}
	return f
}
