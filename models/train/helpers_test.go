package train_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"docmt/internal/graph"
	"docmt/internal/testenv/tinymodel"
	"docmt/models"
	"docmt/models/train"
)

// cycle repeats some batches, and calls before, if it is set, ahead of each.
type cycle struct {
	batches [][]models.Example
	drawn   int
	before  func(drawn int)
}

func (c *cycle) Next() (train.Batch, error) {
	if c.before != nil {
		c.before(c.drawn)
	}
	examples := c.batches[c.drawn%len(c.batches)]
	c.drawn++
	return train.Batch{Examples: examples, Epoch: float64(c.drawn) / float64(len(c.batches)), After: []byte(strconv.Itoa(c.drawn))}, nil
}

func (c *cycle) Seek(after json.RawMessage) error { return json.Unmarshal(after, &c.drawn) }

func settings() train.Settings {
	return train.Settings{
		Steps: 10, Epochs: 1, Accumulate: 2, LabelSmoothing: 0.1, ContextLoss: 0.25,
		Optimizer: train.Optimizer{
			LearningRate: 0.01, Schedule: train.Linear, Warmup: 2, Beta1: 0.9, Beta2: 0.98, Epsilon: 1e-6, WeightDecay: 0.1, Clip: 1,
		},
		Checkpoints: train.Checkpoints{Every: 100, Average: 1, Keep: train.Auto},
	}
}

// newJob trains a tiny model, with dropout, to copy its source.
func newJob(t *testing.T) train.Job {
	t.Helper()
	tokenizer := tinymodel.Tokenizer(t)
	var batches [][]models.Example
	for _, text := range []string{"a b c", "d e", "f g h a"} {
		ids := append(tokenizer.Source.Encode(text), tokenizer.Source.EOS())
		batches = append(batches, []models.Example{{Source: models.Source{Tokens: ids}, Target: ids}})
	}
	config := tinymodel.Config(tokenizer, models.Window{Source: 1, Target: 1}, models.Joined)
	config.TiedOutput = true
	job := train.Job{
		Settings: settings(), Device: tinymodel.Device(t), Model: tinymodel.New(t, config, tokenizer, nil), Tokenizer: tokenizer,
		Batches: &cycle{batches: batches},
	}
	job.Dropout = 0.1
	return job
}

func run(ctx context.Context, t *testing.T, dir string, job train.Job) (train.Result, error) {
	t.Helper()
	var err error
	job.Folder, err = train.OpenFolder(dir, nil)
	require.NoError(t, err)
	defer func() { require.NoError(t, job.Folder.Close()) }()
	return train.Run(ctx, job)
}

type logLine struct {
	Event        string
	Step         int
	Loss         float64
	GradientNorm float64 `json:"gradient_norm"`
}

func readLog(t *testing.T, dir, event string) []logLine {
	t.Helper()
	file, err := os.Open(filepath.Join(dir, "training", "log.jsonl"))
	require.NoError(t, err)
	defer file.Close()
	var lines []logLine
	for decoder := json.NewDecoder(file); decoder.More(); {
		var line logLine
		require.NoError(t, decoder.Decode(&line))
		if line.Event == event {
			lines = append(lines, line)
		}
	}
	return lines
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return data
}

func values(p *graph.Param) []float32 {
	all := make([]float32, p.Rows*p.Width)
	p.Data.Read(graph.Bytes(all))
	return all
}
