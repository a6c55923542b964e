package train

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"docmt/internal/graph"
)

// step has all ranks take a step, and records it.
func (t *trainer) step(ctx context.Context) error {
	started := time.Now()
	if err := t.order(ctx, nil); err != nil {
		return err
	}
	record, err := t.learn(ctx, false)
	if err != nil {
		return err
	}
	seconds := time.Since(started).Seconds()
	t.Seconds += seconds
	record.Seconds = t.Seconds
	return t.journal.step(record, seconds, t.done(t.Progress))
}

// learn changes the weights by one step, or else not at all unless it leaves the trainer torn.
// With stopping, it asks all ranks to do without the step.
func (t *trainer) learn(ctx context.Context, stopping bool) (record stepRecord, err error) {
	if err := t.alignWeights(ctx); err != nil {
		return record, err
	}
	sums, last, err := t.addGradients()
	if err != nil {
		return record, err
	}
	if sums, err = t.pool(ctx, sums, stopping); err != nil {
		return record, err
	}
	norm, err := t.optimizer.gradientNorm()
	if err := cmp.Or(err, graph.Finish(t.Device)); err != nil {
		return record, err
	}
	if !finite(sums.loss + norm) {
		return record, fmt.Errorf("the loss or its gradient is %w", ErrNotFinite)
	}
	norm /= sums.weight
	step := t.Step + 1
	rate := t.Optimizer.rate(step, t.done(t.Progress))
	if err := cmp.Or(t.optimizer.update(step, rate, t.Optimizer.clipping(norm)/sums.weight), graph.Finish(t.Device)); err != nil {
		t.torn = true
		return record, err
	}
	t.Progress, t.Position = Progress{step, last.Epoch}, last.After
	return stepRecord{
		Progress: t.Progress, Loss: sums.mean(), AlignmentLoss: sums.alignmentLoss / max(sums.alignedTokens, 1),
		LearningRate: rate, GradientNorm: norm, Tokens: sums.tokens,
	}, nil
}

// addGradients runs this rank's share of the step's batches. It draws them all, and their seeds,
// so that the number of ranks changes neither.
func (t *trainer) addGradients() (sums tally, last Batch, err error) {
	dropoutSeeds := rand.New(rand.NewPCG(t.Seed, uint64(t.Step+1)))
	batches, size := t.batchesInStep(), t.Ranks.Size()
	for i := range batches {
		if last, err = t.Batches.Next(); err != nil {
			return sums, last, err
		}
		if seed := dropoutSeeds.Int32(); i%size == t.Ranks.Rank() {
			t.lastBatch = i+size >= batches
			one, err := t.objective.run(last.Examples, seed)
			if err != nil {
				return sums, last, err
			}
			sums.add(one)
		}
	}
	return sums, last, nil
}

// startExchange sends a gradient off once the step's last batch has added to it.
func (t *trainer) startExchange(p *graph.Param) {
	if t.lastBatch {
		t.exchange.Start(graph.Tensor{Rows: p.Rows - p.FrozenRows, Width: p.Width, Data: p.Gradient})
	}
}
