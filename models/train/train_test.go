package train_test

import (
	"bytes"
	"context"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/internal/graph"
	"docmt/models"
	"docmt/models/train"
)

// scripted gives some scores, one after the other.
func scripted(name string, scores ...float64) train.Validator {
	return train.Validator{Name: name, Measure: func(context.Context) (float64, error) {
		score := scores[0]
		scores = scores[1:]
		return score, nil
	}}
}

func TestAnInterruptedRunResumesToTheSameWeights(t *testing.T) {
	unbroken := t.TempDir()
	job := func(interrupt func()) train.Job {
		job := newJob(t)
		job.Checkpoints = train.Checkpoints{Every: 4, Average: 2, Keep: train.Averaged}
		job.Validators = []train.Validator{{Name: "constant", Measure: func(ctx context.Context) (float64, error) {
			interrupt()
			return 1, ctx.Err()
		}}}
		return job
	}
	_, err := run(t.Context(), t, unbroken, job(func() {}))
	require.NoError(t, err)

	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	inStep := job(func() {})
	inStep.Batches.(*cycle).before = func(drawn int) {
		if drawn == 4 {
			cancel()
		}
	}
	_, err = run(ctx, t, dir, inStep)
	require.ErrorIs(t, err, context.Canceled)
	assert.Len(t, readLog(t, dir, "step"), 3)

	ctx, cancel = context.WithCancel(t.Context())
	_, err = run(ctx, t, dir, job(cancel))
	require.ErrorIs(t, err, context.Canceled, "during a validation")

	last := job(func() {})
	last.Batches.(*cycle).before = func(drawn int) { assert.GreaterOrEqual(t, drawn, 8, "no step is taken twice") }
	_, err = run(t.Context(), t, dir, last)
	require.NoError(t, err)
	assert.Equal(t, readFile(t, unbroken, "model.safetensors"), readFile(t, dir, "model.safetensors"))
	for _, event := range []string{"step", "checkpoint", "average"} {
		assert.Equal(t, readLog(t, unbroken, event), readLog(t, dir, event))
	}
}

func TestTheChosenWeightsBecomeTheModel(t *testing.T) {
	for name, c := range map[string]struct {
		keep, kept train.Choice
		// scores are those of three checkpoints, and then of the average of the last two.
		scores []float64
		from   []int
	}{
		"a better average": {train.Auto, train.Averaged, []float64{1, 3, 2, 4}, []int{1, 2}},
		"a worse average":  {train.Auto, train.Best, []float64{3, 1, 2, 2}, []int{0}},
		"best":             {train.Best, train.Best, []float64{1, 3, 2}, []int{1}},
		"last":             {train.Last, train.Last, []float64{1, 3, 2}, []int{2}},
		"averaged":         {train.Averaged, train.Averaged, []float64{1, 3, 2, 0}, []int{1, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			job, dir := newJob(t), t.TempDir()
			job.Checkpoints = train.Checkpoints{Every: 4, Average: 2, Keep: c.keep, Metric: "score"}
			weight := job.Model.Output.Bias
			var seen [][]float32
			job.Validators = []train.Validator{scripted("score", c.scores...), {Name: "spy", Measure: func(context.Context) (float64, error) {
				seen = append(seen, values(weight))
				return 0, nil
			}}}
			result, err := run(t.Context(), t, dir, job)
			require.NoError(t, err)
			assert.Equal(t, c.kept, result.Kept)

			want := make([]float32, weight.Width)
			for _, checkpoint := range c.from {
				for i, v := range seen[checkpoint] {
					want[i] += v / float32(len(c.from))
				}
			}
			saved, err := models.OpenCheckpoint(dir)
			require.NoError(t, err)
			defer saved.Close()
			got, err := saved.Values(&models.Weight{Param: *weight})
			require.NoError(t, err)
			assert.Equal(t, want, slices.Clone(got))
		})
	}
}

func TestEarlyStoppingWaitsForEveryMetric(t *testing.T) {
	job, dir := newJob(t), t.TempDir()
	job.Checkpoints = train.Checkpoints{Every: 1, Average: 1, Patience: 2, Keep: train.Auto}
	job.Validators = []train.Validator{scripted("bleu", 5, 4, 4, 4, 4, 4), scripted("deixis", 1, 1, 2, 3, 2, 1)}
	result, err := run(t.Context(), t, dir, job)
	require.NoError(t, err)
	assert.Len(t, readLog(t, dir, "step"), 6)
	assert.Equal(t, 4, result.Step, "the last validator ranks")

	kept, err := filepath.Glob(filepath.Join(dir, "training", "step-*"))
	require.NoError(t, err)
	assert.Len(t, kept, 3, "each metric's best, and the last")
	picture, err := png.DecodeConfig(bytes.NewReader(readFile(t, dir, "training", "curves.png")))
	require.NoError(t, err)
	assert.Equal(t, picture.Width, picture.Height, "three panels")
}

func TestTheFirstWeightsCanWin(t *testing.T) {
	job, dir := newJob(t), t.TempDir()
	first := values(job.Model.Output.Weight)
	job.Checkpoints = train.Checkpoints{Start: true, Every: 5, Average: 1, Keep: train.Auto}
	job.Validators = []train.Validator{scripted("bleu", 9, 4, 5)}
	result, err := run(t.Context(), t, dir, job)
	require.NoError(t, err)
	assert.Equal(t, 0, result.Step)
	assert.Len(t, readLog(t, dir, "step"), 10)
	assert.Equal(t, first, values(job.Model.Output.Weight))
}

