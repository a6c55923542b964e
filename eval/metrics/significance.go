package metrics

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"docmt/eval/internal/parallel"
)

// Test is a way to ask whether two systems differ by more than chance.
type Test int

// The tests.
const (
	NoTest        Test = iota
	Bootstrap          // paired bootstrap resampling (Koehn 2004), which also gives intervals
	Randomization      // approximate randomisation (Riezler and Maxwell 2005)
)

// ParseTest finds a test by its name.
func ParseTest(name string) (Test, error) {
	return parseChoice[Test]("test", name, []string{"none", "bootstrap", "randomization"})
}

// Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// resample scores n test sets, each drawn from the segments with replacement.
// The same seed draws the same sets for every system, which pairs their scores.
func resample(ctx context.Context, m Metric, segments []Stats, n int, seed uint64) ([]float64, error) {
	return parallel.Map(ctx, n, func(sample int) float64 {
		random := sampleRandom(seed, sample)
		total := make(Stats, len(segments[0]))
		for range segments {
			total.Add(segments[random.IntN(len(segments))])
		}
		return m.Score(total)
	})
}

// sampleRandom gives each sample a generator of its own, so that results do not depend on the number of cores.
func sampleRandom(seed uint64, sample int) *rand.Rand {
	return rand.New(rand.NewPCG(seed, rand.NewPCG(seed, uint64(sample)).Uint64()))
}

// percentileInterval spans the middle 95% of resampled scores.
func percentileInterval(scores []float64) Interval {
	sorted, outside := slices.Sorted(slices.Values(scores)), len(scores)/40
	return Interval{Low: sorted[outside], High: sorted[len(sorted)-1-outside]}
}

// bootstrapP is the p-value of an observed gap between two systems, as sacreBLEU
// defines it. The resampled gaps, moved to a mean of zero, show what chance gives.
func bootstrapP(a, b []float64, observed float64) float64 {
	gaps, mean := make([]float64, len(a)), 0.0
	for i := range a {
		gaps[i] = math.Abs(a[i] - b[i])
		mean += gaps[i] / float64(len(a))
	}
	for i := range gaps {
		gaps[i] -= mean
	}
	return pValue(gaps, math.Abs(observed))
}

// randomizationP is the two-sided p-value of the gap between two systems.
// Swapping their segments at random shows what chance gives.
func randomizationP(ctx context.Context, m Metric, a, b []Stats, trials int, seed uint64) (float64, error) {
	sumA, sumB := Sum(a), Sum(b)
	gaps, err := parallel.Map(ctx, trials, func(trial int) float64 {
		random := sampleRandom(seed, trial)
		sides := [2]Stats{make(Stats, len(sumA)), make(Stats, len(sumB))}
		for i := range a {
			side := random.Uint64() & 1
			sides[side].Add(a[i])
			sides[1-side].Add(b[i])
		}
		return math.Abs(m.Score(sides[0]) - m.Score(sides[1]))
	})
	return pValue(gaps, math.Abs(m.Score(sumA)-m.Score(sumB))), err
}

// pValue is the share of chance gaps at least as large as the observed
// one, which is counted among them. Equal ones count, so equal systems get 1.
func pValue(chance []float64, observed float64) float64 {
	const roundingError = 1e-9
	asLarge := 1
	for _, gap := range chance {
		if gap >= observed-roundingError {
			asLarge++
		}
	}
	return float64(asLarge) / float64(len(chance)+1)
}
