package docmt

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/system"
	"docmt/internal/testenv/toylanguage"
	"docmt/models"
	"docmt/models/catalog"
	"docmt/models/train"
	"docmt/models/train/recipe"
)

// trainToy trains on the made-up language, and returns the model's folder.
func trainToy(t *testing.T, name string, settings ...string) (string, train.Result) {
	t.Helper()
	documents, _ := toylanguage.Documents()
	r, err := recipe.Load(name, slices.Concat([]string{"from=en", "to=eo", "dropout=0", "valid.allow_overlap=true", "data=" + toylanguage.Write(t, documents)}, settings)...)
	require.NoError(t, err)
	dir := t.TempDir()
	result, err := Train(t.Context(), TrainOptions{Recipe: r, Output: dir, Threads: 1})
	require.NoError(t, err)
	return dir, result
}

func translateToy(t *testing.T, model string) [2]float64 {
	t.Helper()
	return rightByToySystem(t, Options{Model: model, Raw: true, Threads: 1})
}

// rightByToySystem returns the share of held-out documents whose first, and whose second, sentence is right.
func rightByToySystem(t *testing.T, options Options) (right [2]float64) {
	t.Helper()
	translator, err := Open(t.Context(), options)
	require.NoError(t, err)
	defer func() { assert.NoError(t, translator.Close()) }()
	_, documents := toylanguage.Documents()
	var passages []system.Passage
	for _, d := range documents {
		passages = append(passages, system.Passage{Source: []string{d[0].Source, d[1].Source}})
	}
	translations, err := translator.Translate(t.Context(), passages, system.Search{})
	require.NoError(t, err)
	for i, d := range documents {
		for sentence, pair := range d {
			if translations[i][sentence][0].Text == pair.Target {
				right[sentence] += 1 / float64(len(documents))
			}
		}
	}
	t.Logf("right: %.3f", right)
	return right
}

func toySuite(t *testing.T, documents []toylanguage.Document) string {
	t.Helper()
	var lines strings.Builder
	for _, d := range documents {
		right, rest, _ := strings.Cut(d[1].Target, " ")
		var wrong []string
		for _, pronoun := range toylanguage.Pronouns {
			if pronoun != right {
				wrong = append(wrong, pronoun+" "+rest)
			}
		}
		require.NoError(t, json.NewEncoder(&lines).Encode(map[string]any{
			"context": []map[string]string{{"source": d[0].Source, "target": d[0].Target}}, "source": d[1].Source, "correct": d[1].Target, "wrong": wrong,
		}))
	}
	path := filepath.Join(t.TempDir(), "pronouns.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(lines.String()), 0o600))
	return path
}

func TestOnlyContextModelsLearnThePronoun(t *testing.T) {
	t.Setenv(catalog.CacheVariable, t.TempDir())
	for _, name := range slices.DeleteFunc(recipe.Names(), func(name string) bool { return name == "document-lm" || name == "domain" }) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model, _ := trainToy(t, name, append(toylanguage.Settings(), "steps=500")...)
			right := translateToy(t, model)
			assert.Greater(t, right[0], 0.95)
			if name == "sentence" {
				assert.InDelta(t, 1.0/3, right[1], 1e-9)
			} else {
				assert.Greater(t, right[1], 0.95)
			}
		})
	}
}

func TestFineTuningTeachesASentenceModelThePronoun(t *testing.T) {
	t.Setenv(catalog.CacheVariable, t.TempDir())
	base, _ := trainToy(t, "sentence", append(toylanguage.Settings(), "steps=400")...)
	_, heldOut := toylanguage.Documents()
	for name, rank := range map[string]string{"concat-2to2": "8", "gated-context": "0"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model, result := trainToy(t, name, "base="+base, "adapter.rank="+rank, "steps=400", "batch_tokens=256", "optimizer.learning_rate=0.002",
				"valid.data="+toylanguage.Write(t, heldOut), "valid.suites="+toySuite(t, heldOut))
			assert.Less(t, result.Scores["loss"], 0.3)
			assert.Greater(t, result.Scores["bleu"], 95.0)
			assert.Greater(t, result.Scores["pronouns"], 95.0)
			assert.Greater(t, translateToy(t, model)[1], 0.95)
		})
	}
}

func TestFineTuningAddsMissingLetters(t *testing.T) {
	data := filepath.Join(t.TempDir(), "letters.tsv")
	require.NoError(t, os.WriteFile(data, []byte(strings.Repeat("The door.\tThe ß.\nThe lamp.\tThe ж.\n\n", 20)+"A door.\tA ø.\n"), 0o600))
	dir, _ := trainToy(t, "concat-2to1", "base=models/train/testdata/t5", "data="+data, "steps=1", "subword_dropout=0.1")
	model, err := models.OpenCheckpoint(dir)
	require.NoError(t, err)
	defer model.Close()
	assert.True(t, model.Tokenizer.Target.Covers("ßж"))
	assert.False(t, model.Tokenizer.Target.Covers("ø"), "it is too rare")
}
