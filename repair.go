package docmt

import (
	"context"
	"errors"
	"fmt"
	"os"

	"docmt/context/decode"
	"docmt/corpus/subword"
	"docmt/models"
	"docmt/models/builtin"
	"docmt/models/catalog"
	"docmt/repair"
)

// Repairer makes finished translations consistent, whoever made them. It is safe for concurrent use.
type Repairer struct {
	*repair.Mender
	held resources
}

// OpenRepairer opens the repair model that options.Repair names. Of the other options it heeds
// To, if that is set, and those about the machine.
func OpenRepairer(ctx context.Context, options Options) (*Repairer, error) {
	options, err := options.complete()
	if err != nil {
		return nil, err
	}
	r := &Repairer{}
	if r.Mender, err = r.held.openMender(ctx, options); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// RepairAll repairs documents as Translator.TranslateAll translates them. In an XLIFF or PO file
// it repairs the translations.
func (r *Repairer) RepairAll(ctx context.Context, jobs []Job, options TextOptions) error {
	options.Revise = true
	return Pipeline{System: r, From: r.Card.Language, To: r.Card.Language}.TranslateAll(ctx, jobs, options)
}

// Close releases the model and its threads.
func (r *Repairer) Close() error { return r.held.release() }

// longestRepaired is the most tokens of a sentence that repair looks at.
const longestRepaired = 160

// openMender opens the repair model o.Repair, for translations into o.To.
func (r *resources) openMender(ctx context.Context, o Options) (_ *repair.Mender, err error) {
	model, err := repairModel(o.Repair)
	if err != nil {
		return nil, err
	}
	checkpoint, err := models.Open(ctx, model, "", "")
	if err != nil {
		return nil, fmt.Errorf("the repair model: %w", err)
	}
	defer func() { err = errors.Join(err, checkpoint.Close()) }()
	card, err := repair.ReadCard(checkpoint.Origin.Dir)
	if errors.Is(err, repair.ErrNoCard) {
		return nil, fmt.Errorf("%s %w", model, err)
	} else if err != nil {
		return nil, err
	}
	if !catalog.Agree(card.Language, o.To) {
		return nil, fmt.Errorf("%w: %s repairs %s, not %s", ErrOption, model, card.Language, o.To)
	}
	o.From, o.To = "", ""
	settings := decode.Model{BanSpecials: true, Signature: fmt.Sprintf("repair:%s|margins:%v", nameOf(checkpoint), card.Margins)}
	decoder, err := r.openDecoder(ctx, o, settings, checkpoint)
	if err != nil {
		return nil, err
	}
	config := checkpoint.Config
	return &repair.Mender{
		Model: decoder, Card: card, Reach: max(config.Window.Source, config.Window.Target) - 1,
		Tokens: tokenCounter(checkpoint.Tokenizer.Target), MaxTokens: min(longestRepaired, config.MaxTokens/2),
	}, nil
}

func tokenCounter(vocabulary *subword.Vocabulary) repair.TokenCounter {
	return func(text string) int { return len(vocabulary.Encode(text)) }
}

// repairModel takes a language for the built-in model, unless a repair model's folder has that name.
func repairModel(name string) (string, error) {
	if name == "" {
		return "", fmt.Errorf("%w: name a repair model, or a language for the built-in one (--repair)", ErrOption)
	}
	if _, err := repair.ReadCard(name); bare(name) == "" || err == nil {
		return name, nil
	}
	id := builtin.Prefix + "repair-" + bare(name)
	if _, err := builtin.Find(id); err == nil {
		return id, nil
	}
	if _, err := os.Stat(name); err == nil {
		return name, nil
	}
	return "", fmt.Errorf("%s is no folder, nor a language with a built-in repair model; docmt repair train makes one", name)
}
