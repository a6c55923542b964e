package docmt

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/align"
	"docmt/context/system"
	"docmt/internal/testenv/toylanguage"
	"docmt/models"
	"docmt/models/catalog"
)

func writeTemporary(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func openToy(t *testing.T, model string, raw bool) *Translator {
	t.Helper()
	translator, err := Open(t.Context(), Options{Model: model, Raw: raw, Threads: 1})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, translator.Close()) })
	return translator
}

func TestOnlyItsFactorTellsWhatAWordMeans(t *testing.T) {
	t.Setenv(catalog.CacheVariable, t.TempDir())
	const verb, noun = "we|P saw|V .|S", "we|P saw|N .|S"
	data := "data=" + writeTemporary(t, "factors.tsv", strings.Repeat(verb+"\tni vidis .\n"+noun+"\tni segilo .\n\n"+noun+"\tni segilo .\n"+verb+"\tni vidis .\n\n", 20))
	base, _ := trainToy(t, "sentence", append(toylanguage.Settings(), "steps=1", "data="+writeTemporary(t, "plain.tsv", "we saw .\tni vidis segilo .\n"))...)
	for name, start := range map[string][]string{"gated-context": toylanguage.Settings(), "concat-2to1": {"base=" + base, "adapter.rank=4", "batch_tokens=128"}} {
		model, _ := trainToy(t, name, append(start, data, "source_factors=1", "steps=120", "optimizer.learning_rate=0.005")...)
		translator := openToy(t, model, true)
		translations, err := translator.Translate(t.Context(), []system.Passage{{Source: []string{verb, noun}}}, system.Search{})
		require.NoError(t, err)
		assert.Equal(t, []string{"ni vidis .", "ni segilo ."}, []string{translations[0][0][0].Text, translations[0][1][0].Text}, name)

		guarded := openToy(t, model, false)
		scores, err := guarded.Score(t.Context(), []system.Item{{Source: verb, Candidates: []string{"ni vidis ."}}, {Source: noun, Candidates: []string{"ni vidis ."}}})
		require.NoError(t, err)
		assert.Greater(t, scores[0][0], scores[1][0]+0.5, name)

		_, err = guarded.TranslateString(t.Context(), verb)
		assert.ErrorContains(t, err, "only with --raw")
		_, err = translator.TranslateString(t.Context(), "we|P saw")
		assert.ErrorContains(t, err, `"saw" in "we|P saw" is not of the form word|FACTOR`)
	}
}

// The links are the mirror image of those that translating needs, so only guidance can teach them.
func TestAGuidedHeadLearnsTheLinksThatItIsGiven(t *testing.T) {
	t.Setenv(catalog.CacheVariable, t.TempDir())
	random, words := rand.New(rand.NewPCG(1, 1)), strings.Fields("ab cd ef gh")
	var text, links strings.Builder
	for range 200 {
		for range 2 {
			random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
			fmt.Fprintf(&text, "%s\t%s\n", strings.Join(words[:3], " "), strings.ToUpper(strings.Join(words[:3], " ")))
			links.WriteString("0-2 1-1 2-0\n")
		}
		text.WriteString("\n")
		links.WriteString("\n")
	}
	data := fmt.Sprintf("data=[{path: %q, alignments: %q}]", writeTemporary(t, "a.tsv", text.String()), writeTemporary(t, "a.links", links.String()))
	model, _ := trainToy(t, "concat-2to2", append(toylanguage.Settings(), data, "vocabulary.method=character", "steps=150",
		"optimizer.learning_rate=0.005", "alignment.weight=1")...)
	pair := system.Pair{Source: "gh ab ef", Target: "GH AB EF"}
	found, err := openToy(t, model, true).Align(t.Context(), []system.Pair{pair})
	require.NoError(t, err)
	assert.Equal(t, "0-2 1-1 2-0", align.Pharaoh(pair, found[0]))
}

func TestDomainAdaptationKeepsTheWindowOfItsBase(t *testing.T) {
	base, _ := trainToy(t, "gated-context", append(toylanguage.Settings(), "steps=1")...)
	dir, _ := trainToy(t, "domain", "base="+base, "steps=1")
	adapted, err := models.OpenCheckpoint(dir)
	require.NoError(t, err)
	defer adapted.Close()
	assert.Equal(t, models.Window{Source: 2, Target: 1}, adapted.Config.Window)
	assert.Equal(t, models.Gated, adapted.Config.ContextEncoder)
}
