package metrics

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestPairwiseEqualsOneAtATime(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		m := ChrF{Words: rapid.Bool().Draw(r, "words")}
		texts := rapid.SliceOfN(rapid.StringMatching("[abя ]{0,12}"), 1, 4).Draw(r, "texts")
		for i, row := range m.Pairwise(texts) {
			for j, score := range row {
				assert.InDelta(r, Sentence(m, texts[i], texts[j]), score, 1e-9)
			}
		}
	})
}
