package decode_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/decode"
	"docmt/context/system"
	"docmt/internal/graph"
	"docmt/internal/testenv/tinymodel"
	"docmt/models"
)

func newSystem(t *testing.T, window models.Window, encoder models.ContextEncoder, noContext bool) *decode.System {
	t.Helper()
	tokenizer := tinymodel.Tokenizer(t)
	model := tinymodel.New(t, tinymodel.Config(tokenizer, window, encoder), tokenizer, nil)
	s, err := decode.New(decode.Model{Transformer: model, Tokenizer: tokenizer, NoContext: noContext, Beam: 2},
		[]graph.Device{tinymodel.Device(t), tinymodel.Device(t)})
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func sentences(count int) []string {
	random, words := rand.New(rand.NewPCG(1, 1)), strings.Fields(tinymodel.Words)
	texts := make([]string, count)
	for i := range texts {
		random.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
		texts[i] = strings.Join(words[:1+random.IntN(3)], " ")
	}
	return texts
}

func translate(t *testing.T, s system.System, passage system.Passage, how system.Search) []system.Translation {
	t.Helper()
	how.BanUnknown = true
	translations, err := s.Translate(t.Context(), []system.Passage{passage}, how)
	require.NoError(t, err)
	require.Len(t, translations[0], len(passage.Source))
	return translations[0]
}

func TestStrandsGiveWhatGoingSentenceBySentenceGives(t *testing.T) {
	for _, c := range []struct {
		window  models.Window
		encoder models.ContextEncoder
		how     system.Search
	}{
		{models.Window{Source: 2, Target: 1}, models.Gated, system.Search{}},
		{models.Window{Source: 2, Target: 2}, models.Joined, system.Search{}},
		{models.Window{Source: 2, Target: 2}, models.Hierarchical, system.Search{NBest: 2, Temperature: 0.7}},
		{models.Window{Source: 4, Target: 3}, models.Joined, system.Search{Beam: 1}},
		{models.Window{Source: 1, Target: 2}, models.Joined, system.Search{}},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) { requireSentenceBySentence(t, newSystem(t, c.window, c.encoder, false), c.how) })
	}
}

func requireSentenceBySentence(t *testing.T, s *decode.System, how system.Search) {
	t.Helper()
	source, context := sentences(60), []system.Pair{{Source: "a b", Target: "c"}}
	whole, usedContext := translate(t, s, system.Passage{Context: context, Source: source}, how), false
	for i, text := range source {
		one := translate(t, s, system.Passage{Context: context, Source: []string{text}}, how)[0]
		require.Equal(t, one, whole[i], "sentence %d", i)
		if context = append(context, system.Pair{Source: text, Target: one[0].Text}); one[0].Unfinished && s.TargetReach() > 0 {
			context = nil
		}
		usedContext = usedContext || one[0] != translate(t, s, system.Passage{Source: []string{text}}, how)[0][0]
	}
	assert.True(t, usedContext)
}

func TestNoContextEmptiesTheWindow(t *testing.T) {
	s, source := newSystem(t, models.Window{Source: 2, Target: 2}, models.Joined, true), sentences(5)
	for i, got := range translate(t, s, system.Passage{Source: source}, system.Search{}) {
		assert.Equal(t, translate(t, s, system.Passage{Source: source[i : i+1]}, system.Search{})[0], got)
	}
}

func TestScoresDependOnTheWindowAlone(t *testing.T) {
	s, candidates := newSystem(t, models.Window{Source: 2, Target: 2}, models.Joined, false), []string{"g h", "g", "g h"}
	near, far := system.Pair{Source: "a b", Target: "c d"}, system.Pair{Source: "h", Target: "h"}
	var items []system.Item
	for _, context := range [][]system.Pair{{near}, {far, near}, {{Source: "a b", Target: "d"}}, {{Source: "b", Target: "c d"}}, nil} {
		items = append(items, system.Item{Context: context, Source: "e f", Candidates: candidates})
	}
	scores, err := s.Score(t.Context(), slices.Repeat(items, 50))
	require.NoError(t, err)
	assert.Equal(t, slices.Repeat(scores[:len(items)], 50), scores)
	assert.Equal(t, scores[0][0], scores[0][2])
	assert.Equal(t, scores[0], scores[1])
	for _, other := range scores[2:len(items)] {
		assert.NotEqual(t, scores[0], other)
	}
}

func TestForcedPrefixAndNBest(t *testing.T) {
	s := newSystem(t, models.Window{Source: 1, Target: 1}, models.Joined, false)
	translation := translate(t, s, system.Passage{Source: []string{"a b"}, Prefixes: []string{"h g"}}, system.Search{NBest: 5})[0]
	assert.Len(t, translation, 5)
	for _, h := range translation {
		assert.True(t, strings.HasPrefix(h.Text, "h g"), h.Text)
	}
}

func TestLimits(t *testing.T) {
	s, long := newSystem(t, models.Window{Source: 2, Target: 2}, models.Joined, false), strings.Repeat("a ", 90)
	translate(t, s, system.Passage{Source: []string{long, long, "b"}}, system.Search{})
	_, err := s.Score(t.Context(), []system.Item{{Context: []system.Pair{{Source: "a", Target: long[:60]}}, Source: "a", Candidates: []string{long}}})
	require.NoError(t, err, "context gives way")

	_, err = s.Translate(t.Context(), []system.Passage{{Source: []string{long + long}}}, system.Search{})
	assert.Equal(t, &system.TooLongError{Source: long + long, Tokens: 180, Limit: 96}, err)
	assert.False(t, s.Fits(system.Pair{Source: "a", Target: long + long}))
	_, err = s.Translate(t.Context(), []system.Passage{{Source: []string{"a"}}}, system.Search{Beam: 1000})
	assert.ErrorContains(t, err, "from 1 to 256")
	s.Close()
	_, err = s.Translate(t.Context(), []system.Passage{{Source: []string{"a"}}}, system.Search{})
	assert.ErrorContains(t, err, "closed")
}

func TestConcurrentCalls(t *testing.T) {
	s, passage := newSystem(t, models.Window{Source: 2, Target: 2}, models.Joined, false), system.Passage{Source: sentences(12)}
	want := translate(t, s, passage, system.Search{})
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			got, err := s.Translate(t.Context(), []system.Passage{passage}, system.Search{BanUnknown: true})
			assert.NoError(t, err)
			assert.Equal(t, [][]system.Translation{want}, got)
		})
	}
	callers.Wait()
}
