package subword

import (
	"bytes"
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	// maxCountedUnits bounds a Learner's memory. When there are more distinct
	// words than this, the rarest are forgotten.
	maxCountedUnits = 1 << 20
	// maxUnitBytes is more than any real word takes.
	maxUnitBytes = 128
)

// tally is how often a text occurs.
type tally struct {
	text  string
	count int64
}

// counter counts texts, up to a limit of distinct ones.
type counter struct {
	counts map[string]*int64 // a pointer, so that counting does not copy the key
	limit  int
}

func newCounter(limit int) counter { return counter{map[string]*int64{}, limit} }

func (c counter) add(text []byte) {
	if count, ok := c.counts[string(text)]; ok {
		*count++
		return
	}
	if len(text) > maxUnitBytes || bytes.IndexByte(text, 0) >= 0 { // SentencePiece refuses a piece with NUL
		return
	}
	if len(c.counts) == c.limit {
		for _, rare := range c.ranked()[c.limit/2:] {
			delete(c.counts, rare.text)
		}
	}
	c.counts[string(text)] = new(int64(1))
}

// ranked returns the tallies, commonest first.
func (c counter) ranked() []tally {
	tallies := make([]tally, 0, len(c.counts))
	for text, count := range c.counts {
		tallies = append(tallies, tally{text, *count})
	}
	slices.SortFunc(tallies, func(a, b tally) int {
		if a.count != b.count {
			return cmp.Compare(b.count, a.count)
		}
		return cmp.Compare(a.text, b.text)
	})
	return tallies
}

// rankCharacters counts the characters in some tallied texts, commonest first.
func rankCharacters(tallies []tally) []tally {
	counts := map[rune]int64{}
	for _, t := range tallies {
		for _, r := range t.text {
			counts[r] += t.count
		}
	}
	characters := newCounter(len(counts))
	for r, count := range counts {
		characters.counts[string(r)] = &count
	}
	return characters.ranked()
}

// firstTexts returns the texts of up to n tallies.
func firstTexts(tallies []tally, n int) []string {
	texts := make([]string, min(n, len(tallies)))
	for i := range texts {
		texts[i] = tallies[i].text
	}
	return texts
}

// chunkLength measures the stretch at the start of normalised text that merges
// may join: a space mark and a run of letters, of digits or of other signs.
// So "dog" is the same piece in "dog." and "dog?".
func chunkLength(text []byte) int {
	length := len(text) - len(bytes.TrimPrefix(text, []byte(spaceMark)))
	first, _ := utf8.DecodeRune(text[length:])
	for class := classOf(first); length < len(text); {
		r, size := utf8.DecodeRune(text[length:])
		if r == spaceRune || classOf(r) != class || length+size > maxUnitBytes {
			break
		}
		length += size
	}
	return length
}

type characterClass int

const (
	letterClass characterClass = iota
	digitClass
	signClass
)

func classOf(r rune) characterClass {
	switch {
	case unicode.IsLetter(r), unicode.IsMark(r):
		return letterClass
	case unicode.IsDigit(r):
		return digitClass
	default:
		return signClass
	}
}
