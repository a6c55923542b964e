package models_test

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/internal/graph"
	"docmt/internal/testenv"
	"docmt/internal/testenv/tinymodel"
	"docmt/models"
	"docmt/models/search"
)

var marianDir = flag.String("marian", "testdata/marian", "checkpoints from scripts/marian_golden.py")

func open(t *testing.T, dir string) *models.Checkpoint {
	t.Helper()
	checkpoint, err := models.Open(t.Context(), dir, "", "")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, checkpoint.Close()) })
	return checkpoint
}

func load(t *testing.T, checkpoint *models.Checkpoint, precision models.Precision) *models.Transformer {
	t.Helper()
	loaded, err := checkpoint.Load(tinymodel.Device(t), precision, t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, loaded.Close()) })
	return loaded.Transformer
}

// logits returns the model's logits for each token of the example's target.
func logits(t *testing.T, model *models.Transformer, example models.Example) []float32 {
	t.Helper()
	batch := model.NewBatch(graph.New())
	batch.Target.Add(slices.Concat([]int32{model.Config.Start}, example.Target[:len(example.Target)-1]), nil)
	batch.AddSource(example.Source)
	result := model.Logits(batch.Decode(models.Pass{}))
	program := graph.Compile(tinymodel.Device(t), result)
	defer program.Free()
	require.NoError(t, program.Run())
	return graph.Read[float32](program, result, nil)
}

func encode(checkpoint *models.Checkpoint, source, target string) models.Example {
	in, out := checkpoint.Tokenizer.Source, checkpoint.Tokenizer.Target
	return models.Example{Source: models.Source{Tokens: append(in.Encode(source), in.EOS())}, Target: append(out.Encode(target), out.EOS())}
}

// oneJob is a queue with a single job.
type oneJob struct {
	job     *search.Job
	results []search.Hypothesis
}

func (q *oneJob) Next() (job *search.Job, done func([]search.Hypothesis)) {
	job, q.job = q.job, nil
	return job, func(results []search.Hypothesis) { q.results = results }
}

func TestMarianAgreesWithTransformers(t *testing.T) {
	for _, name := range []string{"safetensors", "legacy-half", "zip-separate"} {
		t.Run(name, func(t *testing.T) {
			var expected []struct {
				Source, Target string
				Stride         int
				Logits         []float64
				Score          float64
				Greedy         []int32
			}
			data, err := os.ReadFile(filepath.Join(*marianDir, name, "expected.json"))
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(data, &expected))
			require.NotEmpty(t, expected)

			checkpoint, device := open(t, filepath.Join(*marianDir, name)), tinymodel.Device(t)
			model := load(t, checkpoint, models.Float32)
			scorer := search.NewScorer(model, device)
			defer scorer.Free()
			tokens := search.Tokens{Start: model.Config.Start, End: checkpoint.Tokenizer.Target.EOS(), Masked: model.Config.Masked}
			searcher := search.NewSearcher(device, tokens, search.NewStepper(model, device))
			defer searcher.Free()

			for _, want := range expected {
				example, worst, seen := encode(checkpoint, want.Source, want.Target), 0.0, 0
				for row := range slices.Chunk(logits(t, model, example), model.Config.Decoder.Vocabulary) {
					for column := 0; column < len(row); column += want.Stride {
						worst, seen = max(worst, math.Abs(want.Logits[seen]-float64(row[column]))), seen+1
					}
				}
				t.Logf("largest difference in a logit: %.1e", worst)
				assert.Len(t, want.Logits, seen)
				assert.Less(t, worst, 1e-3)

				scores, err := scorer.ScoreTokens([]search.Group{{Source: example.Source, Targets: []search.Target{{Tokens: example.Target}}}})
				require.NoError(t, err)
				assert.InDelta(t, want.Score, search.Total(scores[0][0]), 1e-3)

				queue := &oneJob{job: &search.Job{Frames: []search.Frame{{Source: example.Source}}, MaxLength: 12}}
				require.NoError(t, searcher.Search(t.Context(), queue, search.Options{Beam: 1}))
				assert.Equal(t, want.Greedy, queue.results[0].Tokens)
			}
		})
	}
}

