//go:build gpu

package cuda

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"docmt/context/decode"
	"docmt/context/system"
	"docmt/corpus/subword"
	"docmt/internal/graph"
	"docmt/internal/testenv/tinymodel"
	"docmt/models"
	"docmt/models/train"
)

// architectures change the layout of OPUS-MT into each of the others.
var architectures = map[string]func(*models.Config){
	"marian": func(c *models.Config) { c.Activation, c.TiedOutput = graph.Swish, true },
	"t5": func(c *models.Config) {
		c.Activation, c.Gated, c.Biases, c.PreNorm, c.RMSNorm = graph.GELUTanh, true, false, true, true
		c.Positions, c.RelativeBuckets, c.RelativeDistance = models.Relative, 8, 16
	},
	"hierarchical": func(c *models.Config) { c.Window.Source, c.ContextEncoder = 2, models.Hierarchical },
}

// tinyConfig has one head, of a size that runs on tensor cores.
func tinyConfig(tokenizer *subword.Tokenizer, architecture string) models.Config {
	config := tinymodel.Config(tokenizer, models.Window{Source: 1, Target: 1}, models.Joined)
	for _, stack := range []*models.StackConfig{&config.Encoder, &config.Decoder} {
		stack.Heads, stack.HeadSize = 1, config.Width
	}
	architectures[architecture](&config)
	return config
}

func newModel(tb testing.TB, device graph.Device, config models.Config) *models.Transformer {
	tb.Helper()
	model, err := models.NewTrainable(device, config, tinymodel.Tokenizer(tb), nil, 1)
	require.NoError(tb, err)
	tb.Cleanup(model.Free)
	return model
}

// batchesOf draws each batch from a function.
type batchesOf func() []models.Example

func (draw batchesOf) Next() (train.Batch, error) { return train.Batch{Examples: draw()}, nil }
func (batchesOf) Seek(json.RawMessage) error      { return nil }

type step struct {
	Event         string
	Loss, Seconds float64
	GradientNorm  float64 `json:"gradient_norm"`
}

// trainSteps trains a new model, and returns what its log says of each step.
func trainSteps(tb testing.TB, device graph.Device, config models.Config, method train.Method, count int, batches batchesOf) (steps []step) {
	tb.Helper()
	dir := tb.TempDir()
	folder, err := train.OpenFolder(dir, nil)
	require.NoError(tb, err)
	defer folder.Close()
	_, err = train.Run(tb.Context(), train.Job{
		Settings: train.Settings{
			Steps: count, Epochs: 1, Accumulate: 1, Dropout: 0.1, LabelSmoothing: 0.1,
			Optimizer: train.Optimizer{
				Method: method, LearningRate: 0.003, Schedule: train.Constant, Warmup: count, Beta1: 0.9, Beta2: 0.98, Epsilon: 1e-4, WeightDecay: 0.1, Clip: 1,
			},
			Checkpoints: train.Checkpoints{Every: count, Average: 1, Keep: train.Last},
		},
		Device: device, Model: newModel(tb, device, config), Tokenizer: tinymodel.Tokenizer(tb), Batches: batches, Folder: folder,
	})
	require.NoError(tb, err)
	log, err := os.Open(filepath.Join(dir, "training", "log.jsonl"))
	require.NoError(tb, err)
	defer log.Close()
	for lines := json.NewDecoder(log); lines.More(); {
		var line step
		if require.NoError(tb, lines.Decode(&line)); line.Event == "step" {
			steps = append(steps, line)
		}
	}
	require.Len(tb, steps, count)
	return steps
}

// sentences returns some of a tiny model's words in each of count sentences.
func sentences(random *rand.Rand, count, longest int) []string {
	texts, words := make([]string, count), strings.Fields(tinymodel.Words)
	for i := range texts {
		for range 1 + random.IntN(longest) {
			texts[i] += words[random.IntN(len(words))] + " "
		}
	}
	return texts
}

