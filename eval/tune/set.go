// Package tune fits a reranker's weights to development data. The models are asked once, and the
// search then only adds up their answers.
package tune

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"docmt/context/rerank"
	"docmt/context/system"
	"docmt/corpus"
	"docmt/eval/metrics"
	"docmt/eval/suite"
)

// Set is a suite or a corpus as decisions for the reranker to make.
type Set struct {
	Name string
	// Metric is "accuracy" or "chrF".
	Metric    string
	decisions []decision
	// worth is that of one point of the metric, and changeCost that of overruling every draft.
	worth, changeCost float64
}

// decision holds the candidates for one sentence, the base's own choice first.
type decision []option

type option struct {
	rerank.Features
	// gain is what choosing it adds to the set's metric.
	gain float64
}

// FromSuite measures a contrastive suite. As in translation, the candidate that the base likes
// best stands unless another challenges it.
func FromSuite(ctx context.Context, reranker *rerank.System, s *suite.Suite) (*Set, error) {
	items := make([]system.Item, len(s.Items))
	for i, item := range s.Items {
		items[i] = item.Item
	}
	measured, err := reranker.Measure(ctx, items)
	if err != nil {
		return nil, err
	}
	set := &Set{Name: s.Name, Metric: "accuracy", worth: 1}
	for _, candidates := range measured {
		d := make(decision, len(candidates))
		for i, features := range candidates {
			d[i].Features = features
		}
		d[0].gain = 100 / float64(len(items))
		slices.Reverse(d) // so that a tie goes against the true candidate
		slices.SortStableFunc(d, func(a, b option) int { return cmp.Compare(b.Direct, a.Direct) })
		set.decisions = append(set.decisions, d)
	}
	return set, nil
}

// A point of chrF is worth ten of accuracy, and a sentence must gain half a point to be worth changing.
const chrFWorth, chrFChangeCost = 10, 0.5

// FromDocuments translates parallel documents, and measures each candidate against the reference.
// The metric is the mean of the sentences' chrF, weighted by their length.
func FromDocuments(ctx context.Context, reranker *rerank.System, name string, documents []corpus.Document) (*Set, error) {
	var passages []system.Passage
	var references []string
	for _, d := range documents {
		passages, references = append(passages, system.Passage{Source: d.Source}), append(references, d.Target...)
	}
	proposals, err := reranker.Propose(ctx, passages)
	if err != nil {
		return nil, err
	}
	total := 0
	for _, reference := range references {
		total += utf8.RuneCountInString(reference)
	}
	set := &Set{Name: name, Metric: "chrF", worth: chrFWorth, changeCost: chrFWorth * chrFChangeCost}
	for i, reference := range references {
		share := float64(utf8.RuneCountInString(reference)) / float64(max(total, 1))
		var d decision
		for _, p := range proposals[i] {
			d = append(d, option{p.Features, share * metrics.Sentence(metrics.ChrF{}, p.Text, reference)})
		}
		set.decisions = append(set.decisions, d)
	}
	return set, nil
}

// Result is how a set fares under some weights.
type Result struct {
	Name   string `json:"name"`
	Metric string `json:"metric"`
	Items  int    `json:"items"`
	// Base is the metric without reranking.
	Base  float64 `json:"base"`
	Tuned float64 `json:"tuned"`
	// Changed counts the items where the base's choice is overruled.
	Changed int `json:"changed"`
}

// Result makes every decision by the weights.
func (s *Set) Result(w rerank.Weights) Result {
	result := Result{Name: s.Name, Metric: s.Metric, Items: len(s.decisions)}
	for _, d := range s.decisions {
		best := 0
		for i := range d {
			if w.Challenges(&d[i].Features, &d[0].Features) && w.Sum(&d[i].Features) > w.Sum(&d[best].Features) {
				best = i
			}
		}
		result.Base, result.Tuned, result.Changed = result.Base+d[0].gain, result.Tuned+d[best].gain, result.Changed+min(best, 1)
	}
	return result
}
