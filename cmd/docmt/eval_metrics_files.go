package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/pflag"
	"golang.org/x/text/unicode/norm"

	"docmt/corpus"
	"docmt/corpus/dataset"
)

const standardInput = "-"

// metricsFiles names the files that are scored and scored against.
type metricsFiles struct {
	hypotheses, postEdits  []string
	references             trailingPaths
	source, docs, encoding string
}

func (f *metricsFiles) addFlags(flags *pflag.FlagSet) {
	f.references.add(flags, "ref", "a reference `file`; list or repeat for several")
	flags.StringArrayVar(&f.postEdits, "post-edit", nil, "a person's correction of a HYP, for HTER; one `file` for each, in their order")
	flags.StringVar(&f.source, "source", "", "the source `file`, to show in the report")
	flags.StringVar(&f.docs, "docs", "", "a `file` with a document id for each line")
	flags.StringVar(&f.encoding, "encoding", "", "`encoding` of files that are not UTF-8 and have no byte order mark")
}

func (f *metricsFiles) takeArguments(ctx context.Context, args []string) {
	if f.hypotheses = f.references.take(args); len(f.hypotheses) < len(args) {
		zerolog.Ctx(ctx).Info().Msgf("references: %s", strings.Join(f.references.paths, ", "))
	}
	if len(args) == 0 {
		f.hypotheses = []string{standardInput}
	}
}

func (f *metricsFiles) all() []string {
	return slices.Concat(f.hypotheses, f.references.paths, f.postEdits, []string{f.source, f.docs})
}

func (f *metricsFiles) read(ctx context.Context, stdin io.Reader) (metricsInput, error) {
	if slices.Equal(f.hypotheses, []string{standardInput}) && len(f.references.paths)+len(f.postEdits) == 0 {
		return metricsInput{}, usageError("give the translations and their references: HYP... --ref REF...")
	}
	files := textFiles{stdin: stdin, encoding: f.encoding, read: map[string][]dataset.Text{}}
	texts := metricsTexts{
		hypotheses: files.texts(f.hypotheses, dataset.Hypothesis),
		references: files.texts(f.references.paths, dataset.Reference),
		postEdits:  files.texts(f.postEdits, dataset.Reference),
	}
	if len(f.references.paths) == 0 {
		texts.references = files.marked(f.hypotheses, dataset.Reference)
	}
	if f.source != "" {
		texts.source = files.texts([]string{f.source}, dataset.Source)
	} else {
		texts.source = files.marked(slices.Concat(f.references.paths, f.hypotheses), dataset.Source)
	}
	if f.docs != "" && files.err == nil {
		texts.docs = &dataset.Text{Path: f.docs}
		texts.docs.Segments, files.err = corpus.ReadDocumentIDs(f.docs, f.encoding)
	}
	switch {
	case files.err != nil:
		return metricsInput{}, files.err
	case len(texts.references)+len(texts.postEdits) == 0:
		return metricsInput{}, usageError("give the references with --ref")
	case len(texts.postEdits) > 0 && len(texts.postEdits) != len(texts.hypotheses):
		return metricsInput{}, usageError("give one --post-edit for each of the %d systems, not %d", len(texts.hypotheses), len(texts.postEdits))
	}
	warnOfMixedAccents(ctx, slices.Concat(texts.hypotheses, texts.references, texts.postEdits))
	return texts.align()
}

// warnOfMixedAccents names a cause of low scores that no editor shows. The text
// is not normalised, because the scores would then differ from sacreBLEU's.
func warnOfMixedAccents(ctx context.Context, texts []dataset.Text) {
	const sample = 100 // segments
	composed := func(text dataset.Text) bool {
		return norm.NFC.IsNormalString(strings.Join(text.Segments[:min(sample, len(text.Segments))], " "))
	}
	if other := slices.IndexFunc(texts, composed); other >= 0 {
		for _, text := range slices.DeleteFunc(slices.Clone(texts), composed) {
			zerolog.Ctx(ctx).Warn().Msgf("%s is not in Unicode's composed form (NFC) but %s is: accented letters that look the same will not match",
				text.Path, texts[other].Path)
		}
	}
}

// textFiles reads each file once, however many roles it plays, and keeps the first error.
type textFiles struct {
	stdin    io.Reader
	encoding string
	read     map[string][]dataset.Text
	err      error
}

// texts returns what files hold for a role. A file of one text plays any role,
// so that one reference can be scored against another.
func (t *textFiles) texts(paths []string, role dataset.Role) []dataset.Text {
	var found []dataset.Text
	for _, path := range paths {
		texts := t.file(path)
		if len(texts) != 1 {
			texts = dataset.WithRole(texts, role)
		}
		if len(texts) == 0 && t.err == nil {
			t.err = fmt.Errorf("%s holds no %s", path, role)
		}
		found = append(found, texts...)
	}
	return found
}

// marked returns the texts of a role from the first file that holds them beside other texts.
func (t *textFiles) marked(paths []string, role dataset.Role) []dataset.Text {
	for _, path := range paths {
		all := t.file(path)
		if texts := dataset.WithRole(all, role); len(texts) > 0 && len(texts) < len(all) {
			return texts
		}
	}
	return nil
}

func (t *textFiles) file(path string) []dataset.Text {
	if _, done := t.read[path]; !done && t.err == nil {
		if path == standardInput {
			t.read[path], t.err = t.readStdin()
		} else {
			t.read[path], t.err = dataset.ReadTexts(path, t.encoding)
		}
	}
	return t.read[path]
}

func (t *textFiles) readStdin() ([]dataset.Text, error) {
	text := dataset.Text{Path: "stdin"}
	decoded, err := corpus.DecodeText(t.stdin, text.Path, t.encoding)
	if err != nil {
		return nil, err
	}
	lines := corpus.NewLineScanner(decoded, text.Path)
	for lines.Scan() {
		text.Segments = append(text.Segments, lines.Text())
	}
	return []dataset.Text{text}, lines.Err()
}
