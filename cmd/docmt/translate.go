package main

import (
	"cmp"
	"errors"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"docmt"
	"docmt/context/decode"
	"docmt/context/system"
	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/format/formats"
)

type translateFlags struct {
	lineFlags
	system           *systemFlags
	output           string
	format, prefixes string
	alignments       string
	lines, raw       bool
	overwrite, force bool
	search           system.Search
}

func newTranslateCommand() *cobra.Command {
	f := &translateFlags{}
	cmd := &cobra.Command{
		Use:   "translate [FILE|DIR...]",
		Short: "Translate documents, folders or standard input",
		Long: `Translate documents and change only their text: plain text, Markdown, HTML, SRT, WebVTT, DOCX,
gettext PO and XLIFF. A file's name gives its format. With no file, or with -, read standard input.
Output is UTF-8. In an output folder, files whose source and settings have not changed are skipped.`,
		Example: `  docmt translate --from en --to de story.txt
  docmt translate --from en --to de report.docx -o bericht.docx
  docmt translate --from en --to fr letters -o lettres
  docmt translate --from en --to de --docs news.docs news.en -o news.de`,
		RunE: f.run,
	}
	f.system = addSystemFlags(cmd)
	f.addLineFlags(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "write to this `file or folder` (default: standard output)")
	flags.StringVar(&f.format, "format", "", "read the input in this `format`, whatever its name: "+strings.Join(formats.Names(), ", "))
	flags.BoolVar(&f.overwrite, "overwrite", false, "replace the translations that a PO or XLIFF file already has")
	flags.BoolVar(&f.force, "force", false, "translate into a folder even the files that have not changed, or whose translation you have edited")
	flags.StringVar(&f.alignments, "alignments", "", "write each line's word alignment to this `file`, as 0-0 1-2 2-1")
	flags.BoolVar(&f.lines, "lines", false, "one line out for each line in; a blank line ends a document")
	flags.BoolVar(&f.raw, "raw", false, "give lines to the model as they are, with no splitting or guards")
	flags.StringVar(&f.prefixes, "prefixes", "", "`file` with, for each line, the words its translation must start with")
	flags.IntVar(&f.search.NBest, "nbest", 0, "list up to `N` translations of each line: line number, score and text")
	flags.Float64Var(&f.search.Temperature, "temperature", 0, "sample at this temperature instead of searching")
	flags.Uint64Var(&f.search.Seed, "seed", 0, "seed for sampling")
	cmd.MarkFlagsMutuallyExclusive("format", "lines")
	cmd.MarkFlagsMutuallyExclusive("alignments", "nbest")
	return cmd
}

func (f *translateFlags) run(cmd *cobra.Command, paths []string) error {
	options, err := f.textOptions()
	if err != nil {
		return err
	}
	files, err := planFiles(cmd.Context(), paths, f.output, options.Format)
	if err != nil {
		return err
	}
	if err := f.checkFiles(files, isTerminalFile(cmd.OutOrStdout())); err != nil {
		return err
	}
	return shareFiles(cmd, files, func(own []fileTask) error { return f.translate(cmd, own, options) })
}

func (f *translateFlags) translate(cmd *cobra.Command, files []fileTask, options docmt.TextOptions) (err error) {
	translator, err := f.system.open(cmd.Context(), f.raw)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, translator.Close()) }()

	done := openLedger(cmd.Context(), f.output, describeSettings(translator, f.format, options))
	if files, err = done.pending(cmd.Context(), files, f.force || f.alignments != ""); err != nil || len(files) == 0 {
		return err
	}
	defer func() { err = errors.Join(err, done.save()) }()

	progress := newProgress(cmd, "translating sentences", files[0].source == standardStream)
	defer progress.close()
	options.Progress = progress.add
	jobs := done.watch(files, jobsFor(files, cmd.InOrStdin(), progress.above(cmd.OutOrStdout())))
	if f.alignments == "" {
		return translator.TranslateAll(cmd.Context(), jobs, options)
	}
	return writeTranslation(f.alignments, func(w io.Writer) error {
		options.Alignments = w
		return translator.TranslateAll(cmd.Context(), jobs, options)
	})
}

func (f *translateFlags) checkFiles(files []fileTask, toTerminal bool) error {
	if len(files) > 1 && (f.docs != "" || f.prefixes != "" || f.alignments != "" || f.search.NBest > 0 && f.output == "") {
		return usageError("--docs, --prefixes, --alignments and --nbest without -o describe the lines of one file, and there are %d", len(files))
	}
	for _, file := range files {
		name := cmp.Or(f.format, strings.TrimPrefix(filepath.Ext(file.source), "."))
		if strings.EqualFold(name, "docx") && file.target == standardStream && (toTerminal || len(files) > 1) {
			return usageError("the translation of %s is not text: name a file or folder for it with -o", inputName(file.source))
		}
	}
	switch f.alignments {
	case "":
	case standardStream:
		return usageError("--alignments needs a file")
	default:
		files = append(slices.Clip(files), fileTask{source: "--alignments", target: f.alignments})
	}
	return checkTargets(files, f.docs, f.prefixes, f.system.options.Glossary)
}

// textOptions leaves Format nil if each file's name is to decide.
func (f *translateFlags) textOptions() (options docmt.TextOptions, err error) {
	options = docmt.TextOptions{Encoding: f.encoding, Search: f.search, Overwrite: f.overwrite}
	needsLines := f.docs != "" || f.prefixes != "" || f.alignments != "" || f.search.NBest > 0
	switch temperature := f.search.Temperature; {
	case f.search.NBest < 0 || f.search.NBest > decode.MaxHypotheses:
		return options, usageError("--nbest must be from 1 to %d", decode.MaxHypotheses)
	case temperature < 0 || math.IsNaN(temperature) || math.IsInf(temperature, 0):
		return options, usageError("--temperature must be a positive number")
	case needsLines && f.format != "" && !strings.EqualFold(f.format, "lines"):
		return options, usageError("--docs, --prefixes, --alignments and --nbest work on lines, not on --format %s", f.format)
	case f.format != "":
		if options.Format, err = formats.ByName(f.format); err != nil {
			return options, asUsageError(err)
		}
	case f.lines || f.raw || needsLines:
		options.Format = format.Lines
	}
	if options.DocumentIDs, err = f.documentIDs(); err != nil || f.prefixes == "" {
		return options, err
	}
	options.Prefixes, err = corpus.ReadLines(f.prefixes, f.encoding)
	return options, err
}

// lineFlags are the flags that translate and score share.
type lineFlags struct {
	docs, encoding string
}

func (f *lineFlags) addLineFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.docs, "docs", "", "`file` with a document id for each line, as WMT and NTREX give them")
	cmd.Flags().StringVar(&f.encoding, "encoding", "", "encoding of input with no byte order mark, such as windows-1252 (default: UTF-8)")
}

// documentIDs checks the flags, and returns nil if there is no --docs.
func (f *lineFlags) documentIDs() ([]string, error) {
	if err := corpus.CheckEncoding(f.encoding); err != nil || f.docs == "" {
		return nil, asUsageError(err)
	}
	return corpus.ReadDocumentIDs(f.docs, f.encoding)
}
