package docmt

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/corpus/dataset/tokens"
	"docmt/corpus/factors"
	"docmt/corpus/subword"
	"docmt/models"
)

// designGuidedHead chooses the head that learns the alignments, if the data has any.
func (t *training) designGuidedHead(config *models.Config) error {
	if !t.HasAlignments() {
		return nil
	}
	layers := config.Decoder.Layers
	if t.Alignment.Layer > layers {
		return fmt.Errorf("%w: alignment.layer is %d, and the decoder has %d", ErrOption, t.Alignment.Layer, layers)
	}
	config.GuidedHead = &models.Head{Layer: cmp.Or(t.Alignment.Layer, layers) - 1}
	return nil
}

// loadLinks returns the links between each pair's tokens, or nil for a corpus with no alignments.
func (t *training) loadLinks(ctx context.Context, c *dataset.Corpus) (*tokens.Corpus, error) {
	if c.Options.Alignments == "" {
		return nil, nil
	}
	tokenizer := t.cacheTokenizer()
	tokenizer.Pair, tokenizer.Fingerprint = t.tokenLinks, tokenizer.Fingerprint+" links"
	return tokens.Load(ctx, t.folder.Path("tokens"), c, tokenizer)
}

// tokenLinks links every token of a word to every token of those that it is aligned with. It
// returns the two ends of the links.
func (t *training) tokenLinks(d corpus.Document, i int) (from, to []int32) {
	sources := wordStarts(t.tokenizer.Source, factors.Blank(d.Source[i], t.SourceFactors))
	targets := wordStarts(t.tokenizer.Target, d.Target[i])
	for _, link := range d.Alignments[i] {
		for source := sources[link.Source]; source < sources[link.Source+1]; source++ {
			for target := targets[link.Target]; target < targets[link.Target+1]; target++ {
				from, to = append(from, source), append(to, target)
			}
		}
	}
	return from, to
}

// wordStarts returns the index of the first token of each word, and then the number of tokens.
func wordStarts(vocabulary *subword.Vocabulary, text string) []int32 {
	starts := []int32{0}
	for word := range strings.FieldsSeq(text) {
		starts = append(starts, starts[len(starts)-1]+int32(len(vocabulary.Encode(word))))
	}
	return starts
}

// addLinks places a pair's links in its example, whose source ends with that many of the pair's tokens.
func addLinks(example *models.Example, ends tokens.Sentence, sourceTokens int) {
	first := int32(len(example.Source.Tokens) - 1 - sourceTokens)
	for i, source := range ends.Source {
		// A tokenizer may drop a control character that Go takes for a space, and so join two words.
		if int(source) < sourceTokens && int(ends.Target[i]) < len(example.Target) {
			example.Links = append(example.Links, corpus.Link{Source: first + source, Target: ends.Target[i]})
		}
	}
	slices.SortStableFunc(example.Links, func(a, b corpus.Link) int { return int(a.Target - b.Target) })
}
