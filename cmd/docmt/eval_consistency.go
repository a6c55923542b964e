package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"docmt/corpus/format"
	"docmt/corpus/format/formats"
	"docmt/eval/consistency"
	"docmt/models/catalog"
)

type consistencyFlags struct {
	lineFlags
	from, to, format string
	only             []string
	lines, json      bool
}

func newEvalConsistencyCommand() *cobra.Command {
	f := &consistencyFlags{}
	cmd := &cobra.Command{
		Use:   "consistency SOURCE TRANSLATION",
		Short: "List names, terms and forms of address that a translation does not keep to",
		Long: `List the names and repeated terms that were translated in more than one way, and the switches
between formal and informal address. It needs no reference and no model, and reads any
system's output in any format that translate does. One of the files may be -, for standard input.`,
		Example: `  docmt eval consistency manual.md manual.de.md
  docmt eval consistency --docs news.docs news.en news.ru --json`,
		Args: cobra.ExactArgs(2),
		RunE: f.run,
	}
	f.addLineFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.from, "from", "", "source language (default: told from the text)")
	flags.StringVar(&f.to, "to", "", "target language (default: told from the text)")
	flags.StringVar(&f.format, "format", "", "read both files in this `format`, whatever their names: "+strings.Join(formats.Names(), ", "))
	flags.BoolVar(&f.lines, "lines", false, "pair the files line by line; a blank line ends a document")
	flags.StringSliceVar(&f.only, "only", nil, "look only for these `kinds`: name, term, address")
	flags.BoolVar(&f.json, "json", false, "print the findings as JSON")
	cmd.MarkFlagsMutuallyExclusive("format", "lines")
	cmd.MarkFlagsMutuallyExclusive("format", "docs")
	return cmd
}

func (f *consistencyFlags) run(cmd *cobra.Command, paths []string) error {
	ctx := cmd.Context()
	documents, err := f.read(paths[0], paths[1], cmd.InOrStdin())
	if err != nil {
		return err
	}
	languages, err := f.languages(documents)
	if err != nil {
		return err
	}
	kinds, err := f.kinds(ctx, languages)
	if err != nil {
		return err
	}
	findings, err := consistency.Check(ctx, documents, languages, kinds...)
	if err != nil {
		return err
	}
	zerolog.Ctx(ctx).Info().Int("documents", len(documents)).Int("findings", len(findings)).Msgf("checked %s-%s", languages.From, languages.To)
	if f.json {
		return writeJSON(cmd.OutOrStdout(), findings)
	}
	return consistency.Print(cmd.OutOrStdout(), findings, inputName(paths[1]))
}

func (f *consistencyFlags) read(sourcePath, translationPath string, stdin io.Reader) ([]consistency.Document, error) {
	if sourcePath == standardStream && translationPath == standardStream {
		return nil, usageError("only one of the files can be standard input")
	}
	ids, err := f.documentIDs()
	if err != nil {
		return nil, err
	}
	source := format.Input{Name: inputName(sourcePath), Encoding: f.encoding, Language: f.from, DocumentIDs: ids}
	translation := format.Input{Name: inputName(translationPath), Encoding: f.encoding, Language: f.to}
	for i, in := range []*format.Input{&source, &translation} {
		bytes, err := openInput([]string{sourcePath, translationPath}[i], stdin)
		if err != nil {
			return nil, err
		}
		defer bytes.Close()
		in.Bytes = bytes
	}
	if f.lines || ids != nil || strings.EqualFold(f.format, "lines") {
		return consistency.ReadLines(source, translation)
	}
	read, err := f.chooseFormat(sourcePath, translationPath)
	if err != nil {
		return nil, err
	}
	if read != nil {
		return consistency.Read(read, source, translation)
	}
	documents, err := consistency.Read(format.Text, source, translation)
	if errors.Is(err, consistency.ErrUnequal) {
		err = fmt.Errorf("%w: if they match line for line, give --lines", err)
	}
	return documents, err
}

// chooseFormat returns nil if neither name says anything.
func (f *consistencyFlags) chooseFormat(sourcePath, translationPath string) (format.Format, error) {
	if f.format != "" {
		read, err := formats.ByName(f.format)
		return read, asUsageError(err)
	}
	if read, err := formats.ByPath(sourcePath); read != nil || err != nil {
		return read, err
	}
	return formats.ByPath(translationPath)
}

func (f *consistencyFlags) languages(documents []consistency.Document) (languages consistency.Languages, err error) {
	if len(documents) == 0 {
		return languages, errors.New("the files hold no translated text")
	}
	found := consistency.DetectLanguages(documents)
	from, to := cmp.Or(f.from, found.From), cmp.Or(f.to, found.To)
	if from == "" || to == "" {
		return languages, usageError("the text does not show its languages: give --from and --to")
	}
	pair, err := catalog.NewPair(from, to)
	return consistency.Languages(pair), err
}

// kinds returns what is asked for and can be checked, and says what cannot.
func (f *consistencyFlags) kinds(ctx context.Context, languages consistency.Languages) ([]consistency.Kind, error) {
	all := []consistency.Kind{consistency.Name, consistency.Term, consistency.Address}
	for _, kind := range f.only {
		if !slices.Contains(all, consistency.Kind(kind)) {
			return nil, usageError("--only takes name, term or address, not %q", kind)
		}
	}
	var kinds []consistency.Kind
	for _, kind := range all {
		switch {
		case len(f.only) > 0 && !slices.Contains(f.only, string(kind)):
		case slices.Contains(languages.Kinds(), kind):
			kinds = append(kinds, kind)
		default:
			zerolog.Ctx(ctx).Warn().Msgf("there is no %s check from %s to %s", kind, languages.From, languages.To)
		}
	}
	return kinds, nil
}
