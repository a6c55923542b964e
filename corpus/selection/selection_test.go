package selection

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus/dataset"
	"docmt/corpus/internal/corpustest"
	"docmt/internal/testenv"
)

func TestTheBestDocumentsAreKeptWholeAndInOrder(t *testing.T) {
	const (
		sample = "take one tablet daily=eine Tablette täglich|the dose is one tablet=die Dosis ist eine Tablette"
		both   = "take the dose=die Dosis nehmen|one tablet=eine Tablette"
		source = "one tablet daily=Tor für Bayern|take one=Abseits"
		target = "goal for Leeds=eine Tablette täglich|offside=die Dosis"
		pool   = source + " / rain again=wieder Regen|so cold=so kalt / " + both + " / " + target
	)
	for _, test := range []struct {
		options      Options
		sample, want string
	}{
		{Options{Method: Perplexity, Side: Both, Share: 0.1}, sample, both},
		{Options{Method: Perplexity, Side: Source, Share: 0.5}, sample, source + " / " + both},
		{Options{Method: MooreLewis, Side: Target, Share: 0.5}, sample, both + " / " + target},
		{Options{Method: MooreLewis, Side: Target, Share: 0.5}, "eine Tablette täglich|die Dosis", both + " / " + target},
		{Options{Method: MooreLewis, Side: Both, Share: 1}, sample, pool},
	} {
		var kept corpustest.Documents
		_, err := Corpora(t.Context(), corpustest.Corpora(t, pool), corpustest.Corpora(t, test.sample), test.options, kept.Add)
		require.NoError(t, err)
		assert.Equal(t, test.want, kept.String(), test.options)
	}
}

func TestBadOptions(t *testing.T) {
	for want, options := range map[string]Options{
		`unknown --method "best"`: {Method: "best"},
		`unknown --side "left"`:   {Method: Perplexity, Side: "left"},
		"at most 1":               {Method: Perplexity, Side: Both, Share: 20},
		"sample is monolingual":   {Method: Perplexity, Side: Both, Share: 1},
	} {
		_, err := Corpora(t.Context(), corpustest.Corpora(t, "a=x"), corpustest.Corpora(t, "a"), options, nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestCaptionsAreToldFromEverydaySentences(t *testing.T) {
	find := func(path string) []*dataset.Corpus {
		found, err := dataset.Find(t.Context(), []string{testenv.Shared(t, "corpora") + "/" + path}, dataset.Options{From: "en", To: "de"})
		require.NoError(t, err)
		return found
	}
	pool := append(find("multi30k/test2016"), find("sentences/en-de/tatoeba.tsv.gz")...)
	var kept corpustest.Documents
	reports, err := Corpora(t.Context(), pool, find("multi30k/val"), Options{Method: MooreLewis, Side: Both, Share: 0.053}, kept.Add)
	require.NoError(t, err)
	assert.Greater(t, reports[0].Kept, 5*reports[1].Kept, "captions are 1 in 19 of the pool")
}
