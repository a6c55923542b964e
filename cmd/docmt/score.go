package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"docmt"
	"docmt/corpus/format"
)

type scoreFlags struct{ linePairFlags }

func newScoreCommand() *cobra.Command {
	f := &scoreFlags{}
	cmd := &cobra.Command{
		Use:   "score SOURCE TARGET",
		Short: "Print the log-probability of each line of a translation",
		Long: `Print, for each line of TARGET, its log-probability as the translation of the same line of
SOURCE. Higher is better. Earlier lines of the document are the context; a blank line ends a
document, unless --docs is given. Either file may be - for standard input.`,
		Example: "  docmt score --from en --to de news.en news.de",
		Args:    cobra.ExactArgs(2),
		RunE:    f.run,
	}
	f.addLinePairFlags(cmd)
	return cmd
}

func (f *scoreFlags) run(cmd *cobra.Command, paths []string) error {
	return f.with(cmd, paths, func(translator *docmt.Translator, source, target format.Input) error {
		progress := newProgress(cmd, "scoring lines", slices.Contains(paths, standardStream))
		defer progress.close()
		out := progress.above(cmd.OutOrStdout())
		return translator.ScoreLines(cmd.Context(), source, target, func(scores []docmt.LineScore) error {
			progress.add(len(scores))
			_, err := out.Write(formatLineScores(scores))
			return err
		})
	})
}

func formatLineScores(scores []docmt.LineScore) (text []byte) {
	for _, score := range scores {
		if !score.Blank {
			text = fmt.Appendf(text, "%.4f", score.LogProbability)
		}
		text = append(text, '\n')
	}
	return text
}
