package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
	o := &f.options
	f.set.StringVar(&o.From, "from", "", "source language, such as en")
	f.set.StringVar(&o.To, "to", "", "target language, such as de")
	f.set.StringArrayVar(&f.models, "model", nil, "model `folder or hub id`; repeat it for an ensemble (default: the best for the language pair)")
	f.set.StringArrayVar(&f.systems, "system", nil, "YAML `file` that describes a whole system")
	f.set.StringVar(&o.Context, "context", "", "auto adds the language's pack; none translates each sentence alone (default: auto, unless a model is named)")
	f.set.StringVar(&o.Formality, "formality", "", "formal or informal: Sie or du, vous or tu, вы or ты (default: auto, which keeps to a document's first)")
	f.set.StringVar(&o.LM, "lm", "", "rerank with the document language model in this `folder`")
	f.set.StringVar(&o.Glossary, "glossary", "", "CSV or TSV `file` of terms, each with the translation that it must have")
	f.set.StringVar(&o.Repair, "repair", "", "repair model's `folder`, or a language for the built-in one")
	f.set.IntVar(&o.Beam, "beam", docmt.DefaultBeam, "hypotheses kept while searching; 1 is greedy")
	f.set.Float64Var(&o.Coverage, "coverage", 0, "`weight` of a penalty on translations that leave part of the source out")
	f.set.StringVar(&o.Precision, "precision", "", "int8 (CPU), bfloat16 (GPU) or float32 (default: auto)")
	f.set.StringVar(&o.Device, "device", "auto", "auto, cpu or cuda")
	f.set.IntVar(&o.Threads, "threads", 0, "CPU threads (default: all)")
	cmd.MarkFlagsMutuallyExclusive("model", "system")
	return f
}

// open assembles the one system that the flags describe.
func (f *systemFlags) open(ctx context.Context, raw bool) (*docmt.Translator, error) {
	options, err := f.describeOne(raw)
	if err != nil {
		return nil, err
	}
	return docmt.Open(ctx, options)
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

func (f *systemFlags) describeOne(raw bool) (docmt.Options, error) {
	if len(f.systems) > 1 {
		return docmt.Options{}, usageError("this command takes one --system")
	}
	all, err := f.describe(raw)
	if err != nil {
		return docmt.Options{}, err
	}
	return all[0], nil
}

func (f *systemFlags) describe(raw bool) ([]docmt.Options, error) {
	base := f.options
	base.Raw = raw
	switch {
	case slices.Contains(f.models, ""):
		return nil, usageError("--model is empty")
	case base.Beam == 0:
		return nil, usageError("--beam must be at least 1")
	}
	if len(f.systems) == 0 {
		return []docmt.Options{withModels(base, f.models)}, nil
	}
	var all []docmt.Options
	for _, path := range f.systems {
		options, err := readSystemFile(path, base, f.set.Changed)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, options)
	}
	return all, nil
}

func withModels(options docmt.Options, models []string) docmt.Options {
	if len(models) > 0 {
		options.Model, options.Ensemble = models[0], models[1:]
	}
	return options
}
