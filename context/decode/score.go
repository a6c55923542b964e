package decode

import (
	"context"
	"sync/atomic"

	"docmt/context/system"
	"docmt/context/window"
	"docmt/internal/graph"
	"docmt/models/search"
)

// scoringTokens is the size of a batch, sources and targets together.
const scoringTokens = 1024

// place is where a candidate's score will be found.
type place struct{ group, target int }

// Score gives the log-probability of every candidate. Items with the same source share its encoding.
func (s *System) Score(ctx context.Context, items []system.Item) ([][]float64, error) {
	groups, places, err := s.group(items)
	if err != nil {
		return nil, err
	}
	edges := batchEdges(groups)
	totals := make([][]float64, len(groups))
	var taken atomic.Int64
	err = s.onEveryLane(func(l lane) error {
		for batch := int(taken.Add(1)); batch < len(edges); batch = int(taken.Add(1)) {
			if err := ctx.Err(); err != nil {
				return err
			}
			scored, err := l.scorer.Score(groups[edges[batch-1]:edges[batch]])
			if err != nil {
				return err
			}
			copy(totals[edges[batch-1]:], scored)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	scores := make([][]float64, len(items))
	for i := range items {
		for _, p := range places[i] {
			scores[i] = append(scores[i], totals[p.group][p.target])
		}
	}
	return scores, nil
}

// group gathers candidates by what the encoders read, in groups of bounded size.
func (s *System) group(items []system.Item) ([]search.Group, [][]place, error) {
	var groups []search.Group
	places, open := make([][]place, len(items)), map[[2]string]int{}
	for i, item := range items {
		if len(item.Candidates) == 0 {
			continue
		}
		// The longest candidate decides how much context fits, so that all are scored in the same.
		targets, longest := make([][]int32, len(item.Candidates)), window.Pair{Source: s.model.Tokenizer.Source.Encode(item.Source)}
		for j, candidate := range item.Candidates {
			if targets[j] = s.model.Tokenizer.Target.Encode(candidate); len(targets[j]) > len(longest.Target) {
				longest.Target = targets[j]
			}
		}
		example, err := s.example(s.encodeContext(item.Context), longest, item.Source)
		if err != nil {
			return nil, nil, err
		}
		key := [2]string{string(graph.Bytes(example.Source.Tokens)), string(graph.Bytes(example.Source.Context))}
		for _, target := range targets {
			at, ok := open[key]
			if !ok || tokensIn(groups[at]) > scoringTokens {
				at, groups = len(groups), append(groups, search.Group{Source: example.Source})
				open[key] = at
			}
			places[i] = append(places[i], place{at, len(groups[at].Targets)})
			groups[at].Targets = append(groups[at].Targets, search.Target{Prefix: example.Prefix, Tokens: append(target, s.model.Tokenizer.Target.EOS())})
		}
	}
	return groups, places, nil
}

func tokensIn(group search.Group) int {
	tokens := group.Source.Len()
	for _, target := range group.Targets {
		tokens += len(target.Prefix) + len(target.Tokens)
	}
	return tokens
}

// batchEdges returns the index at which each batch starts, and then the end of the last.
func batchEdges(groups []search.Group) []int {
	edges, tokens := []int{0}, 0
	for i, group := range groups {
		if tokens += tokensIn(group); tokens >= scoringTokens || i == len(groups)-1 {
			edges, tokens = append(edges, i+1), 0
		}
	}
	return edges
}
