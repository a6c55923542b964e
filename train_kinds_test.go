package docmt

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus/subword"
	"docmt/internal/testenv/toylanguage"
	"docmt/models"
	"docmt/models/catalog"
	"docmt/models/train/recipe"
)

func TestOneSmallModelTranslatesBothWaysInInt8(t *testing.T) {
	t.Setenv(catalog.CacheVariable, t.TempDir())
	dir, _ := trainToy(t, "sentence", append(toylanguage.Settings(), "steps=300", "reverse=0.5", "model.positions=relative",
		"optimizer.method=muon", "optimizer.learning_rate=0.008")...)
	trained, err := models.OpenCheckpoint(dir)
	require.NoError(t, err)
	defer trained.Close()
	small := filepath.Join(t.TempDir(), "small")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "repair.json"), []byte("{}"), 0o600))
	require.NoError(t, trained.Quantize(small))
	assert.FileExists(t, filepath.Join(small, "repair.json"))

	const english, toy = "The old lamp falls .", "Ze lampo oldi fallsa ."
	for _, c := range []struct{ from, source, want string }{{"en", english, toy}, {"eo", toy, english}, {"", english, toy}} {
		translator, err := Open(t.Context(), Options{Model: small, From: c.from, Raw: true, Threads: 1})
		require.NoError(t, err)
		got, err := translator.TranslateString(t.Context(), c.source)
		require.NoError(t, err)
		assert.Equal(t, c.want, got)
		require.NoError(t, translator.Close())
	}
	_, err = Open(t.Context(), Options{Model: small, From: "de"})
	assert.ErrorContains(t, err, "only between en and eo")
}

func TestFocusWeighsWholeWords(t *testing.T) {
	learner, err := subword.NewLearner(subword.LearnOptions{Method: subword.Characters, Size: 32})
	require.NoError(t, err)
	learner.Add("ab cd, AB")
	tokenizer, err := learner.Learn(t.Context())
	require.NoError(t, err)
	vocabulary := tokenizer.Target
	f := newFocus(recipe.Focus{Words: []string{"AB"}, Loss: 3}, vocabulary)
	for text, want := range map[string]bool{"c Ab, d": true, "c abd": false, "cab": false} {
		example := models.Example{Prefix: vocabulary.Encode("ab"), Target: vocabulary.Encode(text)}
		assert.Equal(t, want, f.weigh(&example), text)
		assert.InDelta(t, 3, example.Weights[len(example.Prefix)-1], 0)
		assert.InDelta(t, 1, example.Weights[len(example.Weights)-1], 0)
	}
}
