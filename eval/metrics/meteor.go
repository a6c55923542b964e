package metrics

import (
	"math"
	"slices"

	"docmt/corpus/stem"
)

// METEOR pairs the words of hypothesis and reference, first those that are
// equal and then those with the same stem, and scores the pairs' recall,
// precision and order (Lavie and Agarwal 2007). It has no synonym or paraphrase
// stage, so it is not comparable with Meteor 1.5. It equals NLTK's with the same
// words and stemmer and no WordNet. The score is the mean over segments, from 0 to 100.
type METEOR struct {
	Tokenizer Tokenizer
	// Language picks the stemmer. Without one for it, only equal words pair.
	Language string
}

const (
	meteorAlpha = 0.9 // the weight of recall
	meteorBeta  = 3   // the shape of the penalty for word order
	meteorGamma = 0.5 // its largest value
)

// Info implements Metric.
func (m METEOR) Info() Info {
	stemmer, stages := stemmerFor(m.Language), "exact"
	if stemmer != nil {
		stages = "exact+stem"
	}
	settings := "case:lc|tok:" + m.Tokenizer.String() + "|stages:" + stages + "|" + stemSetting(m.Language)
	return Info{Key: "meteor", Name: "METEOR (" + stages + ")", Settings: settings, Goal: Higher, Decimals: 2}
}

// Stats implements Metric. It takes the reference that scores best.
func (m METEOR) Stats(s Segment) Stats {
	hypothesis, references := BLEU{Tokenizer: m.Tokenizer, Lowercase: true}.split(s)
	best := 0.0
	for _, reference := range references {
		pairs := pairing{partners: slices.Repeat([]int{unpaired}, len(hypothesis)), taken: make([]bool, len(reference))}
		pairs.add(hypothesis, reference, nil)
		if stemmer := stemmerFor(m.Language); stemmer != nil {
			pairs.add(hypothesis, reference, stemmer)
		}
		best = max(best, pairs.score())
	}
	return meanStats(s, best)
}

// Score implements Metric.
func (METEOR) Score(stats Stats) float64 { return meanScore(stats) }

const unpaired = -2 // not next to any position

type pairing struct {
	partners []int  // for each word of the hypothesis, a position in the reference
	taken    []bool // for each word of the reference
}

// add pairs the remaining words that have the same stem, the last with the last.
func (p pairing) add(hypothesis, reference []string, s stem.Stemmer) {
	free := map[string][]int{}
	for j, word := range reference {
		if !p.taken[j] {
			key := s.Stem(word)
			free[key] = append(free[key], j)
		}
	}
	for i, word := range slices.Backward(hypothesis) {
		if p.partners[i] != unpaired {
			continue
		}
		key := s.Stem(word)
		if positions := free[key]; len(positions) > 0 {
			last := len(positions) - 1
			p.partners[i], p.taken[positions[last]], free[key] = positions[last], true, positions[:last]
		}
	}
}

func (p pairing) score() float64 {
	var pairs, chunks float64 // a chunk is a run of pairs that are neighbours on both sides
	previous := unpaired
	for _, partner := range p.partners {
		if partner != unpaired {
			pairs++
			if partner != previous+1 {
				chunks++
			}
		}
		previous = partner
	}
	if pairs == 0 {
		return 0
	}
	mean := pairs / (meteorAlpha*float64(len(p.taken)) + (1-meteorAlpha)*float64(len(p.partners)))
	return mean * (1 - meteorGamma*math.Pow(chunks/pairs, meteorBeta))
}
