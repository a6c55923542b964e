package sampler

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

type visit struct {
	corpus, sentence int
	luck             uint64
}

func oneToken(corpus, sentence int, random *rand.Rand) (visit, int, bool) {
	return visit{corpus, sentence, random.Uint64()}, 1, true
}

// uneven skips some visits and gives the others 1 to 12 tokens.
func uneven(corpus, sentence int, random *rand.Rand) (visit, int, bool) {
	return visit{corpus, sentence, random.Uint64()}, 1 + random.IntN(12), random.IntN(5) > 0
}

func batches(t require.TestingT, s *Sampler[visit], limit int) []Batch[visit] {
	var all []Batch[visit]
	for range limit {
		batch, err := s.Next()
		require.NoError(t, err)
		all = append(all, batch)
	}
	return all
}

func start(t require.TestingT, options Options, makeExample Make[visit]) *Sampler[visit] {
	s, err := New(options, makeExample)
	require.NoError(t, err)
	return s
}

func sentences(batch Batch[visit]) []int {
	var numbers []int
	for _, v := range batch.Examples {
		numbers = append(numbers, v.sentence)
	}
	return numbers
}

func TestAnEpochVisitsEachSentenceAsOftenAsItsWeight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		options := Options{Seed: rapid.Uint64().Draw(t, "seed")}
		epochs := rapid.IntRange(1, 2).Draw(t, "epochs")
		want, got := map[[2]int]int{}, map[[2]int]int{}
		for c, size := range rapid.SliceOfN(rapid.IntRange(1, 70), 1, 4).Draw(t, "sizes") {
			weight := rapid.IntRange(1, 3).Draw(t, "weight")
			options.Corpora = append(options.Corpora, Corpus{Sentences: size, Weight: float64(weight)})
			options.Tokens += size * weight // a batch is an epoch
			for i := range size {
				want[[2]int{c, i}] = weight * epochs
			}
		}
		all := batches(t, start(t, options, oneToken), epochs)
		for _, batch := range all {
			for _, v := range batch.Examples {
				got[[2]int{v.corpus, v.sentence}]++
			}
		}
		require.Equal(t, want, got)
		require.InDelta(t, epochs, all[len(all)-1].Epoch, 1e-9)
	})
}

func TestResumingGivesTheSameBatches(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		options := Options{
			Corpora: []Corpus{{"a", 13, 1}, {"b", 13, 1}, {"c", 40, rapid.Float64Range(0.01, 5).Draw(t, "weight")}},
			Seed:    rapid.Uint64().Draw(t, "seed"), Tokens: rapid.IntRange(5, 60).Draw(t, "tokens"),
		}
		unbroken := batches(t, start(t, options, uneven), 30)
		for _, batch := range unbroken {
			require.LessOrEqual(t, batch.Tokens, options.Tokens)
		}
		killed := rapid.IntRange(0, 28).Draw(t, "killed")
		saved, err := json.Marshal(unbroken[killed].After)
		require.NoError(t, err)
		var position Position
		require.NoError(t, json.Unmarshal(saved, &position))
		resumed := start(t, options, uneven)
		require.NoError(t, resumed.Seek(position))
		require.Equal(t, unbroken[killed+1:], batches(t, resumed, 29-killed))
	})
}

func TestTheBudgetDoesNotChangeTheOrder(t *testing.T) {
	examples := func(tokens int) (all []visit) {
		options := Options{Corpora: []Corpus{{"a", 200, 1}}, Tokens: tokens}
		for _, batch := range batches(t, start(t, options, uneven), 150) {
			all = append(all, batch.Examples...)
		}
		return all[:150]
	}
	assert.Equal(t, examples(1000), examples(12))
}

func TestEachEpochAndSeedHasItsOwnShuffleAndLuck(t *testing.T) {
	options := Options{Corpora: []Corpus{{"a", 100, 1}}, Tokens: 100}
	epochs := batches(t, start(t, options, oneToken), 2)
	options.Seed++
	epochs = append(epochs, batches(t, start(t, options, oneToken), 1)...)
	luck := map[uint64]bool{}
	for i, epoch := range epochs {
		assert.False(t, slices.IsSorted(sentences(epoch)))
		assert.NotEqual(t, sentences(epochs[(i+1)%3]), sentences(epoch))
		for _, v := range epoch.Examples {
			luck[v.luck] = true
		}
	}
	assert.Len(t, luck, 300)
}

func TestEveryBatchHasEachCorpusShare(t *testing.T) {
	options := Options{Corpora: []Corpus{{"large", 6_000_000_000, 0.5}, {"small", 1_000_000_000, 1}}, Tokens: 100}
	for _, batch := range batches(t, start(t, options, oneToken), 10) {
		small := 0
		for _, v := range batch.Examples {
			small += v.corpus
		}
		assert.InDelta(t, 25, small, 1)
	}
}

// With even shuffles, chi-squared has (n-1)² degrees of freedom and about that mean.
func TestShufflesAreEven(t *testing.T) {
	for _, n := range []uint64{3, 10, 17} {
		const shuffles = 6000
		counts := make([]float64, n*n)
		for seed := range uint64(shuffles) {
			for i := range n {
				counts[i*n+permute(i, n, hash(seed))]++
			}
		}
		expected, chiSquared, freedom := shuffles/float64(n), 0.0, float64((n-1)*(n-1))
		for _, count := range counts {
			chiSquared += (count - expected) * (count - expected) / expected
		}
		assert.Less(t, chiSquared, freedom+5*math.Sqrt(2*freedom), "%d items", n)
	}
}

// A change here would make every saved run resume on other batches.
func TestTheOrderIsFixed(t *testing.T) {
	batch := batches(t, start(t, Options{Corpora: []Corpus{{"a", 1000, 1}}, Seed: 1, Tokens: 5}, oneToken), 1)[0]
	assert.Equal(t, []int{70, 939, 212, 957, 546}, sentences(batch))
}

func TestRefusals(t *testing.T) {
	for want, options := range map[string]Options{
		"needs a corpus":       {Tokens: 1},
		"room for some tokens": {Corpora: []Corpus{{"a", 1, 1}}},
		"a has no sentences":   {Corpora: []Corpus{{"a", 0, 1}}, Tokens: 1},
		"a has the weight 0":   {Corpora: []Corpus{{"a", 1, 0}}, Tokens: 1},
		"a has the weight NaN": {Corpora: []Corpus{{"a", 1, math.NaN()}}, Tokens: 1},
	} {
		_, err := New(options, oneToken)
		require.ErrorContains(t, err, want)
	}

	options := Options{Corpora: []Corpus{{"a", 5, 1}}, Tokens: 3}
	_, err := start(t, options, func(int, int, *rand.Rand) (visit, int, bool) { return visit{}, 4, true }).Next()
	require.ErrorContains(t, err, "no sentence gives an example that fits")

	position := batches(t, start(t, options, oneToken), 1)[0].After
	options.Corpora[0].Sentences++
	require.ErrorContains(t, start(t, options, oneToken).Seek(position), "corpora of other sizes")
}

func BenchmarkNext(b *testing.B) {
	s := start(b, Options{Corpora: slices.Repeat([]Corpus{{"a", 1_000_000_000, 1}}, 20), Tokens: 1000}, oneToken)
	for b.Loop() {
		batches(b, s, 1)
	}
}
