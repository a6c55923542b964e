package main

import (
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"docmt/corpus"
	"docmt/corpus/clean"
)

// corpusClean holds the flags of docmt corpus clean.
type corpusClean struct {
	input    *corpusFlags
	output   *corpusOutput
	maxRatio float64
	keep     []string
	dropped  string
}

func newCorpusCleanCommand() *cobra.Command {
	var c corpusClean
	cmd := &cobra.Command{
		Use:   "clean PATH... [-o FILE]",
		Short: "Drop duplicates, untranslated pairs and pairs of unlike lengths",
		Long: `Write corpora as one, without duplicates, untranslated pairs and pairs of unlike lengths.

A document is broken where a sentence is dropped, so no sentence gets a false context. Short
repeats such as "Yes.", and names that are their own translation, stay inside a document.`,
		Example: `  docmt corpus clean crawl.tsv.gz data/train --from en --to de -o clean.tsv.gz
  docmt corpus clean novels/ --lang ru -o novels.txt.gz --dropped dropped.tsv`,
		Args: cobra.MinimumNArgs(1),
		RunE: c.run,
	}
	c.input, c.output = addCorpusFlags(cmd), addCorpusOutput(cmd)
	flags := cmd.Flags()
	flags.Float64Var(&c.maxRatio, "max-ratio", clean.DefaultMaxRatio, "drop a pair if one side is more than this many `times` as long as the other, plus 15 letters")
	flags.StringSliceVar(&c.keep, "keep", nil, "`faults` not to drop for: ratio, untranslated, duplicate")
	flags.StringVar(&c.dropped, "dropped", "", "list the dropped sentences, with the reason, in this TSV `file`")
	return cmd
}

func (c *corpusClean) run(cmd *cobra.Command, paths []string) error {
	ctx := cmd.Context()
	options := clean.Options{MaxRatio: c.maxRatio}
	for _, fault := range c.keep {
		options.Keep = append(options.Keep, clean.Fault(fault))
	}
	if err := options.Validate(); err != nil {
		return asUsageError(err)
	}
	corpora, err := c.input.find(ctx, paths)
	if err != nil {
		return err
	}
	if err := c.output.check(corpora, c.dropped); err != nil {
		return err
	}
	var reports []clean.Report
	err = withTableFile(c.dropped, []string{"reason", "source", "target"}, func(row addRow) error {
		options.Dropped = func(fault clean.Fault, source, target string) error { return row(string(fault), source, target) }
		return c.output.write(cmd.OutOrStdout(), corpora[0], func(add func(corpus.Document) error) (err error) {
			reports, err = clean.Corpora(ctx, corpora, options, add)
			return err
		})
	})
	if err != nil {
		return err
	}
	if c.output.asJSON {
		return writeJSON(cmd.OutOrStdout(), reports)
	}
	for _, r := range reports {
		event := zerolog.Ctx(ctx).Info()
		for fault, count := range r.Dropped {
			if count > 0 {
				event.Int(string(fault), count)
			}
		}
		event.Msgf("%s: kept %d of %d sentences", r.Corpus, r.Kept, r.Sentences)
	}
	return nil
}
