package consistency

import (
	"context"
	"math"
	"slices"

	"docmt/corpus/stem"
	"docmt/corpus/word"
)

// The words of a sentence are matched with those of its translation by what the text itself shows.
// Two words attract each other if their stems are matched in other sentences, if they stand at
// about the same place, and if their neighbours are matched. A match is as strong as the share of
// each word's attraction that goes to the other. A few passes let those strengths settle.
const (
	alignmentPasses = 6
	// unseenCount stands for the matches of two stems that meet nowhere else, and cognateCount
	// does for those that start alike.
	unseenCount, cognateCount = 0.05, 1.0
	cognateLetters            = 4
	// placeWeight is how fast attraction falls with the distance between two words.
	placeWeight = 3
	// neighbourWeight is the gain for a pair beside a sure match.
	neighbourWeight = 6
)

// alignedAtOnce bounds memory. More sentences would add little to what is learned.
const alignedAtOnce = 4000

// link is a target word, and how sure it is to translate some source word, from 0 to 1.
type link struct {
	target   int
	strength float64
}

// grid has a cell for each word of a sentence with each word of its translation, row by row.
type grid struct {
	pair  *sentencePair
	cells []cell
}

type cell struct {
	// stems is the index of the two words' stems in the aligner's counts.
	stems int32
	// prior comes of the words' places and rarity, and bonus of their looks.
	prior, bonus float32
	strength     float32
}

// align sets the links of every pair.
func align(ctx context.Context, pairs []*sentencePair, languages Languages) error {
	parts := (len(pairs) + alignedAtOnce - 1) / alignedAtOnce
	for part := range parts {
		grids, size := newGrids(pairs[part*len(pairs)/parts:(part+1)*len(pairs)/parts], languages)
		for range alignmentPasses {
			counts := make([]float32, size)
			for _, g := range grids {
				for _, c := range g.cells {
					counts[c.stems] += c.strength
				}
			}
			for _, g := range grids {
				g.match(counts)
			}
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		for _, g := range grids {
			g.pair.links = g.links()
		}
	}
	return nil
}

// vocabulary numbers and counts the stems of one language.
type vocabulary struct {
	stemmer        stem.Stemmer
	byWord, byStem map[string]int32
	counts         []float64
}

func newVocabulary(lang string) *vocabulary {
	return &vocabulary{stemmer: stem.For(lang), byWord: map[string]int32{}, byStem: map[string]int32{}}
}

func (v *vocabulary) add(words []word.Word) {
	for _, w := range words {
		if _, known := v.byWord[w.Lower]; !known {
			root := v.stemmer.Stem(w.Lower)
			if _, known := v.byStem[root]; !known {
				v.byStem[root], v.counts = int32(len(v.counts)), append(v.counts, 0)
			}
			v.byWord[w.Lower] = v.byStem[root]
		}
		v.counts[v.byWord[w.Lower]]++
	}
}

// newGrids also returns the number of different pairs of stems.
func newGrids(pairs []*sentencePair, languages Languages) ([]grid, int) {
	source, target := newVocabulary(languages.From), newVocabulary(languages.To)
	for _, pair := range pairs {
		source.add(pair.source)
		target.add(pair.target)
	}
	grids, index := make([]grid, 0, len(pairs)), map[[2]int32]int32{}
	for _, pair := range pairs {
		g := grid{pair: pair, cells: make([]cell, 0, len(pair.source)*len(pair.target))}
		for i, s := range pair.source {
			for j, t := range pair.target {
				stems := [2]int32{source.byWord[s.Lower], target.byWord[t.Lower]}
				id, known := index[stems]
				if !known {
					id = int32(len(index))
					index[stems] = id
				}
				closeness := math.Exp(-placeWeight * math.Abs(share(i, len(pair.source))-share(j, len(pair.target))))
				frequency := math.Sqrt(source.counts[stems[0]] * target.counts[stems[1]])
				g.cells = append(g.cells, cell{stems: id, prior: float32(closeness / frequency), bonus: likeness(s, t), strength: float32(closeness)})
			}
		}
		if len(g.cells) > 0 {
			grids = append(grids, g)
		}
	}
	return grids, len(index)
}

// likeness is the count that two words are given for their looks. It keeps articles from nouns.
func likeness(a, b word.Word) float32 {
	const long = 6
	if word.CommonStart(a.Lower, b.Lower) >= cognateLetters {
		return cognateCount
	}
	x, y := min(letters(a.Text), long), min(letters(b.Text), long)
	ratio := float32(min(x, y)) / float32(max(x, y))
	return unseenCount * ratio * ratio
}

func share(index, count int) float64 { return (float64(index) + 0.5) / float64(count) }

// match sets the strengths from the counts of the pass before, less what each cell gave to them.
func (g grid) match(counts []float32) {
	width := len(g.pair.target)
	attractions, rows, columns := make([]float32, len(g.cells)), make([]float32, len(g.pair.source)), make([]float32, width)
	for at, c := range g.cells {
		i, j := at/width, at%width
		attraction := (max(counts[c.stems]-c.strength, 0) + c.bonus) * c.prior * g.support(i, j, -1) * g.support(i, j, 1)
		attractions[at] = attraction * attraction // so that many weak rivals do not outweigh one good match
		rows[i] += attractions[at]
		columns[j] += attractions[at]
	}
	for at, attraction := range attractions {
		g.cells[at].strength = attraction / rows[at/width] * attraction / columns[at%width]
	}
}

// support is the gain that a pair has from the match beside it on one side, or from one a word further.
func (g grid) support(i, j, side int) float32 {
	return 1 + neighbourWeight*max(g.strength(i+side, j+side), g.strength(i+side, j+2*side)/2, g.strength(i+2*side, j+side)/2)
}

func (g grid) strength(i, j int) float32 {
	if width := len(g.pair.target); i >= 0 && j >= 0 && i < len(g.pair.source) && j < width {
		return g.cells[i*width+j].strength
	}
	return 0
}

func (g grid) links() []link {
	var links []link
	for row := range slices.Chunk(g.cells, len(g.pair.target)) {
		var best link
		for j, c := range row {
			if float64(c.strength) > best.strength {
				best = link{j, float64(c.strength)}
			}
		}
		links = append(links, best)
	}
	return links
}