// copying gives batches whose targets are their sources.
func copying(tokenizer *subword.Tokenizer) batchesOf {
	random := rand.New(rand.NewPCG(1, 2))
	return func() (examples []models.Example) {
		for _, text := range sentences(random, 3, 20) {
			ids := append(tokenizer.Source.Encode(text), tokenizer.Source.EOS())
			examples = append(examples, models.Example{Source: models.Source{Tokens: ids, Context: ids[len(ids)/2:]}, Target: ids})
		}
		return examples
	}
}

// inBothPrecisions gives a test a device, and the share by which it may differ from the CPU.
func inBothPrecisions(t *testing.T, name string, test func(t *testing.T, device *Device, share float64)) {
	t.Helper()
	t.Run(name+"/float32", func(t *testing.T) { test(t, open(t, graph.Float32), 1e-4) })
	t.Run(name+"/bfloat16", func(t *testing.T) { test(t, open(t, graph.BFloat16), 0.01) })
}

func TestTrainingFollowsTheCPU(t *testing.T) {
	const steps = 6
	tokenizer := tinymodel.Tokenizer(t)
	for architecture, method := range map[string]train.Method{"marian": train.AdamW, "t5": train.Muon, "hierarchical": train.AdamW} {
		config := tinyConfig(tokenizer, architecture)
		want := trainSteps(t, tinymodel.Device(t), config, method, steps, copying(tokenizer))
		inBothPrecisions(t, architecture, func(t *testing.T, device *Device, share float64) {
			t.Helper()
			for i, got := range trainSteps(t, device, config, method, steps, copying(tokenizer)) {
				t.Logf("step %d: loss %.5f, on the CPU %.5f", i+1, got.Loss, want[i].Loss)
				assert.InEpsilon(t, want[i].Loss, got.Loss, share)
				assert.InEpsilon(t, want[i].GradientNorm, got.GradientNorm, 5*share)
			}
		})
	}
}

func newSystem(t *testing.T, device graph.Device, architecture string) *decode.System {
	t.Helper()
	tokenizer := tinymodel.Tokenizer(t)
	model := newModel(t, device, tinyConfig(tokenizer, architecture))
	s, err := decode.New(decode.Model{Transformer: model, Tokenizer: tokenizer, Beam: 3}, []graph.Device{device})
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func TestScoresFollowTheCPU(t *testing.T) {
	texts := sentences(rand.New(rand.NewPCG(1, 2)), 6, 20)
	items := []system.Item{{Source: texts[0], Candidates: []string{texts[1], texts[1] + texts[2]}}, {Source: texts[3], Candidates: texts[4:]}}
	for architecture := range architectures {
		want, err := newSystem(t, tinymodel.Device(t), architecture).Score(t.Context(), items)
		require.NoError(t, err)
		inBothPrecisions(t, architecture, func(t *testing.T, device *Device, share float64) {
			t.Helper()
			got, err := newSystem(t, device, architecture).Score(t.Context(), items)
			require.NoError(t, err)
			for i := range want {
				assert.InEpsilonSlice(t, want[i], got[i], share)
			}
		})
	}
}

// A random model's tokens are nearly tied, so in bfloat16 only the scores are held to the CPU's.
func TestSearchFollowsTheCPU(t *testing.T) {
	passages := []system.Passage{{Source: sentences(rand.New(rand.NewPCG(1, 2)), 3, 4)}}
	for architecture := range architectures {
		want, err := newSystem(t, tinymodel.Device(t), architecture).Translate(t.Context(), passages, system.Search{})
		require.NoError(t, err)
		inBothPrecisions(t, architecture, func(t *testing.T, device *Device, share float64) {
			t.Helper()
			got, err := newSystem(t, device, architecture).Translate(t.Context(), passages, system.Search{})
			require.NoError(t, err)
			for i, translation := range want[0] {
				assert.InEpsilon(t, translation[0].Score, got[0][i][0].Score, 5*share)
				assert.True(t, device.half || translation[0].Text == got[0][i][0].Text)
			}
			assert.Equal(t, device.uses(fastGraphs) && device.uses(fastQueue), replays(device) > 0)
		})
	}
}
