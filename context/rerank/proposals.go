package rerank

import (
	"context"

	"docmt/context/system"
)

// Proposal is a candidate translation with all its features.
type Proposal struct {
	Text string
	Features
}

// Propose returns the candidates that Translate starts from, for each sentence of passages in
// turn. The base's own choice comes first, and is the context of the sentences after it.
func (s *System) Propose(ctx context.Context, passages []system.Passage) ([][]Proposal, error) {
	c := s.newCall(system.Search{})
	documents, err := c.draft(ctx, passages)
	if err != nil {
		return nil, err
	}
	sentences := c.stale(documents)
	if err := c.propose(ctx, sentences); err != nil {
		return nil, err
	}
	if err := c.admit(ctx, sentences, func(_, _ *Features) bool { return true }); err != nil {
		return nil, err
	}
	proposals := make([][]Proposal, len(sentences))
	for i, current := range sentences {
		for _, rival := range current.rivals {
			proposals[i] = append(proposals[i], Proposal{rival.Text, rival.Features})
		}
	}
	return proposals, nil
}
