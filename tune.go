package docmt

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rs/zerolog"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/eval/suite"
	"docmt/eval/tune"
	"docmt/models/catalog"
)

// TuneOptions name a system, and the development data to fit its reranking to.
type TuneOptions struct {
	System Options
	Suites []*suite.Suite
	// Documents are the paths of parallel corpora, of which the first Sentences in all are used.
	Documents []string
	Sentences int
	// NoisyChannel also fits the weights of the reverse model, the language model's own score
	// and length. It needs Documents.
	NoisyChannel bool
}

// DefaultTuningSentences is the default for TuneOptions.Sentences.
const DefaultTuningSentences = 2000

// Tune fits the weights of a system's reranking. It returns options that name every part of the
// tuned system, and how each suite and corpus fares before any repair.
func Tune(ctx context.Context, options TuneOptions) (tuned Options, results []tune.Result, err error) {
	if err := options.check(); err != nil {
		return tuned, nil, err
	}
	options.System.tuning = true
	t, err := Open(ctx, options.System)
	if err != nil {
		return tuned, nil, err
	}
	defer func() { err = errors.Join(err, t.Close()) }()
	sets, err := t.measureSets(ctx, options)
	if err != nil {
		return tuned, nil, err
	}
	tuned = t.options
	tuned.Context, tuned.tuning = "", false
	tuned.Formality, tuned.Precision, tuned.Device = options.System.Formality, options.System.Precision, options.System.Device
	tuned.Weights = tune.Fit(sets, tuned.Weights, options.NoisyChannel)
	if tuned.LM == "" {
		tuned.Weights.PMI, tuned.Weights.Threshold = 0, 0
	}
	for _, set := range sets {
		results = append(results, set.Result(tuned.Weights))
	}
	return tuned, results, nil
}

func (o TuneOptions) check() error {
	switch {
	case len(o.Suites) == 0 && len(o.Documents) == 0:
		return fmt.Errorf("%w: tuning needs a suite or parallel documents", ErrOption)
	case o.NoisyChannel && len(o.Documents) == 0:
		return fmt.Errorf("%w: the noisy channel is tuned on parallel documents", ErrOption)
	case o.Sentences < 0:
		return fmt.Errorf("%w: sentences is %d", ErrOption, o.Sentences)
	}
	return nil
}

func (t *Translator) measureSets(ctx context.Context, options TuneOptions) ([]*tune.Set, error) {
	o := t.options
	if t.reranker == nil {
		return nil, fmt.Errorf("%w: with context none there is nothing to tune", ErrOption)
	}
	var sets []*tune.Set
	for _, s := range options.Suites {
		if !s.Contrastive() {
			return nil, fmt.Errorf("the suite %s has no candidates to score", s.Name)
		}
		if !catalog.Agree(s.From, o.From) || !catalog.Agree(s.To, o.To) {
			return nil, fmt.Errorf("%w: %s is %s-%s, but the system is %s-%s", ErrOption, s.Name, s.From, s.To, o.From, o.To)
		}
		zerolog.Ctx(ctx).Info().Msgf("scoring %s", s.Name)
		set, err := tune.FromSuite(ctx, t.reranker, s)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		sets = append(sets, set)
	}
	if len(options.Documents) == 0 {
		return sets, nil
	}
	translated, err := t.measureDocuments(ctx, options)
	return append(sets, translated...), err
}

func (t *Translator) measureDocuments(ctx context.Context, options TuneOptions) ([]*tune.Set, error) {
	corpora, err := dataset.Find(ctx, options.Documents, dataset.Options{From: t.options.From, To: t.options.To})
	if err != nil {
		return nil, err
	}
	var sets []*tune.Set
	for _, c := range corpora {
		documents, err := readStart(ctx, c, max(1, cmp.Or(options.Sentences, DefaultTuningSentences)/len(corpora)))
		if err != nil {
			return nil, err
		}
		zerolog.Ctx(ctx).Info().Msgf("translating %s", c.Name)
		set, err := tune.FromDocuments(ctx, t.reranker, c.Name, documents)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Name, err)
		}
		sets = append(sets, set)
	}
	return sets, nil
}

// readStart returns the first sentences of a corpus.
func readStart(ctx context.Context, c *dataset.Corpus, sentences int) ([]corpus.Document, error) {
	var documents []corpus.Document
	_, err := c.Read(ctx, func(d corpus.Document) error {
		documents = append(documents, d.Runs(func(i int) bool { return i < sentences })...)
		if sentences -= len(d.Source); sentences <= 0 {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return documents, err
}
