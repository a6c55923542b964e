package combine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"
	"pgregory.net/rapid"

	"docmt/corpus"
	"docmt/eval/metrics"
	"docmt/internal/testenv"
)

// oneSegment makes a system of each text.
func oneSegment(texts ...string) []metrics.Output {
	outputs := make([]metrics.Output, len(texts))
	for i, text := range texts {
		outputs[i] = metrics.Output{Name: fmt.Sprint("system", i), Segments: []string{text}}
	}
	return outputs
}

func TestNetworkVotes(t *testing.T) {
	for want, texts := range map[string][]string{
		"The old man walked slowly to the red house.": {
			"The aged man walked slowly to the red house.", "The old man went slowly to the red house.", "The old man walked slowly to the red building.",
		},
		"Yesterday we sold our little boat to a friend.": {
			"Yesterday we sold our small boat to a friend.", "We sold our little boat to a friend yesterday.", "Yesterday we sold our little boat to a pal.",
			"Yesterday we gave our little boat to a friend.",
		},
		"Он сказал: «Я приду к вам завтра утром», — и ушёл.": {
			"Он сказал: «Я зайду к вам завтра утром», — и ушёл.", `Он сказал: "Я приду к вам завтра утром", — и вышел.`, "Он ответил: «Я приду к вам завтра утром», — и ушёл.",
		},
		"Pourquoi ne viens-tu pas avec nous ce soir\u00a0?": {
			"Pourquoi ne pars-tu pas avec nous ce soir\u00a0?", "Pourquoi ne viens-tu pas chez nous ce soir\u00a0?", "Pourquoi ne viens-tu pas avec nous ce matin\u00a0?",
		},
		"我们今天下午去北京看朋友。": {"他们今天下午去北京看朋友。", "我们今天上午去北京看朋友。", "我们今天下午去南京看朋友。"},
		"Schön.":     {"Gut.", "Scho\u0308n.", "Schön."},
		"Only  one.": {"", "Only  one.", " "},
		"":           {"", " "},
	} {
		outputs := oneSegment(texts...)
		got, err := Combine(t.Context(), outputs, Untuned(Network, outputs))
		require.NoError(t, err)
		assert.Equal(t, []string{want}, got)
	}
}

func TestMBRTakesTheMostCentralOutput(t *testing.T) {
	outputs := oneSegment("The cat sat on a rug.", "", "Nothing of the kind.", "The cat sat on the mat.", "A dog sat on the mat.")
	got, err := Combine(t.Context(), outputs, Untuned(MBR, outputs))
	require.NoError(t, err)
	assert.Equal(t, []string{"The cat sat on the mat."}, got)
}

func TestEveryCandidateIsWellWritten(t *testing.T) {
	part := rapid.SampledFrom([]string{"a", "b", "c", "d,", "(e f)", "(g)", "«a h»", "b — c", "Anna"})
	text := rapid.Custom(func(r *rapid.T) string {
		opening := rapid.SampledFrom([]string{"So ", "Then "}).Draw(r, "opening")
		return opening + strings.Join(rapid.SliceOfN(part, 1, 6).Draw(r, "parts"), " ") + " end."
	})
	rapid.Check(t, func(r *rapid.T) {
		texts := rapid.SliceOfN(text, 2, 5).Draw(r, "texts")
		outputs := oneSegment(texts...)
		for _, c := range newLattice(texts, languageModel(outputs)).propose(Untuned(Network, outputs).vector(), 20) {
			assert.Regexp(r, `^(So|Then)\b.*\.$`, c.text)
			assert.NotRegexp(r, ` [,.)»]|[(«] |  |,,|\(\)|«»|.(So|Then)|\pL[(«]|[,)»]\pL`, c.text)
			assert.Equal(r, strings.Count(c.text, "("), strings.Count(c.text, ")"), c.text)
			assert.Equal(r, strings.Count(c.text, "«"), strings.Count(c.text, "»"), c.text)
		}
	})
}

func FuzzTokenize(f *testing.F) {
	for _, text := range []string{`"Don't," he said... (3.5%)`, "你好，“世界”。", "a\u00a0— b", "\xff!"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.TrimSpace(text)
		var joined strings.Builder
		for _, token := range tokenize(text) {
			joined.WriteString(token.space + token.text)
		}
		assert.Equal(t, text, joined.String())
	})
}