// The expected values are from transformers 5.27 in float32. The long pair reaches every bucket
// of relative positions.
func TestT5AgreesWithTransformers(t *testing.T) {
	source := "translate English to German: " + strings.Repeat("The lamp is out again, and nobody knows why. ", 14)
	target := strings.Repeat("Die Lampe ist wieder aus, und niemand weiß, warum. ", 12)
	for id, want := range map[string]float64{"google-t5/t5-small": -670.3559, "google/flan-t5-small": -51.8559} {
		t.Run(id, func(t *testing.T) {
			checkpoint := open(t, testenv.HubModel(t, id))
			example := encode(checkpoint, source, target)
			for precision, perToken := range map[models.Precision]float64{models.Float32: 1e-4, models.Int8: 0.15} {
				scorer := search.NewScorer(load(t, checkpoint, precision), tinymodel.Device(t))
				scores, err := scorer.ScoreTokens([]search.Group{{Source: example.Source, Targets: []search.Target{{Tokens: example.Target}}}})
				scorer.Free()
				require.NoError(t, err)
				assert.InDelta(t, want, search.Total(scores[0][0]), perToken*float64(len(example.Target)), precision)
			}
		})
	}
}

// editedMarian copies a checkpoint, with one replacement in one of its files.
func editedMarian(t *testing.T, file, old, replacement string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/marian/safetensors")))
	data, err := os.ReadFile(filepath.Join(dir, file))
	require.NoError(t, err)
	require.Contains(t, string(data), old)
	require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(strings.Replace(string(data), old, replacement, 1)), 0o600))
	return dir
}

func TestDamagedCheckpointsNameTheCause(t *testing.T) {
	for _, c := range []struct{ file, old, replacement, message string }{
		{"config.json", `"marian"`, `"bert"`, `config.json: the model type is "bert"`},
		{"config.json", `"swish"`, `"mish"`, `the activation "mish" is not supported`},
		{"config.json", `"encoder_layers": 2`, `"encoder_layers": 3`, "model.safetensors has no tensor model.encoder.layers.2."},
		{"config.json", `"encoder_layers": 2`, `"encoder_layers": 2000000000`, "the number of layers is 2000000000"},
		{"config.json", `"encoder_ffn_dim": 24`, `"encoder_ffn_dim": 32`, "fc1.weight has the shape [24 16]"},
		{"config.json", `"vocab_size": 120`, `"vocab_size": 100`, "outside the vocabulary"},
		{"config.json", `{`, `{{`, "config.json: invalid character"},
		{"model.safetensors", `"F32"`, `"F16"`, "model.safetensors"},
	} {
		t.Run(c.message, func(t *testing.T) {
			checkpoint, err := models.OpenCheckpoint(editedMarian(t, c.file, c.old, c.replacement))
			if err == nil {
				defer checkpoint.Close()
				_, err = checkpoint.Load(tinymodel.Device(t), models.Int8, t.TempDir())
			}
			assert.ErrorContains(t, err, c.message)
		})
	}
}

func TestConvertedWeightsAreKeptAndMended(t *testing.T) {
	checkpoint, cache := open(t, "testdata/marian/safetensors"), t.TempDir()
	loadAndStat := func() ([]float32, os.FileInfo) {
		loaded, err := checkpoint.Load(tinymodel.Device(t), models.Int8, cache)
		require.NoError(t, err)
		defer loaded.Close()
		entries, err := os.ReadDir(cache)
		require.NoError(t, err)
		require.Len(t, entries, 1)
		info, err := entries[0].Info()
		require.NoError(t, err)
		return logits(t, loaded.Transformer, encode(checkpoint, "the lamp", "the door")), info
	}
	want, first := loadAndStat()
	_, second := loadAndStat()
	assert.Equal(t, first.ModTime(), second.ModTime())

	require.NoError(t, os.Truncate(filepath.Join(cache, first.Name()), first.Size()/2))
	got, _ := loadAndStat()
	assert.Equal(t, want, got)
}

func TestLanguageTag(t *testing.T) {
	// Two pieces give way to tags.
	dir := editedMarian(t, "vocab.json", `"a":`, `">>fra<<":`)
	vocabulary, err := os.ReadFile(filepath.Join(dir, "vocab.json"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "vocab.json"), []byte(strings.Replace(string(vocabulary), `"e":`, `">>cmn_Hant<<":`, 1)), 0o600))
	checkpoint := open(t, dir)
	for to, want := range map[string]string{"fr": ">>fra<<", "FR-ca": ">>fra<<", "zh-TW": ">>cmn_Hant<<"} {
		prompt, err := checkpoint.Prompt("en", to)
		require.NoError(t, err)
		require.Len(t, prompt, 1)
		assert.Equal(t, want, checkpoint.Tokenizer.Source.Piece(prompt[0]))
	}
	_, err = checkpoint.Prompt("en", "de")
	assert.ErrorContains(t, err, "give --to one of cmn_Hant, fra")
}
