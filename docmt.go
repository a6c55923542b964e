// Package docmt translates whole documents and scores translations.
package docmt

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/rs/zerolog"

	"docmt/context/decode"
	"docmt/context/rerank"
	"docmt/context/system"
)

// Translator is an assembled system. It is safe for concurrent use.
type Translator struct {
	system.System
	options Options

	// decoder is the bare model, and reranker may be nil.
	decoder  *decode.System
	reranker *rerank.System
	// terms are the glossary's translations.
	terms []string

	held resources
	// calls keeps Close from coming between the models that one call asks in turn.
	calls sync.RWMutex
}

// Open assembles the system that options describe, and downloads its models if need be.
// It logs to the zerolog logger of ctx.
func Open(ctx context.Context, options Options) (*Translator, error) {
	options, err := options.complete()
	if err != nil {
		return nil, err
	}
	if err := options.chooseDevice(ctx); err != nil {
		return nil, err
	}
	t := &Translator{options: options}
	// Each step wraps the system of the one before.
	for _, step := range []func(context.Context) error{t.openModels, t.addReranking, t.addGlossary, t.addRepair} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, t.Close())
		}
	}
	zerolog.Ctx(ctx).Info().Msgf("system %s", t.Signature())
	return t, nil
}

// Translate translates passages: see system.System.
func (t *Translator) Translate(ctx context.Context, passages []system.Passage, search system.Search) ([][]system.Translation, error) {
	t.calls.RLock()
	defer t.calls.RUnlock()
	return t.System.Translate(ctx, passages, search)
}

// Score scores candidates: see system.System. With reranking, a score is its weighted sum.
func (t *Translator) Score(ctx context.Context, items []system.Item) ([][]float64, error) {
	t.calls.RLock()
	defer t.calls.RUnlock()
	return t.System.Score(ctx, items)
}

// Align links the words of each translation to those of its source, by the model's attention.
func (t *Translator) Align(ctx context.Context, pairs []system.Pair) ([][]system.Link, error) {
	return t.decoder.Align(ctx, pairs)
}

// Close waits for the calls in progress, and releases the system's models and threads.
func (t *Translator) Close() error {
	t.calls.Lock()
	defer t.calls.Unlock()
	return t.held.release()
}

// resources are what must be released, in the order in which they were taken.
type resources []func() error

func (r *resources) add(release func() error) { *r = append(*r, release) }

func (r *resources) addInfallible(release func()) {
	r.add(func() error { release(); return nil })
}

func (r *resources) release() (err error) {
	for _, release := range slices.Backward(*r) {
		err = errors.Join(err, release())
	}
	*r = nil
	return err
}
