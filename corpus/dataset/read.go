package dataset

import (
	"context"
	"fmt"
	"runtime"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"

	"docmt/corpus"
)

// batchBytes is about how much text one goroutine takes at a time.
const batchBytes = 256 << 10

// Read passes the corpus's documents to visit, in order, and stops at the first error.
// An independent pair is a document of one sentence.
func (c *Corpus) Read(ctx context.Context, visit func(corpus.Document) error) (Summary, error) {
	keep := func(documents []corpus.Document) []corpus.Document { return documents }
	return Map(ctx, c, keep, func(documents []corpus.Document) error {
		for _, document := range documents {
			if err := visit(document); err != nil {
				return err
			}
		}
		return nil
	})
}

// Map runs work on batches of whole documents, on all cores, and passes the results to collect
// one at a time, in the order of the corpus. Only a few batches are in memory at once.
func Map[T any](ctx context.Context, c *Corpus, work func([]corpus.Document) T, collect func(T) error) (Summary, error) {
	group, ctx := errgroup.WithContext(ctx)
	pending := make(chan chan T, runtime.GOMAXPROCS(0))
	var summary Summary
	group.Go(func() error {
		defer close(pending)
		return c.readBatches(&summary, func(batch []chunk) error {
			result := make(chan T, 1)
			select {
			case <-ctx.Done():
			case pending <- result:
				group.Go(func() error {
					result <- work(c.documents(batch))
					return nil
				})
			}
			return ctx.Err()
		})
	})
	group.Go(func() error {
		for result := range pending {
			if err := collect(<-result); err != nil {
				return err
			}
		}
		return nil
	})
	err := group.Wait()
	if err == nil && summary.Skipped > 0 {
		zerolog.Ctx(ctx).Warn().Msgf("%s: skipped the pairs that lack one side: %d", c.Name, summary.Skipped)
	}
	return summary, err
}

func (c *Corpus) documents(batch []chunk) []corpus.Document {
	var documents []corpus.Document
	for _, chunk := range batch {
		documents = append(documents, chunk.documents(c.Options)...)
	}
	return documents
}

func (c *Corpus) readBatches(summary *Summary, emit func([]chunk) error) error {
	var batch []chunk
	size := 0
	for _, p := range c.parts {
		err := assemble(p, c.Options, summary, func(next chunk) error {
			batch = append(batch, next)
			if size += next.bytes; size < batchBytes {
				return nil
			}
			full := batch
			batch, size = nil, 0
			return emit(full)
		})
		if err != nil {
			return err
		}
	}
	switch {
	case summary.Lines == 0 && c.Parallel():
		return fmt.Errorf("%s: holds no %s text with a translation into %s", c.Name, c.Options.From, c.Options.To)
	case summary.Lines == 0:
		return fmt.Errorf("%s: holds no text", c.Name)
	case len(batch) == 0:
		return nil
	}
	return emit(batch)
}

// ReadAll visits the documents of one corpus after another.
func ReadAll(ctx context.Context, corpora []*Corpus, visit func(corpus.Document) error) error {
	for _, c := range corpora {
		if _, err := c.Read(ctx, visit); err != nil {
			return err
		}
	}
	return nil
}
