// Package guard keeps a translation system from losing or inventing text.
//
// It hides from the model what the model would mangle, checks what comes back, decodes the
// failures again another way, and puts the hidden text back. Ordinary sentences reach the model
// unchanged, in one call.
package guard

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/text/language"

	"docmt/context/system"
	"docmt/corpus/subword"
	"docmt/models"
)

// Model describes the model behind the guarded system.
type Model struct {
	Tokenizer *subword.Tokenizer
	// MaxTokens is the length of the longest source sentence to send. Zero means no limit.
	MaxTokens int
	// From and To are language codes, such as "en" and "de", or empty if they are not known.
	From, To string
}

// New returns inner with guards on Translate. Score is inner's own.
//
// Hypotheses that fail a check are left out, so an n-best list may be shorter than asked for.
func New(inner system.System, model Model) system.System {
	return &guard{
		System:    inner,
		source:    newSide(model.Tokenizer.Source, model.From),
		target:    newSide(model.Tokenizer.Target, model.To),
		maxTokens: model.MaxTokens,
	}
}

type guard struct {
	system.System
	source, target side
	maxTokens      int
}

// vocabulary is what the guards ask of a subword.Vocabulary.
type vocabulary interface {
	Encode(text string) []int32
	Covers(text string) bool
	LogProb(text string) float64
}

// side is the language that a model reads, or the one that it writes.
type side struct {
	vocabulary
	language   language.Tag
	latin      bool
	readsTasks bool
	spellings  []spelling
	numbers    numberStyle
}

func newSide(v vocabulary, code string) side {
	tag := language.Make(code)
	base, _, _ := tag.Raw() // Base and Script would take no code for English
	script, _ := tag.Script()
	return side{
		vocabulary: v,
		language:   tag,
		latin:      !tag.IsRoot() && script.String() == "Latn",
		readsTasks: slices.Contains(taskLanguages, base.String()),
		spellings:  spellings[base.String()],
		numbers:    numberStyleOf(tag),
	}
}

// likeliest returns the first of the candidates that the vocabulary scores best.
func (s side) likeliest(candidates ...string) string {
	best := candidates[0]
	for _, candidate := range candidates[1:] {
		if s.LogProb(candidate) > s.LogProb(best) {
			best = candidate
		}
	}
	return best
}

func (g *guard) Signature() string { return g.System.Signature() + "|guards:on" }

func (g *guard) Translate(ctx context.Context, passages []system.Passage, search system.Search) ([][]system.Translation, error) {
	search.MarkUnknown = true
	sentences := make([][]*job, len(passages))
	runs := make([]run, len(passages))
	for i, passage := range passages {
		if n := len(passage.Prefixes); n > 0 && n != len(passage.Source) {
			return nil, fmt.Errorf("passage %d has %d prefixes for %d sentences", i+1, n, len(passage.Source))
		}
		runs[i].context = g.prepareContext(passage.Context)
		for k, source := range passage.Source {
			prefix := ""
			if len(passage.Prefixes) > 0 {
				prefix = passage.Prefixes[k]
			}
			sentence := &job{source: source, prefix: prefix}
			sentences[i] = append(sentences[i], sentence)
			runs[i].jobs = append(runs[i].jobs, g.fit(sentence)...)
		}
	}
	if err := g.settle(ctx, runs, search); err != nil {
		return nil, err
	}
	results := make([][]system.Translation, len(passages))
	for i := range passages {
		results[i] = make([]system.Translation, len(sentences[i]))
		for k, sentence := range sentences[i] {
			results[i][k] = resize(g.finish(ctx, sentence), search)
		}
	}
	return results, nil
}

// prepareContext writes earlier sentences as the model saw and wrote them. A pair that the model
// could not have seen whole is left out, and so are those too old for any window.
func (g *guard) prepareContext(pairs []system.Pair) []system.Pair {
	var prepared []system.Pair
	for _, pair := range pairs[max(0, len(pairs)-2*models.MaxWindow):] {
		d := g.prepare(pair.Source, "", style{})
		if d.text == "" || g.tooLong(d.text) {
			continue
		}
		target := d.mask(pair.Target)
		if d.capitals {
			target = g.target.recase(target, true, true)
		}
		prepared = append(prepared, system.Pair{Source: d.text, Target: target})
	}
	return prepared
}

// resize cuts a translation to the number of hypotheses asked for. Sound samples are repeated in
// place of those left out, since whoever samples counts on their number.
func resize(translation system.Translation, search system.Search) system.Translation {
	for i := 0; search.Temperature > 0 && len(translation) < search.NBest; i++ {
		translation = append(translation, translation[i])
	}
	return translation[:min(len(translation), max(search.NBest, 1))]
}
