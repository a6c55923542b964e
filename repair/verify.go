package repair

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rs/zerolog"

	"docmt/context/guard"
	"docmt/context/system"
	"docmt/corpus"
	"docmt/corpus/word"
	"docmt/repair/variant"
)

// proposal is a change to a sentence, with the sentences that are the reason for it.
type proposal struct {
	sentence *sentence
	earlier  []string
	variant.Change
}

// verify scores each proposal on its own against the draft, and returns the changes that gain
// their margin, the best first.
func (m *Mender) verify(ctx context.Context, proposals []proposal) (map[*sentence][]variant.Change, error) {
	proposals = slices.DeleteFunc(proposals, func(p proposal) bool {
		_, changes := m.Card.Margins[p.Kind]
		return !changes || p.touchesKept()
	})
	if len(proposals) == 0 {
		return nil, nil
	}
	items, order := make([]system.Item, len(proposals)), make([]int, len(proposals))
	for i, p := range proposals {
		draft := p.sentence.draft
		order[i], items[i] = i, system.Item{Context: repaired(p.earlier), Source: draft, Candidates: []string{draft, variant.Apply(draft, p.Change)}}
	}
	scores, err := m.Score(ctx, items)
	if err != nil {
		return nil, err
	}
	gain := func(i int) float64 { return scores[i][1] - scores[i][0] }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(gain(b), gain(a)) })
	accepted := map[*sentence][]variant.Change{}
	for _, i := range order {
		p := proposals[i]
		zerolog.Ctx(ctx).Debug().Msgf("%s gains %.2f: %s => %s", p.Kind, gain(i), p.sentence.draft, items[i].Candidates[1])
		if gain(i) >= m.Card.Margins[p.Kind] {
			accepted[p.sentence] = append(accepted[p.sentence], p.Change)
		}
	}
	return accepted, nil
}

func (p proposal) touchesKept() bool {
	s := p.sentence
	literals := guard.Literals(s.draft)
	return slices.ContainsFunc(p.Edits, func(e variant.Edit) bool {
		inLiteral := slices.ContainsFunc(literals, func(span corpus.Span) bool { return span.Start < e.Old.End && e.Old.Start < span.End })
		return inLiteral || isCode(s.draft, e.Old) || s.keep != nil && s.keep(e.Old, p.Kind)
	})
}

// isCode reports whether a word is in capitals, or is part of a number or an identifier.
func isCode(text string, w word.Word) bool {
	before, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(text[:w.Start], "-"))
	after, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text[w.End:], "-"))
	joins := func(r rune) bool { return unicode.IsNumber(r) || r == '_' || r == '#' }
	return joins(before) || joins(after) || w.Text != w.Lower && w.Text == strings.ToUpper(w.Text)
}
