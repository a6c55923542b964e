package docmt

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/rs/zerolog"

	"docmt/corpus"
	"docmt/corpus/subword"
	"docmt/models"
	"docmt/models/train/recipe"
)

// design sets the tokenizer, and returns the options of the model to train.
func (t *training) design(ctx context.Context) (config models.Config, err error) {
	if t.base != nil {
		config, err = t.designFineTune(ctx)
	} else {
		config, err = t.designNew(ctx)
	}
	if err != nil {
		return config, err
	}
	config.Window, config.WindowTokens, config.ContextEncoder = t.Window, t.WindowTokens, t.ContextEncoder
	if err := t.designGuidedHead(&config); err != nil {
		return config, err
	}
	if err := t.designFactors(ctx, &config); err != nil {
		return config, err
	}
	if err := checkSize(config); err != nil {
		return config, fmt.Errorf("%w: %w", ErrOption, err)
	}
	return config, nil
}

// maxWeights is twenty times the size big. Training takes 16 bytes for each.
const maxWeights = 4e9

func checkSize(config models.Config) error {
	layout, err := models.NewTransformer(config)
	if err != nil {
		return err
	}
	var weights float64
	for _, w := range layout.Weights {
		weights += float64(w.Rows) * float64(w.Width)
	}
	if weights > maxWeights {
		return fmt.Errorf("the model would have %.1f billion weights, and the limit is %v billion", weights/1e9, maxWeights/1e9)
	}
	return nil
}

func (t *training) languages() models.Languages { return models.Languages{From: t.From, To: t.To} }

func (t *training) designNew(ctx context.Context) (config models.Config, err error) {
	if t.tokenizer, err = t.newTokenizer(ctx); err != nil {
		return config, err
	}
	m := t.Model
	stack := func(layers int) models.StackConfig {
		return models.StackConfig{Layers: layers, Heads: m.Heads, FeedForward: m.FeedForward}
	}
	config = models.NewConfig(m.Width, stack(m.EncoderLayers), stack(m.DecoderLayers), t.tokenizer)
	config.Activation, config.PreNorm, config.MaxTokens, config.Languages = m.Activation, m.PreNorm, m.MaxTokens, t.languages()
	if config.Positions = m.Positions; m.Positions == models.Relative {
		config.RelativeBuckets, config.RelativeDistance = relativeBuckets, relativeDistance
	}
	if t.LanguageModel {
		config.Encoder = models.StackConfig{}
	}
	if t.Reverse > 0 {
		config.Prompt, config.ReversePrompt = t.tag(languageTag(t.To)), t.tag(languageTag(t.From))
	}
	return config, nil
}

// These are T5's.
const relativeBuckets, relativeDistance = 32, 128

// backTranslated starts a source that a machine wrote, so that the model does not take its
// manner for that of real text (Caswell et al., 2019).
const backTranslated = "<back-translated>"

// languageTag starts a source to ask for a language.
func languageTag(language string) string { return ">>" + language + "<<" }

// tag returns a reserved piece as tokens: none if the vocabulary lacks it.
func (t *training) tag(piece string) []int32 {
	if id, ok := t.tokenizer.Source.ID(piece); ok {
		return []int32{id}
	}
	return nil
}

// backTranslationTags returns the piece that the data needs, if it does.
func (t *training) backTranslationTags() []string {
	if slices.ContainsFunc(t.Data, func(c recipe.Corpus) bool { return c.Translated != "" }) {
		return []string{backTranslated}
	}
	return nil
}

// newTokenizer learns a vocabulary once for each run. It always has the separator, so that a
// sentence model can be the base of a context model.
func (t *training) newTokenizer(ctx context.Context) (*subword.Tokenizer, error) {
	dir := t.folder.Path("tokenizer")
	if !t.prepares() {
		return subword.Load(dir)
	}
	reserved := append([]string{subword.Separator}, t.backTranslationTags()...)
	if t.Reverse > 0 {
		reserved = append(reserved, languageTag(t.From), languageTag(t.To))
	}
	learner, err := subword.NewLearner(subword.LearnOptions{Method: t.Vocabulary.Method, Size: t.Vocabulary.Size, Reserved: reserved})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOption, err)
	}
	zerolog.Ctx(ctx).Info().Msg("learning the vocabulary")
	err = t.data.eachDocument(ctx, func(d corpus.Document) {
		for _, sentence := range slices.Concat(d.Source, d.Target) {
			learner.Add(sentence)
		}
	})
	if err != nil {
		return nil, err
	}
	tokenizer, err := learner.Learn(ctx)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	return tokenizer, tokenizer.Save(dir)
}

func (t *training) designFineTune(ctx context.Context) (config models.Config, err error) {
	if t.LanguageModel != t.base.Config.IsLanguageModel() {
		return config, fmt.Errorf("%w: a language model cannot start from a translation model, nor the other way round", ErrOption)
	}
	added := subword.Extension{Reserved: t.backTranslationTags()}
	if max(t.Window.Source, t.Window.Target) > 1 {
		added.Reserved = append(added.Reserved, subword.Separator)
	}
	if added.Letters, err = t.missingLetters(ctx); err != nil {
		return config, err
	}
	if len(added.Letters) > 0 {
		zerolog.Ctx(ctx).Info().Msgf("adding %d letters that the base lacks: %.80s", len(added.Letters), string(added.Letters))
	}
	if config, t.tokenizer, err = t.base.Derive(t.languages(), added, t.Adapter.Rank); err != nil || t.Reverse == 0 {
		return config, err
	}
	if config.ReversePrompt, err = t.base.Prompt(t.To, t.From); err != nil || slices.Equal(config.ReversePrompt, config.Prompt) {
		return config, fmt.Errorf("%w: reverse needs a base that can be asked for either direction, and %s cannot", ErrOption, t.Base)
	}
	return config, nil
}

// missingLetters returns the letters that either side of the data needs and the base lacks.
func (t *training) missingLetters(ctx context.Context) (letters []rune, err error) {
	if t.Vocabulary.MinLetterCount == 0 {
		return nil, nil
	}
	add := func(vocabulary *subword.Vocabulary, side func(corpus.Document) []string) {
		sentences := func(yield func(string) bool) {
			if err == nil {
				err = t.data.eachDocument(ctx, func(d corpus.Document) {
					for _, sentence := range side(d) {
						yield(sentence) // MissingLetters reads to the end
					}
				})
			}
		}
		letters = append(letters, vocabulary.MissingLetters(sentences, t.Vocabulary.MinLetterCount)...)
	}
	add(t.base.Tokenizer.Source, func(d corpus.Document) []string { return d.Source })
	add(t.base.Tokenizer.Target, func(d corpus.Document) []string { return d.Target })
	slices.Sort(letters)
	return slices.Compact(letters), err
}
