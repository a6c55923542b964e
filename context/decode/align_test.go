package decode_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"docmt/context/align"
	"docmt/context/system"
)

// The tiny models take 96 tokens, so the longer texts are aligned in parts.
func TestEveryTargetWordHasOneLink(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		piece := rapid.SampledFrom([]string{"a ", "b ", "c", ", ", "é", " ", "\u200b", "中", "\xff"})
		return strings.Repeat(strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "pieces"), ""), rapid.SampledFrom([]int{1, 1, 1, 40}).Draw(t, "times"))
	})
	for _, m := range mixedMembers(t) {
		s := newEnsemble(t, m)
		rapid.Check(t, func(t *rapid.T) {
			pair := system.Pair{Source: text.Draw(t, "source"), Target: text.Draw(t, "target")}
			links, err := s.Align(t.Context(), []system.Pair{pair})
			require.NoError(t, err)
			if len(m.Tokenizer.Source.Encode(pair.Source)) == 0 || len(m.Tokenizer.Target.Encode(pair.Target)) == 0 {
				require.Empty(t, links[0])
				return
			}
			sourceWords := map[system.Range]bool{}
			for _, word := range align.Words(pair.Source) {
				sourceWords[word] = true
			}
			var linked []system.Range
			for _, link := range links[0] {
				linked = append(linked, link.Target)
				require.True(t, sourceWords[link.Source] && link.Weight >= 0 && link.Weight <= 1, "%+v", link)
			}
			require.Equal(t, align.Words(pair.Target), linked)
		})
	}
}

func TestLinksDoNotDependOnTheBatch(t *testing.T) {
	s, texts := newEnsemble(t, mixedMembers(t)...), sentences(400)
	pairs := make([]system.Pair, len(texts)-1)
	for i := range pairs {
		pairs[i] = system.Pair{Source: texts[i], Target: texts[i+1]}
	}
	together, err := s.Align(t.Context(), pairs)
	require.NoError(t, err)
	last, err := s.Align(t.Context(), pairs[390:])
	require.NoError(t, err)
	assert.Equal(t, together[390:], last)
}
