package window

import (
	"slices"

	"docmt/models"
)

// addFactors gives a framed source the factors of its sentences. Tokens that are no word's, such
// as the prompt and the separators, have zeros.
func (w *Window) addFactors(source *models.Source, context []Pair, current Pair) {
	if w.factors == 0 {
		return
	}
	mark := make([]int32, w.factors)
	var earlier []int32
	for _, pair := range last(w.fitting(context, len(current.Source)), w.size.Source-1) {
		earlier = slices.Concat(earlier, w.lastFactors(pair.Factors, len(pair.Source)), mark)
	}
	own := slices.Concat(w.lastFactors(current.Factors, len(current.Source)), mark)
	if w.apart {
		source.ContextFactors, earlier = slices.Concat(mark, earlier, mark), nil
	}
	source.Factors = w.lastFactors(append(earlier, own...), len(source.Tokens))
}

// lastFactors fits factors to a number of tokens that end where theirs do.
func (w *Window) lastFactors(factors []int32, tokens int) []int32 {
	fitted := make([]int32, tokens*w.factors)
	shared := min(len(fitted), len(factors))
	copy(fitted[len(fitted)-shared:], factors[len(factors)-shared:])
	return fitted
}
