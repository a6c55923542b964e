// Package train fits a model's weights to batches of examples. A run can be killed at any moment,
// and resumes to the weights that it would have reached anyway.
package train

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/rs/zerolog"

	"docmt/corpus/subword"
	"docmt/internal/graph"
	"docmt/internal/ranks"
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
	// Ranks, unless it is nil, share each step. All of them run the same job.
	Ranks *ranks.Group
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
	// torn says that an update has changed only some of the weights.
	torn bool

	exchange graph.Exchange // nil without Ranks
	// lastBatch says that the batch in progress completes this rank's gradients.
	lastBatch bool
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
	if job.Ranks != nil {
		if t.exchange, err = openExchange(ctx, job.Device, job.Ranks); err != nil {
			return result, err
		}
		defer t.exchange.Close()
		t.objective.program.OnGradient(t.startExchange)
		t.log.Info().Msgf("each step has %d batches", t.batchesInStep())
	}
	if !job.Ranks.Leads() {
		return t.follow(ctx)
	}
	return t.conduct(ctx)
}

// conduct is the part of a run that only the leader of its ranks does.
func (t *trainer) conduct(ctx context.Context) (result Result, err error) {
	if t.journal, err = openJournal(t.Folder, t.log, t.Bar); err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, t.journal.close()) }()
	if err := t.loop(ctx); err != nil {
		return result, t.stop(err)
	}
	if result, err = t.finish(ctx); err != nil {
		return result, err
	}
	return result, t.order(ctx, &result)
}

func (t *trainer) resume() error {
	if t.ScoredOn != t.ValidationKey {
		if len(t.History) > 0 && t.Ranks.Leads() {
			t.log.Warn().Msg("the validation has changed, so the earlier checkpoints no longer compete to be the best")
		}
		t.ScoredOn = t.ValidationKey
		for i := range t.History {
			t.History[i].Scores = nil
		}
	}
	if !t.Folder.Resumed() || t.Step == 0 {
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
		case t.Step > t.History.lastStep() && (over || t.Step%t.Checkpoints.Every == 0),
			t.Checkpoints.Start && t.Step == 0 && len(t.History) == 0:
			err = t.checkpoint(ctx)
		case over:
			return nil
		case t.History.stalled(t.Checkpoints.Patience, t.Validators):
			t.log.Info().Msgf("stopping early: no metric has improved for %d checkpoints", t.Checkpoints.Patience)
			return nil
		case time.Since(t.savedAt) > saveInterval:
			err = t.save()
		default:
			err = t.step(ctx)
		}
	}
	return err
}

// stop saves a run that was interrupted or has failed, and explains one that diverged.
func (t *trainer) stop(cause error) error {
	t.journal.clearBar()
	switch {
	case errors.Is(cause, ErrNotFinite):
		return fmt.Errorf("training has diverged after step %d: %w; what was saved before is intact, and a lower optimizer.learning_rate may help",
			t.Step, cause)
	case t.torn || t.Step == 0:
		return cause
	}
	if err := t.save(); err != nil {
		t.log.Error().Msgf("the last steps are not saved: %v", err)
		return errors.Join(cause, err)
	}
	t.log.Warn().Msgf("saved after step %d; the same command resumes", t.Step)
	return cause
}

func (t *trainer) save() error {
	t.savedAt = time.Now()
	var err error
	if t.LogBytes, err = t.journal.sync(); err != nil {
		return err
	}
	return t.Folder.writeState(t.optimizer.state())
}
