package ngram

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

const a, b, c, unseen Word = 10, 11, 12, 13

func train(sentences ...[]Word) *Model {
	var counter Counter
	for _, sentence := range sentences {
		counter.Add(sentence)
	}
	return counter.Model()
}

func probability(m *Model, w Word, before ...Word) float64 {
	s := m.Start()
	for _, earlier := range before {
		_, s = m.Next(s, earlier)
	}
	score, _ := m.Next(s, w)
	return math.Exp(score)
}

func TestProbabilitiesSumToOne(t *testing.T) {
	sentence := rapid.SliceOfN(rapid.SampledFrom([]Word{a, b, c}), 0, 6)
	rapid.Check(t, func(r *rapid.T) {
		m := train(rapid.SliceOfN(sentence, 0, 8).Draw(r, "text")...)
		before := rapid.SliceOfN(rapid.SampledFrom([]Word{a, b, c, unseen}), 0, 4).Draw(r, "before")
		total := (vocabularySize - 4) * probability(m, unseen, before...)
		for _, w := range []Word{a, b, c, End} {
			total += probability(m, w, before...)
		}
		assert.InDelta(r, 1, total, 1e-5)
	})
}

// In "a b" and "a c", End follows two different words, so its unigram count is 2 of 5, while a,
// which is as frequent, has 1. The discounts come to 4/8, 6/8 and 5/9.
func TestKneserNeyWorkedExample(t *testing.T) {
	m := train([]Word{a, b}, []Word{a, c})
	unigram := (1-0.5)/5 + 0.5*4/5/vocabularySize
	bigram := (1-0.75)/2 + 0.75*unigram
	trigram := (1-5.0/9)/2 + 5.0/9*bigram
	assert.InDelta(t, unigram, probability(m, a, unseen), 1e-6)
	assert.InDelta(t, bigram, probability(m, b, unseen, a), 1e-6)
	assert.InDelta(t, trigram, probability(m, b, a), 1e-6)
	assert.InDelta(t, math.Log(probability(m, a)*trigram*probability(m, End, a, b)), m.LogProbability([]Word{a, b}), 1e-6)
}
