package dataset

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/corpus"
)

func listed(documents ...corpus.Document) Documents {
	return func(add func(corpus.Document) error) error {
		for _, d := range documents {
			if err := add(d); err != nil {
				return err
			}
		}
		return nil
	}
}

func TestWrittenCorporaReadBack(t *testing.T) {
	t.Chdir(t.TempDir())
	sentence := rapid.SampledFrom([]string{"a", "b c", "source", "de", `"quoted"`, `"say ""hi"""`, `""`, "да"})
	rapid.Check(t, func(r *rapid.T) {
		name := rapid.SampledFrom([]string{"x.tsv", "x.de-en.tsv.gz", "mono.txt", "mono.en.gz"}).Draw(r, "name")
		options := Options{From: "en", KeepLines: true}
		if strings.HasPrefix(name, "x") {
			options.To = "de"
		}
		want := make([]corpus.Document, rapid.IntRange(1, 3).Draw(r, "documents"))
		for i := range want {
			want[i].Source = rapid.SliceOfN(sentence, 1, 3).Draw(r, "source")
			if n := len(want[i].Source); options.To != "" {
				want[i].Target = rapid.SliceOfN(sentence, n, n).Draw(r, "target")
			}
		}
		require.NoError(r, Write(name, options.From, options.To, listed(want...)))
		found, err := Find(t.Context(), []string{name}, options)
		require.NoError(r, err)
		var got []corpus.Document
		_, err = found[0].Read(t.Context(), func(d corpus.Document) error {
			got = append(got, corpus.Document{Source: d.Source, Target: d.Target})
			return nil
		})
		require.NoError(r, err)
		require.Equal(r, want, got)
	})
}

func TestWriteBreaksADocumentAtABlankSide(t *testing.T) {
	var out strings.Builder
	d := corpus.Document{Source: []string{"a\tb", "c", "d\ne"}, Target: []string{"A", " ", "D"}}
	require.NoError(t, WriteTo(&out, "en", "de", listed(d)))
	assert.Equal(t, "en\tde\na b\tA\n\nd e\tD\n", out.String())
}

func TestFailedWriteLeavesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	broken := func(func(corpus.Document) error) error { return errors.New("no luck") }
	assert.ErrorContains(t, Write("x.tsv.gz", "en", "de", broken), "no luck")
	assert.ErrorContains(t, Write("x.tsv", "en", "de", listed(corpus.Document{Source: []string{"a"}})), "does not fit")
	assert.ErrorContains(t, Write("x.de", "en", "de", listed()), "end the name in .tsv")
	assert.ErrorContains(t, Write("x.jsonl", "en", "", listed()), "end the name in .txt")
	left, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Empty(t, left)
}
