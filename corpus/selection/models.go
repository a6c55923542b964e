package selection

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/cespare/xxhash/v2"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/corpus/internal/letters"
	"docmt/corpus/ngram"
)

// maxModelSentences bounds the memory of a language model. A larger sample is itself sampled.
const maxModelSentences = 200_000

// reservoir keeps a uniform sample of the sentences that it is shown.
type reservoir struct {
	size, shown int
	random      *rand.Rand
	sentences   [][2]string
}

func newReservoir(size int) *reservoir {
	return &reservoir{size: size, random: rand.New(rand.NewPCG(1, 1))}
}

func (r *reservoir) show(d corpus.Document) {
	for i, source := range d.Source {
		pair := [2]string{source, source} // monolingual text stands for either side
		if d.Target != nil {
			pair[1] = d.Target[i]
		}
		if r.shown++; r.shown <= r.size {
			r.sentences = append(r.sentences, pair)
		} else if place := r.random.IntN(r.shown); place < r.size {
			r.sentences[place] = pair
		}
	}
}

// models returns a model for each of the sides, and nil for the other.
func (r *reservoir) models(sides []int) (models [2]*ngram.Model) {
	var words splitter
	for _, s := range sides {
		var counter ngram.Counter
		for _, pair := range r.sentences {
			counter.Add(words.split(pair[s]))
		}
		models[s] = counter.Model()
	}
	return models
}

// splitter turns sentences into words without case, punctuation or digits, which say more about
// how a corpus was typed than what it is about.
type splitter struct {
	text  letters.Text
	words []ngram.Word
}

// split returns words that are valid until the next call.
func (s *splitter) split(sentence string) []ngram.Word {
	s.text.Reset()
	s.text.Append(sentence)
	s.words = s.words[:0]
	for word := range s.text.Words() {
		s.words = append(s.words, ngram.WordOf(word))
	}
	return s.words
}

// scorer holds the language models of each side.
type scorer struct {
	sides    []int
	inDomain [2]*ngram.Model
	// general has the models of each half of the pool, or none for Perplexity. A document is scored
	// by the other half's, since a model that had seen it would find it too ordinary.
	general [2][2]*ngram.Model
}

func half(d corpus.Document) uint64 { return xxhash.Sum64String(d.Source[0]) % 2 }

func newScorer(ctx context.Context, pool, sample []*dataset.Corpus, method Method, sides []int) (*scorer, error) {
	inDomain := newReservoir(maxModelSentences)
	if err := readAll(ctx, sample, inDomain.show); err != nil {
		return nil, err
	}
	s := &scorer{sides: sides, inDomain: inDomain.models(sides)}
	if method == Perplexity {
		return s, nil
	}
	halves := [2]*reservoir{newReservoir(len(inDomain.sentences)), newReservoir(len(inDomain.sentences))}
	if err := readAll(ctx, pool, func(d corpus.Document) { halves[half(d)].show(d) }); err != nil {
		return nil, err
	}
	for h, general := range halves {
		s.general[h] = general.models(sides)
	}
	return s, nil
}

func readAll(ctx context.Context, corpora []*dataset.Corpus, visit func(corpus.Document)) error {
	return dataset.ReadAll(ctx, corpora, func(d corpus.Document) error { visit(d); return nil })
}

// score is a cross-entropy, or a difference of two, in bits a word, summed over the sides.
func (s *scorer) score(d corpus.Document, words *splitter) float64 {
	score := 0.0
	for _, side := range s.sides {
		general := s.general[1-half(d)][side]
		logRatio, predicted, sentences := 0.0, 0, d.Sides()[side]
		for _, sentence := range sentences {
			split := words.split(sentence)
			logRatio -= s.inDomain[side].LogProbability(split)
			if general != nil {
				logRatio += general.LogProbability(split)
			}
			predicted += len(split) + 1
		}
		score += logRatio / math.Ln2 / float64(max(predicted, 1))
	}
	return score
}
