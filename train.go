package docmt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"

	"docmt/context/window"
	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/corpus/factors"
	"docmt/corpus/subword"
	"docmt/internal/atomicfile"
	"docmt/internal/graph"
	"docmt/internal/ranks"
	"docmt/models"
	"docmt/models/train"
	"docmt/models/train/recipe"
)

// TrainOptions describe a training run.
type TrainOptions struct {
	// Recipe comes from recipe.Load, and may be changed after it.
	Recipe recipe.Recipe
	// Output is the model's folder. A run that it already holds is resumed.
	Output string
	// Device and Threads are as in Options.
	Device  string
	Threads int
	// Bar, unless it is nil, is the terminal on which to draw a progress bar.
	Bar io.Writer
}

// training is a run whose parts are being assembled.
type training struct {
	recipe.Recipe
	data   trainingData
	valid  validation
	base   *models.Checkpoint // nil for a new model
	folder *train.Folder
	ranks  *ranks.Group // nil for a single process

	device    graph.Device
	tokenizer *subword.Tokenizer
	factors   factors.Scheme
	model     *models.Transformer
	window    *window.Window
}

// trainingData is what a run learns from.
type trainingData interface {
	// identity changes whenever the examples do.
	identity() (string, error)
	// corpusList returns the corpora that are learnt from as they are, if any.
	corpusList() []*dataset.Corpus
	// eachDocument visits all the text once, for the vocabulary.
	eachDocument(ctx context.Context, visit func(corpus.Document)) error
	// openBatches is called once the run has its tokenizer, model and window.
	openBatches(ctx context.Context) (batchSource, error)
}

type batchSource interface {
	train.Batches
	close(ctx context.Context) error
}

// Train trains a model, and leaves it in a folder that Open loads. When ctx ends it saves, so
// that the same call resumes. It logs to the zerolog logger of ctx.
func Train(ctx context.Context, options TrainOptions) (train.Result, error) {
	return trainOn(ctx, options, (*training).findData)
}

// trainOn trains on the data, and validates on the documents, that find sets.
func trainOn(ctx context.Context, options TrainOptions, find func(*training, context.Context) error) (result train.Result, err error) {
	t := &training{Recipe: options.Recipe, ranks: ranks.Of(ctx)}
	machine, err := Options{Device: options.Device, Threads: options.Threads}.complete()
	if err != nil {
		return result, err
	}
	if err := t.check(); err != nil {
		return result, err
	}
	if t.device, err = machine.openDevice(ctx); err != nil {
		return result, err
	}
	defer t.device.Close()
	if err := find(t, ctx); err != nil {
		return result, err
	}
	if t.Base != "" {
		if t.base, err = models.Open(ctx, t.Base, t.From, t.To); err != nil {
			return result, err
		}
		defer t.closeBase()
		if t.Window == (models.Window{}) {
			t.Window, t.ContextEncoder = t.base.Config.Window, t.base.Config.ContextEncoder
		}
	}
	identity, err := t.identity()
	if err != nil {
		return result, err
	}
	if !t.ranks.Leads() { // wait for the leader to make the vocabulary and the tokens
		if err := t.ranks.Meet(ctx); err != nil {
			return result, err
		}
	}
	if t.folder, err = t.openFolder(options.Output, identity); err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, t.folder.Close()) }()
	if err := t.checkHeldOut(ctx); err != nil {
		return result, err
	}
	return t.run(ctx, options.Bar)
}

// openFolder claims the folder for the leader. Other ranks only read it.
func (t *training) openFolder(dir string, identity train.Identity) (*train.Folder, error) {
	if t.ranks.Leads() {
		return train.OpenFolder(dir, identity)
	}
	return train.WatchFolder(dir, identity)
}

// prepares reports whether this process starts the run, rather than resuming or joining it.
func (t *training) prepares() bool { return t.ranks.Leads() && !t.folder.Resumed() }

