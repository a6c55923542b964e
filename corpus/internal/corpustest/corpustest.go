// Package corpustest makes small corpora for tests, from a short notation: documents are separated
// by " / ", sentences by "|", and a translation follows "=".
package corpustest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/corpus/dataset"
)

// Corpora saves each text as a corpus, in English or from English to German.
func Corpora(tb testing.TB, texts ...string) []*dataset.Corpus {
	tb.Helper()
	var corpora []*dataset.Corpus
	for _, text := range texts {
		options, path := dataset.Options{From: "en", KeepLines: true}, filepath.Join(tb.TempDir(), "text")
		if strings.Contains(text, "=") {
			options.To = "de"
		}
		saved := strings.NewReplacer(" / ", "\n\n", "|", "\n", "=", "\t").Replace(text)
		require.NoError(tb, os.WriteFile(path, []byte(saved), 0o600))
		found, err := dataset.Find(tb.Context(), []string{path}, options)
		require.NoError(tb, err)
		corpora = append(corpora, found...)
	}
	return corpora
}

// Documents gathers documents.
type Documents []corpus.Document

// Parse returns the documents that the notation describes.
func Parse(tb testing.TB, text string) (documents Documents) {
	tb.Helper()
	_, err := Corpora(tb, text)[0].Read(tb.Context(), documents.Add)
	require.NoError(tb, err)
	return documents
}

// Add appends a document.
func (all *Documents) Add(d corpus.Document) error {
	*all = append(*all, d)
	return nil
}

func (all Documents) String() string {
	texts := make([]string, len(all))
	for n, d := range all {
		sentences := slices.Clone(d.Source)
		for i, target := range d.Target {
			sentences[i] += "=" + target
		}
		texts[n] = strings.Join(sentences, "|")
	}
	return strings.Join(texts, " / ")
}
