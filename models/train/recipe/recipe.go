// Package recipe reads the YAML files that describe a training run.
package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"

	"docmt/corpus/dataset"
	"docmt/corpus/factors"
	"docmt/corpus/subword"
	"docmt/internal/graph"
	"docmt/models"
	"docmt/models/train"
)

// Recipe is everything that decides a run. docs/training.md describes each setting.
type Recipe struct {
	From string   `yaml:"from"`
	To   string   `yaml:"to"`
	Data []Corpus `yaml:"data"`
	// LanguageModel trains a model with no encoder on text in one language, given as From or To.
	LanguageModel bool `yaml:"language_model"`
	// Reverse is the share of examples that go from To to From. Above 0, the model learns both ways.
	Reverse float64 `yaml:"reverse"`
	// SourceFactors is the number of features that follow each source word, as in "lamps|lamp|NNS".
	SourceFactors int `yaml:"source_factors"`
	// Base is the folder or hub id of the model to fine-tune. Without one, Size shapes a new model.
	Base string `yaml:"base"`
	Size string `yaml:"size"`

	Model          Model                 `yaml:"model"`
	Vocabulary     Vocabulary            `yaml:"vocabulary"`
	Adapter        Adapter               `yaml:"adapter"`
	Window         models.Window         `yaml:"window"`
	WindowTokens   int                   `yaml:"window_tokens"`
	ContextEncoder models.ContextEncoder `yaml:"context_encoder"`

	// BatchTokens bounds the sum, over a batch's examples, of the longer side of each.
	BatchTokens int `yaml:"batch_tokens"`
	// MaxExampleTokens skips the examples with a longer side. 0 leaves that to the other limits.
	MaxExampleTokens     int     `yaml:"max_example_tokens"`
	SampleContext        float64 `yaml:"sample_context"`
	WordDropout          float64 `yaml:"word_dropout"`
	SourceContextDropout float64 `yaml:"source_context_dropout"`
	SubwordDropout       float64 `yaml:"subword_dropout"`
	Focus                Focus   `yaml:"focus"`

	train.Settings `yaml:",inline"`
	Valid          Validation `yaml:"valid"`
}

// Corpus names some text, as dataset.Find takes it, and says how to read it.
type Corpus struct {
	Paths []Path `yaml:"path"`
	// Weight is how many times an epoch visits each sentence. Nil means once.
	Weight     *float64           `yaml:"weight,omitempty"`
	Boundaries dataset.Boundaries `yaml:"boundaries,omitempty"`
	Docs       Path               `yaml:"docs,omitempty"`
	Encoding   string             `yaml:"encoding,omitempty"`
	KeepLines  bool               `yaml:"keep_lines,omitempty"`
	// Alignments is a file with the links between the words of each line, to guide a head by.
	Alignments Path `yaml:"alignments,omitempty"`
	// Translated names the side that a machine wrote: "source" or "target". That side is only
	// ever read, behind a tag.
	Translated Side `yaml:"back_translated,omitempty"`
}

// Side is one of the two texts of a parallel corpus.
type Side string

// Source is in the language From, and Target in To.
const (
	Source Side = "source"
	Target Side = "target"
)

// Focus gives more of the training to words that depend on context, such as pronouns.
type Focus struct {
	// Words are in the target language, in any case.
	Words []string `yaml:"words,flow"`
	// Loss multiplies the loss of their tokens.
	Loss float32 `yaml:"loss"`
	// Others is the share of the sentences without them that are trained on.
	Others float64 `yaml:"others"`
}

// Names returns the paths as dataset.Find takes them.
func (c Corpus) Names() []string {
	var names []string
	for _, path := range c.Paths {
		names = append(names, string(path))
	}
	return names
}

// Visits returns the weight, or its default.
func (c Corpus) Visits() float64 {
	if c.Weight == nil {
		return 1
	}
	return *c.Weight
}

// Model is the shape of a new model.
type Model struct {
	Width         int              `yaml:"width"`
	Heads         int              `yaml:"heads"`
	FeedForward   int              `yaml:"feed_forward"`
	EncoderLayers int              `yaml:"encoder_layers"`
	DecoderLayers int              `yaml:"decoder_layers"`
	Activation    graph.Activation `yaml:"activation"`
	Positions     models.Positions `yaml:"positions"`
	PreNorm       bool             `yaml:"pre_norm"`
	MaxTokens     int              `yaml:"max_tokens"`
}

