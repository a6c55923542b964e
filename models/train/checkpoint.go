package train

import (
	"context"
	"fmt"
	"slices"

	"docmt/internal/graph"
	"docmt/models"
)

// LossMetric is the name of ValidationLoss.
const LossMetric = "loss"

// ValidationLoss measures the cross-entropy of a token of the current sentence, in nats.
func ValidationLoss(device graph.Device, model *models.Transformer, batches [][]models.Example) Validator {
	o := validationObjective(device, model)
	return Validator{Name: LossMetric, LowerIsBetter: true, Measure: func(ctx context.Context) (float64, error) {
		defer o.program.Free()
		var sums tally
		for _, batch := range batches {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			one, err := o.run(batch, 0)
			if err != nil {
				return 0, err
			}
			sums.add(one)
		}
		return sums.mean(), nil
	}}
}

// ranking returns the validator that Metric names. Without validators, no checkpoint beats
// another by the one that it returns.
func (c Checkpoints) ranking(validators []Validator) (Validator, error) {
	var names []string
	for _, v := range slices.Backward(validators) {
		if c.Metric == "" || c.Metric == v.Name {
			return v, nil
		}
		names = append(names, v.Name)
	}
	if c.Metric != "" {
		return Validator{}, fmt.Errorf("checkpoints.metric is %q, but this run measures only %q", c.Metric, names)
	}
	return Validator{}, nil
}

func (t *trainer) validate(ctx context.Context, event string) (Checkpoint, error) {
	t.objective.program.Free() // validation needs memory of its own
	c := Checkpoint{Progress: t.Progress, Scores: map[string]float64{}}
	for _, v := range t.Validators {
		score, err := v.Measure(ctx)
		if err != nil {
			return c, fmt.Errorf("validating on %s: %w", v.Name, err)
		}
		if !finite(score) {
			return c, fmt.Errorf("the validation %s is %w", v.Name, ErrNotFinite)
		}
		c.Scores[v.Name] = score
	}
	return c, t.journal.validation(event, c)
}

// checkpoint counts from the moment that the state is saved. A kill before that repeats it, and
// whatever a kill after it leaves undone, finish does.
func (t *trainer) checkpoint(ctx context.Context) error {
	c, err := t.validate(ctx, checkpointEvent)
	if err != nil {
		return err
	}
	if err := saveTensors(t.Folder.checkpointPaths(c)[0], nil, t.optimizer.weights()); err != nil {
		return err
	}
	t.History = append(t.History, c)
	if err := t.save(); err != nil {
		return err
	}
	if t.History.best(t.ranking).Step == c.Step {
		if err := t.publish(); err != nil {
			return err
		}
	}
	return t.tidy()
}

// tidy keeps the weights of the last checkpoints and of each metric's best, and draws the curves.
func (t *trainer) tidy() error {
	keep := slices.Clone(t.History.last(t.Checkpoints.Average))
	for _, v := range t.Validators {
		keep = append(keep, t.History.best(v))
	}
	if err := drawCurves(t.Folder.Path(logFile), t.Folder.Path(curvesFile)); err != nil {
		t.log.Warn().Msgf("cannot draw the learning curves: %v", err)
	}
	return t.Folder.prune(keep)
}

// finish publishes the weights that Checkpoints.Keep chooses. It saves no state, so the run can
// still be made longer.
func (t *trainer) finish(ctx context.Context) (Result, error) {
	result, sources, err := t.choose(ctx)
	if err != nil {
		return result, err
	}
	if err := t.load(sources); err != nil {
		return result, err
	}
	if err := t.publish(); err != nil {
		return result, err
	}
	return result, t.tidy()
}

// choose returns the checkpoints whose mean is to be the model.
func (t *trainer) choose(ctx context.Context) (Result, history, error) {
	stored, recent := t.Folder.stored(t.History), t.Folder.stored(t.History.last(t.Checkpoints.Average))
	keep := t.Checkpoints.Keep
	if len(recent) == 0 {
		return Result{}, nil, fmt.Errorf("the last checkpoints in %s are gone", t.Folder.Path())
	}
	if keep == Last || keep != Averaged && len(t.Validators) == 0 {
		return Result{Last, stored.last(1)[0]}, stored.last(1), nil
	}
	best := stored.best(t.ranking)
	if keep == Averaged || keep == Auto && len(recent) > 1 {
		if err := t.load(recent); err != nil {
			return Result{}, nil, err
		}
		averaged, err := t.validate(ctx, averageEvent)
		if err != nil || keep == Averaged || t.ranking.beats(averaged, best) {
			return Result{Averaged, averaged}, recent, err
		}
	}
	return Result{Best, best}, history{best}, nil
}

// load gives the model the mean weights of some checkpoints.
func (t *trainer) load(checkpoints history) error {
	return loadTensors(t.optimizer.weights(), t.Folder.checkpointPaths(checkpoints...)...)
}

// publish writes the model, as it stands, into the folder.
func (t *trainer) publish() error {
	var values []float32
	return models.Save(t.Folder.Dir, t.Model, t.Tokenizer, func(w *models.Weight) []float32 {
		values = read(values, w.Learned())
		return values
	})
}
