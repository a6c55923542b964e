// Package models defines the Transformer, and loads it from checkpoints.
package models

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"docmt/corpus/factors"
	"docmt/corpus/subword"
	"docmt/internal/graph"
)

// Family is the kind of checkpoint that a model comes from.
type Family string

// The families that can be loaded.
const (
	T5     Family = "t5"
	Marian Family = "marian"
	// Native is the family of every model that docmt has trained.
	Native Family = "docmt"
)

// Window says how many sentences a model sees on each side, the current one included.
type Window struct {
	Source int `json:"source"`
	Target int `json:"target"`
}

// MaxWindow is the most sentences that a window takes on one side.
const MaxWindow = 16

// ContextEncoder is how the source sentences before the current one reach the model.
type ContextEncoder string

const (
	// Joined puts them in front of the current sentence.
	Joined ContextEncoder = ""
	// Hierarchical gives them an encoder of their own, and each decoder layer a second attention,
	// weighed against the first by attention over the two (Bawden et al., 2018).
	Hierarchical ContextEncoder = "hierarchical"
	// Gated encodes them with all but the last encoder layer shared, and gates attention to them
	// into that last layer (Voita et al., 2018).
	Gated ContextEncoder = "gated"
)

// Languages is a direction of translation. A language model has only To.
type Languages struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (l Languages) String() string { return strings.TrimPrefix(l.From+"-"+l.To, "-") }

// Reversed returns the other direction.
func (l Languages) Reversed() Languages { return Languages{From: l.To, To: l.From} }

// Adapter marks a model as a low-rank change to a base model.
type Adapter struct {
	Rank int `json:"rank"`
	// Base is a hub id, whose commit was Revision, or else a folder.
	Base     string `json:"base"`
	Revision string `json:"revision,omitempty"`
	// Checksum is that of the base: see Checkpoint.Checksum.
	Checksum string `json:"checksum"`
}

// Positions is how a model knows the order of tokens.
type Positions string

const (
	// Sinusoidal adds sines (first half) and cosines (second half) to the embeddings.
	Sinusoidal Positions = "sinusoidal"
	// Relative adds a learnt bias to attention scores, by bucket of distance. The layers of a
	// stack share it.
	Relative Positions = "relative"
)

// Config holds a Transformer's options.
type Config struct {
	Family  Family      `json:"model_type"`
	Width   int         `json:"width"`
	Encoder StackConfig `json:"encoder,omitzero"`
	Decoder StackConfig `json:"decoder"`

	Activation graph.Activation `json:"activation"`
	// Gated multiplies the feed-forward activation by a second projection.
	Gated bool `json:"gated"`
	// Biases gives every projection a bias.
	Biases bool `json:"biases"`
	// PreNorm normalises each sublayer's input and each stack's output, rather than each sum.
	PreNorm bool    `json:"pre_norm"`
	RMSNorm bool    `json:"rms_norm"`
	Epsilon float32 `json:"epsilon"`
	// ScaledAttention divides scores by the square root of the head size.
	ScaledAttention bool `json:"scaled_attention"`

	Positions Positions `json:"positions"`
	// MaxTokens is the longest sequence that the model takes.
	MaxTokens        int `json:"max_tokens"`
	RelativeBuckets  int `json:"relative_buckets,omitempty"`
	RelativeDistance int `json:"relative_distance,omitempty"`

	// SharedEmbedding uses one table for both languages, and TiedOutput the target's for the logits.
	SharedEmbedding bool    `json:"shared_embedding"`
	TiedOutput      bool    `json:"tied_output"`
	EmbeddingScale  float32 `json:"embedding_scale"`
	OutputScale     float32 `json:"output_scale"`

	// Start is the decoder's first input. Masked, unless it is graph.NoToken, is never predicted.
	Start  int32 `json:"start"`
	Masked int32 `json:"masked"`

	Window Window `json:"window"`
	// WindowTokens, above zero, is the most source tokens that a sentence and its context have together.
	WindowTokens   int            `json:"window_tokens,omitempty"`
	ContextEncoder ContextEncoder `json:"context_encoder,omitempty"`
	// A model with Languages has Prompt at the start of its source. One with a ReversePrompt
	// translates the other way too.
	Languages     Languages `json:"languages,omitzero"`
	Prompt        []int32   `json:"prompt,omitempty"`
	ReversePrompt []int32   `json:"reverse_prompt,omitempty"`
	Adapter       *Adapter  `json:"adapter,omitempty"`

	// GuidedHead is the head that was trained on word alignments, if one was.
	GuidedHead *Head `json:"guided_head,omitempty"`
	// Factors holds the known values of each feature that a source's words carry.
	Factors [][]string `json:"source_factors,omitempty"`
}

// Head is one head of the decoder's attention to the source. Both numbers count from 0.
type Head struct {
	Layer int `json:"layer"`
	Index int `json:"index"`
}

func (h *Head) isIn(s StackConfig) bool {
	return h.Layer >= 0 && h.Layer < s.Layers && h.Index >= 0 && h.Index < s.Heads
}

