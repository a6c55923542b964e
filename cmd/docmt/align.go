package main

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"docmt"
	"docmt/context/align"
	"docmt/context/system"
	"docmt/corpus/format"
	"docmt/internal/atomicfile"
)

type alignFlags struct {
	linePairFlags
	picture string
	line    int
}

func newAlignCommand() *cobra.Command {
	f := &alignFlags{}
	cmd := &cobra.Command{
		Use:   "align SOURCE TARGET",
		Short: "Print which words translate which, or draw a model's attention",
		Long: `Print, for each line of TARGET, its links to the same line of SOURCE in Pharaoh format: 0-1 links
the first word of the source to the second of the target. Words are separated by spaces.
Either file may be - for standard input.

With --picture, draw instead what the model attends to in one line: in its source and, for a model
with context, in the lines before it. A blank line ends a document, unless --docs is given.`,
		Example: `  docmt align --from en --to de news.en news.de
  docmt align --model my-context-model story.en story.de --picture it.svg --line 2`,
		Args: cobra.ExactArgs(2),
		RunE: f.run,
	}
	f.addLinePairFlags(cmd)
	cmd.Flags().StringVar(&f.picture, "picture", "", "draw the attention of one line in this .svg or .png `file`")
	cmd.Flags().IntVar(&f.line, "line", 0, "`number` of the line to draw, from 1")
	cmd.MarkFlagsRequiredTogether("picture", "line")
	return cmd
}

func (f *alignFlags) run(cmd *cobra.Command, paths []string) error {
	if cmd.Flags().Changed("picture") || f.picture != "" {
		return f.draw(cmd, paths)
	}
	return f.with(cmd, paths, func(translator *docmt.Translator, source, target format.Input) error {
		progress := newProgress(cmd, "aligning lines", slices.Contains(paths, standardStream))
		defer progress.close()
		out := progress.above(cmd.OutOrStdout())
		return translator.AlignLines(cmd.Context(), source, target, func(pairs []system.Pair, links [][]system.Link) error {
			progress.add(len(pairs))
			var lines strings.Builder
			for i, pair := range pairs {
				lines.WriteString(align.Pharaoh(pair, links[i]) + "\n")
			}
			_, err := io.WriteString(out, lines.String())
			return err
		})
	})
}

func (f *alignFlags) draw(cmd *cobra.Command, paths []string) error {
	kind := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.picture), "."))
	switch {
	case !slices.Contains(align.PictureFormats, kind):
		return usageError("the name of the --picture must end in .svg or .png")
	case f.line < 1:
		return usageError("--line must be at least 1")
	}
	if err := refuseToOverwrite(f.picture, paths); err != nil {
		return err
	}
	return f.with(cmd, paths, func(translator *docmt.Translator, source, target format.Input) error {
		maps, err := translator.InspectLine(cmd.Context(), source, target, f.line)
		if err != nil {
			return err
		}
		return atomicfile.Write(f.picture, func(w io.Writer) error { return align.Draw(w, maps, kind) })
	})
}
