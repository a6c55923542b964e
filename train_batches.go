package docmt

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"

	"docmt/context/window"
	"docmt/corpus/dataset/sampler"
	"docmt/corpus/dataset/tokens"
	"docmt/corpus/subword"
	"docmt/models"
	"docmt/models/train"
	"docmt/models/train/recipe"
)

// batches draws sentences from the tokenised corpora, and frames each in the model's window.
type batches struct {
	recipeData
	focus *focus
	texts []*tokens.Corpus
	// links has an entry for each text, which is nil unless it has alignments.
	links   []*tokens.Corpus
	sampler *sampler.Sampler[models.Example]
	skipped uint64
}

func (r recipeData) openBatches(ctx context.Context) (_ batchSource, err error) {
	b := &batches{recipeData: r, focus: newFocus(r.Focus, r.tokenizer.Target)}
	defer func() {
		if err != nil {
			err = errors.Join(err, b.close(ctx))
		}
	}()
	tokenizer := r.cacheTokenizer()
	options := sampler.Options{Seed: r.Seed, Tokens: r.BatchTokens}
	for _, c := range r.corpora {
		text, err := tokens.Load(ctx, r.folder.Path("tokens"), c.Corpus, tokenizer)
		if err != nil {
			return nil, err
		}
		links, err := r.loadLinks(ctx, c.Corpus)
		if b.texts, b.links = append(b.texts, text), append(b.links, links); err != nil {
			return nil, err
		}
		options.Corpora = append(options.Corpora, sampler.Corpus{Name: c.Name, Sentences: text.Len(), Weight: c.weight})
		zerolog.Ctx(ctx).Info().Msgf("%s: %s sentences, %s documents, weight %v",
			c.Name, humanize.Comma(int64(text.Len())), humanize.Comma(int64(text.Summary().Documents)), c.weight)
	}
	if r.window.Reach() > 0 && !slices.ContainsFunc(b.texts, (*tokens.Corpus).HasContext) {
		return nil, errors.New("the data holds only independent pairs, from which a model cannot learn to use context: " +
			"mark documents with blank lines, --docs or a doc_id field, give --boundaries files, or train the recipe sentence")
	}
	b.sampler, err = sampler.New(options, b.example)
	return b, err
}

func (b *batches) example(corpus, sentence int, random *rand.Rand) (models.Example, int, bool) {
	text, frames, reversed := b.texts[corpus], b.window, b.reversed(corpus, random)
	if reversed {
		frames = frames.WithPrompt(b.model.Config.ReversePrompt)
	}
	var pairs []window.Pair
	for i := sentence - min(text.Sentence(sentence).Preceding, b.window.Reach()); i <= sentence; i++ {
		s := turned(text.Sentence(i), reversed || b.LanguageModel)
		source, factors := b.splitFactors(s.Source)
		pairs = append(pairs, window.Pair{
			Source: b.resplit(b.tokenizer.Source, source, random), Target: b.resplit(b.tokenizer.Target, s.Target, random), Factors: factors,
		})
	}
	current := pairs[len(pairs)-1]
	sourceTokens := len(current.Source)
	if b.SourceContextDropout > 0 && random.Float64() < b.SourceContextDropout {
		for i := range pairs { // which leaves only the earlier translations to go by
			pairs[i].Source = nil
		}
	}
	if b.corpora[corpus].translated != "" {
		current.Source = append(b.tag(backTranslated), current.Source...)
	}
	noise := window.Noise{SampleContext: b.SampleContext, WordDropout: b.WordDropout}
	example, ok := frames.Example(pairs[:len(pairs)-1], current, noise, random)
	if links := b.links[corpus]; links != nil {
		addLinks(&example, turned(links.Sentence(sentence), reversed), sourceTokens)
	}
	if b.focus != nil && !b.focus.weigh(&example) && random.Float64() >= b.focus.Others {
		ok = false
	}
	return example, longerSide(example), ok && longerSide(example) <= cmp.Or(b.MaxExampleTokens, b.BatchTokens)
}

func turned(s tokens.Sentence, reversed bool) tokens.Sentence {
	if reversed {
		s.Source, s.Target = s.Target, s.Source
	}
	return s
}

// reversed draws an example's direction. What a machine wrote is never a target.
func (b *batches) reversed(corpus int, random *rand.Rand) bool {
	if side := b.corpora[corpus].translated; side != "" {
		return side == recipe.Target
	}
	return b.Reverse > 0 && random.Float64() < b.Reverse
}

func longerSide(e models.Example) int { return max(e.Source.Len(), len(e.Prefix)+len(e.Target)) }

// resplit draws other pieces for the same text, unless some of it is lost in an unknown token.
func (b *batches) resplit(vocabulary *subword.Vocabulary, ids []int32, random *rand.Rand) []int32 {
	if b.SubwordDropout == 0 || slices.Contains(ids, vocabulary.Unknown()) {
		return ids
	}
	return vocabulary.Sample(vocabulary.Decode(ids, ""), b.SubwordDropout, random)
}

func (b *batches) Next() (train.Batch, error) {
	batch, err := b.sampler.Next()
	if err != nil {
		return train.Batch{}, err
	}
	b.skipped = batch.After.Skipped
	after, err := json.Marshal(batch.After)
	return train.Batch{Examples: batch.Examples, Epoch: batch.Epoch, After: after}, err
}

func (b *batches) Seek(after json.RawMessage) error {
	var position sampler.Position
	if err := json.Unmarshal(after, &position); err != nil {
		return err
	}
	return b.sampler.Seek(position)
}

func (b *batches) close(ctx context.Context) (err error) {
	if b.skipped > 0 && b.Focus.Others == 1 { // otherwise most were passed over on purpose
		limit := min(b.BatchTokens, b.model.Config.MaxTokens, cmp.Or(b.MaxExampleTokens, b.BatchTokens))
		zerolog.Ctx(ctx).Info().Msgf("skipped %d examples of more than %d tokens", b.skipped, limit)
	}
	for _, text := range slices.Concat(b.texts, b.links) {
		if text != nil {
			err = errors.Join(err, text.Close())
		}
	}
	return err
}
