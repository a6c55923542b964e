package dataset

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
)

func TestAlignmentsFollowTheLines(t *testing.T) {
	for links, want := range map[string]string{
		"0-1 1-0\n\n\n0-0\n":             "[[{0 1} {1 0}]] [[] [{0 0}]] ",
		"\ufeff0-1  1-0\r\n\r\n\r\n0-0 ": "[[{0 1} {1 0}]] [[] [{0 0}]] ",
		"0-1\n\n0-0\n":                   "a.links ends after line 3",
		"0-1\n0-0\n0-0\n0-0\n":           "outside a pair of 0 and 0 words",
		"0-2\n\n\n\n":                    "the link 0-2, counted from 0, is outside a pair of 2 and 2 words between spaces (line 1 of a.tsv)",
		"0:1\n\n\n\n":                    `"0:1" is not a link`,
	} {
		files{"a.tsv": "Go. Run.\tLos. Lauf.\n\nYes\tJa\nNo\tNein\n", "a.links": links}.enter(t)
		corpora, err := Find(t.Context(), []string{"a.tsv"}, enDe.with(func(o *Options) { o.Alignments = "a.links" }))
		require.NoError(t, err)
		var got string
		if _, err = corpora[0].Read(t.Context(), func(d corpus.Document) error {
			got += fmt.Sprint(d.Alignments) + " "
			return nil
		}); err != nil {
			got = err.Error()
		}
		assert.Contains(t, got, want)
	}
}

func FuzzPharaoh(f *testing.F) {
	f.Add("0-0 2-1 -1-2 99999999999-0")
	f.Fuzz(func(t *testing.T, line string) {
		links, _ := parsePharaoh(line, 3, 2)
		for _, link := range links {
			assert.True(t, link.Source >= 0 && link.Source < 3 && link.Target >= 0 && link.Target < 2)
		}
	})
}
