package decode_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"docmt/context/align"
	"docmt/context/decode"
	"docmt/context/system"
	"docmt/internal/graph"
	"docmt/internal/testenv/tinymodel"
	"docmt/models"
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

func TestInspectShowsEachWayToTheContext(t *testing.T) {
	for _, c := range []struct {
		window  models.Window
		encoder models.ContextEncoder
		want    []string
	}{
		{models.Window{Source: 1, Target: 1}, models.Joined, nil},
		{models.Window{Source: 3, Target: 2}, models.Joined, []string{"h a > a b f", "b c d > a b f", "b c d > g"}},
		{models.Window{Source: 2, Target: 1}, models.Gated, []string{"h a > f"}},
		{models.Window{Source: 2, Target: 3}, models.Hierarchical, []string{"b c d > f", "b c d > c d e g"}},
	} {
		maps, err := newSystem(t, c.window, c.encoder, false).Inspect(t.Context(), twoPairs, system.Pair{Source: "h a", Target: "b c d"})
		require.NoError(t, err)
		var got []string
		for _, m := range maps {
			got = append(got, strings.Join(m.Rows, " ")+" > "+strings.Join(m.Columns, " "))
			for _, row := range m.Weights {
				assert.True(t, floats.Min(row) > 0 && floats.Sum(row) < 1, "%v is a part of a distribution", row)
			}
		}
		assert.Equal(t, append([]string{"b c d > h a"}, c.want...), got)
	}
}

func TestCoverageOnlyLowersScores(t *testing.T) {
	m := mixedMembers(t)[2]
	covered, err := decode.New(decode.Model{Transformer: m.Transformer, Tokenizer: m.Tokenizer, Beam: 2, Coverage: 5}, []graph.Device{tinymodel.Device(t)})
	require.NoError(t, err)
	defer covered.Close()
	passage, how := system.Passage{Context: twoPairs, Source: []string{"a b c d e f g h"}, Prefixes: []string{"b"}}, system.Search{NBest: 8}
	plain := map[string]float64{}
	for _, h := range translate(t, newEnsemble(t, m), passage, how)[0] {
		plain[h.Text] = h.Score
	}
	got := translate(t, covered, passage, how)[0]
	require.Len(t, got, len(plain))
	assert.Less(t, got[0].Score, plain[got[0].Text])
	for _, h := range got {
		assert.LessOrEqual(t, h.Score, plain[h.Text])
		assert.True(t, h.Unfinished || h.Score <= got[0].Score)
	}
	requireSentenceBySentence(t, covered, system.Search{})
}