func TestScoresOnOtherDataAreForgotten(t *testing.T) {
	dir := t.TempDir()
	best := func(steps int, key string, score float64) int {
		job := newJob(t)
		job.Steps, job.ValidationKey, job.Validators = steps, key, []train.Validator{scripted("bleu", score)}
		result, err := run(t.Context(), t, dir, job)
		require.NoError(t, err)
		return result.Step
	}
	assert.Equal(t, []int{2, 2, 6}, []int{best(2, "easy", 50), best(4, "easy", 40), best(6, "hard", 20)})
}

func TestForgottenScoresDoNotUseUpThePatience(t *testing.T) {
	dir := t.TempDir()
	runTo := func(steps int, key string, scores ...float64) {
		job := newJob(t)
		job.Checkpoints.Every, job.Checkpoints.Patience = 1, 2
		job.Steps, job.ValidationKey, job.Validators = steps, key, []train.Validator{scripted("bleu", scores...)}
		_, err := run(t.Context(), t, dir, job)
		require.NoError(t, err)
	}
	runTo(3, "easy", 1, 2, 3)
	runTo(9, "hard", 1, 1, 1)
	assert.Len(t, readLog(t, dir, "step"), 6, "one new score, and two that do not beat it")
}

func TestANonFiniteLossLeavesTheLastCheckpoint(t *testing.T) {
	job, dir := newJob(t), t.TempDir()
	job.Checkpoints.Every = 2
	var model, state []byte
	job.Batches.(*cycle).before = func(drawn int) {
		if drawn == 6 {
			model, state = readFile(t, dir, "model.safetensors"), readFile(t, dir, "training", "state.safetensors")
			job.Model.Output.Bias.Data.Write(graph.Bytes([]float32{float32(math.NaN())}))
		}
	}
	_, err := run(t.Context(), t, dir, job)
	require.ErrorIs(t, err, train.ErrNotFinite)
	assert.ErrorContains(t, err, "after step 3")
	assert.Equal(t, model, readFile(t, dir, "model.safetensors"))
	assert.Equal(t, state, readFile(t, dir, "training", "state.safetensors"))

	result, err := run(t.Context(), t, dir, newJob(t))
	require.NoError(t, err)
	assert.Equal(t, 10, result.Step)
}

func TestTheStartRowStaysZero(t *testing.T) {
	job := newJob(t)
	_, err := run(t.Context(), t, t.TempDir(), job)
	require.NoError(t, err)
	config := job.Model.Config
	assert.InDeltaSlice(t, make([]float32, config.Width), values(job.Model.Decoder.Embedding)[int(config.Start)*config.Width:], 1e-20)
}

func TestValidationLossLeavesOutTheContext(t *testing.T) {
	job := newJob(t)
	sum := func(prefix, target []int32) float64 {
		example := models.Example{Source: models.Source{Tokens: []int32{3, 0}}, Prefix: prefix, Target: target}
		loss, err := train.ValidationLoss(job.Device, job.Model, [][]models.Example{{example}}).Measure(t.Context())
		require.NoError(t, err)
		return loss * float64(len(target))
	}
	assert.InDelta(t, sum(nil, []int32{4, 5, 6, 7, 0})-sum(nil, []int32{4, 5}), sum([]int32{4, 5}, []int32{6, 7, 0}), 1e-4)
}

func TestEpochsEndARunWithoutSteps(t *testing.T) {
	job := newJob(t)
	var bar strings.Builder
	job.Steps, job.Epochs, job.Bar = 0, 4, &bar
	result, err := run(t.Context(), t, t.TempDir(), job)
	require.NoError(t, err)
	assert.Equal(t, train.Progress{Step: 6, Epoch: 4}, result.Progress)
	assert.Regexp(t, `step 1, loss [\d.]+, \d+ tokens/s, \w+ left`, bar.String())
}

func TestOpenFolderRefuses(t *testing.T) {
	dir, job := t.TempDir(), newJob(t)
	folder, err := train.OpenFolder(dir, train.Identity{"data": "a", "seed": "1"})
	require.NoError(t, err)
	_, err = train.OpenFolder(dir, nil)
	assert.ErrorContains(t, err, "another process")
	job.Folder = folder
	_, err = train.Run(t.Context(), job)
	require.NoError(t, err)
	require.NoError(t, folder.Close())

	_, err = train.OpenFolder(dir, train.Identity{"data": "b", "seed": "1"})
	assert.ErrorContains(t, err, "differs in its data:")

	require.NoError(t, os.Truncate(folder.Path("state.safetensors"), 100))
	_, err = train.OpenFolder(dir, nil)
	assert.ErrorContains(t, err, "state.safetensors")

	require.NoError(t, os.Remove(folder.Path("state.safetensors")))
	_, err = train.OpenFolder(dir, nil)
	assert.ErrorContains(t, err, "holds files", "a finished model is never overwritten")
}

func TestAFailedValidationLosesNoStep(t *testing.T) {
	dir, job := t.TempDir(), newJob(t)
	job.Validators = []train.Validator{{Name: "bleu", Measure: func(context.Context) (float64, error) { return 0, assert.AnError }}}
	_, err := run(t.Context(), t, dir, job)
	require.ErrorIs(t, err, assert.AnError)

	job = newJob(t)
	job.Batches.(*cycle).before = func(int) { t.Error("a step was taken again") }
	result, err := run(t.Context(), t, dir, job)
	require.NoError(t, err)
	assert.Equal(t, job.Steps, result.Step)
}
