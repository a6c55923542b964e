package tune

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"docmt/context/rerank"
)

// contest is a decision whose second candidate is behind by direct, and gains what the first loses.
func contest(direct, gain float64, second rerank.Features) decision {
	second.Direct = -direct
	return decision{{gain: max(-gain, 0)}, {second, max(gain, 0)}}
}

func TestFitFindsTheSignalAboveTheNoise(t *testing.T) {
	var pronouns, news Set
	pronouns.worth, news.worth = 1, 1
	for range 50 {
		pronouns.decisions = append(pronouns.decisions, contest(3, 2, rerank.Features{PMI: []float32{2}}))
		news.decisions = append(news.decisions, contest(1, -2, rerank.Features{PMI: []float32{0.45, 0.45, 0.45, 0.45, 0.45}}))
	}
	w := Fit([]*Set{&pronouns, &news}, rerank.Weights{Names: 8}, false)
	assert.Equal(t, Result{Items: 50, Base: 0, Tuned: 100, Changed: 50}, pronouns.Result(w))
	assert.Equal(t, Result{Items: 50, Base: 100, Tuned: 100}, news.Result(w))
	assert.Equal(t, 8.0, w.Names, "no candidate differs in its names")
}

func TestTheNoisyChannelIsFittedOnlyWhenAsked(t *testing.T) {
	set := &Set{worth: 1, decisions: []decision{contest(1, 100, rerank.Features{Reverse: 4})}}
	assert.Zero(t, Fit([]*Set{set}, rerank.Weights{}, false).Reverse)
	assert.Equal(t, 100.0, set.Result(Fit([]*Set{set}, rerank.Weights{}, true)).Tuned)
}
