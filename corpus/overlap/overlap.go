// Package overlap finds a test set's sentences in training data, whatever their case, punctuation,
// digits and line ends. Its memory grows with the test set and not with the training data.
package overlap

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/corpus/internal/letters"
	"docmt/corpus/sentence"
)

const (
	// patternLength is the stretch of letters, about eight words, by which a longer text is sought.
	patternLength = 40
	// minCoverage is the share of a text that such stretches must cover.
	minCoverage = 0.7
	// maxPatterns bounds the index: there is about one for a word. WMT's test sets have under 200,000.
	maxPatterns = 10_000_000
)

// Match says where one side of a test segment was found.
type Match struct {
	// Corpus names the training corpus. It is empty if there is none.
	Corpus string
	// Short means that the segment is a whole line there, but one that any corpus might have.
	Short bool
}

// Leaked reports whether the match is more than chance.
func (m Match) Leaked() bool { return m.Corpus != "" && !m.Short }

// Find returns, for each segment of the test documents in order, a Match for each of its sides.
// The corpora must be in the test set's languages.
func Find(ctx context.Context, test []corpus.Document, training []*dataset.Corpus) ([][]Match, error) {
	x := newIndex()
	var segments [][]line
	for _, d := range test {
		for i := range d.Source {
			var sides []line
			for s, lines := range d.Sides() {
				sides = append(sides, newLine(lines[i], languageOf(training, s)))
				sides[s].addTo(x)
			}
			if segments = append(segments, sides); len(x.holders) > maxPatterns {
				return nil, fmt.Errorf("the test set is larger than the limit of about %d million words", maxPatterns/1_000_000)
			}
		}
	}
	for _, c := range training {
		if err := x.search(ctx, c); err != nil {
			return nil, err
		}
	}
	matches := make([][]Match, len(segments))
	for i, sides := range segments {
		for _, side := range sides {
			matches[i] = append(matches[i], side.match(x))
		}
	}
	return matches, nil
}

func languageOf(corpora []*dataset.Corpus, side int) string {
	if len(corpora) == 0 {
		return ""
	}
	return []string{corpora[0].Options.From, corpora[0].Options.To}[side]
}

// line is one side of a test segment: the whole of it, then each sentence if it has several,
// since training data may hold just one of them.
type line []letters.Text

func newLine(text, language string) line {
	l := line{letters.Of(text)}
	if sentences := sentence.Strings(text, language); len(sentences) > 1 {
		for _, s := range sentences {
			if part := letters.Of(s); len(part.Letters) >= letters.Distinctive {
				l = append(l, part)
			}
		}
	}
	return l
}

// patterns yields the stretch that begins at each word, with its offset. A shorter text is its own pattern.
func patterns(text letters.Text) iter.Seq2[int, []byte] {
	length := min(len(text.Letters), patternLength)
	return func(yield func(int, []byte) bool) {
		for _, start := range text.Starts {
			if start+length > len(text.Letters) || !yield(start, text.Letters[start:start+length]) {
				return
			}
		}
	}
}

func (l line) addTo(x *index) {
	for _, text := range l {
		for _, pattern := range patterns(text) {
			x.add(pattern)
		}
	}
}

func (l line) match(x *index) Match {
	for _, text := range l {
		if holder := x.holderOf(text); holder != nil {
			return Match{Corpus: holder.Name, Short: len(text.Letters) < letters.Distinctive}
		}
	}
	return Match{}
}

// holderOf returns a corpus that has patterns of the text, if those found cover enough of it.
func (x *index) holderOf(text letters.Text) *dataset.Corpus {
	var holder *dataset.Corpus
	var covered, coveredTo, end int
	for start, pattern := range patterns(text) {
		end = start + len(pattern)
		if c := x.holders[string(pattern)]; c != nil {
			holder, covered, coveredTo = c, covered+end-max(start, coveredTo), end
		}
	}
	if coveredTo == end { // no pattern reaches the last few letters
		covered += len(text.Letters) - end
	}
	if float64(covered) < minCoverage*float64(len(text.Letters)) {
		return nil
	}
	return holder
}

// Without returns the test documents less the segments of which any side leaked.
// A document is broken where one is left out.
func Without(test []corpus.Document, matches [][]Match) []corpus.Document {
	var kept []corpus.Document
	for _, d := range test {
		kept = append(kept, d.Runs(func(i int) bool { return !slices.ContainsFunc(matches[i], Match.Leaked) })...)
		matches = matches[len(d.Source):]
	}
	return kept
}
