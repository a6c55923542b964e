package models_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/models"
)

var storeFormat = flag.String("store-format", "", "write a model and an adapter in the current format to testdata/formats/`VERSION`")

const logitsFile = "logits.json"

func storeSamples(t *testing.T, dir string) {
	t.Helper()
	for name, rank := range map[string]int{"model": 0, "adapter": 2} {
		encoder := map[string]models.ContextEncoder{"model": models.Gated, "adapter": models.Hierarchical}[name]
		model, tokenizer := fineTune(t, open(t, "testdata/marian/safetensors"), encoder, rank)
		move(model, 0.05)
		require.NoError(t, models.Save(filepath.Join(dir, name), model, tokenizer, learned))
		data, err := json.Marshal(logits(t, model, contextExample))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name, logitsFile), data, 0o600))
	}
}

// The folders under testdata/formats are never rewritten: a new format version adds its own.
func TestEveryReleasedFormatStillComputesTheSame(t *testing.T) {
	if *storeFormat != "" {
		storeSamples(t, filepath.Join("testdata/formats", *storeFormat))
	}
	dirs, err := filepath.Glob("testdata/formats/*/*")
	require.NoError(t, err)
	require.NotEmpty(t, dirs)
	for _, dir := range dirs {
		data, err := os.ReadFile(filepath.Join(dir, logitsFile))
		require.NoError(t, err)
		var want []float32
		require.NoError(t, json.Unmarshal(data, &want))
		assert.InDeltaSlice(t, want, logits(t, load(t, open(t, dir), models.Float32), contextExample), 1e-4, dir)
	}
}

func TestALaterReleasesModelIsRefused(t *testing.T) {
	for version, message := range map[string]string{"2": "the format version is 2", "1": "unknown field"} {
		_, err := models.OpenCheckpoint(editedMarian(t, "config.json", `"marian"`, `"docmt", "format_version": `+version))
		assert.ErrorContains(t, err, message)
	}
}
