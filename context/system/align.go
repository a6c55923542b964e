package system

import "context"

// Aligner finds which words of a translation stand for which words of its source. It reads
// finished translations, whoever made them, so the systems around a model need not carry alignments.
// It is safe for concurrent use.
type Aligner interface {
	// Align returns the links of each pair, one for each word of the target, in the target's
	// order. A source word may have several links or none. A pair with an empty side has none.
	Align(ctx context.Context, pairs []Pair) ([][]Link, error)
}

// Range is the bytes of a text from Start up to End.
type Range struct {
	Start, End int
}

// Of returns the part of text that the range covers.
func (r Range) Of(text string) string { return text[r.Start:r.End] }

// Overlaps reports whether two ranges share a byte.
func (r Range) Overlaps(other Range) bool { return r.Start < other.End && other.Start < r.End }

// Link says that a word of the target translates a word of the source. A word is a run of letters,
// marks and digits, or any other single character that is not a space. Each Chinese or Japanese
// character is a word.
type Link struct {
	Source, Target Range
	// Weight is how sure the link is, from 0 to 1. A word that translates nothing, such as an
	// added article, tends to have a light link.
	Weight float64
}
