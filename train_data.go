package docmt

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/models/train/recipe"
)

// weightedCorpus is visited weight times in an epoch.
type weightedCorpus struct {
	*dataset.Corpus
	weight     float64
	translated recipe.Side
}

// recipeData is the corpora that a recipe lists.
type recipeData struct {
	*training
	corpora []weightedCorpus
}

// findData finds the training corpora, and reads what validation needs.
func (t *training) findData(ctx context.Context) error {
	corpora, err := t.findCorpora(ctx, t.Data)
	if err != nil {
		return err
	}
	t.data = recipeData{t, corpora}
	heldOut, err := t.findCorpora(ctx, t.Valid.Data)
	if err != nil {
		return err
	}
	if err := refuseRepeats(slices.Concat(corpora, heldOut)); err != nil {
		return err
	}
	return t.readValidation(ctx, heldOut)
}

func (t *training) findCorpora(ctx context.Context, entries []recipe.Corpus) ([]weightedCorpus, error) {
	var all []weightedCorpus
	for _, entry := range entries {
		options := dataset.Options{
			From: t.From, To: t.To, Encoding: entry.Encoding, DocumentIDs: string(entry.Docs), Boundaries: entry.Boundaries,
			KeepLines: entry.KeepLines || t.SourceFactors > 0, Alignments: string(entry.Alignments),
		}
		if t.LanguageModel {
			options.From, options.To = t.To, ""
		}
		if err := options.Validate(); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrOption, err)
		}
		found, err := dataset.Find(ctx, entry.Names(), options)
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			all = append(all, weightedCorpus{c, entry.Visits(), entry.Translated})
		}
	}
	return all, nil
}

// refuseRepeats catches, above all, a validation file that lies in a folder of training data.
func refuseRepeats(corpora []weightedCorpus) error {
	owners := map[string]*dataset.Corpus{}
	for _, c := range corpora {
		for _, path := range c.Paths() {
			file, err := filepath.Abs(path)
			if err != nil {
				return err
			}
			if owner, ok := owners[file]; ok && owner != c.Corpus && path != c.Options.DocumentIDs {
				return fmt.Errorf("%w: %s is given twice, in %s and in %s: a file can be in one corpus only, for training or for validation",
					ErrOption, path, owner.Name, c.Name)
			}
			owners[file] = c.Corpus
		}
	}
	return nil
}

func (r recipeData) corpusList() (list []*dataset.Corpus) {
	for _, c := range r.corpora {
		list = append(list, c.Corpus)
	}
	return list
}

func (r recipeData) identity() (identity string, err error) {
	for _, c := range r.corpora {
		fingerprint, err := c.Fingerprint()
		if err != nil {
			return "", err
		}
		identity += fmt.Sprintf("%s*%v%s ", fingerprint, c.weight, c.translated)
	}
	return identity, nil
}

// sided makes monolingual text, which is read as a source, the target of empty sources.
func (t *training) sided(d corpus.Document) corpus.Document {
	if t.LanguageModel {
		d.Source, d.Target = make([]string, len(d.Source)), d.Source
	}
	return d
}

func (r recipeData) eachDocument(ctx context.Context, visit func(corpus.Document)) error {
	return dataset.ReadAll(ctx, r.corpusList(), func(d corpus.Document) error { visit(r.withoutFactors(r.sided(d))); return nil })
}
