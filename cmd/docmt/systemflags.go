package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"docmt"
)

// systemFlags are the flags, shared by several commands, that choose a translation system.
type systemFlags struct {
	options docmt.Options
	models  []string
	// systems are YAML files that each describe a system.
	systems []string
	set     *pflag.FlagSet
}

func addSystemFlags(cmd *cobra.Command) *systemFlags {
	f := &systemFlags{set: cmd.Flags()}
	f.set.StringVar(&f.options.From, "from", "", "source language, such as en")
	f.set.StringVar(&f.options.To, "to", "", "target language, such as de")
	f.set.StringArrayVar(&f.models, "model", nil, "model `folder or hub id` (default: the best for the language pair)")
	f.set.StringArrayVar(&f.systems, "system", nil, "YAML `file` that sets model, context, beam and precision")
	f.set.StringVar(&f.options.Context, "context", "auto", "auto or none")
	f.set.IntVar(&f.options.Beam, "beam", docmt.DefaultBeam, "hypotheses kept while searching; 1 is greedy")
	f.set.StringVar(&f.options.Precision, "precision", "auto", "auto, int8 or float32")
	f.set.StringVar(&f.options.Device, "device", "auto", "auto, cpu or cuda")
	f.set.IntVar(&f.options.Threads, "threads", 0, "CPU threads (default: all)")
	cmd.MarkFlagsMutuallyExclusive("model", "system")
	return f
}

// open assembles the one system that the flags describe.
func (f *systemFlags) open(ctx context.Context, raw bool) (*docmt.Translator, error) {
	if len(f.systems) > 1 {
		return nil, usageError("this command takes one --system")
	}
	translators, err := f.openAll(ctx, raw)
	if err != nil {
		return nil, err
	}
	return translators[0], nil
}

// openAll assembles a system for each --system, or else the one that the other flags describe.
func (f *systemFlags) openAll(ctx context.Context, raw bool) ([]*docmt.Translator, error) {
	all, err := f.describe(raw)
	if err != nil {
		return nil, err
	}
	var translators []*docmt.Translator
	for _, options := range all {
		translator, err := docmt.Open(ctx, options)
		if err != nil {
			for _, opened := range translators {
				err = errors.Join(err, opened.Close())
			}
			return nil, err
		}
		translators = append(translators, translator)
	}
	return translators, nil
}

func (f *systemFlags) describe(raw bool) ([]docmt.Options, error) {
	base := f.options
	base.Raw = raw
	switch {
	case len(f.models) > 1:
		return nil, usageError("give one --model: ensembles are not supported")
	case len(f.models) == 1 && f.models[0] == "":
		return nil, usageError("--model is empty")
	case base.Beam == 0:
		return nil, usageError("--beam must be at least 1")
	case len(f.models) == 1:
		base.Model = f.models[0]
	}
	if len(f.systems) == 0 {
		return []docmt.Options{base}, nil
	}
	var all []docmt.Options
	for _, path := range f.systems {
		options, err := f.readSystem(path, base)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, options)
	}
	return all, nil
}

var systemKeys = []string{"from", "to", "model", "context", "beam", "precision"}

// readSystem returns options with the settings of a system file, except those that have a flag.
func (f *systemFlags) readSystem(path string, options docmt.Options) (docmt.Options, error) {
	file, err := readConfig(path, systemKeys)
	if err != nil {
		return options, err
	}
	for _, key := range systemKeys {
		if flag := f.set.Lookup(key); flag.Changed {
			file.Set(key, flag.Value.String())
		}
	}
	if err := file.Unmarshal(&options); err != nil {
		return options, err
	}
	// A folder is looked for beside the file, so that the two can move together.
	if beside := filepath.Join(filepath.Dir(path), options.Model); options.Model != "" && !filepath.IsAbs(options.Model) {
		if _, err := os.Stat(beside); err == nil {
			options.Model = beside
		}
	}
	return options, nil
}
