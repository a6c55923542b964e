package tokens

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/corpus/subword"
	"docmt/internal/testenv"
)

// repeated joins copies of a folder's files into one, as gzip allows.
func repeated(b *testing.B, folder string, copies int) *dataset.Corpus {
	b.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*.tsv.gz"))
	require.NoError(b, err)
	file, err := os.Create(filepath.Join(b.TempDir(), "all.tsv.gz"))
	require.NoError(b, err)
	for i := range copies * len(paths) {
		data, err := os.ReadFile(paths[i%len(paths)])
		require.NoError(b, err)
		_, err = file.Write(data)
		require.NoError(b, err)
	}
	require.NoError(b, file.Close())
	corpora, err := dataset.Find(b.Context(), []string{file.Name()}, dataset.Options{From: "en", To: "ru"})
	require.NoError(b, err)
	return corpora[0]
}

// learn makes a joint vocabulary of 8,000 pieces.
func learn(b *testing.B, path string) Tokenizer {
	b.Helper()
	learner, err := subword.NewLearner(subword.LearnOptions{Method: subword.BPE, Size: 8000})
	require.NoError(b, err)
	lines, err := corpus.ReadLines(path, "")
	require.NoError(b, err)
	for _, line := range lines {
		learner.Add(line)
	}
	learnt, err := learner.Learn(b.Context())
	require.NoError(b, err)
	return Tokenizer{Source: learnt.Source, Target: learnt.Target, Fingerprint: learnt.Fingerprint()}
}

// BenchmarkLoad tokenises the English-Russian documents, and then opens the result.
func BenchmarkLoad(b *testing.B) {
	tokenizer := learn(b, testenv.Shared(b, "corpora/parallel/en-ru/wmt-news.tsv.gz"))
	for _, copies := range []int{1, 10} {
		b.Run(fmt.Sprintf("copies=%d", copies), func(b *testing.B) {
			f := fixture{text: repeated(b, testenv.Shared(b, "corpora/parallel/en-ru"), copies), tokenizer: tokenizer}
			f.cache = b.TempDir()
			b.Run("first", func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, os.RemoveAll(f.cache))
					f.use(b, func(tokens *Corpus) { b.ReportMetric(float64(len(tokens.mapped))/1e6, "cache-MB") })
				}
			})
			b.Run("again", func(b *testing.B) {
				for b.Loop() {
					f.use(b, nil)
				}
			})
		})
	}
}