// Vocabulary says how to learn a new model's pieces, or to add to a base's.
type Vocabulary struct {
	Method subword.Method `yaml:"method"`
	Size   int            `yaml:"size"`
	// MinLetterCount is how often a letter that the base lacks must occur to be added. 0 adds none.
	MinLetterCount int `yaml:"min_letter_count"`
}

// Adapter is a low-rank change to the base, which stays as it is. With rank 0, all weights learn.
type Adapter struct {
	Rank int `yaml:"rank"`
	// Precision is that of the base's frozen layers while the adapter trains.
	Precision models.Precision `yaml:"precision"`
}

// Validation says what to measure at each checkpoint.
type Validation struct {
	Data []Corpus `yaml:"data"`
	// Sentences is the most of Data that is used.
	Sentences int    `yaml:"sentences"`
	BLEU      bool   `yaml:"bleu"`
	Beam      int    `yaml:"beam"`
	Suites    []Path `yaml:"suites"`
	// AllowOverlap lets a run start although its training data holds the validation data.
	AllowOverlap bool `yaml:"allow_overlap"`
}

// HasAlignments reports whether some of the training data has word alignments.
func (r *Recipe) HasAlignments() bool {
	return slices.ContainsFunc(r.Data, func(c Corpus) bool { return c.Alignments != "" })
}

// Validate reports the first setting that no run can have.
func (r *Recipe) Validate() error {
	const many = 1 << 30
	switch m := r.Model; {
	case r.LanguageModel && (r.From == "") == (r.To == ""):
		return errors.New("a language model needs one language (--lang)")
	case r.LanguageModel && r.Reverse > 0:
		return errors.New("a language model has no direction to reverse")
	case !r.LanguageModel && (r.From == "" || r.To == ""):
		return errors.New("training needs both languages (--from and --to)")
	case len(r.Data) == 0:
		return errors.New("there is nothing to train on (--data)")
	case r.Base == "" && r.Adapter.Rank != 0:
		return errors.New("an adapter needs a model to adapt (--base)")
	case r.Base == "" && r.Window == models.Window{}:
		return errors.New("the recipe takes its window from the model that it adapts (--base)")
	case r.SourceFactors > 0 && (r.LanguageModel || r.Reverse > 0):
		return errors.New("source_factors need a model that translates in one direction")
	case r.SubwordDropout > 0 && (r.SourceFactors > 0 || r.HasAlignments()):
		return errors.New("subword_dropout cannot be used with source_factors or alignments")
	case r.Base == "" && (m.Heads < 1 || m.Width%m.Heads != 0 || m.Width%2 != 0):
		return fmt.Errorf("model.width is %d, and must be even and a multiple of model.heads, which is %d", m.Width, m.Heads)
	}
	for _, c := range r.Data {
		if !(c.Visits() > 0) {
			return fmt.Errorf("%s has the weight %v, which must be above zero", c.Paths, c.Visits())
		}
		if err := train.OneOf("back_translated", cmp.Or(c.Translated, Source), Source, Target); err != nil {
			return err
		}
		if c.Translated == Target && r.Reverse == 0 {
			return fmt.Errorf("%s has a back-translated target, which only a model with reverse above 0 can learn from", c.Paths)
		}
	}
	return cmp.Or(
		r.Settings.Validate(),
		train.Within("vocabulary.min_letter_count", r.Vocabulary.MinLetterCount, 0, many),
		train.Within("source_factors", r.SourceFactors, 0, factors.Max),
		train.Within("adapter.rank", r.Adapter.Rank, 0, many),
		train.OneOf("adapter.precision", r.Adapter.Precision, models.Int8, models.Float32),
		train.Within("window_tokens", r.WindowTokens, 0, many),
		train.Within("batch_tokens", r.BatchTokens, 1, 1<<20),
		train.Within("max_example_tokens", r.MaxExampleTokens, 0, many),
		train.Within("reverse", r.Reverse, 0, 1),
		train.Within("focus.loss", r.Focus.Loss, 0, 1000),
		train.Within("focus.others", r.Focus.Others, 0, 1),
		train.Within("sample_context", r.SampleContext, 0, 1),
		train.Within("word_dropout", r.WordDropout, 0, 1),
		train.Within("source_context_dropout", r.SourceContextDropout, 0, 1),
		train.Within("subword_dropout", r.SubwordDropout, 0, 1),
		train.Within("valid.sentences", r.Valid.Sentences, 1, many),
		train.Within("valid.beam", r.Valid.Beam, 1, 64),
	)
}

// Write prints every setting as YAML.
func (r *Recipe) Write(w io.Writer) error {
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(r), encoder.Close())
}
