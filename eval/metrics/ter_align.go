package metrics

import "slices"

// AlignWords returns TER's alignment of two texts whose words are numbered. shifted is the
// hypothesis's positions in the order that its shifts leave them. partners gives for each word of
// the reference the index in shifted of the word that matches or replaces it, or -1. They rise.
func AlignWords(hypothesis, reference []int32) (shifted []int32, partners []int) {
	shifted, partners = make([]int32, len(hypothesis)), slices.Repeat([]int{-1}, len(reference))
	for i := range shifted {
		shifted[i] = int32(i)
	}
	if len(hypothesis) == 0 || len(reference) == 0 {
		return shifted, partners
	}
	moves, a, _ := findShifts(hypothesis, reference)
	for _, m := range moves {
		m.apply(shifted, slices.Clone(shifted))
	}
	for j := range partners {
		if a.consumed[j+1] > a.consumed[j] {
			partners[j] = a.consumed[j+1] - 1
		}
	}
	return shifted, partners
}
