package train

import (
	"context"
	"errors"
	"fmt"
	"time"

	"docmt/internal/graph"
)

// Every rank of a team holds the whole model, and works out the gradients of its share of a step's
// batches. All then make the same update from the sum. The leader alone validates, writes and decides.

// order is what the leader asks of the others next.
type order struct {
	// After is the step that they should have reached, and go on from unless the run has a Result.
	After  int
	Result *Result
}

// leaderPatience is how long an interrupted follower stays. Its exit would end the job, and with
// it the leader's save.
const leaderPatience = time.Minute

var errRankInterrupted = errors.New("another rank was interrupted")

// batchesInStep rounds Accumulate up, so that the ranks have equal shares.
func (j Job) batchesInStep() int {
	size := j.Ranks.Size()
	return (j.Accumulate + size - 1) / size * size
}

// order gives the followers an order.
func (t *trainer) order(ctx context.Context, result *Result) error {
	return t.Ranks.Tell(ctx, 0, &order{t.Step, result})
}

// follow takes steps for as long as the leader orders them.
func (t *trainer) follow(ctx context.Context) (Result, error) {
	patient, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(leaderPatience, giveUp) })()
	for {
		var next order
		switch err := t.Ranks.Tell(patient, 0, &next); {
		case err != nil:
			return Result{}, err
		case next.Result != nil:
			return *next.Result, nil
		case next.After != t.Step:
			return Result{}, fmt.Errorf("rank %d is at step %d, and rank 0 at step %d: they must see the same %s",
				t.Ranks.Rank(), t.Step, next.After, t.Folder.Dir)
		}
		// The leader meets the same divergence or interruption, and reports it.
		if _, err := t.learn(patient, ctx.Err() != nil); errors.Is(err, ErrNotFinite) || errors.Is(err, errRankInterrupted) {
			continue
		} else if err != nil {
			return Result{}, err
		}
	}
}

// pool adds the other ranks' sums and gradients to this one's, unless one of them wants to stop.
func (t *trainer) pool(ctx context.Context, own tally, stopping bool) (tally, error) {
	if t.Ranks == nil {
		return own, nil
	}
	all := []float64{own.loss, own.weight, float64(own.tokens), own.alignmentLoss, own.alignedTokens, 0}
	stoppers := &all[len(all)-1]
	if stopping {
		*stoppers = 1
	}
	if err := t.Ranks.Sum(ctx, all); err != nil {
		return own, err
	}
	if err := t.exchange.Finish(ctx); err != nil {
		return own, err
	}
	if *stoppers > 0 {
		return own, errRankInterrupted
	}
	return tally{all[0], all[1], int(all[2]), all[3], all[4]}, nil
}

// alignWeights gives all ranks the leader's weights after each checkpoint. GPUs, and processors of
// different kinds, round differently, so the copies would drift apart.
func (t *trainer) alignWeights(ctx context.Context) error {
	if t.Ranks == nil || t.Step%t.Checkpoints.Every != 0 {
		return nil
	}
	var values []float32
	for _, w := range t.optimizer.weights() {
		values = read(values, w.Tensor)
		if err := t.Ranks.Copy(ctx, graph.Bytes(values)); err != nil {
			return err
		}
		w.Data.Write(graph.Bytes(values))
	}
	return nil
}
