package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"docmt/eval/metrics"
)

var defaultMetrics = []string{"bleu", "chrf", "ter", "hter", "ratio", "doc-bleu", "repetition"}

func isAllMetrics(name string) bool { return strings.EqualFold(name, allMetrics) }

// chooseMetrics takes the metrics that were named, or those of the default or of all that the files allow.
func (e *evalMetrics) chooseMetrics(ctx context.Context, input metricsInput) error {
	e.settings.Language = cmp.Or(e.settings.Language, input.language)
	if e.tokenizer == "" {
		e.settings.Tokenizer = metrics.TokenizerFor(e.settings.Language)
		if e.settings.Tokenizer == metrics.Tokenizer13a && input.set.Unspaced() {
			zerolog.Ctx(ctx).Warn().Msg("the references are in a script without spaces, which the 13a tokenizer does not split: give their language with --to")
		}
	}
	names, required := e.names, true
	if len(names) == 0 {
		names, required = defaultMetrics, false
	} else if slices.ContainsFunc(names, isAllMetrics) {
		names, required = metrics.Keys(), false
	}
	for _, name := range names {
		m, err := e.settings.Metric(name)
		if err != nil {
			return err
		}
		err = input.set.Supports(m, input.outputs[0])
		if err != nil && required {
			return fmt.Errorf("%w: give %s", err, flagThatSupplies(err))
		}
		if err == nil && !slices.Contains(e.options.Metrics, m) {
			e.options.Metrics = append(e.options.Metrics, m)
		}
	}
	return nil
}

func flagThatSupplies(lack error) string {
	switch {
	case errors.Is(lack, metrics.ErrNoDocuments):
		return "--docs"
	case errors.Is(lack, metrics.ErrNoPostEdits):
		return "--post-edit"
	default:
		return "--ref"
	}
}
