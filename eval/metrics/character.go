package metrics

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// CharacTER shifts phrases as TER does, then counts edits of characters, in
// percent of the hypothesis's length (Wang et al. 2016). The score is the mean
// over segments, from 0 to 100. It equals the Python package cer's on words
// split at white space, and takes the reference that scores best.
type CharacTER struct{}

// The search for shifts takes up to the fourth power of a segment's length.
const (
	maxCharacTERWords      = 500
	maxCharacTERCharacters = 20_000
)

// Info implements Metric.
func (CharacTER) Info() Info {
	return Info{Key: "character", Name: "characTER", Settings: "case:mixed|tok:none", Goal: Lower, Decimals: 2}
}

// check lets a runaway hypothesis through if its reference is short.
func (CharacTER) check(s Segment) error {
	for _, reference := range s.References {
		if len(fields(s.Hypothesis))*len(fields(reference)) > maxCharacTERWords*maxCharacTERWords ||
			utf8.RuneCountInString(s.Hypothesis)*utf8.RuneCountInString(reference) > maxCharacTERCharacters*maxCharacTERCharacters {
			return fmt.Errorf("too long for characTER, which takes segments of up to %d words and %d characters",
				maxCharacTERWords, maxCharacTERCharacters)
		}
	}
	return nil
}

// Stats implements Metric.
func (CharacTER) Stats(s Segment) Stats {
	lowest := 1.0
	for _, reference := range s.References {
		lowest = min(lowest, characterEditRate(fields(s.Hypothesis), fields(reference)))
	}
	return meanStats(s, lowest)
}

// Score implements Metric.
func (CharacTER) Score(stats Stats) float64 { return meanScore(stats) }

// meanStats are the statistics of a metric that averages its segments' scores.
// A segment that is blank on all sides only separates documents, and does not count.
func meanStats(s Segment, score float64) Stats {
	if isBlank(s.Hypothesis) && isBlank(strings.Join(s.References, "")) {
		return Stats{0, 0}
	}
	return Stats{score, 1}
}

func meanScore(stats Stats) float64 { return 100 * ratio(stats[0], stats[1]) }

func characterEditRate(hypothesisWords, referenceWords []string) float64 {
	if len(hypothesisWords) == 0 || len(referenceWords) == 0 {
		return 1
	}
	// Words are numbered in alphabetical order, because that order breaks ties between shifts.
	spellings := slices.Compact(slices.Sorted(slices.Values(slices.Concat(hypothesisWords, referenceWords))))
	words := vocabulary{}
	words.encode(spellings)
	hypothesis := words.encode(hypothesisWords)
	shifted := shiftTowards(hypothesis, words.encode(referenceWords), len(spellings))

	shiftedWords := make([]string, len(shifted))
	for i, word := range shifted {
		shiftedWords[i] = spellings[word]
	}
	letters := vocabulary{}
	text := letters.encode(strings.Split(strings.Join(shiftedWords, " "), ""))
	pattern := letters.encode(strings.Split(strings.Join(referenceWords, " "), ""))
	edits := float64(newLevenshtein(pattern, len(letters)).distance(text))
	return (edits + shiftCost(hypothesis, shifted, hypothesisWords)) / float64(len(text))
}

// shiftTowards makes the best shift until none lowers the word error rate. The
// rate is kept in floating point, as cer keeps it: a rounding error there lets
// in a shift that gains nothing, and that changes the score.
func shiftTowards(words, reference []int32, symbols int) []int32 {
	edits := newLevenshtein(reference, symbols)
	length := float64(len(reference))
	for rate := float64(edits.distance(words)) / length; rate > 0; {
		shifted, distance := bestCharacTERShift(words, reference, edits)
		gain := rate - float64(distance)/length
		if shifted == nil || gain <= 0 {
			break
		}
		words, rate = shifted, rate-gain
	}
	return words
}

// bestCharacTERShift tries each phrase that the reference has elsewhere at that other position.
func bestCharacTERShift(words, reference []int32, edits *levenshtein) (best []int32, lowest int) {
	shifted := make([]int32, len(words))
	for from := range words {
		for at := range reference {
			if from == at || words[from] != reference[at] {
				continue
			}
			length := commonPrefix(words[from:], reference[at:])
			move{from: from, to: min(at, len(words)-length), length: length}.apply(shifted, words)
			d := edits.distance(shifted)
			if best == nil || d < lowest || d == lowest && slices.Compare(shifted, best) > 0 {
				best, lowest = append(best[:0], shifted...), d
			}
		}
	}
	return best, lowest
}

// shiftCost charges each phrase that has moved right the mean length of its words.
func shiftCost(original, shifted []int32, originalWords []string) float64 {
	cost := 0.0
	for i := 0; i < len(original); i++ {
		offset := slices.Index(shifted[i:], original[i])
		if offset <= 0 {
			continue
		}
		length := commonPrefix(original[i:], shifted[i+offset:])
		cost += float64(utf8.RuneCountInString(strings.Join(originalWords[i:i+length], ""))) / float64(length)
		i += length - 1
	}
	return cost
}
