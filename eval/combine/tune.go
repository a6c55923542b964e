package combine

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"docmt/eval/internal/parallel"
	"docmt/eval/metrics"
)

const (
	tuningRounds = 4
	// candidatesPerRound is for each segment.
	candidatesPerRound = 30
	// sharpness turns scores into probabilities: one more vote makes a candidate that much likelier.
	sharpness = 5
	// caution is the loss in points, summed over the segments, for a unit of squared distance
	// from the first weights. So a small tuning set moves them little.
	caution = 200
)

// Tuning is what Tune found.
type Tuning struct {
	Weights Weights
	// Before and After are the tuning set's scores with the first weights and with these.
	Before, After float64
	// Segments is the combination under these weights.
	Segments []string
}

// Tune looks for the weights under which the combination scores best by a metric, such as BLEU, for
// which more is better. They are never worse on the tuning set than those it starts from.
//
// Each round adds the best candidates to a pool, and maximises the pool's expected score (Smith and
// Eisner, 2006), which is smooth and so overfits less than the score of the single best.
func Tune(ctx context.Context, outputs []metrics.Output, set metrics.TestSet, metric metrics.Metric, start Weights) (Tuning, error) {
	prepare, err := preparer(outputs, start)
	if err != nil {
		return Tuning{}, err
	}
	if _, err := metrics.Corpus(ctx, metric, outputs[0].Segments, set.References...); err != nil {
		return Tuning{}, err // the references do not fit
	}
	pools, err := parallel.Map(ctx, len(outputs[0].Segments), func(i int) *pool { return newPool(prepare(i), metric, set.ReferencesOf(i)) })
	if err != nil {
		return Tuning{}, err
	}
	var result Tuning
	for round, weights := 0, start.vector(); ; round++ {
		segments, err := parallel.Map(ctx, len(pools), func(i int) string { return pools[i].grow(weights, round < tuningRounds) })
		if err != nil {
			return Tuning{}, err
		}
		stats := make([]metrics.Stats, len(pools))
		for i, text := range segments {
			stats[i] = pools[i].measure(text)
		}
		score := metric.Score(metrics.Sum(stats))
		if round == 0 {
			result.Before = score
		}
		if round == 0 || score > result.After {
			result.Weights, result.After, result.Segments = start.with(weights), score, segments
		}
		if round == tuningRounds {
			return result, nil
		}
		weights = objective{pools, metric, start.vector()}.optimum(weights)
	}
}

// pool is the candidates for one segment that the rounds have met.
type pool struct {
	propose    proposer
	metric     metrics.Metric
	references []string
	measured   map[string]metrics.Stats

	features []vector
	stats    []metrics.Stats
}

func newPool(propose proposer, metric metrics.Metric, references []string) *pool {
	return &pool{propose: propose, metric: metric, references: references, measured: map[string]metrics.Stats{}}
}

// grow returns the best translation under the weights, and if asked adds the best few to the pool.
func (p *pool) grow(weights vector, more bool) string {
	candidates := p.propose(weights, 1)
	if more {
		candidates = append(candidates, p.propose(weights, candidatesPerRound)...)
	}
	for _, c := range candidates {
		if !slices.ContainsFunc(p.features, func(known vector) bool { return slices.Equal(known, c.features) }) {
			p.features, p.stats = append(p.features, c.features), append(p.stats, p.measure(c.text))
		}
	}
	return candidates[0].text
}

func (p *pool) measure(text string) metrics.Stats {
	if p.measured[text] == nil {
		p.measured[text] = p.metric.Stats(metrics.Segment{Hypothesis: text, References: p.references})
	}
	return p.measured[text]
}

// probabilities is the softmax of the candidates' scores.
func (p *pool) probabilities(weights vector) []float64 {
	scores := make([]float64, len(p.features))
	for i, features := range p.features {
		scores[i] = sharpness * floats.Dot(features, weights)
	}
	total := floats.LogSumExp(scores)
	for i, score := range scores {
		scores[i] = math.Exp(score - total)
	}
	return scores
}

// objective is the metric of the pools' expected statistics, negated, plus the cost of leaving start.
type objective struct {
	pools  []*pool
	metric metrics.Metric
	start  vector
}

func (o objective) optimum(from vector) vector {
	problem := optimize.Problem{Func: o.value, Grad: o.gradient}
	// A line search that stalls is an error here, but its best point so far is what is wanted.
	result, _ := optimize.Minimize(problem, from, &optimize.Settings{MajorIterations: 30, FuncEvaluations: 60}, &optimize.LBFGS{})
	if result == nil || math.IsInf(result.F, 0) {
		return from
	}
	return result.X
}

func (o objective) caution() float64 { return caution / float64(len(o.pools)) }

func (o objective) expect(weights vector) (stats metrics.Stats, probabilities [][]float64) {
	stats = make(metrics.Stats, len(o.pools[0].stats[0]))
	for _, p := range o.pools {
		each := p.probabilities(weights)
		for i, probability := range each {
			floats.AddScaled(stats, probability, p.stats[i])
		}
		probabilities = append(probabilities, each)
	}
	return stats, probabilities
}

func (o objective) value(weights []float64) float64 {
	stats, _ := o.expect(weights)
	distance := floats.Distance(weights, o.start, 2)
	return o.caution()*distance*distance - o.metric.Score(stats)
}

// gradient takes the metric's slopes numerically, so that any metric will do.
func (o objective) gradient(gradient, weights []float64) {
	floats.Scale(2*o.caution(), floats.SubTo(gradient, weights, o.start))
	stats, probabilities := o.expect(weights)
	slopes := fd.Gradient(nil, func(s []float64) float64 { return o.metric.Score(s) }, stats, &fd.Settings{Step: 1e-4})
	var gains []float64
	for n, p := range o.pools {
		gains = gains[:0]
		for _, s := range p.stats {
			gains = append(gains, floats.Dot(s, slopes))
		}
		mean := floats.Dot(gains, probabilities[n])
		for i, features := range p.features {
			floats.AddScaled(gradient, -sharpness*probabilities[n][i]*(gains[i]-mean), features)
		}
	}
}
