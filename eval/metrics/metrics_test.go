package metrics

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func ExampleCorpus() {
	hypotheses := []string{"The cat sat on the mat.", "It slept."}
	reference := []string{"The cat sat on the mat.", "It slept."}
	score, err := Corpus(context.Background(), ChrF{}, hypotheses, reference)
	fmt.Println(score, err)
	// Output: 100 <nil>
}

func compare(t *testing.T, set TestSet, options Options, outputs ...[]string) *Comparison {
	t.Helper()
	var named []Output
	for _, segments := range outputs {
		named = append(named, Output{Segments: segments})
	}
	c, err := Compare(t.Context(), set, named, options)
	require.NoError(t, err)
	return c
}

func TestDocumentBLEULetsWordsCrossSentences(t *testing.T) {
	set := TestSet{References: [][]string{{"a b c d", "e f g h", "i j k l"}}, DocumentIDs: []string{"x", "x", "y"}}
	results := compare(t, set, Options{Metrics: []Metric{BLEU{}, DocumentBLEU{}}}, []string{"a b", "c d e f g h", "i j k l"}).Systems[0].Results
	assert.Less(t, results[0].Score, 80.0)
	assert.InDelta(t, 100, results[1].Score, 1e-9)
}

func TestRepetitionCountsStemsWithinADocument(t *testing.T) {
	set := TestSet{References: [][]string{{"The lamp is new.", "Lamps are old.", "A lamp."}}, DocumentIDs: []string{"x", "x", "y"}}
	c := compare(t, set, Options{Metrics: []Metric{Repetition{Language: "en-GB"}}}, []string{"The lamp is new.", "Lights are old.", "A lamp."})
	assert.Zero(t, c.Systems[0].Results[0].Score)
	assert.InDelta(t, 100.0/3, *c.Columns[0].Reference, 1e-9)
}

func TestPartialReferencesAreLeftOut(t *testing.T) {
	set := TestSet{References: [][]string{{"a b c d"}, {""}}}
	options := Options{Metrics: []Metric{TER{}}}
	assert.Equal(t, 50.0, compare(t, set, options, []string{"a b c x"}).Systems[0].Results[0].Score)
	set.Partial = true
	c := compare(t, set, options, []string{"a b c x"})
	assert.Equal(t, 25.0, c.Systems[0].Results[0].Score)
	assert.Contains(t, c.Columns[0].Signature, "nrefs:var")
}

func TestRefusals(t *testing.T) {
	long := []string{strings.Repeat("word ", maxCharacTERWords+1)}
	for _, c := range []struct {
		metric     Metric
		hypotheses []string
		references [][]string
		want       string
	}{
		{BLEU{}, []string{"a", "b"}, [][]string{{"a"}, {"b"}}, "2 segments in the hypotheses, but 1 in the reference translation 1"},
		{BLEU{}, nil, [][]string{{}}, "no segments"},
		{BLEU{}, long, nil, "BLEU needs references"},
		{HTER{}, long, [][]string{long}, "HTER needs post-edits"},
		{DocumentBLEU{}, long, [][]string{long}, "needs to know the documents"},
		{CharacTER{}, long, [][]string{long}, "segment 1: too long for characTER"},
	} {
		_, err := Corpus(t.Context(), c.metric, c.hypotheses, c.references...)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestCancelStopsScoring(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Corpus(ctx, TER{}, []string{"a"}, []string{"a"})
	assert.ErrorIs(t, err, context.Canceled)
}

// oneWordSegments has n segments of which those from first up to end are wrong, so TER is their percentage.
func oneWordSegments(n, first, end int) []string {
	segments := slices.Repeat([]string{"right"}, n)
	copy(segments[first:], slices.Repeat([]string{"wrong"}, end-first))
	return segments
}

func TestRandomizationAgreesWithTheExactSignTest(t *testing.T) {
	set := TestSet{References: [][]string{oneWordSegments(50, 0, 0)}}
	a, b := oneWordSegments(50, 0, 2), oneWordSegments(50, 2, 10)
	c := compare(t, set, Options{Metrics: []Metric{TER{}}, Test: Randomization}, a, b, a)
	assert.InDelta(t, 2*(1+10+45)/1024.0, c.Systems[1].Results[0].P, 0.01)
	assert.Equal(t, 1.0, c.Systems[2].Results[0].P)
}

func TestBootstrapAgreesWithTheBinomialInterval(t *testing.T) {
	set := TestSet{References: [][]string{oneWordSegments(400, 0, 0)}}
	a, b := oneWordSegments(400, 0, 200), oneWordSegments(400, 0, 170)
	options := Options{Metrics: []Metric{TER{}}, Test: Bootstrap, Seed: 1}
	c := compare(t, set, options, a, b, a)
	assert.InDelta(t, 50-1.96*2.5, c.Systems[0].Results[0].Interval.Low, 0.6)
	assert.InDelta(t, 50+1.96*2.5, c.Systems[0].Results[0].Interval.High, 0.6)
	assert.Less(t, c.Systems[1].Results[0].P, 0.002, "the intervals overlap, but the samples are paired")
	assert.Equal(t, 1.0, c.Systems[2].Results[0].P)
	assert.Equal(t, c.Systems, compare(t, set, options, a, b, a).Systems)
}

func plainEditDistance(a, b []int32) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0]++
		for j := range b {
			diagonal, row[j+1] = row[j+1], min(diagonal+int(mismatch(a[i], b[j])), row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

func TestLevenshteinEqualsThePlainAlgorithm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string) []int32 {
			n := rapid.IntRange(0, 200).Draw(t, name+" length")
			return rapid.SliceOfN(rapid.Int32Range(0, 3), n, n).Draw(t, name)
		}
		pattern, text := draw("pattern"), draw("text")
		assert.Equal(t, plainEditDistance(pattern, text), newLevenshtein(pattern, 4).distance(text))
	})
}

func FuzzMetrics(f *testing.F) {
	f.Add("", "")
	f.Add("3.5, -\n&amp;lt; 中文 \xff", "ΟΔΟΣ 3.5 \x1c 中")
	f.Fuzz(func(t *testing.T, hypothesis, reference string) {
		if len(hypothesis)+len(reference) > 400 {
			t.Skip()
		}
		for _, m := range (Settings{Language: "ru", Tokenizer: TokenizerZh, TER: TER{Normalized: true}}).All() {
			score := Sentence(m, hypothesis, reference)
			assert.True(t, score >= 0 && !math.IsInf(score, 0), "%s is %v", m.Info().Name, score)
		}
		assert.Equal(t, strings.Join(TokenizerNone.Split(hypothesis), ""), strings.Join(TokenizerChar.Split(hypothesis), ""))
	})
}
