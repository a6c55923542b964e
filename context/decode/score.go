package decode

import (
	"context"
	"slices"

	"docmt/context/system"
	"docmt/internal/graph"
	"docmt/models/search"
)

// Score gives the log-probability of every candidate. That of an ensemble is the mean of its members'.
func (s *System) Score(ctx context.Context, items []system.Item) ([][]float64, error) {
	logProbs, err := s.ScoreTokens(ctx, items)
	if err != nil {
		return nil, err
	}
	scores := make([][]float64, len(items))
	for i, candidates := range logProbs {
		for _, tokens := range candidates {
			scores[i] = append(scores[i], search.Total(tokens))
		}
	}
	return scores, nil
}

// ScoreTokens is Score, token by token. Items with the same source share its encoding.
func (s *System) ScoreTokens(ctx context.Context, items []system.Item) ([][][]float32, error) {
	scorings, logProbs := make([]scoring, len(s.members)), make([][][]float32, len(items))
	for i, item := range items {
		if len(item.Candidates) == 0 {
			continue
		}
		// The longest candidate decides how much context fits, so that all are scored in the same.
		targets, longest := make([][]int32, len(item.Candidates)), s.encode(system.Pair{Source: item.Source})
		for j, candidate := range item.Candidates {
			tokens := s.target().Encode(candidate)
			if len(tokens) > len(longest.target) {
				longest.target = tokens
			}
			targets[j], logProbs[i] = append(tokens, s.target().EOS()), append(logProbs[i], make([]float32, len(tokens)+1))
		}
		if err := s.checkSentence(longest, item.Source); err != nil {
			return nil, err
		}
		earlier := s.encodeContext(item.Context)
		for k, m := range s.members {
			example, _ := m.example(earlier, longest)
			scorings[k].add(search.Frame{Source: example.Source, Prefix: example.Prefix}, targets, logProbs[i])
		}
	}
	for k, m := range s.members {
		if err := s.score(ctx, m, &scorings[k]); err != nil {
			return nil, err
		}
	}
	return logProbs, nil
}

// scoring gathers one member's candidates by what its encoders read, in groups of bounded size.
type scoring struct {
	groups []search.Group
	// sums holds, for each target of each group, the log-probabilities that its own are added to.
	sums [][][]float32
	// open is the latest group of each source.
	open map[[4]string]int
}

func (sc *scoring) add(frame search.Frame, targets [][]int32, sums [][]float32) {
	if sc.open == nil {
		sc.open = map[[4]string]int{}
	}
	var key [4]string
	for i, ids := range [][]int32{frame.Source.Tokens, frame.Source.Context, frame.Source.Factors, frame.Source.ContextFactors} {
		key[i] = string(graph.Bytes(ids))
	}
	for j, target := range targets {
		at, ok := sc.open[key]
		if !ok || sc.tokensIn(at) > batchTokens {
			at, sc.groups, sc.sums = len(sc.groups), append(sc.groups, search.Group{Source: frame.Source}), append(sc.sums, nil)
			sc.open[key] = at
		}
		sc.groups[at].Targets = append(sc.groups[at].Targets, search.Target{Prefix: frame.Prefix, Tokens: target})
		sc.sums[at] = append(sc.sums[at], sums[j])
	}
}

func (sc *scoring) tokensIn(group int) int {
	tokens := sc.groups[group].Source.Len()
	for _, target := range sc.groups[group].Targets {
		tokens += len(target.Prefix) + len(target.Tokens)
	}
	return tokens
}

// score adds one member's share to the sums.
func (s *System) score(ctx context.Context, m *member, sc *scoring) error {
	return s.inBatches(ctx, len(sc.groups), sc.tokensIn, func(l *lane, from, to int) error {
		scored, err := l.scorer(m).ScoreTokens(sc.groups[from:to])
		sums := slices.Concat(sc.sums[from:to]...)
		for i, target := range slices.Concat(scored...) {
			for j, logProb := range target {
				sums[i][j] += logProb / float32(len(s.members))
			}
		}
		return err
	})
}
