package dataset

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus"
	"docmt/corpus/sentence"
	"docmt/internal/testenv"
)

// TestSplitAccuracy joins neighbouring lines of a corpus that is aligned by sentence, and splits
// them again. Two pairs of one sentence each should come apart. A 2:1 pair beside a 1:2 pair has
// three sentences a side, and any cut in it is wrong.
func TestSplitAccuracy(t *testing.T) {
	options := Options{From: "en", To: "ru", KeepLines: true}
	var plain, crossed, plainCut, crossedCut float64
	path := testenv.Shared(t, "corpora/parallel/en-ru/fiction-chekhov.tsv.gz")
	_, err := findOne(t, path, options).Read(t.Context(), func(d corpus.Document) error {
		var last [2]int
		for i := range d.Source {
			shape := [2]int{len(sentence.Split(d.Source[i], "en")), len(sentence.Split(d.Target[i], "ru"))}
			pieces := func() float64 {
				var split corpus.Document
				appendPairs(&split, d.Source[i-1]+" "+d.Source[i], d.Target[i-1]+" "+d.Target[i], options.languages())
				return float64(min(len(split.Source)-1, 1))
			}
			switch [2][2]int{last, shape} {
			case [2][2]int{{1, 1}, {1, 1}}:
				plain, plainCut = plain+1, plainCut+pieces()
			case [2][2]int{{2, 1}, {1, 2}}, [2][2]int{{1, 2}, {2, 1}}:
				crossed, crossedCut = crossed+1, crossedCut+pieces()
			}
			last = shape
		}
		return nil
	})
	require.NoError(t, err)
	t.Logf("cut %.0f of %.0f plain joins and %.0f of %.0f crossed ones", plainCut, plain, crossedCut, crossed)
	assert.Greater(t, plainCut/plain, 0.9)
	assert.Less(t, crossedCut/crossed, 0.4)
}
