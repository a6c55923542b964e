package metrics

import (
	"fmt"
	"math"
)

// BLEU is the geometric mean of 1- to 4-gram precision, with a penalty for
// brevity (Papineni et al. 2002). It runs from 0 to 100 and equals sacreBLEU's.
type BLEU struct {
	Tokenizer Tokenizer
	Lowercase bool
	Smoothing Smoothing
	// EffectiveOrder leaves out the orders of which the hypothesis has no n-gram.
	EffectiveOrder bool
}

// Smoothing keeps one order without a match from making BLEU zero (Chen and Cherry 2014).
type Smoothing int

// The ways to smooth, as sacreBLEU names them.
const (
	SmoothExp   Smoothing = iota // such orders count 1/2, 1/4, … of a match
	SmoothFloor                  // such orders count 0.1 of a match
	SmoothAddK                   // every order above the first gains one matched n-gram
	SmoothNone
)

// ParseSmoothing finds a way to smooth by its name.
func ParseSmoothing(name string) (Smoothing, error) {
	return parseChoice[Smoothing]("smoothing", name, []string{"exp", "floor", "add-k", "none"})
}

func (s Smoothing) String() string {
	return []string{"exp", "floor[0.10]", "add-k[1.00]", "none"}[s]
}

// BLEU's statistics: two lengths, then the matches and the n-grams of each order.
const (
	bleuOrder = 4

	bleuHypothesisLength = 0
	bleuReferenceLength  = 1
	bleuMatches          = 2
	bleuNgrams           = bleuMatches + bleuOrder
)

// Info implements Metric.
func (b BLEU) Info() Info {
	settings := fmt.Sprintf("%s|eff:%s|tok:%s|smooth:%s", caseSetting(b.Lowercase), yesNo(b.EffectiveOrder), b.Tokenizer, b.Smoothing)
	return Info{Key: "bleu", Name: "BLEU", Settings: settings, Goal: Higher, Decimals: 2}
}

// Stats implements Metric.
func (b BLEU) Stats(s Segment) Stats {
	hypothesis, references := b.split(s)
	stats := make(Stats, bleuNgrams+bleuOrder)
	stats[bleuHypothesisLength] = float64(len(hypothesis))
	stats[bleuReferenceLength] = closestLength(len(hypothesis), references)
	matchWords(stats[bleuMatches:bleuNgrams], hypothesis, references...)
	for i := range bleuOrder {
		stats[bleuNgrams+i] = ngramCount(len(hypothesis), i+1)
	}
	return stats
}

func (b BLEU) split(s Segment) (hypothesis []string, references [][]string) {
	references = make([][]string, len(s.References))
	for i, reference := range s.References {
		references[i] = b.Tokenizer.Split(lowerIf(b.Lowercase, reference))
	}
	return b.Tokenizer.Split(lowerIf(b.Lowercase, s.Hypothesis)), references
}

// closestLength is the reference length nearest to length; the shorter of two as near.
func closestLength(length int, references [][]string) float64 {
	closest, nearest := 0, math.MaxInt
	for _, reference := range references {
		distance := max(len(reference)-length, length-len(reference))
		if distance < nearest || distance == nearest && len(reference) < closest {
			closest, nearest = len(reference), distance
		}
	}
	return float64(closest)
}

// Score implements Metric.
func (b BLEU) Score(stats Stats) float64 {
	precisions, orders := b.precisions(stats)
	if orders == 0 || orders < bleuOrder && !b.EffectiveOrder {
		return 0
	}
	logSum := 0.0
	for _, precision := range precisions[:orders] {
		logSum += math.Log(precision)
	}
	return min(100, brevityPenalty(stats)*math.Exp(logSum/float64(orders)))
}

// precisions returns the smoothed precisions in percent, and how many orders have one.
func (b BLEU) precisions(stats Stats) (precisions [bleuOrder]float64, orders int) {
	if stats[bleuMatches] == 0 {
		return precisions, 0
	}
	credit := 1.0
	for i := range bleuOrder {
		matches, ngrams := stats[bleuMatches+i], stats[bleuNgrams+i]
		switch {
		case b.Smoothing == SmoothAddK && i > 0:
			matches, ngrams = matches+1, ngrams+1
		case ngrams == 0:
			return precisions, i
		case b.Smoothing == SmoothExp && matches == 0:
			credit /= 2
			matches = credit
		case b.Smoothing == SmoothFloor && matches == 0:
			matches = 0.1
		}
		precisions[i] = 100 * matches / ngrams
	}
	return precisions, bleuOrder
}

func brevityPenalty(stats Stats) float64 {
	if stats[bleuHypothesisLength] >= stats[bleuReferenceLength] {
		return 1
	}
	return math.Exp(1 - stats[bleuReferenceLength]/stats[bleuHypothesisLength])
}

// BLEUParts are the figures that make up a BLEU score.
type BLEUParts struct {
	Precisions       [bleuOrder]float64 `json:"precisions"`
	BrevityPenalty   float64            `json:"brevity_penalty"`
	HypothesisLength int                `json:"hypothesis_length"`
	ReferenceLength  int                `json:"reference_length"`
}

// Parts takes a score apart.
func (b BLEU) Parts(stats Stats) BLEUParts {
	precisions, _ := b.precisions(stats)
	return BLEUParts{precisions, brevityPenalty(stats), int(stats[bleuHypothesisLength]), int(stats[bleuReferenceLength])}
}

// DocumentBLEU is BLEU with each document as one segment, so that words may
// move between its sentences (d-BLEU; Liu et al. 2020).
type DocumentBLEU struct {
	BLEU
}

// Info implements Metric.
func (d DocumentBLEU) Info() Info {
	info := d.BLEU.Info()
	info.Key, info.Name, info.PerDocument = "doc-bleu", "d-BLEU", true
	return info
}

// LengthRatio is the hypothesis's length over the reference's, as BLEU counts them.
type LengthRatio struct {
	Tokenizer Tokenizer
}

// Info implements Metric.
func (l LengthRatio) Info() Info {
	return Info{Key: "ratio", Name: "Length ratio", Settings: "tok:" + l.Tokenizer.String(), Goal: Alike, Decimals: 3}
}

// Stats implements Metric: the two lengths.
func (l LengthRatio) Stats(s Segment) Stats {
	hypothesis, references := BLEU{Tokenizer: l.Tokenizer}.split(s)
	return Stats{float64(len(hypothesis)), closestLength(len(hypothesis), references)}
}

// Score implements Metric.
func (LengthRatio) Score(stats Stats) float64 {
	return ratio(stats[0], stats[1])
}
