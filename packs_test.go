package docmt

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/rerank"
	"docmt/models"
	"docmt/models/builtin"
	"docmt/models/catalog"
)

func TestPacksFillWhatIsLeftUnsaid(t *testing.T) {
	t.Setenv(catalog.CacheVariable, t.TempDir())
	base, err := models.OpenCheckpoint("models/train/testdata/t5")
	require.NoError(t, err)
	defer base.Close()
	checksum, err := base.Checksum()
	require.NoError(t, err)
	all, err := readPacks([]byte(`
languages:
  de: {lm: lm-de, weights: {pmi: 1}, repair: de}
adapters:
  - {pair: fr-de, base: other, adapter: wrong}
  - {pair: en-de, base: ` + checksum + `, adapter: context-en-de, weights: {pmi: 2}}
untrained: {weights: {names: 3}}
untuned: {pmi: 4}`))
	require.NoError(t, err)

	type parts struct {
		adapter, lm, repair string
		weights             rerank.Weights
	}
	for name, c := range map[string]struct {
		options Options
		want    parts
	}{
		"the default":             {Options{From: "en", To: "de-AT"}, parts{"context-en-de", "lm-de", "de", rerank.Weights{PMI: 2}}},
		"another base":            {Options{From: "fr", To: "de"}, parts{"", "lm-de", "de", rerank.Weights{PMI: 1}}},
		"another language":        {Options{From: "en", To: "fi"}, parts{weights: rerank.Weights{Names: 3}}},
		"no context":              {Options{From: "en", To: "de", Context: "none"}, parts{}},
		"a named model":           {Options{From: "en", To: "de", Model: "m"}, parts{}},
		"a named model with auto": {Options{From: "en", To: "de", Model: "m", Context: "Auto", Repair: "own"}, parts{"context-en-de", "lm-de", "own", rerank.Weights{PMI: 2}}},
		"an ensemble":             {Options{From: "en", To: "de", Model: "m", Ensemble: []string{"n"}, Context: "auto"}, parts{"", "lm-de", "de", rerank.Weights{PMI: 1}}},
		"a language model":        {Options{From: "en", To: "de", Model: "m", Reranking: Reranking{LM: "own"}}, parts{lm: "own", weights: rerank.Weights{PMI: 4}}},
	} {
		o, err := c.options.complete()
		require.NoError(t, err)
		require.NoError(t, all.fill(t.Context(), &o, base))
		assert.Equal(t, c.want, parts{o.Adapter, o.LM, o.Repair, o.Weights}, name)
	}
}

func TestPacksNameOnlyWeightsThatAreBuiltIn(t *testing.T) {
	all, err := builtInPacks()
	require.NoError(t, err)
	var ids []string
	for _, p := range all.Languages {
		assert.NoError(t, p.check())
		ids = append(ids, p.LM, p.Repair)
	}
	for _, adapter := range all.Adapters {
		ids = append(ids, adapter.Adapter)
	}
	for _, id := range ids {
		if id != "" {
			_, err := builtin.Find(id)
			assert.NoError(t, err)
		}
	}
}
