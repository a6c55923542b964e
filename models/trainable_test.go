package models_test

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/corpus/subword"
	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
	"docmt/internal/testenv/tinymodel"
	"docmt/models"
)

var encoders = []models.ContextEncoder{models.Joined, models.Hierarchical, models.Gated}

func read(t graph.Tensor) []float32 {
	values := make([]float32, t.Rows*t.Width)
	t.Data.Read(graph.Bytes(values))
	return values
}

func learned(w *models.Weight) []float32 { return read(w.Learned()) }

// move adds seeded noise to every weight that learns, and returns the gradient's sum along it.
func move(model *models.Transformer, size float64) (along float64) {
	random := rand.New(rand.NewPCG(5, 5))
	for _, w := range model.Weights {
		if w.Gradient == nil {
			continue
		}
		part := w.Learned()
		values, slopes := read(part), gradient(w)
		for i := range values {
			direction := random.NormFloat64()
			values[i] += float32(size * direction)
			along += direction * float64(slopes[i])
		}
		part.Data.Write(graph.Bytes(values))
	}
	return along
}

var contextExample = models.Example{Source: models.Source{Tokens: []int32{3, 4, 5, 0}, Context: []int32{2, 7, 8, 0}}, Target: []int32{6, 9, 3, 0}}

// backward adds the gradients of one example's loss to the model, and returns that loss.
func backward(t *testing.T, model *models.Transformer) *graph.Node {
	t.Helper()
	g := graph.New()
	batch, seed, targets, weights := model.NewBatch(g), g.Ints(1), g.Ints(1), g.Floats(1)
	batch.Target.Add([]int32{5, 6, 9, 3}, nil)
	batch.AddSource(contextExample.Source)
	seed.Append(1)
	targets.Append(contextExample.Target...)
	weights.Append(1, 0.5, 1, 1)
	loss := model.Loss(batch.Decode(models.Pass{Dropout: 0.1, Seed: seed.Node}), targets.Node, weights.Node, 0.1)
	updates, err := graph.Backward(loss)
	require.NoError(t, err)
	program := graph.Compile(tinymodel.Device(t), updates...)
	defer program.Free()
	require.NoError(t, program.Run())
	return loss
}

func gradient(w *models.Weight) []float32 {
	part := w.Learned()
	part.Data = w.Gradient
	return read(part)
}

func TestWholeModelGradients(t *testing.T) {
	tokenizer := tinymodel.Tokenizer(t)
	for _, encoder := range encoders {
		for _, likeT5 := range []bool{false, true} {
			config := tinymodel.Config(tokenizer, models.Window{Source: 2, Target: 1}, encoder)
			config.Activation, config.TiedOutput = graph.Swish, true
			if likeT5 {
				config.PreNorm, config.RMSNorm, config.Gated, config.Biases = true, true, true, false
				config.Positions, config.RelativeBuckets, config.RelativeDistance = models.Relative, 8, 10
			}
			model := tinymodel.New(t, config, tokenizer, nil)
			loss := backward(t, model)
			forward := graph.Compile(tinymodel.Device(t), loss)
			measure := func() float64 {
				require.NoError(t, forward.Run())
				return float64(graph.Read[float32](forward, loss, nil)[0])
			}
			const step = 2e-4
			along := move(model, step)
			above := measure()
			move(model, -2*step)
			assert.InDelta(t, along, (above-measure())/(2*step), 0.02+0.005*math.Abs(along), "%q, like T5: %t", encoder, likeT5)
		}
	}
}

func fineTune(t *testing.T, base *models.Checkpoint, encoder models.ContextEncoder, rank int) (*models.Transformer, *subword.Tokenizer) {
	t.Helper()
	added := subword.Extension{Reserved: []string{subword.Separator}, Letters: []rune("Ö")}
	config, tokenizer, err := base.Derive(models.Languages{From: "en", To: "de"}, added, rank)
	require.NoError(t, err)
	config.Window, config.ContextEncoder = models.Window{Source: 2, Target: 1}, encoder
	return tinymodel.New(t, config, tokenizer, base), tokenizer
}

