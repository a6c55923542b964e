package subword

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func learn(tb testing.TB, options LearnOptions, lines ...string) *Tokenizer {
	tb.Helper()
	learner, err := NewLearner(options)
	require.NoError(tb, err)
	for _, line := range lines {
		learner.Add(line)
	}
	tokenizer, err := learner.Learn(tb.Context())
	require.NoError(tb, err)
	return tokenizer
}

func learnStory(tb testing.TB, method Method) *Tokenizer {
	tb.Helper()
	return learn(tb, LearnOptions{Method: method, Size: 200, Reserved: []string{Separator, ">>fra<<"}}, story(tb)...)
}

func spell(v *Vocabulary, text string) string {
	var pieces []string
	for _, id := range v.Encode(text) {
		pieces = append(pieces, v.Piece(id))
	}
	return strings.Join(pieces, " ")
}

func TestLearnMethods(t *testing.T) {
	for method, want := range map[Method]string{
		BPE:        "▁low ▁low e r . ▁ <unk>",
		Words:      "▁low ▁lower. <unk>",
		Characters: "▁ l o w ▁ l o w e r . ▁ <unk>",
	} {
		v := learn(t, LearnOptions{Method: method, Size: 50}, "low low. low.", "lower.").Source
		assert.Equal(t, want, spell(v, "low lower. ж"), method)
	}
}

func TestLearntLayout(t *testing.T) {
	tokenizer := learnStory(t, BPE)
	v := tokenizer.Target
	assert.Equal(t, 200, v.Size())
	assert.Equal(t, []int32{0, 1, 199}, []int32{v.EOS(), v.Unknown(), v.Pad()})
	assert.Equal(t, []int32{2, 3, 199}, v.Specials())
	assert.Equal(t, []int32{3}, v.Encode(">>fra<<"))
	assert.Equal(t, tokenizer.files, learnStory(t, BPE).files, "learning is deterministic")
	for _, line := range story(t) {
		assert.Equal(t, line, v.Decode(v.Encode(line), "?"))
	}
}

func TestLearnerRefuses(t *testing.T) {
	for want, options := range map[string]LearnOptions{
		`unknown vocabulary method "x"`: {Method: "x", Size: 100},
		"size 4 is outside 5":           {Size: 4, Reserved: []string{Separator}},
		"reserved twice":                {Size: 100, Reserved: []string{padText}},
	} {
		_, err := NewLearner(options)
		assert.ErrorContains(t, err, want)
	}

	learner, err := NewLearner(LearnOptions{Size: 100})
	require.NoError(t, err)
	learner.Add(" \t")
	_, err = learner.Learn(t.Context())
	assert.ErrorContains(t, err, "no text")

	learner.Add("some text")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = learner.Learn(cancelled)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestLargeAlphabetLeavesRoomForMerges(t *testing.T) {
	characters := []tally{{"a", 1_000_000}, {"b", 1_000_000}, {"c", 1_000_000}, {"d", 1}, {"e", 1}}
	assert.Len(t, chooseAlphabet(characters, 10), 5)
	assert.Len(t, chooseAlphabet(characters, 5), 3)
	assert.Len(t, chooseAlphabet(characters, 2), 2)
}

func TestCounterForgetsOnlyRareTexts(t *testing.T) {
	c := newCounter(10)
	for i := range 1000 {
		c.add([]byte("the"))
		c.add([]byte(strconv.Itoa(i)))
		require.LessOrEqual(t, len(c.counts), 10)
	}
	assert.Equal(t, tally{"the", 1000}, c.ranked()[0])
}

// plainMerges learns merges by counting all pairs afresh for each one.
func plainMerges(units []tally, alphabet []string) []string {
	symbols := slices.Clone(alphabet)
	words := make([][]string, len(units))
	for i, unit := range units {
		words[i] = strings.Split(unit.text, "")
	}
	for {
		counts, best := map[pair]int64{}, candidate{}
		for i, w := range words {
			for j := 1; j < len(w); j++ {
				p := pair{int32(slices.Index(symbols, w[j-1])), int32(slices.Index(symbols, w[j]))}
				counts[p] += units[i].count
				if c := (candidate{p, counts[p]}); p.left >= 0 && p.right >= 0 && c.Before(best) {
					best = c
				}
			}
		}
		if best.count < minMergeCount {
			return symbols[len(alphabet):]
		}
		left, right := symbols[best.left], symbols[best.right]
		if !slices.Contains(symbols, left+right) {
			symbols = append(symbols, left+right)
		}
		for i := range words {
			words[i] = plainMerge(words[i], left, right)
		}
	}
}

func plainMerge(w []string, left, right string) []string {
	for j := 1; j < len(w); j++ {
		if w[j-1] == left && w[j] == right {
			w = slices.Replace(w, j-1, j+1, left+right)
		}
	}
	return w
}

func TestMergesMatchThePlainAlgorithm(t *testing.T) {
	unit := rapid.Custom(func(t *rapid.T) tally {
		return tally{rapid.StringMatching(`[aabéx]{1,12}`).Draw(t, "text"), rapid.Int64Range(1, 4).Draw(t, "count")}
	})
	alphabet := []string{"a", "b", "é"}
	rapid.Check(t, func(t *rapid.T) {
		units := rapid.SliceOfN(unit, 1, 20).Draw(t, "units")
		merges, err := learnMerges(context.Background(), units, alphabet, 1000)
		require.NoError(t, err)
		require.Equal(t, plainMerges(units, alphabet), merges)
	})
}
