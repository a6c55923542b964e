// Package metrics scores translations against references, with the same
// results as the tools that the field publishes with.
//
// A metric is statistics for each segment and a score from their sum, so any
// subset or resample of a test set is scored without reading its text again.
// The zero value of each metric has the usual settings, and all metrics are
// safe for concurrent use.
//
// [Corpus] and [Sentence] give one score. [Compare] scores several systems with
// several metrics and tests their differences.
package metrics

import (
	"context"
	"fmt"

	"docmt/eval/internal/parallel"
)

// Segment is one translation and what it is measured against.
type Segment struct {
	Hypothesis string
	References []string
	// PostEdit is the hypothesis as a person corrected it. Only HTER reads it.
	PostEdit string
}

// Stats are the counts that a metric takes from one segment, or their sum over many.
type Stats []float64

// Add adds other, which must come from the same metric, to s.
func (s Stats) Add(other Stats) {
	s = s[:len(other)]
	for i, count := range other {
		s[i] += count
	}
}

// Sum adds up the statistics of one or more segments.
func Sum(segments []Stats) Stats {
	total := make(Stats, len(segments[0]))
	for _, stats := range segments {
		total.Add(stats)
	}
	return total
}

// Metric measures translations.
type Metric interface {
	Info() Info
	// Stats counts one segment. The result always has the same length.
	Stats(Segment) Stats
	// Score turns statistics, of one segment or summed, into the metric's figure.
	Score(Stats) float64
}

// Info describes a metric with its settings.
type Info struct {
	Key      string // in flags and JSON, such as "chrf++"
	Name     string // in tables
	Settings string // the part of the signature that the metric decides
	Goal     Goal
	Decimals int // how many are worth showing
	// PerDocument means that each segment must be a whole document.
	PerDocument bool
	// PostEdits means that the metric reads post-edits in place of references.
	PostEdits bool
}

// Goal says which scores are better.
type Goal int

// The goals. A score times its goal is higher when it is better.
const (
	Lower  Goal = -1
	Alike  Goal = 0 // neither: the score should be near the reference's own
	Higher Goal = 1
)

// Corpus scores hypotheses against one or more reference translations, each
// with as many segments as there are hypotheses.
func Corpus(ctx context.Context, m Metric, hypotheses []string, references ...[]string) (float64, error) {
	outputs := []Output{{Name: "the hypotheses", Segments: hypotheses}}
	comparison, err := Compare(ctx, TestSet{References: references}, outputs, Options{Metrics: []Metric{m}})
	if err != nil {
		return 0, err
	}
	return comparison.Systems[0].Results[0].Score, nil
}

// Sentence scores one hypothesis. BLEU leaves out the n-gram orders that the sentence is too short for.
func Sentence(m Metric, hypothesis string, references ...string) float64 {
	return sentenceForm(m).Score(m.Stats(Segment{Hypothesis: hypothesis, References: references}))
}

func sentenceForm(m Metric) Metric {
	if bleu, ok := m.(BLEU); ok {
		bleu.EffectiveOrder = true
		return bleu
	}
	return m
}

// limited is a metric whose cost grows so fast that it refuses very long segments.
type limited interface {
	check(Segment) error
}

// Measure takes the statistics of each segment, on all cores.
func Measure(ctx context.Context, m Metric, segments []Segment) ([]Stats, error) {
	if limit, ok := m.(limited); ok {
		for i, segment := range segments {
			if err := limit.check(segment); err != nil {
				return nil, fmt.Errorf("segment %d: %w", i+1, err)
			}
		}
	}
	return parallel.Map(ctx, len(segments), func(i int) Stats { return m.Stats(segments[i]) })
}

// ratio is a/b, or 0 where there is nothing to divide by.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
