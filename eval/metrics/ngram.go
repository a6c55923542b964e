package metrics

import (
	"math/bits"
	"slices"
	"sync"
)

// ngramMatcher counts the n-grams that a hypothesis shares with references.
//
// It never builds an n-gram. It takes one order at a time, and names an n-gram
// by its last symbol and the slot that its first n-1 symbols had in the round
// before. That name fits one integer and is exact.
type ngramMatcher struct {
	slots    []ngramSlot // a hash table of the hypothesis's n-grams of the current order
	shift    int         // turns a hash into a slot
	prefixes []uint32    // for each position of each text, 1 + its slot; 0 once it cannot match
	words    vocabulary
}

type ngramSlot struct {
	name         uint64 // 0 in an empty slot
	inHypothesis int32
	matched      int32
	reference    int32 // the one that inReference counts
	inReference  int32
}

// Clearing a map costs as much as its largest size, so one long segment's is not kept for the rest.
const maxKeptWords = 1000

var ngramMatchers = sync.Pool{New: func() any { return &ngramMatcher{words: vocabulary{}} }}

// matchWords is matchSymbols for words.
func matchWords(matches Stats, hypothesis []string, references ...[]string) {
	m := ngramMatchers.Get().(*ngramMatcher)
	defer ngramMatchers.Put(m)
	if len(m.words) > maxKeptWords {
		m.words = vocabulary{}
	}
	clear(m.words)
	encoded := make([][]int32, len(references))
	for i, reference := range references {
		encoded[i] = m.words.encode(reference)
	}
	m.match(matches, m.words.encode(hypothesis), encoded)
}

// matchSymbols sets matches[n-1] to the number of the hypothesis's n-grams that
// the references hold. An n-gram counts at most as often as one reference has it.
func matchSymbols(matches Stats, hypothesis []int32, references ...[]int32) {
	m := ngramMatchers.Get().(*ngramMatcher)
	defer ngramMatchers.Put(m)
	m.match(matches, hypothesis, references)
}

func (m *ngramMatcher) match(matches Stats, hypothesis []int32, references [][]int32) {
	m.reset(hypothesis, references)
	for last := range matches { // the offset of an n-gram's last symbol
		clear(m.slots)
		m.insert(m.prefixes, tail(hypothesis, last))
		prefixes, found := m.prefixes[len(hypothesis):], 0
		var number int32
		for _, reference := range references {
			found += m.find(prefixes, tail(reference, last), number)
			prefixes = prefixes[len(reference):]
			number++
		}
		matches[last] = float64(found)
	}
}

func (m *ngramMatcher) reset(hypothesis []int32, references [][]int32) {
	width := bits.Len(uint(2 * len(hypothesis)))
	m.slots, m.shift = resized(m.slots, 1<<width), 64-width
	positions := len(hypothesis)
	for _, reference := range references {
		positions += len(reference)
	}
	m.prefixes = resized(m.prefixes, positions)
	for i := range m.prefixes {
		m.prefixes[i] = 1
	}
}

func (m *ngramMatcher) insert(prefixes []uint32, symbols []int32) {
	for i, symbol := range symbols {
		at, name := m.locate(prefixes[i], symbol)
		m.slots[at].name = name
		m.slots[at].inHypothesis++
		prefixes[i] = at + 1
	}
}

// find returns the matches that one reference adds to those of the references before it.
func (m *ngramMatcher) find(prefixes []uint32, symbols []int32, reference int32) (found int) {
	for i, symbol := range symbols {
		if prefixes[i] == 0 {
			continue
		}
		at, _ := m.locate(prefixes[i], symbol)
		slot := &m.slots[at]
		if slot.name == 0 {
			prefixes[i] = 0
			continue
		}
		prefixes[i] = at + 1
		if slot.reference != reference {
			slot.reference, slot.inReference = reference, 0
		}
		slot.inReference++
		if slot.inReference > slot.matched && slot.matched < slot.inHypothesis {
			slot.matched++
			found++
		}
	}
	return found
}

// locate returns an n-gram's slot, or the empty one where it belongs, and its name.
func (m *ngramMatcher) locate(prefix uint32, symbol int32) (at uint32, name uint64) {
	const goldenRatio = 0x9e3779b97f4a7c15
	name = uint64(prefix)<<32 | uint64(symbol)
	at = uint32(name * goldenRatio >> m.shift)
	for m.slots[at].name != name && m.slots[at].name != 0 {
		at = (at + 1) & uint32(len(m.slots)-1)
	}
	return at, name
}

// ngramCount is the number of n-grams in a text of the given length.
func ngramCount(length, n int) float64 {
	return float64(max(length-n+1, 0))
}

func tail(symbols []int32, from int) []int32 {
	return symbols[min(from, len(symbols)):]
}

func resized[T any](buffer []T, n int) []T {
	return slices.Grow(buffer[:0], n)[:n]
}
