package train_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/internal/testenv/tinymodel"
	"docmt/models"
	"docmt/models/train"
)

// scripts/training_golden.py writes the expected values, with the same settings.
func TestTenStepsFollowPyTorch(t *testing.T) {
	var golden struct {
		Batches [][]struct{ Source, Prefix, Target []int32 }
		Steps   map[string][]logLine
	}
	require.NoError(t, json.Unmarshal(readFile(t, "testdata", "pytorch.json"), &golden))
	batches := make([][]models.Example, len(golden.Batches))
	for i, batch := range golden.Batches {
		for _, e := range batch {
			batches[i] = append(batches[i], models.Example{Source: models.Source{Tokens: e.Source}, Prefix: e.Prefix, Target: e.Target})
		}
	}
	require.Len(t, golden.Steps, 3)
	for name, want := range golden.Steps {
		t.Run(filepath.Base(name), func(t *testing.T) {
			base, err := models.OpenCheckpoint(filepath.Join("testdata", name))
			require.NoError(t, err)
			defer base.Close()
			model := tinymodel.New(t, base.Config, base.Tokenizer, base)
			for _, w := range model.Weights {
				w.LearningScale = 1
			}
			dir := t.TempDir()
			_, err = run(t.Context(), t, dir, train.Job{
				Settings: settings(), Device: tinymodel.Device(t), Model: model, Tokenizer: base.Tokenizer, Batches: &cycle{batches: batches},
			})
			require.NoError(t, err)
			got := readLog(t, dir, "step")
			require.Len(t, got, len(want))
			for i := range want {
				assert.InDelta(t, want[i].Loss, got[i].Loss, 1e-5, "the loss of step %d", i+1)
				assert.InEpsilon(t, want[i].GradientNorm, got[i].GradientNorm, 1e-4, "the gradient norm of step %d", i+1)
			}
		})
	}
}
