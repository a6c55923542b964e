package docmt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/rs/zerolog"

	"docmt/context/system"
	"docmt/context/window"
	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/corpus/dataset/sampler"
	"docmt/eval/suite"
	"docmt/models"
	"docmt/models/train"
	"docmt/repair"
	"docmt/repair/roundtrip"
)

// repairData draws a repair model's examples from round trips.
type repairData struct {
	*training
	trips  *roundTripper
	method repair.Method
	// failure is the first error in reading an example, which a sampler cannot pass on.
	failure error
}

// find makes the round trips, once all that can be refused has been.
func (r *repairData) find(ctx context.Context, t *training, options RepairTrainOptions) error {
	r.training, t.data = t, r
	if err := r.draftSuites(ctx); err != nil {
		return err
	}
	folder, err := t.openFolder(options.Output, nil)
	if err != nil {
		return err
	}
	if err := t.ranks.Meet(ctx); err != nil { // no rank writes in the folder before it is claimed
		return errors.Join(err, folder.Close())
	}
	err = r.trips.run(ctx, cmp.Or(options.RoundTrips, folder.Path("roundtrips")))
	if err = errors.Join(err, folder.Close()); err != nil {
		return err
	}
	zerolog.Ctx(ctx).Info().Msgf("round trips: %v", r.trips.loss)
	if !r.trips.hasContext {
		return errors.New("every sentence of the text is a document of its own, so there is no context to learn from: blank lines end documents, unless --boundaries is files")
	}
	if r.trips.loss.Unchanged == r.trips.loss.Sentences {
		return errors.New("the round trips changed nothing, so there is nothing to learn: use text that the translators were not trained on, or a higher --temperature")
	}
	return r.draftValidation()
}

// draftSuites gives each item of the development suites the backward translator's draft for a source.
func (r *repairData) draftSuites(ctx context.Context) error {
	if err := r.readValidation(ctx, nil); err != nil {
		return err
	}
	for at, s := range r.valid.suites {
		items := make([]system.Item, len(s.Items))
		for i, item := range s.Items {
			items[i] = item.Item
		}
		items, _, err := r.method.Drafts(ctx, r.trips.backward, items)
		if err != nil {
			return fmt.Errorf("%s: %w", s.Name, err)
		}
		drafted := make([]suite.Item, len(items))
		for i, item := range items {
			drafted[i].Item = item
		}
		if r.valid.suites[at], err = suite.New(s.Name, r.To, r.To, drafted); err != nil {
			return err
		}
	}
	return nil
}

// One stretch of sentences in so many is held out.
const heldOutStretch, heldOutEvery = 32, 64

func isHeldOut(sentence int) bool { return sentence/heldOutStretch%heldOutEvery == heldOutEvery-1 }

// draftValidation makes a document of each held-out example.
func (r *repairData) draftValidation() error {
	random, room := rand.New(rand.NewPCG(0, 0)), r.Valid.Sentences
	for i := 0; i < r.trips.store.Len() && room > 0; i++ {
		if !isHeldOut(i) {
			continue
		}
		if pairs := r.draft(i, random).Pairs; pairs != nil {
			var d corpus.Document
			for _, pair := range pairs {
				d.Source, d.Target = append(d.Source, pair.Source), append(d.Target, pair.Target)
			}
			r.valid.documents, r.Valid.Data, room = append(r.valid.documents, d), r.Data, room-1
		}
	}
	return r.failure
}

// draft returns no pairs for a sentence that is passed over this time.
func (r *repairData) draft(sentence int, random *rand.Rand) repair.Example {
	passage, err := r.trips.store.Passage(sentence, max(r.Window.Source, r.Window.Target)-1)
	if r.failure = cmp.Or(r.failure, err); err != nil {
		return repair.Example{}
	}
	example := repair.Drafter{Method: r.method, Noise: r.trips.noise}.Draft(passage, random)
	if len(example.Choices) == 0 && random.Float64() >= r.Focus.Others {
		return repair.Example{}
	}
	return example
}

func (r *repairData) corpusList() []*dataset.Corpus { return nil }

func (r *repairData) identity() (string, error) {
	return fmt.Sprint("repair ", r.method, " ", r.trips.store.Fingerprint()), nil
}

func (r *repairData) eachDocument(ctx context.Context, visit func(corpus.Document)) error {
	return r.trips.store.Each(func(s roundtrip.Sentence, _ bool) error {
		visit(corpus.Document{Source: []string{s.Text}, Target: []string{s.Text}})
		return ctx.Err()
	})
}

func (r *repairData) openBatches(context.Context) (_ batchSource, err error) {
	// The run is from Via only so that a base is asked to write the language, as a translator would be.
	r.model.Config.Languages.From = r.To
	b := &batches{recipeData: recipeData{training: r.training}}
	corpora := []sampler.Corpus{{Name: "the round trips", Sentences: r.trips.store.Len(), Weight: 1}}
	b.sampler, err = sampler.New(sampler.Options{Seed: r.Seed, Tokens: r.BatchTokens, Corpora: corpora}, r.example)
	return repairBatches{b, r}, err
}

type repairBatches struct {
	*batches
	data *repairData
}

func (b repairBatches) Next() (train.Batch, error) {
	batch, err := b.batches.Next()
	return batch, cmp.Or(b.data.failure, err)
}

func (r *repairData) example(_, sentence int, random *rand.Rand) (models.Example, int, bool) {
	if isHeldOut(sentence) {
		return models.Example{}, 0, false
	}
	var pairs []window.Pair
	drafted := r.draft(sentence, random)
	for _, pair := range drafted.Pairs {
		pairs = append(pairs, window.Pair{Source: r.corrupt(r.tokenizer.Source.Encode(pair.Source), random), Target: r.tokenizer.Target.Encode(pair.Target)})
	}
	if len(pairs) == 0 {
		return models.Example{}, 0, false
	}
	example, ok := r.window.Example(pairs[:len(pairs)-1], pairs[len(pairs)-1], window.Noise{SampleContext: r.SampleContext}, random)
	example.Weights = slices.Repeat([]float32{1}, len(example.Prefix)+len(example.Target))
	for _, choice := range drafted.Choices {
		weights := tokenCounter(r.tokenizer.Target).Deciding(choice, drafted.Pairs[len(pairs)-1].Target, example.Weights[len(example.Prefix):])
		for i := range weights {
			weights[i] = r.Focus.Loss
		}
	}
	return example, longerSide(example), ok && longerSide(example) <= cmp.Or(r.MaxExampleTokens, r.BatchTokens)
}

// corrupt replaces the share word_dropout of a draft's tokens with random ones.
func (r *repairData) corrupt(tokens []int32, random *rand.Rand) []int32 {
	if r.WordDropout == 0 {
		return tokens
	}
	vocabulary := r.tokenizer.Source
	marks := append(vocabulary.Specials(), vocabulary.EOS())
	for i := range tokens {
		if other := random.Int32N(int32(vocabulary.Size())); random.Float64() < r.WordDropout && !slices.Contains(marks, other) {
			tokens[i] = other
		}
	}
	return tokens
}
