package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"docmt"
	"docmt/corpus/format"
	"docmt/corpus/format/formats"
)

// repairFlags are those of translate that are about files and the machine, and --diff.
type repairFlags struct {
	translateFlags
	diff bool
}

func newRepairApplyCommand() *cobra.Command {
	f := &repairFlags{translateFlags: translateFlags{system: &systemFlags{}}}
	cmd := &cobra.Command{
		Use:   "apply [FILE|DIR...] --repair DIR|LANG",
		Short: "Repair any system's translation, with no source needed",
		Long: `Make each sentence agree with those before it in its form of address and its spelling of names.
Only variants of its own words are written. The formats are those of translate.
With no file, or with -, read standard input.`,
		Example: `  docmt repair apply film.ru.srt --repair ru -o film.repaired.srt
  docmt repair apply news.ru --docs news.docs --repair my-repair --diff`,
		RunE: f.run,
	}
	f.addLineFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.system.options.Repair, "repair", "", "a repair model's `folder`, or a language for the built-in one")
	flags.StringVarP(&f.output, "output", "o", "", "write to this `file or folder` (default: standard output)")
	flags.BoolVar(&f.diff, "diff", false, "print the sentences that change, before and after; the result is written only with -o")
	flags.StringVar(&f.format, "format", "", "read the input in this `format`, whatever its name: "+strings.Join(formats.Names(), ", "))
	flags.BoolVar(&f.lines, "lines", false, "one line out for each line in; a blank line ends a document")
	flags.StringVar(&f.system.options.Precision, "precision", "auto", "auto, int8 or float32")
	flags.StringVar(&f.system.options.Device, "device", "auto", "auto, cpu or cuda")
	flags.IntVar(&f.system.options.Threads, "threads", 0, "CPU threads (default: all)")
	cmd.MarkFlagsMutuallyExclusive("format", "lines")
	return cmd
}

func (f *repairFlags) run(cmd *cobra.Command, paths []string) (err error) {
	options, err := f.textOptions()
	if err != nil {
		return err
	}
	files, err := f.plan(cmd, paths, options.Format)
	if err != nil {
		return err
	}
	repairer, err := docmt.OpenRepairer(cmd.Context(), f.system.options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, repairer.Close()) }()

	progress := newProgress(cmd, "repairing sentences", files[0].source == standardStream)
	defer progress.close()
	options.Progress = progress.add
	results := progress.above(cmd.OutOrStdout())
	if !f.diff {
		return repairer.RepairAll(cmd.Context(), jobsFor(files, cmd.InOrStdin(), results), options)
	}
	diff := bufio.NewWriter(results) // which keeps the first error
	options.Translated = func(block docmt.TranslatedBlock) { writeDiff(diff, block) }
	return errors.Join(repairer.RepairAll(cmd.Context(), jobsFor(files, cmd.InOrStdin(), io.Discard), options), diff.Flush())
}

func (f *repairFlags) plan(cmd *cobra.Command, paths []string, chosen format.Format) ([]fileTask, error) {
	output, discards := f.output, f.diff && f.output == ""
	if discards && len(paths) > 0 && !slices.Contains(paths, standardStream) {
		output = "unused/" // so that folders are planned too
	}
	files, err := planFiles(cmd.Context(), paths, output, chosen)
	if err != nil {
		return nil, err
	}
	if !discards {
		return files, f.checkFiles(files, isTerminalFile(cmd.OutOrStdout()))
	}
	if len(files) > 1 && f.docs != "" {
		return nil, usageError("--docs describes the lines of one file, and there are %d", len(files))
	}
	for i := range files {
		files[i].target = standardStream
	}
	return files, nil
}

// writeDiff prints each changed sentence under the place where its block starts.
func writeDiff(out *bufio.Writer, block docmt.TranslatedBlock) {
	for _, pair := range block.Pairs {
		if pair.Source != pair.Target {
			fmt.Fprintf(out, "%s:%d\n- %s\n+ %s\n", block.Job.Name, block.Line, format.OneLine(pair.Source), format.OneLine(pair.Target))
			_ = out.Flush() // the last Flush reports it
		}
	}
}
