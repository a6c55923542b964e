// Package ngram is a trigram language model with interpolated Kneser-Ney smoothing.
//
// Words and n-grams are known by 64-bit hashes. The vocabulary is open, and all models fall back on
// the same probability for a word, so that their scores can be compared.
package ngram

import (
	"math"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

const (
	order = 3
	// vocabularySize is the number of words among which the last resort is a uniform choice.
	vocabularySize = 1e6
)

// Word is the hash of a word.
type Word uint64

// The words around every sentence. Next must be given End, and never begin.
const (
	begin Word = 1
	End   Word = 2
)

// WordOf returns the Word for some text.
func WordOf(text []byte) Word { return Word(xxhash.Sum64(text)) }

// history is the words before a position, the nearest first.
type history [order - 1]Word

var sentenceStart = history{begin, begin}

func (h history) then(w Word) history { return history{w, h[0]} }

// key names a run of words. The zero key is the empty run.
type key uint64

// after returns the key of the run with one more word before it.
func (k key) after(w Word) key {
	high, low := bits.Mul64(uint64(k)^0xa0761d6478bd642f, uint64(w)^0xe7037ed1a0b428db)
	return key(high ^ low)
}

// Model gives the probability of each word after the two before it. It is safe for concurrent use.
type Model struct {
	entries map[key]entry
	unigram float64 // the empty context's backoff
	start   State
}

// entry describes a run of words, as an n-gram and as a context.
type entry struct {
	// own is the n-gram's discounted share of its context.
	own float32
	// backoff is the share that the context leaves to the next shorter one.
	backoff float32
}

// State is all that a model needs to know of the words so far.
type State struct {
	history  history
	backoffs [order - 1]float32
}

// Start returns the state at the beginning of a sentence.
func (m *Model) Start() State { return m.start }

// Next returns the natural logarithm of a word's probability, and the state after the word.
func (m *Model) Next(s State, w Word) (float64, State) {
	next := State{history: s.history.then(w), backoffs: [order - 1]float32{1, 1}}
	k := key(0).after(w)
	e, known := m.entries[k]
	p := float64(e.own) + m.unigram/vocabularySize
	for n, earlier := range s.history {
		if known {
			next.backoffs[n], k = e.backoff, k.after(earlier)
			e, known = m.entries[k]
		}
		p = float64(e.own) + float64(s.backoffs[n])*p
	}
	return math.Log(p), next
}

// LogProbability scores a whole sentence, with its end.
func (m *Model) LogProbability(sentence []Word) float64 {
	total, s := 0.0, m.start
	for _, w := range sentence {
		var score float64
		score, s = m.Next(s, w)
		total += score
	}
	score, _ := m.Next(s, End)
	return total + score
}
