package window_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/window"
	"docmt/internal/testenv/tinymodel"
	"docmt/models"
)

// The tiny vocabulary's special ids, and a prompt. Sentences use ids from 10 up.
const end, unknown, separator, prompt = 0, 1, 2, 9

var history = []window.Pair{
	{Source: []int32{10}, Target: []int32{20}}, {Source: []int32{11}, Target: []int32{21}}, {Source: []int32{12, 13}, Target: []int32{22}},
}

func newWindow(t *testing.T, source, target int, encoder models.ContextEncoder) *window.Window {
	t.Helper()
	tokenizer := tinymodel.Tokenizer(t)
	config := tinymodel.Config(tokenizer, models.Window{Source: source, Target: target}, encoder)
	config.Prompt = []int32{prompt}
	w, err := window.New(config, tokenizer)
	require.NoError(t, err)
	return w
}

func TestFrame(t *testing.T) {
	for _, c := range []struct {
		source, target          int
		encoder                 models.ContextEncoder
		tokens, context, prefix []int32
	}{
		{1, 1, models.Joined, []int32{prompt, 14, end}, nil, nil},
		{2, 1, models.Joined, []int32{prompt, 12, 13, separator, 14, end}, nil, nil},
		{3, 2, models.Joined, []int32{prompt, 11, separator, 12, 13, separator, 14, end}, nil, []int32{22, separator}},
		{1, 9, models.Joined, []int32{prompt, 14, end}, nil, []int32{20, separator, 21, separator, 22, separator}},
		{2, 2, models.Hierarchical, []int32{prompt, 14, end}, []int32{separator, 12, 13, separator, end}, []int32{22, separator}},
	} {
		source, prefix := newWindow(t, c.source, c.target, c.encoder).Frame(history, []int32{14})
		assert.Equal(t, models.Source{Tokens: c.tokens, Context: c.context}, source)
		assert.Equal(t, c.prefix, prefix)
	}
}

func TestSentencesThatDoNotFitAreLeftOutOnBothSides(t *testing.T) {
	context := []window.Pair{history[0], {Source: []int32{11}, Target: slices.Repeat([]int32{21}, 80)}, history[2]}
	source, prefix := newWindow(t, 4, 4, models.Joined).Frame(context, []int32{14})
	assert.Equal(t, []int32{prompt, 12, 13, separator, 14, end}, source.Tokens)
	assert.Equal(t, []int32{22, separator}, prefix)
}

func TestNoise(t *testing.T) {
	w, random := newWindow(t, 3, 3, models.Joined), rand.New(rand.NewPCG(1, 1))
	current := window.Pair{Source: slices.Repeat([]int32{14}, 10), Target: []int32{24}}
	sizes, dropped := map[int]int{}, map[int]int{}
	for range 3000 {
		example, ok := w.Example(history, current, window.Noise{SampleContext: 1, WordDropout: 0.1}, random)
		require.True(t, ok)
		require.Equal(t, []int32{24, end}, example.Target)
		size := len(example.Prefix) / 2
		sizes[size]++
		dropped[size] += len(slices.DeleteFunc(example.Source.Tokens, func(id int32) bool { return id != unknown }))
	}
	assert.InDeltaMapValues(t, map[int]int{0: 1000, 1: 1000, 2: 1000}, sizes, 100)
	assert.InDeltaMapValues(t, map[int]int{0: 0, 1: 1000, 2: 1000}, dropped, 130)
	assert.NotContains(t, current.Source, int32(unknown))
}

func TestALongSentenceGoesWithoutContext(t *testing.T) {
	tokenizer := tinymodel.Tokenizer(t)
	config := tinymodel.Config(tokenizer, models.Window{Source: 2, Target: 2}, models.Joined)
	config.WindowTokens = 4
	w, err := window.New(config, tokenizer)
	require.NoError(t, err)
	_, prefix := w.Frame(history, []int32{14})
	assert.Equal(t, []int32{22, separator}, prefix)
	source, prefix := w.Frame(history, []int32{14, 15, 16, 17, 18})
	assert.Empty(t, prefix)
	assert.Equal(t, []int32{14, 15, 16, 17, 18, end}, source.Tokens)
}