// NewConfig returns the options of a new sentence model in the layout of OPUS-MT: post-norm,
// sinusoidal positions, one tied embedding. It fills in the stacks' vocabularies and head sizes.
func NewConfig(width int, encoder, decoder StackConfig, tokenizer *subword.Tokenizer) Config {
	encoder.Vocabulary, encoder.HeadSize = tokenizer.Source.Size(), width/max(encoder.Heads, 1)
	decoder.Vocabulary, decoder.HeadSize = tokenizer.Target.Size(), width/max(decoder.Heads, 1)
	return Config{
		Family: Native, Width: width, Encoder: encoder, Decoder: decoder, Activation: graph.ReLU, Biases: true,
		Epsilon: marianEpsilon, ScaledAttention: true, Positions: Sinusoidal, MaxTokens: 512,
		SharedEmbedding: true, TiedOutput: true, EmbeddingScale: float32(math.Sqrt(float64(width))), OutputScale: 1,
		Start: tokenizer.Target.Pad(), Masked: tokenizer.Target.Pad(), Window: Window{1, 1},
	}
}

// IsLanguageModel reports whether the model has no encoder, and so only continues a text.
func (c *Config) IsLanguageModel() bool { return c.Encoder == StackConfig{} }

// StackConfig holds the sizes of an encoder or a decoder.
type StackConfig struct {
	Vocabulary  int `json:"vocabulary"`
	Layers      int `json:"layers"`
	Heads       int `json:"heads"`
	HeadSize    int `json:"head_size"`
	FeedForward int `json:"feed_forward"`
}

// Limits far above any real model, so that a damaged configuration is refused before it is built.
const (
	maxLayers     = 256
	maxWidth      = 1 << 17
	maxVocabulary = 1 << 21
	maxPositions  = 1 << 14
)

// Validate reports the first option that no Transformer can have.
func (c *Config) Validate() error {
	type size struct {
		name         string
		value, limit int
	}
	sizes := []size{{"width", c.Width, maxWidth}, {"longest sequence", c.MaxTokens, maxPositions},
		{"source window", c.Window.Source, MaxWindow}, {"target window", c.Window.Target, MaxWindow}}
	if c.Adapter != nil {
		sizes = append(sizes, size{"adapter's rank", c.Adapter.Rank, c.Width})
	}
	stacks := []StackConfig{c.Decoder}
	if !c.IsLanguageModel() {
		stacks = append(stacks, c.Encoder)
	}
	for _, s := range stacks {
		sizes = append(sizes, size{"vocabulary size", s.Vocabulary, maxVocabulary}, size{"number of layers", s.Layers, maxLayers},
			size{"number of heads", s.Heads, maxLayers}, size{"head size", s.HeadSize, maxWidth}, size{"feed-forward width", s.FeedForward, maxWidth})
	}
	if c.Positions == Relative {
		sizes = append(sizes, size{"number of position buckets in fours", c.RelativeBuckets / 4, maxPositions},
			size{"largest relative distance beyond the exact buckets", c.RelativeDistance - c.RelativeBuckets/2, maxPositions})
	}
	for _, s := range sizes {
		if s.value < 1 || s.value > s.limit {
			return fmt.Errorf("the %s is %d, and must be from 1 to %d", s.name, s.value, s.limit)
		}
	}
	return c.validateOptions()
}

var activations = []graph.Activation{graph.ReLU, graph.GELU, graph.GELUTanh, graph.Swish}

func (c *Config) validateOptions() error {
	switch tokens := int32(c.Decoder.Vocabulary); {
	case !(c.Epsilon > 0 && c.EmbeddingScale > 0 && c.OutputScale > 0):
		return errors.New("epsilon and the scales of the embedding and the output must be above zero")
	case !slices.Contains(activations, c.Activation):
		return fmt.Errorf("the activation %q is none of %v", c.Activation, activations)
	case !slices.Contains([]ContextEncoder{Joined, Hierarchical, Gated}, c.ContextEncoder):
		return fmt.Errorf("the context encoder %q is neither %s nor %s", c.ContextEncoder, Hierarchical, Gated)
	case c.ContextEncoder != Joined && c.Window.Source < 2:
		return errors.New("a context encoder needs a source window of at least 2")
	case slices.ContainsFunc(slices.Concat(c.Prompt, c.ReversePrompt), func(id int32) bool { return id < 0 || int(id) >= c.Encoder.Vocabulary }):
		return errors.New("the prompt is outside the vocabulary")
	case c.Positions != Relative && c.Positions != Sinusoidal:
		return fmt.Errorf("positions %q are neither %s nor %s", c.Positions, Sinusoidal, Relative)
	case c.Start < 0 || c.Start >= tokens || c.Masked < graph.NoToken || c.Masked >= tokens:
		return errors.New("the start or padding token is outside the vocabulary")
	case c.IsLanguageModel() && c.Window.Source > 1:
		return errors.New("a language model has no source, so its source window must be 1")
	case c.GuidedHead != nil && !c.GuidedHead.isIn(c.Decoder):
		return errors.New("the guided head is outside the decoder")
	case len(c.Factors) > factors.Max:
		return fmt.Errorf("there are more than %d source factors", factors.Max)
	case c.SharedEmbedding && !c.IsLanguageModel() && c.Encoder.Vocabulary != c.Decoder.Vocabulary:
		return errors.New("the embedding is shared, but the vocabularies differ in size")
	}
	return nil
}

// SentenceTokens is the longest source that the model can be trusted to translate whole.
// Models leave things out well before MaxTokens, because they have seen few sentences that long.
func (c *Config) SentenceTokens() int {
	trusted := 200
	if c.Positions == Relative { // T5 and its fine-tunes
		trusted = 80
	}
	return min(trusted, c.MaxTokens/2)
}
