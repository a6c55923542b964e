package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"docmt"
	"docmt/corpus/format"
)

type scoreFlags struct {
	lineFlags
	system *systemFlags
}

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
	f.system = addSystemFlags(cmd)
	f.addLineFlags(cmd)
	return cmd
}

func (f *scoreFlags) run(cmd *cobra.Command, paths []string) (err error) {
	if paths[0] == standardStream && paths[1] == standardStream {
		return usageError("only one of SOURCE and TARGET can be standard input")
	}
	var inputs [2]format.Input
	for i, path := range paths {
		bytes, err := openInput(path, cmd.InOrStdin())
		if err != nil {
			return err
		}
		defer bytes.Close()
		inputs[i] = format.Input{Bytes: bytes, Name: inputName(path), Encoding: f.encoding}
	}
	if inputs[0].DocumentIDs, err = f.documentIDs(); err != nil {
		return err
	}
	translator, err := f.system.open(cmd.Context(), false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, translator.Close()) }()

	progress := newProgress(cmd, "scoring lines", slices.Contains(paths, standardStream))
	defer progress.close()
	out := progress.above(cmd.OutOrStdout())
	return translator.ScoreLines(cmd.Context(), inputs[0], inputs[1], func(scores []docmt.LineScore) error {
		progress.add(len(scores))
		_, err := out.Write(formatLineScores(scores))
		return err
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
