package docmt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"docmt/internal/ranks"
	"docmt/models"
	"docmt/models/train"
	"docmt/models/train/recipe"
	"docmt/repair"
)

// RepairTrainOptions describe the training of a repair model.
type RepairTrainOptions struct {
	RoundTripOptions
	// Output is the model's folder. A run that it already holds is resumed.
	Output string
	// RoundTrips is the folder in which they are made or found. The default is inside Output.
	RoundTrips string
	// Method is repair.Graft by default.
	Method repair.Method
	// Settings change the recipe, as in recipe.Load. Unless they give a base or a size, training
	// starts from the backward translator if docmt trained it, and otherwise from a new tiny model.
	Settings []string
	// Suites are development suites from Via into Language, on which each checkpoint is measured.
	Suites []string
	// Bar, unless it is nil, is the terminal on which to draw a progress bar.
	Bar io.Writer
}

// TrainRepair makes round trips of monolingual text, trains a repair model on them, and leaves it
// in a folder for Options.Repair. When ctx ends it saves, so that the same call resumes.
func TrainRepair(ctx context.Context, options RepairTrainOptions) (result train.Result, err error) {
	options.Method = cmp.Or(options.Method, repair.Graft)
	if err := train.OneOf("method", options.Method, repair.Graft, repair.Plain); err != nil {
		return result, fmt.Errorf("%w: %w", ErrOption, err)
	}
	trips := &roundTripper{RoundTripOptions: options.RoundTripOptions}
	defer func() { err = errors.Join(err, trips.held.release()) }()
	if err := trips.open(ctx); err != nil {
		return result, err
	}
	r, err := repairRecipe(ctx, trips, options)
	if err != nil {
		return result, err
	}
	data := &repairData{trips: trips, method: options.Method}
	run := TrainOptions{Recipe: r, Output: options.Output, Device: options.Device, Threads: options.Threads, Bar: options.Bar}
	result, err = trainOn(ctx, run, func(t *training, ctx context.Context) error { return data.find(ctx, t, options) })
	if err != nil || !ranks.Of(ctx).Leads() {
		return result, err
	}
	card := repair.NewCard(options.Method, trips.noise.Table)
	if earlier, err := repair.ReadCard(options.Output); err == nil {
		card.Margins = earlier.Margins // they may have been tuned
	}
	return result, card.Write(options.Output)
}

// repairSettings are the recipe of each method, and of a model with no base.
var (
	repairSettings = map[repair.Method]string{
		repair.Graft: `window.source=4 window.target=4 context_loss=0 word_dropout=0 label_smoothing=0 focus.others=0.01 focus.loss=6`,
		repair.Plain: `window.source=4 window.target=4 word_dropout=0.1 context_loss=1`,
	}
	commonRepairSettings = `epochs=10 batch_tokens=2048 max_example_tokens=192 sample_context=0 dropout=0 valid.bleu=false valid.sentences=500
		optimizer.method=muon optimizer.learning_rate=0.0006 optimizer.warmup=50 checkpoints.every=500 checkpoints.average=2`
	newRepairSettings = `size=tiny model.pre_norm=true model.decoder_layers=2 optimizer.learning_rate=0.004`
)

func repairRecipe(ctx context.Context, trips *roundTripper, options RepairTrainOptions) (r recipe.Recipe, err error) {
	gives := func(key string) bool {
		return slices.ContainsFunc(options.Settings, func(setting string) bool { return strings.HasPrefix(setting, key+"=") })
	}
	settings := strings.Fields(commonRepairSettings + " " + repairSettings[options.Method])
	switch translator := trips.backward.options.Model; {
	case gives("base"):
	case !gives("size") && isOwnModel(ctx, translator):
		settings = append(settings, "base="+translator)
	default:
		settings = append(settings, strings.Fields(newRepairSettings)...)
	}
	if r, err = recipe.Load("sentence", append(settings, options.Settings...)...); err != nil {
		return r, fmt.Errorf("%w: %w", ErrOption, err)
	}
	if max(r.Window.Source, r.Window.Target) < 2 || r.LanguageModel || r.Reverse > 0 || r.SourceFactors > 0 || len(r.Data)+len(r.Valid.Data) > 0 {
		return r, fmt.Errorf("%w: a repair model needs a window of at least 2, and has no language_model, reverse, source_factors, data or valid.data", ErrOption)
	}
	r.From, r.To, r.Data = trips.Via, trips.Language, []recipe.Corpus{{}}
	for _, path := range options.Text {
		r.Data[0].Paths = append(r.Data[0].Paths, recipe.Path(path))
	}
	for _, path := range options.Suites {
		r.Valid.Suites = append(r.Valid.Suites, recipe.Path(path))
	}
	return r, nil
}

// isOwnModel reports whether docmt trained a model from nothing. Others are too large to repair quickly.
func isOwnModel(ctx context.Context, model string) bool {
	const widest = 256
	checkpoint, err := models.Open(ctx, model, "", "")
	if err != nil {
		return false
	}
	defer checkpoint.Close()
	if checkpoint.Config.Family == models.Native && checkpoint.Config.Width <= widest {
		return true
	}
	zerolog.Ctx(ctx).Info().Msgf("%s is large, so the repair model starts from nothing; --base overrides that", model)
	return false
}
