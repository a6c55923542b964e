package main

import (
	"context"

	"github.com/spf13/cobra"

	"docmt"
)

// systemFlags are the flags, shared by several commands, that choose a translation system.
type systemFlags struct {
	options docmt.Options
}

func addSystemFlags(cmd *cobra.Command) *systemFlags {
	f := &systemFlags{}
	cmd.Flags().StringVar(&f.options.From, "from", "", "source language, such as en")
	cmd.Flags().StringVar(&f.options.To, "to", "", "target language, such as de")
	cmd.Flags().StringVar(&f.options.Model, "model", "", "model folder or hub id")
	return f
}

func (f *systemFlags) open(ctx context.Context, raw bool) (*docmt.Translator, error) {
	f.options.Raw = raw
	return docmt.Open(ctx, f.options)
}

func (f *systemFlags) openAll(ctx context.Context, raw bool) ([]*docmt.Translator, error) {
	translator, err := f.open(ctx, raw)
	return []*docmt.Translator{translator}, err
}
