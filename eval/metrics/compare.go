package metrics

import (
	"context"
	"errors"
	"fmt"
	"strconv"
)

// Options say how Compare scores.
type Options struct {
	Metrics []Metric
	// Test compares each system with the first.
	Test Test
	// Samples is the test's number of resamples or trials. 0 means 1,000 resamples or 10,000 trials.
	Samples int
	Seed    uint64
	// Version, if set, ends each signature.
	Version string
}

func (o Options) samples() int {
	switch {
	case o.Samples > 0:
		return o.Samples
	case o.Test == Randomization:
		return 10_000
	default:
		return 1_000
	}
}

// Comparison is the scores of several systems on one test set.
type Comparison struct {
	TestSet TestSet
	Test    Test
	Columns []Column
	Systems []System
}

// Column is one metric of a comparison.
type Column struct {
	Info
	Metric Metric
	// Signature holds all that is needed to get the same scores again.
	Signature string
	// Reference is the references' own score, for a metric that has one.
	Reference *float64
}

// Format rounds a score for reading.
func (c Column) Format(score float64) string {
	return strconv.FormatFloat(score, 'f', c.Decimals, 64)
}

// SentenceScores scores each segment of one of the column's results, as Sentence does.
func (c Column) SentenceScores(result Result) []float64 {
	m, scores := sentenceForm(c.Metric), make([]float64, len(result.Stats))
	for i, stats := range result.Stats {
		scores[i] = m.Score(stats)
	}
	return scores
}

// System is an output and its result in each column.
type System struct {
	Output
	Results []Result
}

// Result is one system's score by one metric.
type Result struct {
	Score float64
	// Stats has an entry for each segment, or for each document if the metric is per document.
	Stats []Stats
	// Interval is set by the bootstrap.
	Interval *Interval
	// P is the p-value of the difference from the first system, or 0 if that was not tested.
	P float64
}

// Compare scores each output with each metric.
func Compare(ctx context.Context, set TestSet, outputs []Output, options Options) (*Comparison, error) {
	if err := validate(set, outputs, options.Metrics); err != nil {
		return nil, err
	}
	c := &Comparison{TestSet: set, Test: options.Test}
	for _, output := range outputs {
		c.Systems = append(c.Systems, System{Output: output})
	}
	for _, m := range options.Metrics {
		if err := c.addColumn(ctx, m, options); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func validate(set TestSet, outputs []Output, metrics []Metric) error {
	if len(outputs) == 0 {
		return errors.New("no outputs to score")
	}
	for _, output := range outputs {
		if err := set.checkLengths(output, outputs[0]); err != nil {
			return err
		}
		for _, m := range metrics {
			if err := set.Supports(m, output); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Comparison) addColumn(ctx context.Context, m Metric, options Options) error {
	column := Column{Info: m.Info(), Metric: m, Signature: signature(c.TestSet, m.Info(), options)}
	results := make([]Result, len(c.Systems))
	for i, system := range c.Systems {
		stats, err := Measure(ctx, m, c.TestSet.segments(system.Output, column.PerDocument))
		if err != nil {
			return fmt.Errorf("%s: %w", system.Name, err)
		}
		results[i] = Result{Score: m.Score(Sum(stats)), Stats: stats}
	}
	if err := testResults(ctx, m, results, options); err != nil {
		return err
	}
	if own, ok := m.(interface{ ReferenceScore(Stats) float64 }); ok {
		column.Reference = new(own.ReferenceScore(Sum(results[0].Stats)))
	}
	c.Columns = append(c.Columns, column)
	for i, result := range results {
		c.Systems[i].Results = append(c.Systems[i].Results, result)
	}
	return nil
}

// testResults fills in the intervals and p-values. A single segment or document has nothing to resample.
func testResults(ctx context.Context, m Metric, results []Result, options Options) error {
	baseline := results[0]
	switch {
	case len(baseline.Stats) < 2:
	case options.Test == Bootstrap:
		return bootstrap(ctx, m, results, options.samples(), options.Seed)
	case options.Test == Randomization:
		for i := 1; i < len(results); i++ {
			p, err := randomizationP(ctx, m, baseline.Stats, results[i].Stats, options.samples(), options.Seed)
			if err != nil {
				return err
			}
			results[i].P = p
		}
	}
	return nil
}

func bootstrap(ctx context.Context, m Metric, results []Result, samples int, seed uint64) error {
	var baseline []float64
	for i := range results {
		scores, err := resample(ctx, m, results[i].Stats, samples, seed)
		if err != nil {
			return err
		}
		results[i].Interval = new(percentileInterval(scores))
		if i == 0 {
			baseline = scores
		} else {
			results[i].P = bootstrapP(baseline, scores, results[i].Score-results[0].Score)
		}
	}
	return nil
}

// signature has the fields of sacreBLEU's, in its order.
func signature(set TestSet, info Info, options Options) string {
	text := "nrefs:" + set.referenceCount(info)
	if key := map[Test]string{Bootstrap: "bs", Randomization: "ar"}[options.Test]; key != "" {
		text += fmt.Sprintf("|%s:%d|seed:%d", key, options.samples(), options.Seed)
	}
	text += "|" + info.Settings
	if options.Version != "" {
		text += "|version:" + options.Version
	}
	return text
}
