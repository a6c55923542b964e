package combine

import (
	"slices"

	"docmt/eval/metrics"
)

// utilityScale makes ten points of chrF count as one, about what a word counts in a network.
const utilityScale = 0.1

// choice is a segment's outputs, each with its chrF against every system as that system's vote.
type choice []candidate

func newChoice(texts []string) choice {
	var c choice
	utilities := metrics.ChrF{}.Pairwise(texts)
	for _, s := range speakers(texts) {
		features := newVector(len(texts))
		features.primaries()[s] = 1
		for voter, utility := range utilities[s] {
			features.votes()[voter] = utilityScale * utility
		}
		c = append(c, candidate{texts[s], features})
	}
	return c
}

func (c choice) propose(weights vector, wanted int) []candidate {
	return best(slices.Clone(c), weights, wanted)
}
