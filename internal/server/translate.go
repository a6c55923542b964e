package server

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"docmt"
	"docmt/context/system"
)

// translation is the answer of /translate. Its first three fields are lists if q was.
type translation struct {
	TranslatedText   any      `json:"translatedText"`
	DetectedLanguage any      `json:"detectedLanguage,omitempty"`
	Alternatives     any      `json:"alternatives,omitempty"`
	Notes            []string `json:"notes,omitempty"`
}

func (s *Server) translate(ctx context.Context, r *request) (any, error) {
	documents, err := r.textDocuments()
	if err != nil {
		return nil, err
	}
	count, err := strconv.Atoi(cmp.Or(r.Alternatives.String(), "0"))
	if err != nil || count > maxAlternatives {
		return nil, badRequest("Invalid request: alternatives parameter must be a whole number <= %d", maxAlternatives)
	}
	pair, detected, err := s.pairs.choose(r, documents)
	if err != nil {
		return nil, err
	}
	texts, err := translateAll(ctx, pair, documents, docmt.TextOptions{})
	if err != nil {
		return nil, err
	}
	answer := translation{TranslatedText: shaped(r.Q, texts), Notes: r.notes.all()}
	if detected != nil {
		answer.DetectedLanguage = shaped(r.Q, slices.Repeat([]detection{*detected}, len(texts)))
	}
	if count > 0 {
		others, err := alternatives(withoutNotes(ctx), pair, documents, texts, count)
		if err != nil {
			return nil, err
		}
		answer.Alternatives = shaped(r.Q, others)
	}
	return answer, nil
}

// alternatives returns up to count other translations of each document: that made of its
// sentences' best hypotheses, then of their second best, and so on. They come from a search of their
// own, so that asking for them does not change the translation.
func alternatives(ctx context.Context, pair Pair, documents []document, best []string, count int) ([][]string, error) {
	others := slices.Repeat([][]string{{}}, len(documents))
	if pair.System == nil {
		return others, nil
	}
	ranks := &ranked{System: pair.System, hypotheses: count + 1}
	pair.System = ranks
	for ; ranks.rank <= count; ranks.rank, ranks.call = ranks.rank+1, 0 {
		texts, err := translateAll(ctx, pair, documents, docmt.TextOptions{})
		if err != nil {
			return nil, err
		}
		for i, text := range texts {
			if text != best[i] && len(others[i]) < count && !slices.Contains(others[i], text) {
				others[i] = append(others[i], text)
			}
		}
	}
	return others, nil
}

// ranked answers with each sentence's hypothesis of one rank, or its last. It searches only
// during the first pass over the documents: later passes make the same calls.
type ranked struct {
	system.System
	hypotheses int
	rank, call int
	found      [][][]system.Translation
}

func (r *ranked) Translate(ctx context.Context, passages []system.Passage, search system.Search) ([][]system.Translation, error) {
	if r.call == len(r.found) {
		search.NBest = r.hypotheses
		found, err := r.System.Translate(ctx, passages, search)
		if err != nil {
			return nil, err
		}
		r.found = append(r.found, found)
	}
	chosen := make([][]system.Translation, len(passages))
	for i, sentences := range r.found[r.call] {
		for _, hypotheses := range sentences {
			chosen[i] = append(chosen[i], hypotheses[min(r.rank, len(hypotheses)-1):][:1])
		}
	}
	r.call++
	return chosen, nil
}
