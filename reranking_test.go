package docmt

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/rerank"
	"docmt/eval/suite"
	"docmt/internal/testenv/toylanguage"
	"docmt/models/catalog"
	"docmt/models/train/recipe"
)

// trainToyLM trains a document language model on the made-up language alone.
func trainToyLM(t *testing.T) string {
	t.Helper()
	documents, _ := toylanguage.Documents()
	var text strings.Builder
	for _, d := range documents {
		text.WriteString(d[0].Target + "\n" + d[1].Target + "\n\n")
	}
	data := filepath.Join(t.TempDir(), "toy.txt")
	require.NoError(t, os.WriteFile(data, []byte(text.String()), 0o600))
	r, err := recipe.Load("document-lm", "to=eo", "data="+data, "vocabulary.method=word", "batch_tokens=256", "steps=300",
		"model={width: 32, heads: 2, feed_forward: 64, decoder_layers: 2, max_tokens: 64}")
	require.NoError(t, err)
	dir := t.TempDir()
	_, err = Train(t.Context(), TrainOptions{Recipe: r, Output: dir, Threads: 1})
	require.NoError(t, err)
	return dir
}

func TestRerankingMendsASentenceModelsPronouns(t *testing.T) {
	t.Setenv(catalog.CacheVariable, t.TempDir())
	model, _ := trainToy(t, "sentence", append(toylanguage.Settings(), "steps=400")...)
	options := Options{Model: model, Reranking: Reranking{LM: trainToyLM(t)}, Threads: 1}
	assert.Greater(t, rightByToySystem(t, options)[1], 0.95)

	plain := options
	plain.Context = "none"
	assert.InDelta(t, 1.0/3, rightByToySystem(t, plain)[1], 0.01)

	training, _ := toylanguage.Documents()
	suites, err := suite.Load(toySuite(t, training), "")
	require.NoError(t, err)
	tuned, results, err := Tune(t.Context(), TuneOptions{System: options, Suites: suites, Documents: []string{toylanguage.Write(t, training)}, Sentences: 101})
	require.NoError(t, err)
	assert.InDelta(t, 100.0/3, results[0].Base, 1)
	assert.Greater(t, results[0].Tuned, 95.0)
	assert.Equal(t, 101, results[1].Items)
	assert.Greater(t, results[1].Tuned, results[1].Base)
	assert.Greater(t, rightByToySystem(t, tuned)[1], 0.95)

	for want, wrong := range map[string]Options{
		"is a translation model": {Model: model, Reranking: Reranking{LM: model}},
		"is a language model":    {Model: model, Reranking: Reranking{Reverse: options.LM, Weights: rerank.Weights{Reverse: 1}}},
		"not an adapter":         {Model: model, Adapter: model},
	} {
		_, err := Open(t.Context(), wrong)
		assert.ErrorContains(t, err, want)
	}
}