func TestFineTuningStartsFromTheBaseAndSavesWhatItLearnt(t *testing.T) {
	for _, family := range []string{"safetensors", "zip-separate"} {
		base := open(t, filepath.Join("testdata/marian", family))
		want := logits(t, load(t, base, models.Float32), contextExample)
		for _, encoder := range encoders {
			for _, rank := range []int{0, 2} {
				model, tokenizer := fineTune(t, base, encoder, rank)
				var oldColumns []float32
				for row := range slices.Chunk(logits(t, model, contextExample), model.Config.Decoder.Vocabulary) {
					oldColumns = append(oldColumns, row[:base.Config.Decoder.Vocabulary]...)
				}
				assert.InDeltaSlice(t, want, oldColumns, 1e-5)

				move(model, 0.05)
				dir := t.TempDir()
				require.NoError(t, models.Save(dir, model, tokenizer, learned))
				saved := open(t, dir)
				assert.InDeltaSlice(t, logits(t, model, contextExample), logits(t, load(t, saved, models.Float32), contextExample), 1e-4)
				assert.True(t, saved.Tokenizer.Target.Covers("Ö"))
				_, err := saved.Prompt("de", "en")
				assert.ErrorContains(t, err, "translates only from en to de")
			}
		}
	}
}

func TestGradientsThroughInt8WeightsPointTheSameWay(t *testing.T) {
	var gradients [2][]float32
	for i := range gradients {
		model, _ := fineTune(t, open(t, "testdata/marian/safetensors"), models.Joined, 2)
		if i == 1 {
			require.NoError(t, model.QuantizeFrozen(tinymodel.Device(t)))
		}
		backward(t, model)
		for _, w := range model.Weights {
			if w.Role == models.Expansion {
				gradients[i] = append(gradients[i], gradient(w)...)
			}
		}
	}
	dot := func(a, b []float32) float64 { return float64(kernel.Portable().Dot(a, b)) }
	exact, noisy := gradients[0], gradients[1]
	assert.NotEqual(t, exact, noisy)
	assert.Greater(t, dot(exact, noisy)/math.Sqrt(dot(exact, exact)*dot(noisy, noisy)), 0.99)
}

func TestAnAdapterMovesWithItsBase(t *testing.T) {
	before, after := filepath.Join(t.TempDir(), "before"), filepath.Join(t.TempDir(), "after")
	require.NoError(t, os.CopyFS(filepath.Join(before, "base"), os.DirFS("testdata/marian/safetensors")))
	model, tokenizer := fineTune(t, open(t, filepath.Join(before, "base")), models.Joined, 2)
	require.NoError(t, models.Save(filepath.Join(before, "adapter"), model, tokenizer, learned))
	require.NoError(t, os.Rename(before, after))
	moved := load(t, open(t, filepath.Join(after, "adapter")), models.Float32)
	assert.InDeltaSlice(t, logits(t, model, contextExample), logits(t, moved, contextExample), 1e-4)
}

func TestAnAdapterRefusesAChangedBase(t *testing.T) {
	baseDir, dir := editedMarian(t, "config.json", "{", "{"), t.TempDir()
	model, tokenizer := fineTune(t, open(t, baseDir), models.Joined, 2)
	require.NoError(t, models.Save(dir, model, tokenizer, learned))

	weights := filepath.Join(baseDir, "model.safetensors")
	data, err := os.ReadFile(weights)
	require.NoError(t, err)
	data[len(data)-4]++
	require.NoError(t, os.WriteFile(weights, data, 0o600))
	_, err = open(t, dir).Load(tinymodel.Device(t), models.Int8, t.TempDir())
	assert.ErrorContains(t, err, "was trained on other weights")
}
