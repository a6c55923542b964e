// Package tinymodel gives tests small random models.
package tinymodel

import (
	"testing"

	"github.com/stretchr/testify/require"

	"docmt/corpus/subword"
	"docmt/internal/cpu"
	"docmt/internal/cpu/kernel"
	"docmt/internal/graph"
	"docmt/models"
)

// Words is the whole vocabulary of a tiny model.
const Words = "a b c d e f g h"

// Device returns a CPU that is closed when the test ends.
func Device(tb testing.TB) graph.Device {
	tb.Helper()
	device := cpu.New(kernel.Available()[0], 1)
	tb.Cleanup(device.Close)
	return device
}

// Tokenizer has a piece for each of Words, and the separator.
func Tokenizer(tb testing.TB) *subword.Tokenizer {
	tb.Helper()
	learner, err := subword.NewLearner(subword.LearnOptions{Method: subword.Words, Size: 32, Reserved: []string{subword.Separator}})
	require.NoError(tb, err)
	learner.Add(Words)
	tokenizer, err := learner.Learn(tb.Context())
	require.NoError(tb, err)
	return tokenizer
}

// Config describes a model of two narrow layers a side. Its output is untied, because a tied
// random model only repeats its input.
func Config(tokenizer *subword.Tokenizer, window models.Window, encoder models.ContextEncoder) models.Config {
	stack := models.StackConfig{Layers: 2, Heads: 2, FeedForward: 24}
	config := models.NewConfig(32, stack, stack, tokenizer)
	config.Window, config.ContextEncoder, config.TiedOutput, config.MaxTokens = window, encoder, false, 96
	return config
}

// New returns a trainable model that is freed when the test ends. base may be nil.
func New(tb testing.TB, config models.Config, tokenizer *subword.Tokenizer, base *models.Checkpoint) *models.Transformer {
	tb.Helper()
	model, err := models.NewTrainable(Device(tb), config, tokenizer, base, 1)
	require.NoError(tb, err)
	tb.Cleanup(model.Free)
	return model
}
