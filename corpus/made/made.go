// Package made makes training examples of what real text shows too seldom: documents of two
// sentences, in which only the first tells how to translate a word of the second.
package made

import (
	"math/rand/v2"

	"docmt/corpus"
)

// Maker makes examples of a corpus, in random order. Its memory does not grow with the corpus.
type Maker func(read Reader, options Options) ([]corpus.Document, error)

// Reader visits every document of a corpus. It may be called twice.
type Reader func(visit func(corpus.Document) error) error

// Options say what a Maker reads and how much it makes.
type Options struct {
	// From is empty for monolingual text in To.
	From, To string
	// Most bounds the examples for each noun or form, so that the commonest do not fill the result.
	Most int
	Seed uint64
}

// The longest sentences, in words and marks, that are used. A short context holds little else.
const contextWords, sentenceWords = 18, 22

// eachPair visits the sentences that are short enough. A monolingual one has no source.
func eachPair(read Reader, visit func(source, target sentence)) error {
	return read(func(d corpus.Document) error {
		sides := d.Sides()
		for i, text := range sides[len(sides)-1] {
			source, target := sentence{}, parse(text)
			if d.Target != nil {
				source = parse(d.Source[i])
			}
			if len(target.words) <= sentenceWords {
				visit(source, target)
			}
		}
		return nil
	})
}

type pair struct {
	source, target string
	// origin is the target as it was read.
	origin string
}

// sample keeps a uniform choice of what it is offered.
type sample struct {
	pairs   []pair
	offered int
}

// joiner chooses sentences and joins them.
type joiner struct {
	most   int
	random *rand.Rand
	made   []corpus.Document
}

func newJoiner(options Options) *joiner {
	return &joiner{most: options.Most, random: rand.New(rand.NewPCG(options.Seed, 0))}
}

func (j *joiner) offer(s *sample, p pair) {
	s.offered++
	if len(s.pairs) < j.most {
		s.pairs = append(s.pairs, p)
	} else if at := j.random.IntN(s.offered); at < len(s.pairs) {
		s.pairs[at] = p
	}
}

// join makes a document of one of firsts and then second, unless it draws only second's own origin.
func (j *joiner) join(firsts []pair, second pair) {
	if len(firsts) == 0 {
		return
	}
	at := j.random.IntN(len(firsts))
	if firsts[at].origin == second.origin {
		at = (at + 1) % len(firsts)
	}
	switch first := firsts[at]; {
	case first.origin == second.origin:
	case first.source == "":
		j.made = append(j.made, corpus.Document{Source: []string{first.target, second.target}})
	default:
		j.made = append(j.made, corpus.Document{Source: []string{first.source, second.source}, Target: []string{first.target, second.target}})
	}
}

func (j *joiner) shuffled() []corpus.Document {
	j.random.Shuffle(len(j.made), func(a, b int) { j.made[a], j.made[b] = j.made[b], j.made[a] })
	return j.made
}
