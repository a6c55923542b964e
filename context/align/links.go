package align

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"docmt/context/system"
	"docmt/models/search"
)

// These were chosen on development text: see docs/alignment.md.
const (
	// spareAttention is added to a source word's total, so that one which nothing looks at draws no links.
	spareAttention = 0.5
	// aloneSupport is what a link counts for when its neighbours lend it none.
	aloneSupport = 2
	// alikeFactor favours words that are spelled alike, which tells apart those that share a token.
	alikeFactor = 2
)

// grid holds a weight for each word that attends, and each word attended to.
type grid [][]float64

func newGrid(from, to []Word, weight func(token, key int) float32) grid {
	g := make(grid, len(from))
	for j := range from {
		g[j] = make([]float64, len(to))
		for i := range to {
			eachCell(from[j], to[i], func(token, key int, share float32) { g[j][i] += float64(share * weight(token, key)) })
		}
	}
	return g
}

// at returns zero outside the grid.
func (g grid) at(j, i int) float64 {
	if j < 0 || j >= len(g) || i < 0 || i >= len(g[j]) {
		return 0
	}
	return g[j][i]
}

// shares divides each column by its total, because punctuation and a few common words soak up the
// attention that heads have no use for.
func (g grid) shares() grid {
	totals, shares := make([]float64, len(g[0])), make(grid, len(g))
	floats.AddConst(spareAttention, totals)
	for _, row := range g {
		floats.Add(totals, row)
	}
	for j, row := range g {
		shares[j] = floats.DivTo(make([]float64, len(row)), row, totals)
	}
	return shares
}

// support is how well the words before and after j agree with a link to i.
func (g grid) support(j, i int) float64 {
	return g.at(j-1, i-1) + g.at(j+1, i+1) + (g.at(j-1, i)+g.at(j+1, i))/2
}

func (h Heads) grid(a Attended) grid {
	return newGrid(a.Target.Words, a.Source.Words, func(token, key int) float32 { return h.Weight(a.Attention, token, key) })
}

// Coverage is the mean, over the source's tokens, of the logarithm of the attention that each gets
// from the whole target, up to one (Wu et al., 2016). It is zero if nothing is left out.
func (h Heads) Coverage(attention search.Attention) (mean float64) {
	const least = 0.01 // keeps one token from outweighing the rest
	for key := range attention.Keys {
		total := least
		for token := range attention.Queries - 1 {
			total += float64(h.Weight(attention, token, key))
		}
		mean += math.Log(min(total, 1)) / float64(attention.Keys)
	}
	return mean
}

// Links gives each word of the target its likeliest word of the source.
func (h Heads) Links(a Attended) []system.Link {
	if len(a.Target.Words) == 0 || len(a.Source.Words) == 0 {
		return nil
	}
	weights := h.grid(a)
	shares, scores := weights.shares(), make([]float64, len(a.Source.Words))
	links := make([]system.Link, len(a.Target.Words))
	for j, target := range a.Target.Words {
		for i, source := range a.Source.Words {
			if scores[i] = shares[j][i] * (aloneSupport + shares.support(j, i)); a.alike(source, target) {
				scores[i] *= alikeFactor
			}
		}
		best := floats.MaxIdx(scores)
		links[j] = system.Link{Source: a.Source.Words[best].Range, Target: target.Range, Weight: min(weights[j][best], 1)}
	}
	return links
}
