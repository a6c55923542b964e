package metrics

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Repetition measures lexical cohesion: the percentage of a document's content
// words whose stem has already occurred in it (after Wong and Kit 2012). Words
// of four letters or more stand for content words, so it needs no word lists.
// A system that translates one term in several ways scores below the reference.
type Repetition struct {
	// Language picks the stemmer. Without one for it, only equal words repeat.
	Language string
}

const shortestContentWord = 4

// Info implements Metric.
func (r Repetition) Info() Info {
	settings := "case:lc|" + stemSetting(r.Language)
	return Info{Key: "repetition", Name: "Repetition", Settings: settings, Goal: Alike, Decimals: 2, PerDocument: true}
}

// Stats implements Metric: repeats and content words in the hypothesis, then in all references.
func (r Repetition) Stats(document Segment) Stats {
	inReferences := Stats{0, 0}
	for _, reference := range document.References {
		inReferences.Add(r.count(reference))
	}
	return append(r.count(document.Hypothesis), inReferences...)
}

func (r Repetition) count(document string) Stats {
	stemmer, stems, words := stemmerFor(r.Language), map[string]bool{}, 0
	for word := range strings.FieldsFuncSeq(lower(document), separatesWords) {
		if utf8.RuneCountInString(word) >= shortestContentWord {
			stems[stemmer.Stem(word)] = true
			words++
		}
	}
	return Stats{float64(words - len(stems)), float64(words)}
}

func separatesWords(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsMark(r)
}

// Score implements Metric.
func (Repetition) Score(stats Stats) float64 {
	return 100 * ratio(stats[0], stats[1])
}

// ReferenceScore is the references' own repetition rate.
func (r Repetition) ReferenceScore(stats Stats) float64 {
	return r.Score(stats[2:])
}
