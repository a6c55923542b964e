package align

import (
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"docmt/context/system"
	"docmt/models/search"
)

// Map is how much each word of one text attends to each word of another.
type Map struct {
	// From and To say what the texts are, such as "translation" and "earlier source".
	From, To      string
	Rows, Columns []string
	// Weights has a probability for each row and column.
	Weights [][]float64
}

// Map returns the attention from which Links are made.
func (h Heads) Map(a Attended) Map {
	return Map{From: "translation", To: "source", Rows: a.Target.spelled(), Columns: a.Source.spelled(), Weights: h.grid(a)}
}

// Placed is a text whose first token is at some row of a model.
type Placed struct {
	Text
	Name string
	Row  int
}

// MeanMap returns the attention of one text to another, as the mean of all heads.
func MeanMap(attention search.Attention, from, to Placed) Map {
	weights := newGrid(from.Words, to.Words, func(token, key int) float32 {
		return blas32.Asum(vector(attention.At(from.Row+token, to.Row+key))) / float32(attention.Heads)
	})
	return Map{From: from.Name, To: to.Name, Rows: from.spelled(), Columns: to.spelled(), Weights: weights}
}

func (t Text) spelled() []string {
	words := make([]string, len(t.Words))
	for i, w := range t.Words {
		words[i] = w.Of(t.Text)
	}
	return words
}

// JoinLast returns the last of texts as one, with a separator after each: as many as make that number
// of tokens. That is how a window holds earlier sentences.
func JoinLast(texts []Text, tokens int) (joined Text) {
	first := len(texts)
	for ; first > 0 && tokens > len(texts[first-1].Tokens); first-- {
		tokens -= len(texts[first-1].Tokens) + 1
	}
	for _, t := range texts[first:] {
		offset, row := len(joined.Text), len(joined.Tokens)
		for _, w := range t.Words {
			joined.Words = append(joined.Words, Word{system.Range{Start: offset + w.Start, End: offset + w.End}, row + w.First, row + w.Last})
		}
		joined.Text, joined.Tokens = joined.Text+t.Text, slices.Concat(joined.Tokens, t.Tokens, []int32{0})
	}
	return joined
}
