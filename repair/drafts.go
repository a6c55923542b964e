package repair

import (
	"math/rand/v2"
	"slices"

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
	// genderFocus keeps genders, which most sentences have, from crowding out the other choices.
	genderFocus = 0.5
	// shortContextRate is the share of examples that have fewer earlier sentences than they could.
	shortContextRate = 0.3
)

// Drafter makes the inputs of training examples.
type Drafter struct {
	Method Method
	Noise  *variant.Noise
}

// Draft returns the end of a passage as pairs of a fresh draft and the text to repair it to.
// focused says whether the last sentence has a choice that the others may decide. It does not
// depend on whether the draft is wrong, so that choosing by it keeps a model's odds true.
// The plain method has no pairs for a sentence without round trips.
func (d Drafter) Draft(passage []roundtrip.Sentence, random *rand.Rand) (pairs []system.Pair, focused bool) {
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
	focused = name != "" || shift != nil && d.Noise.Informs(texts[:last], shift) && (shift.Kind != variant.Gender || random.Float64() < genderFocus)

	if d.Method == Plain {
		if len(passage[last].RoundTrips) == 0 {
			return nil, false
		}
		for _, sentence := range passage {
			pairs = append(pairs, system.Pair{Source: drawRoundTrip(sentence, random), Target: sentence.Text})
		}
		return pairs, focused
	}
	pairs = repaired(texts)
	pairs[last].Source = variant.Apply(texts[last], d.changes(passage[last], words, shift, random)...)
	if name != "" {
		respell(pairs, name, random)
	}
	return pairs, focused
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

func (d Drafter) changes(sentence roundtrip.Sentence, words []word.Word, shift *variant.Shift, random *rand.Rand) []variant.Change {
	if shift == nil || random.Float64() >= shiftRate {
		return d.Noise.Graft(sentence.Text, drawRoundTrip(sentence, random))
	}
	change := d.Noise.Shift(shift, words, random)
	if random.Float64() < partRate {
		change.Edits = slices.DeleteFunc(change.Edits, func(variant.Edit) bool { return random.IntN(2) == 0 })
	}
	return []variant.Change{change}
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
