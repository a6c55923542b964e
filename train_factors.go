package docmt

import (
	"cmp"
	"context"
	"fmt"

	"docmt/corpus"
	"docmt/corpus/dataset/tokens"
	"docmt/corpus/factors"
	"docmt/models"
)

// designFactors checks that every source has its factors, and finds their values unless the base has them.
func (t *training) designFactors(ctx context.Context, config *models.Config) error {
	if inherited := len(config.Factors); inherited > 0 && inherited != t.SourceFactors {
		return fmt.Errorf("%w: %s reads words with factors, so source_factors must be %d", ErrOption, t.Base, inherited)
	}
	if t.SourceFactors == 0 {
		return nil
	}
	census := factors.NewCensus(t.SourceFactors)
	for _, c := range t.data.corpusList() {
		_, err := c.Read(ctx, func(d corpus.Document) error {
			for _, source := range d.Source {
				census.Add(source)
			}
			return t.checkFactors(c.Name, d)
		})
		if err != nil {
			return err
		}
	}
	if config.Factors == nil {
		config.Factors = census.Values()
	}
	t.factors = factors.New(config.Factors)
	return nil
}

func (t *training) checkFactors(name string, d corpus.Document) (err error) {
	for _, source := range d.Source {
		err = cmp.Or(err, factors.Check(source, t.SourceFactors))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// withoutFactors leaves only the words of a document's sources.
func (t *training) withoutFactors(d corpus.Document) corpus.Document {
	for i, source := range d.Source {
		d.Source[i] = factors.Blank(source, t.SourceFactors)
	}
	return d
}

// factoredEncoder puts the ids of a source's factors after its tokens, for the token cache.
type factoredEncoder struct{ *training }

func (e factoredEncoder) Encode(text string) []int32 {
	words, ids := e.factors.Encode(e.tokenizer.Source, text)
	return append(words, ids...)
}

// splitFactors undoes what factoredEncoder has joined.
func (t *training) splitFactors(encoded []int32) (words, ids []int32) {
	count := len(encoded) / (1 + t.SourceFactors)
	return encoded[:count:count], encoded[count:]
}

// cacheTokenizer encodes the corpora for the token cache.
func (t *training) cacheTokenizer() tokens.Tokenizer {
	tokenizer := tokens.Tokenizer{Source: t.tokenizer.Source, Target: t.tokenizer.Target, Fingerprint: t.tokenizer.Fingerprint()}
	if t.SourceFactors > 0 {
		tokenizer.Source, tokenizer.Fingerprint = factoredEncoder{t}, fmt.Sprintf("%s %q", tokenizer.Fingerprint, t.model.Config.Factors)
	}
	return tokenizer
}
