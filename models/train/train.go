// Package train fits a model's weights to batches of examples. A run can be killed at any moment,
// and resumes to the weights that it would have reached anyway.
package train

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/rs/zerolog"

	"docmt/corpus/subword"
	"docmt/internal/graph"
	"docmt/models"
)

// saveInterval bounds the work that a kill can lose, however rare checkpoints are.
const saveInterval = 10 * time.Minute

// Batch is the examples of one forward and backward pass.
type Batch struct {
	Examples []models.Example
	// Epoch is the number of passes over the data once this batch is done.
	Epoch float64
	// After is what Seek takes to go on after this batch.
	After json.RawMessage
}

// Batches is an endless source of batches, always in the same order.
type Batches interface {
	Next() (Batch, error)
	Seek(after json.RawMessage) error
}

// Job is what to train, on what, and where.
type Job struct {
	Settings
	Device graph.Device
	// Model comes from models.NewTrainable. The job changes its weights.
	Model     *models.Transformer
	Tokenizer *subword.Tokenizer
	Batches   Batches
	// Validators run at each checkpoint. There may be none.
	Validators []Validator
	// ValidationKey identifies their data. A run that resumes with another forgets its scores.
	ValidationKey string
	Folder        *Folder
	// Bar, unless it is nil, is the terminal on which to draw a progress bar.
	Bar io.Writer
}

// Result describes the weights that a run has left as its model.
type Result struct {
	// Kept is Best, Averaged or Last.
	Kept Choice `json:"kept"`
	Checkpoint
}

type trainer struct {
	Job
	*state
	// ranking is the validator that chooses among checkpoints.
	ranking   Validator
	objective *objective
	optimizer *optimizer
	journal   *journal
	log       *zerolog.Logger
	savedAt   time.Time
}

// Run trains until the job's length is reached or validation stalls, and publishes the model.
// It resumes the run that the folder holds. When ctx ends, it saves and returns ctx's error.
func Run(ctx context.Context, job Job) (result Result, err error) {
	if err := job.Validate(); err != nil {
		return result, err
	}
	t := &trainer{Job: job, state: &job.Folder.state, log: zerolog.Ctx(ctx), savedAt: time.Now()}
	if t.ranking, err = job.Checkpoints.ranking(job.Validators); err != nil {
		return result, err
	}
	if t.objective, err = trainingObjective(job.Device, job.Model, job.Settings); err != nil {
		return result, err
	}
	defer t.objective.program.Free()
	if t.optimizer, err = newOptimizer(job.Device, job.Model, job.Optimizer); err != nil {
		return result, err
	}
	defer t.optimizer.free()
	if err := t.resume(); err != nil {
		return result, err
	}
	if t.journal, err = openJournal(job.Folder, t.log, job.Bar); err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, t.journal.close()) }()
	if err := t.loop(ctx); err != nil {
		return result, t.stop(ctx, err)
	}
	return t.finish(ctx)
}

func (t *trainer) resume() error {
	if t.ScoredOn != t.ValidationKey {
		if len(t.History) > 0 {
			t.log.Warn().Msg("the validation has changed, so the earlier checkpoints no longer compete to be the best")
		}
		t.ScoredOn = t.ValidationKey
		for i := range t.History {
			t.History[i].Scores = nil
		}
	}
	if !t.Folder.Resumed() {
		return nil
	}
	t.log.Info().Msgf("resuming after step %d", t.Step)
	if err := t.Batches.Seek(t.Position); err != nil {
		return err
	}
	return loadTensors(t.optimizer.state(), t.Folder.Path(stateFile))
}

// loop decides each move from the state alone, so that it can be entered at any point.
func (t *trainer) loop(ctx context.Context) (err error) {
	for err == nil {
		over := t.done(t.Progress) >= 1
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case t.Step > t.History.lastStep() && (over || t.Step%t.Checkpoints.Every == 0):
			err = t.checkpoint(ctx)
		case over:
			return nil
		case t.History.stalled(t.Checkpoints.Patience, t.Validators):
			t.log.Info().Msgf("stopping early: no metric has improved for %d checkpoints", t.Checkpoints.Patience)
			return nil
		case time.Since(t.savedAt) > saveInterval:
			err = t.save()
		default:
			err = t.step()
		}
	}
	return err
}

// stop saves a run that was interrupted, and explains one that diverged.
func (t *trainer) stop(ctx context.Context, cause error) error {
	t.journal.clearBar()
	switch {
	case errors.Is(cause, ErrNotFinite):
		return fmt.Errorf("training has diverged after step %d: %w; what was saved before is intact, and a lower optimizer.learning_rate may help",
			t.Step, cause)
	case ctx.Err() == nil || t.Step == 0:
		return cause
	}
	if err := t.save(); err != nil {
		t.log.Error().Msgf("the last steps are not saved: %v", err)
		return errors.Join(cause, err)
	}
	t.log.Warn().Msgf("saved after step %d; the same command resumes", t.Step)
	return cause
}

func (t *trainer) step() error {
	started, step := time.Now(), t.Step+1
	dropoutSeeds := rand.New(rand.NewPCG(t.Seed, uint64(step)))
	var sums tally
	var batch Batch
	for range t.Accumulate {
		var err error
		if batch, err = t.Batches.Next(); err != nil {
			return err
		}
		one, err := t.objective.run(batch.Examples, dropoutSeeds.Int32())
		if err != nil {
			return err
		}
		sums.add(one)
	}
	norm, err := t.optimizer.gradientNorm()
	if err := cmp.Or(err, graph.Finish(t.Device)); err != nil {
		return err
	}
	if !finite(sums.loss + norm) {
		return fmt.Errorf("the loss or its gradient is %w", ErrNotFinite)
	}
	norm /= sums.weight
	rate := t.Optimizer.rate(step, t.done(t.Progress))
	if err := cmp.Or(t.optimizer.update(step, rate, t.Optimizer.clipping(norm)/sums.weight), graph.Finish(t.Device)); err != nil {
		return err
	}
	seconds := time.Since(started).Seconds()
	t.Progress, t.Position, t.Seconds = Progress{step, batch.Epoch}, batch.After, t.Seconds+seconds
	return t.journal.step(stepRecord{
		Progress: t.Progress, Loss: sums.mean(), LearningRate: rate, GradientNorm: norm, Tokens: sums.tokens, Seconds: t.Seconds,
	}, seconds, t.done(t.Progress))
}

func (t *trainer) save() error {
	t.savedAt = time.Now()
	var err error
	if t.LogBytes, err = t.journal.sync(); err != nil {
		return err
	}
	return t.Folder.writeState(t.optimizer.state())
}
