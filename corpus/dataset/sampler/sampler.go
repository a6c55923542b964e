// Package sampler draws batches of training examples from several corpora. It shuffles every
// epoch and mixes by weight in memory that does not grow with the corpora, and a seed and a
// Position decide every batch that follows.
package sampler

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// minFruitlessDraws keeps a tiny corpus whose examples are skipped at random from looking barren.
const minFruitlessDraws = 10_000

// Corpus is one of the corpora to mix.
type Corpus struct {
	// Name appears in errors.
	Name string
	// Sentences is the size.
	Sentences int
	// Weight is how many times an epoch visits each sentence. It must be above zero.
	Weight float64
}

// Options describes the batches.
type Options struct {
	Corpora []Corpus
	Seed    uint64
	// Tokens is the most that a batch holds. An example with more is skipped.
	Tokens int
}

// Make turns a sentence of a corpus into an example and its number of tokens, or skips it by
// returning false. It must depend only on its arguments, since it can be asked twice for the same
// visit. Each visit has its own stream of random numbers, which is valid during the call.
type Make[E any] func(corpus, sentence int, random *rand.Rand) (example E, tokens int, ok bool)

// Position is how far a Sampler has come. It is meant to be stored as JSON with a checkpoint.
type Position struct {
	// Mix is a hash of the seed and the corpora's sizes and weights.
	Mix string `json:"mix"`
	// Drawn counts the visits to each corpus.
	Drawn []uint64 `json:"drawn"`
	// Skipped counts the visits that gave no example.
	Skipped uint64 `json:"skipped"`
}

// Batch is the examples of one step.
type Batch[E any] struct {
	Examples []E
	Tokens   int
	// Epoch is the number of epochs done once this batch is, with their fraction.
	Epoch float64
	// After is where the next batch starts.
	After Position
}

// Sampler gives one batch after another. It is not safe for concurrent use.
type Sampler[E any] struct {
	options Options
	make    Make[E]
	mix     *mix
	skipped uint64
	stream  *rand.PCG
	random  *rand.Rand
}

// New returns a Sampler at the start of the first epoch.
func New[E any](options Options, makeExample Make[E]) (*Sampler[E], error) {
	if len(options.Corpora) == 0 || options.Tokens <= 0 {
		return nil, errors.New("sampling needs a corpus and room for some tokens in a batch")
	}
	for _, c := range options.Corpora {
		if c.Sentences <= 0 {
			return nil, fmt.Errorf("%s has no sentences", c.Name)
		}
		if math.IsNaN(c.Weight) || c.Weight < minWeight || c.Weight > maxWeight {
			return nil, fmt.Errorf("%s has the weight %v, which is not between %v and %v", c.Name, c.Weight, minWeight, maxWeight)
		}
	}
	options.Corpora = slices.Clone(options.Corpora)
	s := &Sampler[E]{options: options, make: makeExample, stream: &rand.PCG{}}
	s.mix = newMix(options.Corpora, make([]uint64, len(options.Corpora)))
	s.random = rand.New(s.stream)
	return s, nil
}

// Seek goes on from a Batch's After. The size of a batch may have changed since; the seed and
// the corpora may not.
func (s *Sampler[E]) Seek(position Position) error {
	if position.Mix != s.mixHash() || len(position.Drawn) != len(s.options.Corpora) {
		return errors.New("the saved position belongs to another seed, or to corpora of other sizes or weights")
	}
	s.mix, s.skipped = newMix(s.options.Corpora, slices.Clone(position.Drawn)), position.Skipped
	return nil
}

// Next returns the next batch. There is always one more.
func (s *Sampler[E]) Next() (Batch[E], error) {
	var batch Batch[E]
	patience := max(minFruitlessDraws, 2*s.mix.epochDraws)
	for fruitless := 0.0; ; s.mix.advance() {
		example, tokens, ok := s.peek()
		if !ok || tokens <= 0 || tokens > s.options.Tokens {
			s.skipped++
			if fruitless++; fruitless > patience {
				return Batch[E]{}, fmt.Errorf("no sentence gives an example that fits a batch of %d tokens", s.options.Tokens)
			}
			continue
		}
		if batch.Tokens+tokens > s.options.Tokens {
			break // it will open the next batch
		}
		batch.Examples, batch.Tokens, fruitless = append(batch.Examples, example), batch.Tokens+tokens, 0
	}
	batch.Epoch = s.mix.epochsDone()
	batch.After = Position{Mix: s.mixHash(), Drawn: slices.Clone(s.mix.drawn), Skipped: s.skipped}
	return batch, nil
}

// peek makes the example of the next visit. Each pass over a corpus has a shuffle of its own.
func (s *Sampler[E]) peek() (example E, tokens int, ok bool) {
	corpus := s.mix.next()
	size, visit := uint64(s.options.Corpora[corpus].Sentences), s.mix.drawn[corpus]
	key := hash(s.options.Seed, uint64(corpus), visit/size)
	s.stream.Seed(hash(key, visit, 1), hash(key, visit, 2))
	return s.make(corpus, int(permute(visit%size, size, key)), s.random)
}

func (s *Sampler[E]) mixHash() string {
	h := hash(s.options.Seed)
	for _, c := range s.options.Corpora {
		h = hash(h, uint64(c.Sentences), math.Float64bits(c.Weight))
	}
	return fmt.Sprintf("%016x", h)
}
