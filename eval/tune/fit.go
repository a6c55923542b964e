package tune

import (
	"math"
	"slices"

	"docmt/context/rerank"
)

// dial is one weight with the values to try. Coarse steps keep a small set from being overfitted.
type dial struct {
	field  func(*rerank.Weights) *float64
	values []float64
	// cost, in points for each unit, takes a weight that the data says nothing about to zero.
	cost float64
}

var (
	logProbSteps = []float64{0, 0.1, 0.2, 0.3, 0.5, 0.7, 1}
	ruleSteps    = []float64{0, 1, 2, 3, 4, 6, 8, 12, 16, 24}
	thresholds   = []float64{0, 0.1, 0.25, 0.5, 1}

	dials = []dial{
		{func(w *rerank.Weights) *float64 { return &w.Names }, ruleSteps, 0.05},
		{func(w *rerank.Weights) *float64 { return &w.Address }, ruleSteps, 0.05},
		{func(w *rerank.Weights) *float64 { return &w.PMI }, []float64{0, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8}, 0.1},
		{func(w *rerank.Weights) *float64 { return &w.Clip }, []float64{0, 0.5, 1, 2, 4}, 0},
		{func(w *rerank.Weights) *float64 { return &w.Cache }, ruleSteps, 0.1},
		{func(w *rerank.Weights) *float64 { return &w.Margin }, []float64{0, 0.25, 0.5, 1, 1.5, 2, 3}, 0},
	}
	// sentenceDials weigh what has nothing to do with context. Only whole translations can show
	// what they do: a suite's candidates are all but alike.
	sentenceDials = []dial{
		{func(w *rerank.Weights) *float64 { return &w.Reverse }, logProbSteps, 0.1},
		{func(w *rerank.Weights) *float64 { return &w.LM }, logProbSteps, 0.1},
		{func(w *rerank.Weights) *float64 { return &w.Length }, []float64{0, 0.25, 0.5, 1, 1.5, 2, 3}, 0.1},
	}
)

// Fit returns the weights that do best on the sets together, by coordinate ascent from start. A
// weight whose feature never tells two candidates apart keeps its value. With noisyChannel it
// also fits the weights of the reverse model, of the language model's own score and of length.
func Fit(sets []*Set, start rerank.Weights, noisyChannel bool) rerank.Weights {
	free := dials
	if noisyChannel {
		free = slices.Concat(dials, sentenceDials)
	}
	free = slices.DeleteFunc(slices.Clone(free), func(d dial) bool { return !d.matters(sets) })
	best, bestValue := start, math.Inf(-1)
	// The threshold and the weight of PMI only make sense together, so each threshold gets a search.
	for _, start.Threshold = range thresholds {
		if w, value := ascend(sets, start, free); value > bestValue {
			best, bestValue = w, value
		}
	}
	return best
}

// matters reports whether turning the dial changes the objective at all.
func (d dial) matters(sets []*Set) bool {
	w := rerank.Weights{PMI: 1, Names: 1, Address: 1, Cache: 1}
	before := objective(sets, w, nil)
	*d.field(&w) += 1.5
	return math.Abs(objective(sets, w, nil)-before) > 1e-9
}

func ascend(sets []*Set, w rerank.Weights, free []dial) (rerank.Weights, float64) {
	value := objective(sets, w, free)
	for improved := true; improved; {
		improved = false
		for _, d := range free {
			for _, step := range d.values {
				trial := w
				*d.field(&trial) = step
				if tried := objective(sets, trial, free); tried > value+1e-9 {
					w, value, improved = trial, tried, true
				}
			}
		}
	}
	return w, value
}

// lossAversion makes a set that ends below its base count that much more.
const lossAversion = 3

func objective(sets []*Set, w rerank.Weights, free []dial) float64 {
	total := 0.0
	for _, s := range sets {
		gained, changed := 0.0, 0.0
		for _, d := range s.decisions {
			gain, change := d.expect(w)
			gained, changed = gained+gain-d[0].gain, changed+change
		}
		total += s.worth*min(gained, lossAversion*gained) - s.changeCost*changed/float64(max(len(s.decisions), 1))
	}
	for _, d := range free {
		total -= d.cost * *d.field(&w)
	}
	return total
}

// sharpness makes a choice nearly certain at a lead of one nat.
const sharpness = 2

// expect returns the gain, and the chance that the draft is overruled, if the choice among the
// rivals were drawn by their scores. That is smoother than taking the best.
func (d decision) expect(w rerank.Weights) (gain, change float64) {
	const certain = 50 // keeps the exponential finite
	draft := w.Evidence(&d[0].Features)
	gain, mass := d[0].gain, 1.0
	for i := 1; i < len(d); i++ {
		if lead := w.Evidence(&d[i].Features) - draft; lead > w.Margin {
			odds := math.Exp(min(sharpness*(lead+d[i].Direct-d[0].Direct), certain))
			gain, mass = gain+odds*d[i].gain, mass+odds
		}
	}
	return gain / mass, 1 - 1/mass
}
