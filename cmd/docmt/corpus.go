package main

import (
	"context"

	"github.com/spf13/cobra"

	"docmt/corpus/dataset"
)

func newCorpusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "corpus",
		Short: "Work with training corpora",
	}
	cmd.AddCommand(newCorpusStatsCommand(), newCorpusCleanCommand(), newCorpusSelectCommand(), newCorpusOverlapCommand())
	cmd.AddCommand(newCorpusMakeCommand())
	return cmd
}

// corpusFlags are the flags, shared by the commands that read corpora, that say how.
type corpusFlags struct {
	options  dataset.Options
	language string
}

func addCorpusFlags(cmd *cobra.Command) *corpusFlags {
	f := &corpusFlags{}
	flags := cmd.Flags()
	flags.StringVar(&f.options.From, "from", "", "source `language`, such as en")
	flags.StringVar(&f.options.To, "to", "", "target `language`, such as de")
	flags.StringVar(&f.language, "lang", "", "read monolingual text in this `language`")
	flags.StringVar(&f.options.DocumentIDs, "docs", "", "`file` with a document id for each line")
	flags.StringVar((*string)(&f.options.Boundaries), "boundaries", string(dataset.Auto),
		"where documents end: auto (markup, ids or blank lines), files (one a file) or none (independent lines)")
	flags.BoolVar(&f.options.KeepLines, "keep-lines", false, "do not split lines into sentences")
	flags.StringVar(&f.options.Encoding, "encoding", "", "`encoding` of files that are not UTF-8, such as windows-1251")
	cmd.MarkFlagsMutuallyExclusive("lang", "from")
	cmd.MarkFlagsMutuallyExclusive("lang", "to")
	return f
}

func (f *corpusFlags) find(ctx context.Context, paths []string) ([]*dataset.Corpus, error) {
	options := f.options
	if f.language != "" {
		options.From = f.language
	}
	if err := options.Validate(); err != nil {
		return nil, asUsageError(err)
	}
	return dataset.Find(ctx, paths, options)
}
