package repair

import (
	"context"
	"math"
	"slices"

	"docmt/context/system"
	"docmt/corpus/word"
	"docmt/repair/variant"
)

// doubtful is the log-probability below which the model would rather write another word.
const doubtful = -math.Ln2

// suspect is a sentence that some shifts might mend.
type suspect struct {
	*sentence
	words  []word.Word
	shifts []*variant.Shift
}

// review sets the result of each sentence. One pass of the model checks the drafts, and it writes
// only from where it disagrees.
func (m *Mender) review(ctx context.Context, batch []*sentence) error {
	suspects := m.suspects(batch)
	if len(suspects) == 0 {
		return nil
	}
	items := make([]system.Item, len(suspects))
	for i, s := range suspects {
		items[i] = system.Item{Context: repaired(s.earlier), Source: s.draft, Candidates: []string{s.draft}}
	}
	logProbs, err := m.ScoreTokens(ctx, items)
	if err != nil {
		return err
	}
	var doubted []*sentence
	var passages []system.Passage
	for i, s := range suspects {
		if agreed, ok := m.firstDoubt(s, logProbs[i][0]); ok {
			doubted = append(doubted, s.sentence)
			passages = append(passages, system.Passage{Context: items[i].Context, Source: []string{s.draft}, Prefixes: []string{agreed}})
		}
	}
	return m.rewrite(ctx, doubted, passages)
}

func (m *Mender) suspects(batch []*sentence) []suspect {
	var suspects []suspect
	for _, s := range batch {
		s.result = s.draft
		words := word.Split(s.draft)
		shifts := slices.DeleteFunc(m.Card.Suspects(s.earlier, words), func(shift *variant.Shift) bool {
			_, changes := m.Card.Margins[shift.Kind]
			return !changes
		})
		if len(shifts) > 0 && m.Tokens(s.draft) <= m.MaxTokens {
			suspects = append(suspects, suspect{s, words, shifts})
		}
	}
	return suspects
}

// firstDoubt returns the draft up to the first word that the model doubts and a shift could change.
// Doubts about other words, such as rare ones, do not matter.
func (m *Mender) firstDoubt(s suspect, logProbs []float32) (agreed string, ok bool) {
	for _, w := range s.words {
		if !slices.ContainsFunc(s.shifts, func(shift *variant.Shift) bool { return shift.Touches(w) }) {
			continue
		}
		var logProb float32
		for _, token := range m.Tokens.Deciding(w, s.draft, logProbs) {
			logProb += token
		}
		if logProb < doubtful {
			return before(w, s.draft), true
		}
	}
	return "", false
}

// rewrite lets the model finish each passage, and takes the shifts in what it wrote that it clearly prefers.
func (m *Mender) rewrite(ctx context.Context, doubted []*sentence, passages []system.Passage) error {
	if len(doubted) == 0 {
		return nil
	}
	rewritten, err := m.Model.Translate(system.WithProgress(ctx, func() {}), passages, system.Search{Beam: 1})
	if err != nil {
		return err
	}
	var proposals []proposal
	for i, s := range doubted {
		for _, change := range m.Card.Graft(s.draft, rewritten[i][0][0].Text) {
			if m.Card.Mends(s.earlier, s.draft, change) {
				proposals = append(proposals, proposal{s, s.earlier, change})
			}
		}
	}
	accepted, err := m.verify(ctx, proposals)
	for s, changes := range accepted {
		s.result = variant.Apply(s.draft, changes...)
	}
	return err
}
