// Package selection keeps the documents of a corpus that are most like an in-domain sample.
package selection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"docmt/corpus"
	"docmt/corpus/dataset"
)

// Method is a measure of how unlike the sample a document is.
type Method string

// The methods.
const (
	// MooreLewis is the cross-entropy under a model of the sample, less that under a model of the
	// pool (Moore and Lewis, 2010; for both sides, Axelrod et al., 2011).
	MooreLewis Method = "moore-lewis"
	// Perplexity is the first of those alone. It also favours text that is merely simple.
	Perplexity Method = "perplexity"
)

// Side says which side of a parallel corpus is compared.
type Side string

// The sides. Monolingual text has one, whichever is named.
const (
	Both   Side = "both"
	Source Side = "source"
	Target Side = "target"
)

// Options says how documents are ranked and how many are kept.
type Options struct {
	Method Method
	Side   Side
	// Share is the part of the sentences to keep, above 0 and up to 1.
	Share float64
	// Scored, if set, is told each document's score, in the order of the pool. Lower is more alike.
	Scored func(from *dataset.Corpus, d corpus.Document, score float64) error
}

// Validate reports options that make no sense.
func (o Options) Validate() error {
	switch {
	case o.Method != MooreLewis && o.Method != Perplexity:
		return fmt.Errorf("unknown --method %q: use %s or %s", o.Method, MooreLewis, Perplexity)
	case o.Side != Both && o.Side != Source && o.Side != Target:
		return fmt.Errorf("unknown --side %q: use %s, %s or %s", o.Side, Both, Source, Target)
	case !(o.Share > 0 && o.Share <= 1):
		return errors.New("--share must be above 0 and at most 1, such as 0.2 for a fifth")
	}
	return nil
}

// Report counts the sentences of one corpus of the pool.
type Report struct {
	Corpus    string `json:"corpus"`
	Sentences int    `json:"sentences"`
	Kept      int    `json:"kept"`
}

// Corpora passes the pool's best documents to add, whole and in their original order, until they
// hold the share of its sentences. It keeps 16 bytes for each document, and reads the pool up to
// three times. With Source or Target, the sample may be monolingual text in that side's language.
func Corpora(ctx context.Context, pool, sample []*dataset.Corpus, options Options, add func(corpus.Document) error) ([]Report, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	sides, err := options.Side.indices(pool, sample)
	if err != nil {
		return nil, err
	}
	s, err := newScorer(ctx, pool, sample, options.Method, sides)
	if err != nil {
		return nil, err
	}
	ranking, err := s.rank(ctx, pool, options)
	if err != nil {
		return nil, err
	}
	return keep(ctx, pool, best(ranking, options.Share), add)
}

func (s Side) indices(pool, sample []*dataset.Corpus) ([]int, error) {
	switch {
	case len(pool) == 0 || len(sample) == 0:
		return nil, errors.New("selection needs a corpus and a sample")
	case !pool[0].Parallel() || s == Source:
		return []int{0}, nil
	case s == Target:
		return []int{1}, nil
	case !sample[0].Parallel():
		return nil, errors.New("the sample is monolingual: say which side it is with --side")
	}
	return []int{0, 1}, nil
}

// ranked is one document of the pool.
type ranked struct {
	place     int
	score     float32
	sentences int32
}

func (s *scorer) rank(ctx context.Context, pool []*dataset.Corpus, options Options) ([]ranked, error) {
	type scored struct {
		corpus.Document
		score float64
	}
	score := func(documents []corpus.Document) []scored {
		var words splitter
		batch := make([]scored, len(documents))
		for i, d := range documents {
			batch[i] = scored{d, s.score(d, &words)}
		}
		return batch
	}
	var ranking []ranked
	for _, c := range pool {
		_, err := dataset.Map(ctx, c, score, func(batch []scored) (err error) {
			for _, d := range batch {
				ranking = append(ranking, ranked{len(ranking), float32(d.score), int32(len(d.Source))})
				if options.Scored != nil && err == nil {
					err = options.Scored(c, d.Document, d.score)
				}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return ranking, nil
}

// best says of each document of the pool whether it is kept.
func best(ranking []ranked, share float64) []bool {
	slices.SortFunc(ranking, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.score, b.score), a.place-b.place) })
	total := 0
	for _, d := range ranking {
		total += int(d.sentences)
	}
	chosen := make([]bool, len(ranking))
	room := max(1, int(math.Round(share*float64(total))))
	for _, d := range ranking {
		chosen[d.place], room = room > 0, room-int(d.sentences)
	}
	return chosen
}

func keep(ctx context.Context, pool []*dataset.Corpus, chosen []bool, add func(corpus.Document) error) ([]Report, error) {
	reports := make([]Report, len(pool))
	for i, c := range pool {
		report := &reports[i]
		report.Corpus = c.Name
		_, err := c.Read(ctx, func(d corpus.Document) error {
			if len(chosen) == 0 {
				return fmt.Errorf("%s changed while it was being read", c.Name)
			}
			wanted := chosen[0]
			chosen, report.Sentences = chosen[1:], report.Sentences+len(d.Source)
			if !wanted {
				return nil
			}
			report.Kept += len(d.Source)
			return add(d)
		})
		if err != nil {
			return nil, err
		}
	}
	return reports, nil
}
