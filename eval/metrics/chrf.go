package metrics

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// ChrF is the F-score of character 1- to 6-grams, with recall twice as
// important as precision (Popović 2015). It runs from 0 to 100 and equals sacreBLEU's.
type ChrF struct {
	// Words adds word 1- and 2-grams, which makes it chrF++ (Popović 2017).
	Words     bool
	Lowercase bool
}

const (
	chrfCharacterOrder = 6
	chrfWordOrder      = 2
	chrfBetaSquared    = 4
)

// Info implements Metric.
func (c ChrF) Info() Info {
	wordOrder := c.orders() - chrfCharacterOrder
	pluses := strings.Repeat("+", wordOrder)
	settings := fmt.Sprintf("%s|eff:yes|nc:%d|nw:%d|space:no", caseSetting(c.Lowercase), chrfCharacterOrder, wordOrder)
	return Info{Key: "chrf" + pluses, Name: "chrF" + pluses, Settings: settings, Goal: Higher, Decimals: 2}
}

func (c ChrF) orders() int {
	if c.Words {
		return chrfCharacterOrder + chrfWordOrder
	}
	return chrfCharacterOrder
}

// parts names the thirds of the statistics. Each has a count for every order.
func (c ChrF) parts(stats Stats) (matches, inHypothesis, inReference Stats) {
	n := c.orders()
	return stats[:n], stats[n : 2*n], stats[2*n:]
}

// Stats implements Metric. It takes the reference that scores best.
func (c ChrF) Stats(s Segment) Stats {
	hypothesis := c.split(s.Hypothesis)
	var best Stats
	for _, reference := range s.References {
		if stats := c.against(hypothesis, c.split(reference)); best == nil || c.Score(stats) > c.Score(best) {
			best = stats
		}
	}
	if best == nil {
		return make(Stats, 3*c.orders())
	}
	return best
}

type chrfText struct {
	characters []rune
	words      []string
}

func (t chrfText) ngrams(order int) float64 {
	if order < chrfCharacterOrder {
		return ngramCount(len(t.characters), order+1)
	}
	return ngramCount(len(t.words), order-chrfCharacterOrder+1)
}

func (c ChrF) split(text string) chrfText {
	text = lowerIf(c.Lowercase, text)
	split := chrfText{characters: make([]rune, 0, len(text))}
	for _, r := range text {
		if !isSpace(r) {
			split.characters = append(split.characters, r)
		}
	}
	if c.Words {
		for _, word := range fields(text) {
			split.words = appendChrFWord(split.words, word)
		}
	}
	return split
}

// appendChrFWord splits one ASCII punctuation mark off a word: from its end, or else from its start.
func appendChrFWord(words []string, word string) []string {
	const marks = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	last := len(word) - 1
	switch {
	case utf8.RuneCountInString(word) == 1:
		return append(words, word)
	case strings.IndexByte(marks, word[last]) >= 0:
		return append(words, word[:last], word[last:])
	case strings.IndexByte(marks, word[0]) >= 0:
		return append(words, word[:1], word[1:])
	default:
		return append(words, word)
	}
}

func (c ChrF) against(hypothesis, reference chrfText) Stats {
	stats := make(Stats, 3*c.orders())
	matches, _, _ := c.parts(stats)
	matchSymbols(matches[:chrfCharacterOrder], hypothesis.characters, reference.characters)
	if c.Words {
		matchWords(matches[chrfCharacterOrder:], hypothesis.words, reference.words)
	}
	c.countNgrams(stats, hypothesis, reference)
	return stats
}

func (c ChrF) countNgrams(stats Stats, hypothesis, reference chrfText) {
	_, inHypothesis, inReference := c.parts(stats)
	clear(inHypothesis)
	for order := range inReference {
		// An order that the reference is too short for does not count against the hypothesis.
		if inReference[order] = reference.ngrams(order); inReference[order] > 0 {
			inHypothesis[order] = hypothesis.ngrams(order)
		}
	}
}

// Pairwise scores each text, by row, against each as its reference, by column.
// The matches are the same either way round, so they are counted once.
func (c ChrF) Pairwise(texts []string) [][]float64 {
	split, scores := make([]chrfText, len(texts)), make([][]float64, len(texts))
	for i, text := range texts {
		split[i], scores[i] = c.split(text), make([]float64, len(texts))
		if len(split[i].characters) > 0 {
			scores[i][i] = 100
		}
		for j := range i {
			stats := c.against(split[i], split[j])
			scores[i][j] = c.Score(stats)
			c.countNgrams(stats, split[j], split[i])
			scores[j][i] = c.Score(stats)
		}
	}
	return scores
}

// Score implements Metric.
func (c ChrF) Score(stats Stats) float64 {
	matches, inHypothesis, inReference := c.parts(stats)
	var precision, recall, orders float64
	for order, matched := range matches {
		if inHypothesis[order] > 0 && inReference[order] > 0 {
			precision += matched / inHypothesis[order]
			recall += matched / inReference[order]
			orders++
		}
	}
	precision, recall = ratio(precision, orders), ratio(recall, orders)
	return 100 * ratio((1+chrfBetaSquared)*precision*recall, chrfBetaSquared*precision+recall)
}
