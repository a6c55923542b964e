package repair

import (
	"context"
	"slices"

	"docmt/context/system"
	"docmt/corpus/word"
	"docmt/repair/variant"
)

// Model translates drafts into their repaired forms.
type Model interface {
	system.System
	system.TokenScorer
}

// Mender repairs documents. It is a system whose sources are drafts, and is safe for concurrent use.
type Mender struct {
	Model
	Card Card
	// Reach is the number of earlier sentences that the model reads.
	Reach int
	// A sentence with more Tokens than MaxTokens is left alone.
	Tokens    TokenCounter
	MaxTokens int
}

// document is a passage under repair.
type document struct {
	// texts holds the context, and then each sentence as it stands.
	texts     []string
	sentences []*sentence
	// settled counts the sentences that are final.
	settled int
}

// sentence is a draft with what may not change in it.
type sentence struct {
	draft string
	// at is its place in its document's texts.
	at   int
	keep keeper
	// result is the draft as repaired after the sentences in earlier.
	earlier []string
	result  string
}

// keeper reports whether a word of a draft must stay as it is.
type keeper func(w word.Word, kind variant.Kind) bool

func newDocument(context []system.Pair) *document {
	d := &document{}
	for _, pair := range context {
		d.texts = append(d.texts, pair.Target)
	}
	return d
}

func (d *document) add(draft string, keep keeper) {
	d.sentences = append(d.sentences, &sentence{draft: draft, at: len(d.texts), keep: keep})
	d.texts = append(d.texts, draft)
}

// Translate returns each source repaired. Only the targets of a passage's context count.
func (m *Mender) Translate(ctx context.Context, passages []system.Passage, _ system.Search) ([][]system.Translation, error) {
	documents := make([]*document, len(passages))
	for i, passage := range passages {
		documents[i] = newDocument(passage.Context)
		for _, draft := range passage.Source {
			documents[i].add(draft, nil)
		}
	}
	if err := m.mend(ctx, documents); err != nil {
		return nil, err
	}
	translations := make([][]system.Translation, len(passages))
	for i, d := range documents {
		for _, s := range d.sentences {
			translations[i] = append(translations[i], system.Translation{{Text: s.result}})
		}
	}
	return translations, nil
}

// mend gives each sentence the result that going one by one would. Most sentences follow others
// that stay as they are, so all are first reviewed at once, and only those after a change again.
func (m *Mender) mend(ctx context.Context, documents []*document) error {
	if err := m.respell(ctx, documents); err != nil {
		return err
	}
	var batch []*sentence
	for _, d := range documents {
		for _, s := range d.sentences {
			s.earlier, batch = slices.Clone(m.earlier(d, s)), append(batch, s)
		}
	}
	for len(batch) > 0 {
		if err := m.review(ctx, batch); err != nil {
			return err
		}
		batch = batch[:0]
		for _, d := range documents {
			if s := m.settle(d); s != nil {
				batch = append(batch, s)
			}
		}
	}
	return nil
}

func (m *Mender) earlier(d *document, s *sentence) []string {
	return d.texts[max(s.at-m.Reach, 0):s.at]
}

// settle makes results final, up to the first sentence whose context has changed, which it returns.
func (m *Mender) settle(d *document) *sentence {
	for ; d.settled < len(d.sentences); d.settled++ {
		s := d.sentences[d.settled]
		if earlier := m.earlier(d, s); !slices.Equal(earlier, s.earlier) {
			s.earlier = slices.Clone(earlier)
			return s
		}
		d.texts[s.at] = s.result
	}
	return nil
}

// respell holds names to their first spelling. The model sees the sentence that last had it,
// however far back.
func (m *Mender) respell(ctx context.Context, documents []*document) error {
	var proposals []proposal
	for _, d := range documents {
		register, first := m.Card.NewRegister(), len(d.texts)-len(d.sentences)
		for at, text := range d.texts {
			for _, r := range register.Read(text) {
				if at >= first && m.Tokens(text) <= m.MaxTokens {
					proposals = append(proposals, proposal{d.sentences[at-first], []string{r.Earlier}, r.Change})
				}
			}
		}
	}
	accepted, err := m.verify(ctx, proposals)
	for _, d := range documents {
		for _, s := range d.sentences {
			s.draft = variant.Apply(s.draft, accepted[s]...)
			d.texts[s.at] = s.draft
		}
	}
	return err
}