// check refuses a recipe that cannot work before any time is spent on it.
func (t *training) check() (err error) {
	if err := t.Validate(); err != nil {
		return fmt.Errorf("%w: %w", ErrOption, err)
	}
	if t.LanguageModel {
		t.From, t.To = "", cmp.Or(t.To, t.From)
	}
	return cmp.Or(checkLanguage(t.From), checkLanguage(t.To))
}

// closeBase lets go of the base's file, which would otherwise count as memory in use.
func (t *training) closeBase() {
	if t.base != nil {
		_ = t.base.Close() // it was only read
		t.base = nil
	}
}

func (t *training) run(ctx context.Context, bar io.Writer) (result train.Result, err error) {
	config, err := t.design(ctx)
	if err != nil {
		return result, err
	}
	if t.model, err = models.NewTrainable(t.device, config, t.tokenizer, t.base, t.Seed); err != nil {
		return result, err
	}
	defer t.model.Free()
	t.closeBase()
	if t.Adapter.Precision == models.Int8 { // only an adapter has frozen layers
		if err := t.model.QuantizeFrozen(t.device); err != nil {
			return result, err
		}
	}
	if t.window, err = window.New(config, t.tokenizer); err != nil {
		return result, err
	}
	validators, err := t.validators(ctx)
	if err != nil {
		return result, err
	}
	batches, err := t.data.openBatches(ctx)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, batches.close(ctx)) }()
	if t.ranks.Leads() {
		if err := t.record(ctx); err != nil {
			return result, err
		}
		if err := t.ranks.Meet(ctx); err != nil {
			return result, err
		}
	}
	return train.Run(ctx, train.Job{
		Settings: t.Settings, Device: t.device, Model: t.model, Tokenizer: t.tokenizer,
		Batches: batches, Validators: validators, ValidationKey: t.validationKey(), Folder: t.folder, Ranks: t.ranks, Bar: bar,
	})
}

// record logs the size of the model, and keeps every setting with the run.
func (t *training) record(ctx context.Context) error {
	var learning int64
	for _, w := range t.model.Weights {
		if w.Gradient != nil {
			learning += int64(w.Learned().Rows * w.Width)
		}
	}
	zerolog.Ctx(ctx).Info().Msgf("training %s weights; the vocabulary has %s pieces",
		humanize.Comma(learning), humanize.Comma(int64(t.tokenizer.Target.Size())))
	return atomicfile.Write(t.folder.Path("settings.yaml"), t.Write)
}

// identity holds what a resumed run must share with its beginning. The rest, such as its length
// and learning rate, may change.
func (t *training) identity() (train.Identity, error) {
	// Stored runs hold these strings, so a new setting must leave them alone at its default.
	m, v := t.Model, t.Vocabulary
	identity := train.Identity{
		"languages": t.From + "-" + t.To, "seed": fmt.Sprint(t.Seed), "base": "", "optimizer": "",
		"model": fmt.Sprintln(m.Width, m.Heads, m.FeedForward, m.EncoderLayers, m.DecoderLayers,
			m.Activation, m.PreNorm, m.MaxTokens, t.Adapter.Rank),
		"vocabulary": fmt.Sprintln(v.Method, v.Size, v.MinLetterCount),
		"window":     fmt.Sprintln(t.Window.Source, t.Window.Target, t.ContextEncoder),
	}
	var err error
	if t.base != nil {
		if identity["base"], err = t.base.Checksum(); err != nil {
			return nil, err
		}
	}
	if t.LanguageModel || t.Reverse > 0 {
		identity["languages"] += fmt.Sprint(" ", t.LanguageModel, t.Reverse > 0)
	}
	if m.Positions == models.Relative {
		identity["model"] += string(m.Positions)
	}
	if t.SourceFactors > 0 {
		identity["model"] += fmt.Sprint(" factors ", t.SourceFactors)
	}
	if t.Optimizer.Method == train.Muon {
		identity["optimizer"] = string(train.Muon)
	}
	identity["data"], err = t.data.identity()
	return identity, err
}
