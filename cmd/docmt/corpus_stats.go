package main

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"docmt/corpus/dataset"
)

func newCorpusStatsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "stats PATH...",
		Short: "Check corpora and count their documents, sentences and words",
		Long: `Read corpora as training does, and describe each.

A PATH is a file, a folder, or a prefix such as "train" for train.en.gz and train.de.gz.
The formats are TSV, paired files, WMT's .sgm and XML, IWSLT's XML, TMX and JSON Lines.
Without --from and --to, or --lang, the languages are taken from the names.`,
		Example: `  docmt corpus stats news.tsv.gz data/train --from en --to de
  docmt corpus stats novels/ --lang ru --json`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := addCorpusFlags(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON list, with more detail")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		corpora, err := flags.find(cmd.Context(), paths)
		if err != nil {
			return err
		}
		all := make([]dataset.Stats, len(corpora))
		for i, corpus := range corpora {
			zerolog.Ctx(cmd.Context()).Debug().Strs("files", corpus.Paths()).Msg("reading")
			if all[i], err = corpus.Stats(cmd.Context()); err != nil {
				return err
			}
		}
		if asJSON {
			return writeJSON(cmd.OutOrStdout(), all)
		}
		return printCorpusStats(cmd.OutOrStdout(), all)
	}
	return cmd
}

func printCorpusStats(out io.Writer, all []dataset.Stats) error {
	source, target := all[0].Source.Language, all[0].Target.Language
	text := "documents\tlines\tindependent\tskipped\tsentences\twith context\t" + cmp.Or(source, "all") + " words\t"
	if target != "" {
		text += target + " words\t"
	}
	text += "  corpus\n"
	if len(all) > 1 {
		total := dataset.Stats{Corpus: "total"}
		for _, stats := range all {
			total.Add(stats)
		}
		all = append(all, total)
	}
	rows := []byte(text)
	for _, s := range all {
		rows = fmt.Appendf(rows, "%d\t%d\t%d\t%d\t%d\t%.0f%%\t%d\t", s.Documents, s.Lines, s.Independent, s.Skipped,
			s.Sentences, 100*float64(s.WithContext)/float64(s.Sentences), s.Source.Words)
		if target != "" {
			rows = fmt.Appendf(rows, "%d\t", s.Target.Words)
		}
		rows = fmt.Appendf(rows, "  %s\n", s.Corpus)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	if _, err := table.Write(rows); err != nil {
		return err
	}
	return table.Flush()
}