// noisyOutputs returns references, one careful system, and two that make the same mistakes.
func noisyOutputs(seed uint64) ([]metrics.Output, metrics.TestSet) {
	random := rand.New(rand.NewPCG(seed, 0))
	spoil := func(words []string, mistakes int) string {
		words = slices.Clone(words)
		for range mistakes {
			words[random.IntN(len(words))] = fmt.Sprint("x", random.IntN(1000))
		}
		return strings.Join(words, " ")
	}
	outputs, reference := []metrics.Output{{Name: "twin"}, {Name: "careful"}, {Name: "other twin"}}, []string{}
	for range 100 {
		words := make([]string, 10)
		for i := range words {
			words[i] = fmt.Sprint("w", random.IntN(1000))
		}
		reference = append(reference, spoil(words, 0))
		shared := strings.Fields(spoil(words, 3))
		for s, text := range []string{spoil(shared, 1), spoil(words, 1), spoil(shared, 1)} {
			outputs[s].Segments = append(outputs[s].Segments, text)
		}
	}
	return outputs, metrics.TestSet{References: [][]string{reference}}
}

func TestTuningLearnsWhomToTrust(t *testing.T) {
	for _, method := range []Method{Network, MBR} {
		outputs, set := noisyOutputs(1)
		tuning, err := Tune(t.Context(), outputs, set, metrics.BLEU{}, Untuned(method, outputs))
		require.NoError(t, err)
		again, err := Combine(t.Context(), outputs, tuning.Weights)
		require.NoError(t, err)
		assert.Equal(t, tuning.Segments, again)

		outputs, set = noisyOutputs(2)
		combined, err := Combine(t.Context(), outputs, tuning.Weights)
		require.NoError(t, err)
		got, err := metrics.Corpus(t.Context(), metrics.BLEU{}, combined, set.References...)
		require.NoError(t, err)
		careful, err := metrics.Corpus(t.Context(), metrics.BLEU{}, outputs[1].Segments, set.References...)
		require.NoError(t, err)
		assert.Less(t, tuning.Before, careful-20, method)
		assert.Greater(t, got, careful-1, method)
	}
}

func TestGradientOfTheObjective(t *testing.T) {
	outputs, set := noisyOutputs(1)
	weights := Untuned(Network, outputs)
	prepare, err := preparer(outputs, weights)
	require.NoError(t, err)
	o := objective{metric: metrics.BLEU{}, start: newVector(len(outputs))}
	for i := range 10 {
		o.pools = append(o.pools, newPool(prepare(i), o.metric, set.ReferencesOf(i)))
		o.pools[i].grow(weights.vector(), true)
	}
	got := newVector(len(outputs))
	o.gradient(got, weights.vector())
	assert.InDeltaSlice(t, fd.Gradient(nil, o.value, weights.vector(), nil), got, 0.01)
}

func TestWeightsFollowNamesAndThenOrder(t *testing.T) {
	saved := Weights{Systems: []System{{Name: "x"}, {Name: "y"}, {Name: "system0"}}}
	got, err := saved.For(oneSegment("", "", ""))
	require.NoError(t, err)
	assert.Equal(t, []System{{Name: "system0"}, {Name: "x"}, {Name: "y"}}, got.Systems)
	_, err = saved.For(oneSegment("", ""))
	assert.ErrorContains(t, err, "for 3 systems, not 2")
}

func TestBadWeightsAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "weights.json")
	for text, want := range map[string]string{
		`{"format": 2}`:                                 "its format is 2",
		`{"format": 1, "method": "rover"}`:              `unknown method "rover"`,
		`{"format": 1, "words": 1}`:                     `unknown field "words"`,
		`{"format": 1, "method": "mbr", "word": 1e300}`: "beyond a million",
	} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		_, err := LoadWeights(path)
		assert.ErrorContains(t, err, want)
	}
}

func TestOutputsMustFit(t *testing.T) {
	for want, outputs := range map[string][]metrics.Output{
		"from 2 to 64 systems, not 1":               oneSegment("a"),
		"0 segments in short, but 1 in system0":     append(oneSegment("a"), metrics.Output{Name: "short"}),
		"system1: segment 1 is longer than the lim": oneSegment("a", strings.Repeat("a ", MaxSegmentBytes)),
	} {
		_, err := Combine(t.Context(), outputs, Untuned(Network, outputs))
		assert.ErrorContains(t, err, want)
	}
}

func BenchmarkNetwork(b *testing.B) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(b, "testsets/wmt22/system-outputs"), "*en-de*"))
	require.NoError(b, err)
	outputs := make([]metrics.Output, len(paths))
	for i, path := range paths {
		outputs[i].Segments, err = corpus.ReadLines(path, "")
		require.NoError(b, err)
	}
	for b.Loop() {
		_, err := Combine(b.Context(), outputs, Untuned(Network, outputs))
		require.NoError(b, err)
	}
}
