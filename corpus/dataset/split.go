package dataset

import (
	"math"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"docmt/corpus"
	"docmt/corpus/sentence"
)

const (
	// lengthVariance is how much a translation's length varies for each character of the
	// original (Gale and Church, 1993).
	lengthVariance = 6.8
	// maxDeviations is how far from the expected length the two halves of a pair may be.
	maxDeviations = 1.0
)

// documents returns the chunk as sentences with composed accents (NFC). An independent sentence
// is a document by itself.
func (c chunk) documents(options Options) []corpus.Document {
	for _, lines := range [][]string{c.Source, c.Target} {
		for i, line := range lines {
			lines[i] = compose(line)
		}
	}
	document := c.Document
	if !options.KeepLines {
		document = corpus.Document{ID: c.ID}
		for i, source := range c.Source {
			if c.Target == nil {
				document.Source = append(document.Source, sentence.Strings(source, options.From)...)
			} else {
				appendPairs(&document, source, c.Target[i], options.languages())
			}
		}
	}
	if !c.independent {
		return []corpus.Document{document}
	}
	singles := make([]corpus.Document, len(document.Source))
	for i := range singles {
		singles[i].Source = document.Source[i : i+1 : i+1]
		if document.Target != nil {
			singles[i].Target = document.Target[i : i+1 : i+1]
		}
		if document.Alignments != nil {
			singles[i].Alignments = document.Alignments[i : i+1 : i+1]
		}
	}
	return singles
}

// compose returns text in NFC. It spares the library, which would take a third of the time of
// reading Russian, the lines that have only characters that never compose or change.
func compose(text string) string {
	for i := range len(text) {
		switch b := text[i]; {
		case b < 0xcc, b == 0xd0, b == 0xd1: // Latin, Cyrillic, or inside a character
		case b == 0xe2 && i+2 < len(text) && text[i+1] == 0x80 && text[i+2] >= 0x90: // dashes and quotation marks
		default:
			return norm.NFC.String(text)
		}
	}
	return text
}

// appendPairs cuts a line and its translation where both agree: they must have equally many
// sentences, and a cut is made only if it falls at about the same share of either's length.
func appendPairs(document *corpus.Document, source, target string, l languages) {
	sources := sentence.Split(source, l[sourceSide])
	var targets []corpus.Span
	if len(sources) > 1 {
		targets = sentence.Split(target, l[targetSide])
	}
	if len(sources) == len(targets) {
		ratio := float64(utf8.RuneCountInString(target)) / float64(utf8.RuneCountInString(source))
		var start [2]int
		var length [2]float64
		for i := range len(sources) - 1 {
			length[0] += float64(utf8.RuneCountInString(source[sources[i].Start:sources[i+1].Start]))
			length[1] += float64(utf8.RuneCountInString(target[targets[i].Start:targets[i+1].Start])) / ratio
			if lengthsAgree(length[0], length[1]) {
				document.Source = append(document.Source, source[start[0]:sources[i].End])
				document.Target = append(document.Target, target[start[1]:targets[i].End])
				start, length = [2]int{sources[i+1].Start, targets[i+1].Start}, [2]float64{}
			}
		}
		source, target = source[start[0]:], target[start[1]:]
	}
	document.Source, document.Target = append(document.Source, source), append(document.Target, target)
}

func lengthsAgree(a, b float64) bool {
	return math.Abs(a-b) <= maxDeviations*math.Sqrt(lengthVariance*(a+b)/2)
}
