//go:build gpu

package cuda

import (
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"docmt/internal/graph"
	"docmt/internal/testenv/tinymodel"
	"docmt/models"
	"docmt/models/search"
	"docmt/models/train"
)

// workload is random sentences of one length, for a model with random weights. bench/gpu.py gives
// the peers the same.
type workload struct {
	config models.Config
	// Sentences in a step of training, and in a translation in bulk.
	trained, bulk int
}

const sentenceTokens, beam = 32, 4

// newWorkload is of the size of OPUS-MT or, with -short, one that the emulator can run.
func newWorkload(b *testing.B) workload {
	b.Helper()
	width, vocabulary, stack, w := 512, 58101, models.StackConfig{Layers: 6, Heads: 8, FeedForward: 2048}, workload{trained: 512, bulk: 8192}
	if testing.Short() {
		width, vocabulary, stack, w = 32, 101, models.StackConfig{Layers: 1, Heads: 1, FeedForward: 32}, workload{trained: 2, bulk: 2}
	}
	w.config = models.NewConfig(width, stack, stack, tinymodel.Tokenizer(b))
	w.config.Encoder.Vocabulary, w.config.Decoder.Vocabulary = vocabulary, vocabulary
	return w
}

func (w workload) sentence() []int32 {
	const specials = 16
	ids := make([]int32, sentenceTokens)
	for i := range ids {
		ids[i] = specials + rand.Int32N(int32(w.config.Decoder.Vocabulary-specials))
	}
	return ids
}

func BenchmarkTraining(b *testing.B) {
	const untimed, steps = 8, 28
	w, device := newWorkload(b), open(b, graph.BFloat16)
	before := device.gpu.freeBytes()
	least := before
	examples := make([]models.Example, w.trained)
	for i := range examples {
		examples[i] = models.Example{Source: models.Source{Tokens: w.sentence()}, Target: w.sentence()}
	}
	drawn := 0
	log := trainSteps(b, device, w.config, train.AdamW, steps, func() []models.Example {
		if drawn++; drawn <= untimed {
			least = min(least, device.gpu.freeBytes())
		}
		return examples
	})
	b.ReportMetric(float64((steps-untimed)*w.trained*sentenceTokens)/(log[steps-1].Seconds-log[untimed-1].Seconds), "tokens/s")
	b.ReportMetric(float64(before-least)/(1<<30), "GiB")
}

// jobList hands out its jobs once, and counts the tokens of their best translations.
type jobList struct {
	jobs          []search.Job
	taken, tokens atomic.Int64
}

func (l *jobList) Next() (*search.Job, func([]search.Hypothesis)) {
	at := int(l.taken.Add(1)) - 1
	if at >= len(l.jobs) {
		return nil, nil
	}
	return &l.jobs[at], func(results []search.Hypothesis) { l.tokens.Add(int64(len(results[0].Tokens))) }
}

// packedModel has its weights as they are for inference.
func packedModel(b *testing.B, device graph.Device, config models.Config) *models.Transformer {
	b.Helper()
	model := newModel(b, device, config)
	for _, w := range model.Weights {
		values := valuesOf(w.Tensor)
		data := graph.Bytes(values)
		if w.Role == models.Projection || w.Role == models.Embedding {
			w.Type, data = graph.PackedBFloat16, device.Pack(graph.PackedBFloat16, values, w.Rows, w.Width)
		}
		w.Data.Free()
		var err error
		w.Data, err = device.Load(data)
		require.NoError(b, err)
	}
	return model
}

func benchmarkSearch(b *testing.B, w workload, sentences int) {
	b.Helper()
	devices, err := Open(Lanes, graph.BFloat16)
	require.NoError(b, err)
	for _, device := range devices {
		b.Cleanup(device.Close)
	}
	w.config.Activation = graph.Swish
	model, searchers := packedModel(b, devices[0], w.config), make([]*search.Searcher, min(Lanes, sentences))
	for i := range searchers {
		tokens := search.Tokens{Start: w.config.Start, End: tinymodel.Tokenizer(b).Target.EOS(), Masked: w.config.Masked}
		searchers[i] = search.NewSearcher(devices[i], tokens, search.NewStepper(model, devices[i]))
		b.Cleanup(searchers[i].Free)
	}
	jobs := make([]search.Job, sentences)
	for i := range jobs {
		jobs[i] = search.Job{Frames: []search.Frame{{Source: models.Source{Tokens: w.sentence()}}}, MinLength: sentenceTokens, MaxLength: sentenceTokens}
	}
	translate := func() {
		list := &jobList{jobs: jobs}
		var lanes errgroup.Group
		for _, searcher := range searchers {
			lanes.Go(func() error { return searcher.Search(b.Context(), list, search.Options{Beam: beam}) })
		}
		require.NoError(b, lanes.Wait())
		require.EqualValues(b, sentences*sentenceTokens, list.tokens.Load())
	}
	translate()
	for b.Loop() {
		translate()
	}
	b.ReportMetric(float64(b.N*sentences*sentenceTokens)/b.Elapsed().Seconds(), "tokens/s")
}

func BenchmarkBulk(b *testing.B) {
	w := newWorkload(b)
	benchmarkSearch(b, w, w.bulk)
}

func BenchmarkOneSentence(b *testing.B) { benchmarkSearch(b, newWorkload(b), 1) }
