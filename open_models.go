package docmt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/rs/zerolog"

	"docmt/context/decode"
	"docmt/context/guard"
	"docmt/context/system"
	"docmt/internal/graph"
	"docmt/models"
)

// openModels opens the model with its adapter or its ensemble, and puts the guards around it.
func (t *Translator) openModels(ctx context.Context) (err error) {
	o := &t.options
	first, name, err := t.openAdapted(ctx)
	if err != nil {
		return err
	}
	checkpoints := []*models.Checkpoint{first}
	defer func() {
		for _, checkpoint := range checkpoints {
			err = errors.Join(err, checkpoint.Close())
		}
	}()
	for _, model := range o.Ensemble {
		other, err := models.Open(ctx, model, o.From, o.To)
		if err != nil {
			return err
		}
		checkpoints, name = append(checkpoints, other), name+"+"+nameOf(other)
	}
	settings := decode.Model{NoContext: o.Context == none, BanSpecials: !o.Raw, Coverage: o.Coverage, Signature: signature(name, checkpoints, o)}
	if t.decoder, err = t.held.openDecoder(ctx, *o, settings, checkpoints...); err != nil {
		return err
	}
	t.System = t.decoder
	if !o.Raw && first.Config.Factors != nil {
		t.System = onlyScoring{t.decoder}
	} else if !o.Raw {
		t.System = guard.New(t.decoder, guard.Model{Tokenizer: t.decoder.Tokenizer(), MaxTokens: sentenceTokens(checkpoints), From: o.From, To: o.To})
	}
	return nil
}

// onlyScoring keeps a model with source factors from the guards and the sentence splitter, which
// would take the factors for text.
type onlyScoring struct{ *decode.System }

func (onlyScoring) Translate(context.Context, []system.Passage, system.Search) ([][]system.Translation, error) {
	return nil, fmt.Errorf("%w: the model reads lines of word|FACTOR, so it translates only with --raw", ErrOption)
}

// sentenceTokens is the length of the longest sentence that all the models take.
func sentenceTokens(checkpoints []*models.Checkpoint) int {
	tokens := math.MaxInt
	for _, checkpoint := range checkpoints {
		tokens = min(tokens, checkpoint.Config.SentenceTokens())
	}
	return tokens
}

// openAdapted opens the first model, which settles the languages and the pack, and names it.
func (t *Translator) openAdapted(ctx context.Context) (*models.Checkpoint, string, error) {
	o := &t.options
	builtIn, err := builtInPacks()
	if err != nil {
		return nil, "", err
	}
	base, err := models.Open(ctx, o.Model, o.From, o.To)
	if err != nil {
		return nil, "", err
	}
	languages := base.Complete(o.From, o.To)
	o.Model, o.From, o.To = base.Origin.ID, languages.From, languages.To
	if err := builtIn.fill(ctx, o, base); err != nil {
		return nil, "", errors.Join(err, base.Close())
	}
	if o.Adapter == "" {
		return base, nameOf(base), nil
	}
	adapted, err := base.Adapt(ctx, o.Adapter)
	if err != nil {
		return nil, "", errors.Join(err, base.Close())
	}
	return adapted, nameOf(base) + "|adapter:" + nameOf(adapted), nil
}

// openDecoder makes one system of checkpoints, on devices of its own, to translate as o says. The
// checkpoints may be closed afterwards.
func (r *resources) openDecoder(ctx context.Context, o Options, model decode.Model, checkpoints ...*models.Checkpoint) (*decode.System, error) {
	devices, err := o.openDevices(zerolog.Nop().WithContext(ctx)) // the choice of device is logged once, not for each model
	if err != nil {
		return nil, err
	}
	for _, device := range devices {
		r.addInfallible(device.Close)
	}
	var members []decode.Member
	for _, checkpoint := range checkpoints {
		transformer, err := r.load(ctx, o, checkpoint, devices[0])
		if err != nil {
			return nil, err
		}
		members = append(members, decode.Member{Transformer: transformer, Tokenizer: checkpoint.Tokenizer})
	}
	model.Transformer, model.Tokenizer, model.Others, model.Beam = members[0].Transformer, members[0].Tokenizer, members[1:], o.Beam
	decoder, err := decode.New(model, devices)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", checkpoints[0].Origin.ID, err)
	}
	r.addInfallible(decoder.Close)
	return decoder, nil
}

func (r *resources) load(ctx context.Context, o Options, checkpoint *models.Checkpoint, device graph.Device) (*models.Transformer, error) {
	id := checkpoint.Origin.ID
	prompt, err := checkpoint.Prompt(o.From, o.To)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", id, err)
	}
	if !checkpoint.Claims(o.From, o.To) {
		zerolog.Ctx(ctx).Warn().Msgf("%s says that it translates %v, not %s-%s", id, checkpoint.Directions, o.From, o.To)
	}
	cacheDir, err := checkpoint.CacheDir()
	if err != nil {
		return nil, err
	}
	loaded, err := checkpoint.Load(device, models.Precision(o.Precision), cacheDir)
	if err != nil {
		return nil, err
	}
	r.add(loaded.Close)
	loaded.Config.Prompt = prompt
	return loaded.Transformer, nil
}

// nameOf names a model in a signature. A folder's version goes by its files' sizes and times.
func nameOf(checkpoint *models.Checkpoint) string {
	version := checkpoint.Origin.Revision
	if version == "" {
		converted, _ := checkpoint.CacheDir() // loading the model reports the error
		version = filepath.Base(converted)
	}
	return fmt.Sprintf("%s@%.8s", checkpoint.Origin.ID, version)
}

func signature(name string, checkpoints []*models.Checkpoint, o *Options) string {
	var windows []string
	for _, checkpoint := range checkpoints {
		window, seen := checkpoint.Config.Window, none
		if o.Context != none && max(window.Source, window.Target) > 1 {
			seen = fmt.Sprintf("%dto%d", window.Source, window.Target)
		}
		windows = append(windows, seen)
	}
	parts := []string{
		"model:" + name, "pair:" + o.From + "-" + o.To, "context:" + strings.Join(windows, "+"), fmt.Sprint("beam:", o.Beam), "precision:" + o.Precision,
	}
	if o.Coverage > 0 {
		parts = append(parts, fmt.Sprint("coverage:", o.Coverage))
	}
	return strings.Join(parts, "|")
}
