package repair

import (
	"math/rand/v2"
	"slices"
	"strings"

	"docmt/context/system"
	"docmt/corpus/word"
	"docmt/repair/roundtrip"
	"docmt/repair/variant"
)

const (
	// shiftRate is the share of drafts that are shifted whole. With the grafts, about half then
	// make the wrong choice, so that a model can tell which only by the context.
	shiftRate = 0.45
	// partRate is the share of those in which some words keep their form.
	partRate = 0.15
	// misspellRate is the share of repeated names that a draft spells its own way.
	misspellRate = 0.6
	// shortContextRate is the share of examples that have fewer earlier sentences than they could.
	shortContextRate = 0.5
)

// Drafter makes the inputs of training examples.
type Drafter struct {
	Method Method
	Noise  *variant.Noise
}

// Example is the end of a passage, as pairs of a draft and the text to repair it to.
type Example struct {
	Pairs []system.Pair
	// Choices are the words of the last target that the earlier sentences may decide. They do not
	// depend on whether the draft has them wrong, so training more on them does not teach changing.
	Choices []word.Word
}

// Draft draws an example for the last sentence of a passage. The plain method has no pairs for one
// without round trips.
func (d Drafter) Draft(passage []roundtrip.Sentence, random *rand.Rand) (example Example) {
	if len(passage) > 2 && random.Float64() < shortContextRate {
		passage = passage[random.IntN(len(passage)-1):]
	}
	texts := make([]string, len(passage))
	for i, sentence := range passage {
		texts[i] = sentence.Text
	}
	last := len(passage) - 1
	words := word.Split(texts[last])
	shift, name := d.Noise.Choose(words, random), d.Noise.RepeatedName(texts[:last], words, random)
	var shifted variant.Change
	if shift != nil {
		shifted = d.Noise.Shift(shift, words, random)
	}
	switch {
	case d.Method == Graft:
		example.Pairs = repaired(texts)
		example.Pairs[last].Source = variant.Apply(texts[last], d.changes(passage[last], shifted, random)...)
		if name != "" {
			respell(example.Pairs, name, random)
		}
	case len(passage[last].RoundTrips) > 0:
		for _, sentence := range passage {
			example.Pairs = append(example.Pairs, system.Pair{Source: drawRoundTrip(sentence, random), Target: sentence.Text})
		}
	default:
		return example
	}
	informed := shift != nil && random.Float64() < d.Noise.Lesson(texts[:last], shift)
	for i, w := range word.Split(example.Pairs[last].Target) {
		isShifted := slices.ContainsFunc(shifted.Edits, func(e variant.Edit) bool { return e.Old == words[i] })
		if informed && isShifted || name != "" && strings.HasPrefix(words[i].Text, name) {
			example.Choices = append(example.Choices, w)
		}
	}
	return example
}

func drawRoundTrip(sentence roundtrip.Sentence, random *rand.Rand) string {
	if len(sentence.RoundTrips) == 0 {
		return sentence.Text
	}
	return sentence.RoundTrips[random.IntN(len(sentence.RoundTrips))]
}

// repaired returns finished sentences as a model sees them: each is its own draft.
func repaired(texts []string) []system.Pair {
	pairs := make([]system.Pair, len(texts))
	for i, text := range texts {
		pairs[i] = system.Pair{Source: text, Target: text}
	}
	return pairs
}

// changes returns the shifted change, or part of it, or else a graft.
func (d Drafter) changes(sentence roundtrip.Sentence, shifted variant.Change, random *rand.Rand) []variant.Change {
	if len(shifted.Edits) == 0 || random.Float64() >= shiftRate {
		return d.Noise.Graft(sentence.Text, drawRoundTrip(sentence, random))
	}
	if random.Float64() < partRate {
		shifted.Edits = slices.DeleteFunc(slices.Clone(shifted.Edits), func(variant.Edit) bool { return random.IntN(2) == 0 })
	}
	return []variant.Change{shifted}
}

// respell mostly gives a name a new spelling throughout, so that the model must copy it rather
// than know it, and then perhaps gives the last draft another.
func respell(pairs []system.Pair, stem string, random *rand.Rand) {
	established := stem
	for range random.IntN(4) {
		established = variant.Misspell(established, random)
	}
	drafted := established
	if random.Float64() < misspellRate {
		if drafted = variant.Misspell(established, random); random.IntN(2) == 0 {
			established, drafted = drafted, established
		}
	}
	for i, pair := range pairs {
		pairs[i] = system.Pair{Source: variant.Rename(pair.Source, stem, established), Target: variant.Rename(pair.Target, stem, established)}
		if i == len(pairs)-1 {
			pairs[i].Source = variant.Rename(pair.Source, stem, drafted)
		}
	}
}
