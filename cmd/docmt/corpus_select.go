package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/corpus/selection"
)

// corpusSelect holds the flags of docmt corpus select.
type corpusSelect struct {
	input   *corpusFlags
	output  *corpusOutput
	sample  trailingPaths
	options selection.Options
	scores  string
}

func newCorpusSelectCommand() *cobra.Command {
	var s corpusSelect
	cmd := &cobra.Command{
		Use:   "select PATH... --sample PATH... [-o FILE]",
		Short: "Keep the documents that are most like an in-domain sample",
		Long: `Rank documents by their likeness to an in-domain sample, and write the best, whole and in
their original order. With --boundaries none, each sentence is ranked by itself.

With --side source or --side target, the sample may be monolingual text in that language.`,
		Example: `  docmt corpus select crawl/ --sample medical.tsv --from en --to de --share 0.1 -o selected.tsv.gz
  docmt corpus select crawl/ --sample leaflets.en --side source --from en --to de --scores scores.tsv -o selected.tsv`,
		Args: cobra.MinimumNArgs(1),
		RunE: s.run,
	}
	s.input, s.output = addCorpusFlags(cmd), addCorpusOutput(cmd)
	flags := cmd.Flags()
	s.sample.add(flags, "sample", "the in-domain text")
	flags.Float64Var(&s.options.Share, "share", 0.25, "the `part` of the sentences to keep, up to 1")
	flags.StringVar((*string)(&s.options.Method), "method", string(selection.MooreLewis), "`measure` of likeness: moore-lewis or perplexity")
	flags.StringVar((*string)(&s.options.Side), "side", string(selection.Both), "the `side` to compare: both, source or target")
	flags.StringVar(&s.scores, "scores", "", "list every document's score in this TSV `file`; lower is more alike")
	return cmd
}

func (s *corpusSelect) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	if err := s.options.Validate(); err != nil {
		return asUsageError(err)
	}
	paths := s.sample.take(args)
	if len(s.sample.paths) == 0 {
		return usageError("give the in-domain text with --sample")
	}
	pool, err := s.input.find(ctx, paths)
	if err != nil {
		return err
	}
	sample, err := s.findSample(ctx, pool[0].Options)
	if err != nil {
		return err
	}
	if err := s.output.check(slices.Concat(pool, sample), s.scores); err != nil {
		return err
	}
	var reports []selection.Report
	err = withTableFile(s.scores, []string{"score", "corpus", "sentences", "first sentence"}, func(row addRow) error {
		s.options.Scored = func(from *dataset.Corpus, d corpus.Document, score float64) error {
			return row(strconv.FormatFloat(score, 'f', 4, 64), from.Name, strconv.Itoa(len(d.Source)), d.Source[0])
		}
		return s.output.write(cmd.OutOrStdout(), pool[0], func(add func(corpus.Document) error) (err error) {
			reports, err = selection.Corpora(ctx, pool, sample, s.options, add)
			return err
		})
	})
	if err != nil {
		return err
	}
	if s.output.asJSON {
		return writeJSON(cmd.OutOrStdout(), reports)
	}
	for _, r := range reports {
		zerolog.Ctx(ctx).Info().Msgf("%s: kept %d of %d sentences", r.Corpus, r.Kept, r.Sentences)
	}
	return nil
}

// findSample looks for a corpus like the pool, or else for text in the one language that is compared.
func (s *corpusSelect) findSample(ctx context.Context, options dataset.Options) ([]*dataset.Corpus, error) {
	options.DocumentIDs = ""
	sample, err := dataset.Find(ctx, s.sample.paths, options)
	switch {
	case err == nil || options.To == "":
		return sample, err
	case s.options.Side == selection.Both:
		return nil, fmt.Errorf("%w (for a monolingual sample, give --side source or --side target)", err)
	case s.options.Side == selection.Target:
		options.From = options.To
	}
	options.To = ""
	return dataset.Find(ctx, s.sample.paths, options)
}
