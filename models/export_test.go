package models_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/models"
	"docmt/models/tensorfile"
)

func TestExportWritesWhatTransformersWrote(t *testing.T) {
	const original = "testdata/marian/safetensors"
	checkpoint, dir := open(t, original), t.TempDir()
	require.NoError(t, checkpoint.ExportMarian(dir))
	assert.Equal(t, checkpoint.Config, open(t, dir).Config)

	tensors := func(dir string) *tensorfile.File {
		file, err := tensorfile.Open(filepath.Join(dir, "model.safetensors"))
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, file.Close()) })
		return file
	}
	want, got := tensors(original), tensors(dir)
	require.Equal(t, want.Names(), got.Names())
	for _, name := range want.Names() {
		theirs, _ := want.Tensor(name)
		ours, _ := got.Tensor(name)
		assert.Equal(t, theirs, ours, name)
	}
}

func TestExportKeepsSeparateVocabularies(t *testing.T) {
	checkpoint, dir := open(t, "testdata/marian/zip-separate"), t.TempDir()
	require.NoError(t, checkpoint.ExportMarian(dir))
	exported := open(t, dir)
	assert.Equal(t,
		logits(t, load(t, checkpoint, models.Float32), encode(checkpoint, "The lamp.", "The door.")),
		logits(t, load(t, exported, models.Float32), encode(exported, "The lamp.", "The door.")))
}

func TestExportRefuses(t *testing.T) {
	for want, change := range map[string]func(config *models.Config, dir string){
		"uses context": func(c *models.Config, _ string) { c.Window.Source = 2 },
		"pre-norm":     func(c *models.Config, _ string) { c.PreNorm = true },
		"T5":           func(c *models.Config, _ string) { c.Positions = models.Relative },
		"is not empty": func(_ *models.Config, dir string) { require.NoError(t, os.Mkdir(filepath.Join(dir, "work"), 0o700)) },
	} {
		checkpoint, dir := open(t, "testdata/marian/safetensors"), t.TempDir()
		change(&checkpoint.Config, dir)
		assert.ErrorContains(t, checkpoint.ExportMarian(dir), want)
		assert.NoFileExists(t, filepath.Join(dir, "vocab.json"))
	}
}
