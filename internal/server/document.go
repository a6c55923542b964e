package server

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"path"
	"runtime/debug"
	"slices"
	"strings"

	"docmt"
	"docmt/corpus/format"
	"docmt/corpus/format/formats"
	"docmt/internal/langid"
)

// document is a text or a file that a client sent.
type document struct {
	name     string
	bytes    []byte
	encoding string
	format   format.Format
}

// textDocuments makes a document of each text.
func (r *request) textDocuments() ([]document, error) {
	if r.Q.isEmpty() {
		return nil, missing("q")
	}
	read, err := formats.ByName(cmp.Or(r.Format, "text"))
	if err != nil {
		return nil, badRequest("%.20s format is not supported: choose from %s", r.Format, strings.Join(formats.Names(), ", "))
	}
	documents := make([]document, len(r.Q.texts))
	for i, text := range r.Q.texts {
		documents[i] = document{name: "q", bytes: []byte(text), format: read}
		if r.Q.isList {
			documents[i].name = fmt.Sprintf("q[%d]", i)
		}
	}
	return documents, nil
}

// fileDocuments holds the upload alone, in the format that its name stands for.
func (r *request) fileDocuments() ([]document, error) {
	if r.file == nil {
		return nil, missing("file")
	}
	for _, kind := range formats.All() {
		if slices.Contains(kind.Extensions, strings.ToLower(path.Ext(r.file.name))) {
			r.file.format = kind.Read
			return []document{*r.file}, nil
		}
	}
	return nil, badRequest("Invalid request: file format not supported: %s is none of %s", r.file.name, strings.Join(fileExtensions(), ", "))
}

func fileExtensions() []string {
	var extensions []string
	for _, kind := range formats.All() {
		extensions = append(extensions, kind.Extensions...)
	}
	return extensions
}

var flagsAsParameters = strings.NewReplacer("unknown --encoding", "unknown encoding", "--encoding", "the encoding parameter")

// read is the document's format, with its errors laid at the client's door.
func (d document) read(in format.Input) iter.Seq2[format.Block, error] {
	in.Encoding = d.encoding
	return func(yield func(format.Block, error) bool) {
		for block, err := range d.format(in) {
			if err != nil {
				err = badRequest("%s", flagsAsParameters.Replace(err.Error()))
			}
			if !yield(block, err) {
				return
			}
		}
	}
}

// sampleText returns the start of the documents' text, without their markup. It leaves errors to
// the translation, which will meet them too.
func sampleText(documents []document) string {
	var sample strings.Builder
	for _, d := range documents {
		for block, err := range d.read(format.Input{Bytes: bytes.NewReader(d.bytes), Name: d.name}) {
			if err != nil || sample.Len() >= langid.SampleBytes {
				return sample.String()
			}
			sample.WriteString(block.Text + " ")
		}
	}
	return sample.String()
}

// translateAll returns each document's translation. With no system, they come back as they are.
func translateAll(ctx context.Context, pair Pair, documents []document, options docmt.TextOptions) (translations []string, err error) {
	defer func() { // net/http recovers only on the request's own goroutine
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v\n%s", cause, debug.Stack())
		}
	}()
	translations = make([]string, len(documents))
	jobs := make([]docmt.Job, len(documents))
	for i, d := range documents {
		if pair.System == nil {
			translations[i] = string(d.bytes)
		}
		jobs[i] = docmt.Job{
			Name: d.name, Format: d.read,
			Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(d.bytes)), nil },
			Write: func(fill func(io.Writer) error) error {
				var translation strings.Builder
				err := fill(&translation)
				translations[i] = translation.String()
				return err
			},
		}
	}
	if pair.System == nil {
		return translations, nil
	}
	pipeline := docmt.Pipeline{System: pair.System, From: pair.From, To: pair.To}
	return translations, pipeline.TranslateAll(ctx, jobs, options)
}
