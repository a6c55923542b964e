package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rs/zerolog"

	"docmt"
	"docmt/internal/server"
)

// describePairs returns the options of each system to serve.
func (f *serveFlags) describePairs() ([]docmt.Options, error) {
	described, err := f.system.describe(false)
	if err != nil {
		return nil, err
	}
	base := described[0]
	if len(f.pairs) == 0 {
		if base.Model == "" && base.From == "" && base.To == "" {
			return nil, usageError("say what to serve, such as --pair en-de")
		}
		return described, nil
	}
	described = nil
	for _, pair := range f.pairs {
		separator := "-"
		if strings.Contains(pair, ":") {
			separator = ":"
		}
		codes := strings.Split(strings.TrimSpace(pair), separator)
		if len(codes) != 2 || codes[0] == "" || codes[1] == "" {
			return nil, usageError("--pair %q: write it as en-de or, with a region, as en:pt-BR", pair)
		}
		base.From, base.To = codes[0], codes[1]
		described = append(described, base)
	}
	return described, nil
}

// openSystems are the translators that must be closed.
type openSystems []*docmt.Translator

func (o *openSystems) open(ctx context.Context, options docmt.Options) (*docmt.Translator, error) {
	translator, err := docmt.Open(ctx, options)
	if err == nil {
		*o = append(*o, translator)
	}
	return translator, err
}

func (o *openSystems) close() (err error) {
	for _, translator := range *o {
		err = errors.Join(err, translator.Close())
	}
	return err
}

func (o *openSystems) openPairs(ctx context.Context, described []docmt.Options) ([]server.Pair, error) {
	pairs := make([]server.Pair, len(described))
	for i, options := range described {
		translator, err := o.open(ctx, options)
		if err != nil {
			return nil, err
		}
		pairs[i].System = translator
		pairs[i].From, pairs[i].To = translator.Languages()

		// The log has said which model this is already.
		options.Context = "none"
		plain, err := o.open(zerolog.Nop().WithContext(ctx), options)
		if err != nil {
			return nil, fmt.Errorf("opening the system to compare with, which has --context none: %w", err)
		}
		if plain.Signature() != translator.Signature() {
			pairs[i].WithoutContext = plain
		} else if err := plain.Close(); err != nil {
			return nil, err
		}
	}
	return pairs, nil
}
