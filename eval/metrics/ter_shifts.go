package metrics

import (
	"cmp"
	"slices"
)

// The limits of the search for shifts. They decide the score, and are sacreBLEU's.
const (
	maxShiftLength   = 10
	maxShiftDistance = 50
	maxShiftsTried   = 1000
)

// editsWithShifts counts TER's edits.
func editsWithShifts(hypothesis, reference []int32) int {
	if len(hypothesis) == 0 || len(reference) == 0 {
		return len(hypothesis) + len(reference)
	}
	moves, _, distance := findShifts(hypothesis, reference)
	return len(moves) + distance
}

// findShifts makes the best shift again and again until none lowers the edit distance, like Tercom.
// It returns the shifts, and the alignment and the distance after them. Neither text may be empty.
func findShifts(hypothesis, reference []int32) (moves []move, a alignment, distance int) {
	matrix := newEditMatrix(len(hypothesis), reference)
	words, shifted := slices.Clone(hypothesis), make([]int32, len(hypothesis))
	for tried := 0; ; {
		distance = matrix.fill(words)
		a = matrix.align(words)
		candidates := candidateShifts(words, reference, a, maxShiftsTried-tried)
		if tried += len(candidates); tried >= maxShiftsTried {
			return moves, a, distance
		}
		slices.SortFunc(candidates, compareShifts)
		best, lowest := move{}, distance
		for _, candidate := range slices.Compact(candidates) {
			m := candidate.move(len(words))
			m.apply(shifted, words)
			if d := matrix.distanceOf(shifted, min(m.from, m.to)); d < lowest {
				best, lowest = m, d
			}
		}
		if lowest == distance {
			return moves, a, distance
		}
		best.apply(shifted, words)
		words, shifted, moves = shifted, words, append(moves, best)
	}
}

// shift takes length words from start and puts them before the word at target.
type shift struct {
	start, length, target int
}

// compareShifts is Tercom's order of preference among shifts that gain as much.
func compareShifts(a, b shift) int {
	return cmp.Or(b.length-a.length, a.start-b.start, a.target-b.target)
}

func (s shift) move(words int) move {
	if s.target > s.start+s.length {
		return move{from: s.start, to: s.target - s.length, length: s.length}
	}
	return move{from: s.start, to: min(s.target, words-s.length), length: s.length}
}

// candidateShifts lists the shifts that would put a wrongly placed phrase where
// the reference has it and lacks it. It gives up soon after the limit.
func candidateShifts(words, reference []int32, a alignment, limit int) []shift {
	var shifts []shift
	for start := 0; start < len(words) && len(shifts) < limit; start++ {
		for at := max(0, start-maxShiftDistance); at < min(len(reference), start+maxShiftDistance+1); at++ {
			longest := min(maxShiftLength, commonPrefix(words[start:], reference[at:]))
			for length := 1; length <= longest; length++ {
				if a.worthShifting(start, at, length) {
					shifts = a.appendShifts(shifts, start, at, length)
				}
			}
		}
	}
	return shifts
}

// worthShifting asks about the phrase at start in the hypothesis and at in the reference.
func (a alignment) worthShifting(start, at, length int) bool {
	alignedWithin := start < a.consumed[at+1] && a.consumed[at+1] <= start+length
	return !alignedWithin &&
		slices.Contains(a.wrongInHypothesis[start:start+length], true) &&
		slices.Contains(a.wrongInReference[at:at+length], true)
}

// appendShifts adds a shift to each place of the hypothesis that lines up with the reference's phrase.
func (a alignment) appendShifts(shifts []shift, start, at, length int) []shift {
	previous := -1
	for _, target := range a.consumed[at : at+length+1] {
		if target != previous {
			shifts = append(shifts, shift{start, length, target})
		}
		previous = target
	}
	return shifts
}
