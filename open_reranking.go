package docmt

import (
	"context"
	"errors"
	"fmt"

	"docmt/context/decode"
	"docmt/context/rerank"
	"docmt/corpus/address"
	"docmt/models"
	"docmt/models/catalog"
)

// addReranking wraps the system in a reranker, if any weight or a form of address asks for one.
func (t *Translator) addReranking(ctx context.Context) error {
	o := t.options
	formality, err := o.formality()
	if err != nil || formality == address.None && o.Weights == (rerank.Weights{}) {
		return err
	}
	config := rerank.Config{
		From: bare(o.From), To: bare(o.To), Weights: o.Weights, Formality: formality, Beam: o.Beam, NBest: o.Candidates, DocumentBeam: o.DocumentBeam,
	}
	if o.Weights.PMI != 0 || o.Weights.LM != 0 {
		if config.LM, err = t.openLM(ctx); err != nil {
			return err
		}
	}
	if o.Reverse != "" && (o.Weights.Reverse != 0 || o.tuning) {
		o.From, o.To = o.To, o.From
		reverse, err := t.openHelper(ctx, o, o.Reverse, false)
		if err != nil {
			return fmt.Errorf("the reverse model: %w", err)
		}
		config.Reverse = &rerank.Model{System: reverse, Limits: reverse}
	}
	t.reranker = rerank.New(rerank.Model{System: t.System, Limits: t.decoder}, config)
	t.System = t.reranker
	return nil
}

func (t *Translator) openLM(ctx context.Context) (rerank.LanguageModel, error) {
	o := t.options
	switch {
	case o.LM == "" && o.tuning:
		return nil, nil
	case o.LM == "":
		return nil, fmt.Errorf("%w: the weights pmi and lm need a language model", ErrOption)
	}
	o.From = ""
	lm, err := t.openHelper(ctx, o, o.LM, true)
	if err != nil {
		return nil, fmt.Errorf("the language model: %w", err)
	}
	return lm, nil
}

// openHelper opens a model that only scores.
func (t *Translator) openHelper(ctx context.Context, o Options, model string, languageModel bool) (_ *decode.System, err error) {
	checkpoint, err := models.Open(ctx, model, o.From, o.To)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, checkpoint.Close()) }()
	switch config := checkpoint.Config; {
	case languageModel && !config.IsLanguageModel():
		return nil, fmt.Errorf("%s is a translation model; docmt train document-lm makes a language model", model)
	case !languageModel && config.IsLanguageModel():
		return nil, fmt.Errorf("%s is a language model", model)
	case languageModel && !catalog.Agree(config.Languages.To, o.To):
		return nil, fmt.Errorf("%s is for %s, not %s", model, config.Languages.To, o.To)
	}
	return t.held.openDecoder(ctx, o, decode.Model{Signature: nameOf(checkpoint)}, checkpoint)
}
