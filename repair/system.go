package repair

import (
	"context"
	"slices"
	"strings"

	"docmt/context/system"
	"docmt/corpus/names"
	"docmt/corpus/word"
	"docmt/repair/variant"
)

// Keep names what the user has decided, which repair must leave alone.
type Keep struct {
	// Terms are in the target language, such as those of a glossary.
	Terms   []string
	Address bool
}

// Around returns a system that repairs the best of base's translations.
func (m *Mender) Around(base system.System, keep Keep) system.System {
	return &wrapper{base: base, mender: m, address: keep.Address, terms: word.Split(strings.Join(keep.Terms, " "))}
}

type wrapper struct {
	base    system.System
	mender  *Mender
	address bool
	terms   []word.Word
}

func (w *wrapper) Signature() string { return w.base.Signature() + "|" + w.mender.Signature() }

func (w *wrapper) Translate(ctx context.Context, passages []system.Passage, search system.Search) ([][]system.Translation, error) {
	translations, err := w.base.Translate(ctx, passages, search)
	if err != nil {
		return nil, err
	}
	documents := make([]*document, len(passages))
	for i, passage := range passages {
		documents[i] = newDocument(passage.Context)
		prefixes := make([]string, len(passage.Source))
		copy(prefixes, passage.Prefixes)
		for k, source := range passage.Source {
			documents[i].add(translations[i][k][0].Text, w.keeper(source, prefixes[k]))
		}
	}
	if err := w.mender.mend(ctx, documents); err != nil {
		return nil, err
	}
	for i, d := range documents {
		for k, s := range d.sentences {
			translations[i][k][0].Text = s.result
		}
	}
	return translations, nil
}

// keeper also keeps a forced prefix, and a name that is spelt as in the source.
func (w *wrapper) keeper(source, prefix string) keeper {
	return func(own word.Word, kind variant.Kind) bool {
		isOwn := func(other word.Word) bool { return other.Lower == own.Lower }
		isFormOfOwn := func(other word.Word) bool { return names.Same(w.mender.Card.Language, other.Text, own.Text) }
		switch {
		case own.Start < len(prefix), kind == variant.Address && w.address:
			return true
		case kind == variant.Name:
			return slices.ContainsFunc(w.terms, isFormOfOwn) || slices.ContainsFunc(word.Split(source), isOwn)
		}
		return slices.ContainsFunc(w.terms, isOwn)
	}
}

// Score gives the log-probability that the base writes its draft, and that the repair model turns
// that into the candidate.
func (w *wrapper) Score(ctx context.Context, items []system.Item) ([][]float64, error) {
	drafted, draftScores, err := w.mender.Card.Method.Drafts(ctx, w.base, items)
	if err != nil {
		return nil, err
	}
	scores, err := w.mender.Score(ctx, drafted)
	for i := range scores {
		for k := range scores[i] {
			scores[i][k] += draftScores[i] + w.mender.nameBias(items[i].Context, items[i].Candidates[k])
		}
	}
	return scores, err
}

// nameBias counts a negative margin for names against each that a candidate spells anew, since
// repair would then respell it against the model's preference.
func (m *Mender) nameBias(context []system.Pair, candidate string) float64 {
	margin := m.Card.Margins[variant.Name]
	if margin >= 0 {
		return 0
	}
	register := m.Card.NewRegister()
	for _, pair := range context {
		register.Read(pair.Target)
	}
	return margin * float64(len(register.Read(candidate)))
}
