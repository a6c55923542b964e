package overlap

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/corpus/internal/letters"
)

// filterBits sizes a table small enough for the processor's cache, which turns most words away.
const filterBits = 22

// index holds the patterns of a test set, and notes which of them training data contains.
type index struct {
	// holders gives for each pattern the first corpus that has it, or nil.
	holders map[string]*dataset.Corpus
	// lengths has, for the seed of some patterns, a bit for the length of each.
	lengths map[uint64]uint64
	filter  [1 << filterBits / 64]uint64
}

func newIndex() *index {
	return &index{holders: map[string]*dataset.Corpus{}, lengths: map[uint64]uint64{}}
}

// seed hashes the first letters.Distinctive letters.
func seed(text []byte) uint64 {
	const odd = 0x9e3779b97f4a7c15
	h := binary.LittleEndian.Uint64(text) * odd
	h = (bits.RotateLeft64(h, 32) ^ binary.LittleEndian.Uint64(text[8:])) * odd
	return (bits.RotateLeft64(h, 32) ^ binary.LittleEndian.Uint64(text[letters.Distinctive-8:])) * odd
}

func (x *index) filterBit(seed uint64) (word *uint64, bit uint64) {
	at := seed >> (64 - filterBits)
	return &x.filter[at/64], 1 << (at % 64)
}

func (x *index) add(pattern []byte) {
	x.holders[string(pattern)] = nil
	if len(pattern) >= letters.Distinctive {
		s := seed(pattern)
		word, bit := x.filterBit(s)
		*word |= bit
		x.lengths[s] |= 1 << len(pattern)
	}
}

func (x *index) note(text []byte, holder *dataset.Corpus) {
	if earlier, wanted := x.holders[string(text)]; wanted && earlier == nil {
		x.holders[string(text)] = holder
	}
}

// batch is some lines of training data.
type batch struct {
	sides [2]letters.Text
	short [][]byte // the lines that match only as a whole
}

func newBatch(documents []corpus.Document) batch {
	var b batch
	for _, d := range documents {
		for s, lines := range d.Sides() {
			text := &b.sides[s]
			for _, line := range lines {
				start := len(text.Letters)
				if text.Append(line); len(text.Letters)-start < letters.Distinctive {
					b.short = append(b.short, text.Letters[start:])
				}
			}
		}
	}
	return b
}

// search reads each side of a corpus as one run of letters, so it does not matter where lines end.
func (x *index) search(ctx context.Context, c *dataset.Corpus) error {
	unsplit := *c
	unsplit.Options.KeepLines = true
	var windows [2]letters.Text
	_, err := dataset.Map(ctx, &unsplit, newBatch, func(b batch) error {
		for s, text := range b.sides {
			slide(&windows[s], text)
			x.scan(windows[s], c)
		}
		for _, line := range b.short {
			x.note(line, c)
		}
		return nil
	})
	return err
}

// slide moves a window on to the next text, but keeps the end of the last, where a pattern may begin.
func slide(window *letters.Text, next letters.Text) {
	cut := max(0, len(window.Letters)-patternLength)
	starts := window.Starts[:0]
	for _, start := range window.Starts {
		if start >= cut {
			starts = append(starts, start-cut)
		}
	}
	window.Letters = slices.Delete(window.Letters, 0, cut)
	for _, start := range next.Starts {
		starts = append(starts, len(window.Letters)+start)
	}
	window.Letters, window.Starts = append(window.Letters, next.Letters...), starts
}

func (x *index) scan(text letters.Text, holder *dataset.Corpus) {
	for _, start := range text.Starts {
		rest := text.Letters[start:]
		if len(rest) < letters.Distinctive {
			return
		}
		s := seed(rest)
		if word, bit := x.filterBit(s); *word&bit == 0 {
			continue
		}
		for lengths := x.lengths[s]; lengths != 0; lengths &= lengths - 1 {
			if length := bits.TrailingZeros64(lengths); length <= len(rest) {
				x.note(rest[:length], holder)
			}
		}
	}
}
