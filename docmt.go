// Package docmt translates whole documents and scores translations.
package docmt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"docmt/context/decode"
	"docmt/context/guard"
	"docmt/context/system"
	"docmt/internal/graph"
	"docmt/models"
)

// Translator is an assembled system. It is safe for concurrent use.
type Translator struct {
	system.System
	options Options

	decoder *decode.System
	model   *models.Loaded
	devices []graph.Device
	closing sync.Once
}

// Open assembles the system that options describe, and downloads its model if need be.
// It logs to the zerolog logger of ctx.
func Open(ctx context.Context, options Options) (*Translator, error) {
	options, err := options.complete()
	if err != nil {
		return nil, err
	}
	t := &Translator{options: options}
	if t.devices, err = openDevices(options.Device, options.Threads); err != nil {
		return nil, err
	}
	if err := t.assemble(ctx); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	zerolog.Ctx(ctx).Info().Msgf("system %s", t.Signature())
	return t, nil
}

func (t *Translator) assemble(ctx context.Context) (err error) {
	o := &t.options
	checkpoint, err := models.Open(ctx, o.Model, o.From, o.To)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, checkpoint.Close()) }()
	source, directions := checkpoint.Origin, checkpoint.Directions
	if len(directions) == 1 {
		o.From, o.To = cmp.Or(o.From, directions[0].From), cmp.Or(o.To, directions[0].To)
	}
	prompt, err := checkpoint.Prompt(o.From, o.To)
	if err != nil {
		return fmt.Errorf("%s: %w", source.ID, err)
	}
	if !checkpoint.Claims(o.From, o.To) {
		zerolog.Ctx(ctx).Warn().Msgf("%s says that it translates %v, not %s-%s", source.ID, directions, o.From, o.To)
	}
	cacheDir, err := checkpoint.CacheDir()
	if err != nil {
		return err
	}
	if t.model, err = checkpoint.Load(t.devices[0], models.Precision(o.Precision), cacheDir); err != nil {
		return err
	}
	t.model.Config.Prompt = prompt
	t.decoder, err = decode.New(decode.Model{
		Transformer: t.model.Transformer, Tokenizer: checkpoint.Tokenizer, NoContext: o.Context == "none", BanSpecials: !o.Raw,
		Beam: o.Beam, Signature: signature(checkpoint, o),
	}, t.devices)
	if err != nil {
		return fmt.Errorf("%s: %w", source.ID, err)
	}
	t.System = t.decoder
	if !o.Raw {
		t.System = guard.New(t.decoder, guard.Model{
			Tokenizer: checkpoint.Tokenizer, MaxTokens: checkpoint.Config.SentenceTokens(), From: o.From, To: o.To,
		})
	}
	return nil
}

func signature(checkpoint *models.Checkpoint, o *Options) string {
	source, window := checkpoint.Origin, checkpoint.Config.Window
	model, seen := source.ID, fmt.Sprintf("%dto%d", window.Source, window.Target)
	if o.Context == "none" || max(window.Source, window.Target) == 1 {
		seen = "none"
	}
	if source.Revision != "" {
		model += fmt.Sprintf("@%.8s", source.Revision)
	}
	return strings.Join([]string{
		"model:" + model, "pair:" + o.From + "-" + o.To, "context:" + seen, fmt.Sprint("beam:", o.Beam), "precision:" + o.Precision,
	}, "|")
}

// Close waits for the call in progress, and releases the system's model and threads.
func (t *Translator) Close() (err error) {
	t.closing.Do(func() {
		if t.decoder != nil {
			t.decoder.Close()
		}
		for _, device := range t.devices {
			device.Close()
		}
		if t.model != nil {
			err = t.model.Close()
		}
	})
	return err
}
