package subword

import (
	"context"
	"unicode/utf8"
)

const (
	// maxMergedLength is the most characters in a learnt piece, as in SentencePiece.
	maxMergedLength = 16
	// minMergeCount keeps out pieces that would be seen in training only once.
	minMergeCount = 2
)

// pair is two neighbouring symbols, as indexes into mergeLearner.symbols.
type pair struct{ left, right int32 }

// pairStats says how often a pair occurs, and in which words it may.
type pairStats struct {
	count  int64
	words  []int32
	queued bool // whether it waits in mergeLearner.risen
}

// candidate is a pair with its count when it was queued.
type candidate struct {
	pair
	count int64
}

// Before is a total order, so that ties do not depend on the order of arrival.
func (a candidate) Before(b candidate) bool {
	if a.count != b.count {
		return a.count > b.count
	}
	return a.left < b.left || a.left == b.left && a.right < b.right
}

type word struct {
	symbols []int32 // noID for a character outside the alphabet
	count   int64
}

// mergeLearner learns byte-pair merges (Sennrich et al. 2016). A merge visits
// only the words that have its pair, and recounts only the pair's neighbours.
type mergeLearner struct {
	symbols []string
	ids     map[string]int32
	words   []word
	pairs   map[pair]*pairStats
	queue   heap[candidate]
	risen   []pair // pairs whose count has grown since they were last queued
}

// learnMerges returns up to limit new pieces, in the order they were merged.
func learnMerges(ctx context.Context, units []tally, alphabet []string, limit int) ([]string, error) {
	l := mergeLearner{ids: map[string]int32{}, pairs: map[pair]*pairStats{}, words: make([]word, 0, len(units))}
	for _, character := range alphabet {
		l.intern(character)
	}
	for _, unit := range units {
		l.addWord(unit)
	}
	for len(l.symbols)-len(alphabet) < limit && ctx.Err() == nil {
		best, ok := l.commonestPair()
		if !ok {
			break
		}
		l.merge(best)
	}
	return l.symbols[len(alphabet):], ctx.Err()
}

// intern returns the id of a symbol. Two merges can make the same one.
func (l *mergeLearner) intern(text string) int32 {
	id, ok := l.ids[text]
	if !ok {
		id = int32(len(l.symbols))
		l.ids[text] = id
		l.symbols = append(l.symbols, text)
	}
	return id
}

func (l *mergeLearner) addWord(unit tally) {
	symbols := make([]int32, 0, utf8.RuneCountInString(unit.text))
	for _, r := range unit.text {
		id, ok := l.ids[string(r)]
		if !ok {
			id = noID
		}
		symbols = append(symbols, id)
	}
	l.words = append(l.words, word{symbols, unit.count})
	for i := 1; i < len(symbols); i++ {
		l.count(pair{symbols[i-1], symbols[i]}, int32(len(l.words)-1))
	}
}

// count records one more occurrence of p in a word.
func (l *mergeLearner) count(p pair, wordIndex int32) {
	if p.left == noID || p.right == noID {
		return
	}
	stats := l.pairs[p]
	if stats == nil {
		stats = new(pairStats)
		l.pairs[p] = stats
	}
	stats.count += l.words[wordIndex].count
	stats.words = append(stats.words, wordIndex)
	if !stats.queued {
		stats.queued = true
		l.risen = append(l.risen, p)
	}
}

// uncount records that an occurrence of p in a word is gone.
func (l *mergeLearner) uncount(p pair, wordIndex int32) {
	if stats := l.pairs[p]; stats != nil {
		stats.count -= l.words[wordIndex].count
	}
}

// commonestPair returns the next pair to merge. Counts that have fallen are
// corrected only when they reach the head of the queue.
func (l *mergeLearner) commonestPair() (pair, bool) {
	for _, p := range l.risen {
		l.pairs[p].queued = false
		l.enqueue(p)
	}
	l.risen = l.risen[:0]
	for len(l.queue) > 0 {
		head := l.queue.pop()
		if head.count != l.pairs[head.pair].count {
			l.enqueue(head.pair)
		} else if utf8.RuneCountInString(l.symbols[head.left]+l.symbols[head.right]) <= maxMergedLength {
			return head.pair, true
		}
	}
	return pair{}, false
}

func (l *mergeLearner) enqueue(p pair) {
	if count := l.pairs[p].count; count >= minMergeCount {
		l.queue.push(candidate{p, count})
	}
}

func (l *mergeLearner) merge(p pair) {
	merged := l.intern(l.symbols[p.left] + l.symbols[p.right])
	stats := l.pairs[p]
	for _, wordIndex := range stats.words {
		l.mergeInWord(wordIndex, p, merged)
	}
	stats.count, stats.words = 0, nil
}

func (l *mergeLearner) mergeInWord(wordIndex int32, p pair, merged int32) {
	in := l.words[wordIndex].symbols
	out := in[:0]
	for i := 0; i < len(in); i++ {
		if i+1 == len(in) || (pair{in[i], in[i+1]}) != p {
			out = append(out, in[i])
			continue
		}
		if len(out) > 0 {
			l.uncount(pair{out[len(out)-1], p.left}, wordIndex)
			l.count(pair{out[len(out)-1], merged}, wordIndex)
		}
		if i+2 < len(in) {
			l.uncount(pair{p.right, in[i+2]}, wordIndex)
			l.count(pair{merged, in[i+2]}, wordIndex)
		}
		out = append(out, merged)
		i++
	}
	l.words[wordIndex].symbols = out
}
