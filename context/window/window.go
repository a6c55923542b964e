// Package window defines what a model sees of a document at each sentence. Training examples,
// decoder inputs and suite scoring all come from it, so they cannot drift apart.
package window

import (
	"errors"
	"math/rand/v2"
	"slices"

	"docmt/corpus/subword"
	"docmt/models"
)

// Pair is a sentence and its translation as tokens, without end tokens.
type Pair struct {
	Source, Target []int32
	// Factors holds the ids of all source factors for each of the last tokens of Source.
	Factors []int32
}

// Window frames sentences for one model.
type Window struct {
	size models.Window
	// apart sends the earlier source sentences to a context encoder.
	apart bool
	// sourceless is for a language model.
	sourceless bool
	prompt     []int32
	maxTokens  int
	// sourceTokens bounds a source with its context. A sentence that is longer by itself has none.
	sourceTokens   int
	factors        int
	source, target marks
}

// marks are the special tokens of one side.
type marks struct {
	separator, end, unknown int32
}

// New returns the window that config describes.
func New(config models.Config, tokenizer *subword.Tokenizer) (*Window, error) {
	w := &Window{size: config.Window, apart: config.ContextEncoder != models.Joined, prompt: config.Prompt, maxTokens: config.MaxTokens}
	w.factors = len(config.Factors)
	if w.sourceTokens = config.MaxTokens - len(config.Prompt) - 2; config.WindowTokens > 0 {
		w.sourceTokens = min(w.sourceTokens, config.WindowTokens)
	}
	var inSource, inTarget bool
	w.source, inSource = marksOf(tokenizer.Source)
	w.target, inTarget = marksOf(tokenizer.Target)
	if w.sourceless = config.IsLanguageModel(); w.sourceless {
		// Every sentence of a text ends alike, so all of a window's are learnt as they are scored.
		w.target.separator = w.target.end
	} else if w.Reach() > 0 && (!inSource || !inTarget) {
		return nil, errors.New("a model with context needs the piece " + subword.Separator + " in its vocabulary")
	}
	return w, nil
}

func marksOf(vocabulary *subword.Vocabulary) (m marks, hasSeparator bool) {
	separator, ok := vocabulary.ID(subword.Separator)
	return marks{separator, vocabulary.EOS(), vocabulary.Unknown()}, ok
}

// WithPrompt returns the same window for a source that starts with another prompt.
func (w *Window) WithPrompt(prompt []int32) *Window {
	other := *w
	other.prompt = prompt
	return &other
}

// Reach is the number of earlier sentences that the window can use.
func (w *Window) Reach() int { return max(w.size.Source, w.size.Target) - 1 }

// TargetReach is the number of earlier translations that it can use.
func (w *Window) TargetReach() int { return w.size.Target - 1 }

// Unwritable returns the tokens that are never part of one sentence's translation.
func (w *Window) Unwritable() []int32 {
	if w.Reach() == 0 || w.sourceless {
		return nil
	}
	return []int32{w.target.separator}
}

// contextTokens bounds the earlier sentences of one side. More costs time, and models have
// seldom been trained on it.
const contextTokens = 256

// Frame returns the encoders' input for a sentence, and the prefix that its translation follows.
// context holds the sentences before it, oldest first; those that do not fit are left out whole.
func (w *Window) Frame(context []Pair, sentence []int32) (source models.Source, prefix []int32) {
	if w.sourceless {
		sentence = nil
	}
	context = w.fitting(context, len(sentence))
	var earlier []int32
	for _, pair := range last(context, w.size.Source-1) {
		earlier = append(append(earlier, pair.Source...), w.source.separator)
	}
	for _, pair := range last(context, w.size.Target-1) {
		prefix = append(append(prefix, pair.Target...), w.target.separator)
	}
	if w.sourceless {
		return source, prefix
	}
	end := []int32{w.source.end}
	if w.apart {
		// The separator in front tells layers that both encoders share which one they are in.
		return models.Source{Tokens: slices.Concat(w.prompt, sentence, end), Context: slices.Concat([]int32{w.source.separator}, earlier, end)}, prefix
	}
	return models.Source{Tokens: slices.Concat(w.prompt, earlier, sentence, end)}, prefix
}

func last(context []Pair, count int) []Pair { return context[max(len(context)-count, 0):] }

// fitting returns the newest sentences of context that leave room for one of that length.
func (w *Window) fitting(context []Pair, sentence int) []Pair {
	context = last(context, w.Reach())
	sourceRoom, targetRoom := min(contextTokens, w.sourceTokens-sentence), min(contextTokens, w.maxTokens/2)
	for back := 1; back <= len(context); back++ {
		pair := context[len(context)-back]
		if back < w.size.Source {
			sourceRoom -= len(pair.Source) + 1
		}
		if back < w.size.Target {
			targetRoom -= len(pair.Target) + 1
		}
		if sourceRoom < 0 || targetRoom < 0 {
			return last(context, back-1)
		}
	}
	return context
}

// Noise varies training examples so that a model learns to use context, and to do without.
type Noise struct {
	// SampleContext is the share of examples whose number of earlier sentences is drawn at
	// random, from none to all. The others have all.
	SampleContext float64
	// WordDropout is the share of the current source's tokens that become unknown, in examples
	// with context (Fernandes et al., 2021).
	WordDropout float64
}

// Example returns the training example for current, or false if it is too long for the model.
// With no noise, random may be nil.
func (w *Window) Example(context []Pair, current Pair, noise Noise, random *rand.Rand) (models.Example, bool) {
	context = last(context, w.Reach())
	if noise.SampleContext > 0 && random.Float64() < noise.SampleContext {
		context = last(context, random.IntN(len(context)+1))
	}
	sentence := current.Source
	if noise.WordDropout > 0 && len(context) > 0 {
		sentence = slices.Clone(sentence)
		for i := range sentence {
			if random.Float64() < noise.WordDropout {
				sentence[i] = w.source.unknown
			}
		}
	}
	example := models.Example{Target: slices.Concat(current.Target, []int32{w.target.end})}
	example.Source, example.Prefix = w.Frame(context, sentence)
	w.addFactors(&example.Source, context, current)
	return example, w.Fits(example)
}

// Fits reports whether an example is within the model's longest sequence.
func (w *Window) Fits(example models.Example) bool {
	return max(len(example.Source.Tokens), len(example.Prefix)+len(example.Target)) <= w.maxTokens
}
