package rerank

import (
	"fmt"
	"math"
)

// Features are what is known of one candidate translation. Log-probabilities are natural and
// summed over tokens, which makes them comparable between vocabularies.
type Features struct {
	// Direct is log p(candidate | source), and Reverse is log p(source | candidate).
	Direct, Reverse float64
	// LM is log p(candidate | earlier translations).
	LM float64
	// PMI holds, for each token, how much the earlier translations raise its log-probability.
	PMI []float32
	// Length counts the words.
	Length float64
	// Names is minus the number of names that are not spelt as they first were.
	Names float64
	// Cache measures the words repeated from recent translations whose source shares a word.
	Cache float64
	// Address is -1 for a candidate that breaks with the document's form of address.
	Address float64
}

// Weights say how much each feature counts beside Direct, whose weight is 1.
type Weights struct {
	Reverse float64 `yaml:"reverse,omitempty"`
	LM      float64 `yaml:"lm,omitempty"`
	PMI     float64 `yaml:"pmi,omitempty"`
	Length  float64 `yaml:"length,omitempty"`
	Names   float64 `yaml:"names,omitempty"`
	Cache   float64 `yaml:"cache,omitempty"`
	Address float64 `yaml:"address,omitempty"`

	// Threshold is taken off the size of each token's PMI, and what is left counts up to Clip, if
	// that is above zero. A small language model is a little wrong about every word, and now and
	// then very wrong.
	Threshold float64 `yaml:"threshold,omitempty"`
	Clip      float64 `yaml:"clip,omitempty"`
	// Margin is the lead in Evidence that a candidate needs to compete with the base's own choice.
	Margin float64 `yaml:"margin,omitempty"`
}

// Sum is the score of a candidate.
func (w Weights) Sum(f *Features) float64 { return f.Direct + w.Evidence(f) }

// Evidence is the part of Sum that does not come from the base.
func (w Weights) Evidence(f *Features) float64 {
	return w.Reverse*f.Reverse + w.LM*f.LM + w.PMI*w.pmi(f.PMI) + w.Length*f.Length + w.Names*f.Names + w.Cache*f.Cache + w.Address*f.Address
}

// Challenges reports whether a candidate may compete with the base's own choice.
func (w Weights) Challenges(candidate, draft *Features) bool {
	return w.Evidence(candidate)-w.Evidence(draft) > w.Margin
}

func (w Weights) pmi(tokens []float32) float64 {
	total := 0.0
	for _, token := range tokens {
		size := math.Abs(float64(token)) - w.Threshold
		if size <= 0 {
			continue
		}
		if w.Clip > 0 {
			size = min(size, w.Clip)
		}
		total += math.Copysign(size, float64(token))
	}
	return total
}

// Validate refuses weights that make no sense.
func (w Weights) Validate() error {
	for _, value := range []float64{w.Reverse, w.LM, w.PMI, math.Abs(w.Length), w.Names, w.Cache, w.Address, w.Threshold, w.Clip, w.Margin} {
		if !(value >= 0) || math.IsInf(value, 0) {
			return fmt.Errorf("a weight is %v, but all must be finite, and only length may be negative", value)
		}
	}
	return nil
}
