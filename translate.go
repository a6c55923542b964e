package docmt

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"docmt/context/system"
	"docmt/corpus/format"
)

// TextOptions say how to read and translate text. The zero value is right for plain text.
type TextOptions struct {
	// Format is how the text is laid out. The default is format.Text.
	Format format.Format
	// Encoding is that of text with no byte order mark. The default is UTF-8, which output always is.
	Encoding string
	// DocumentIDs, for format.Lines, name the document of each line.
	DocumentIDs []string
	// Prefixes, for format.Lines, hold the words that each line's translation must start with.
	Prefixes []string
	// Search says how to look for translations. With NBest set, the output is not a document but
	// a list, each row a line number, a score and a translation, with tabs between them.
	Search system.Search
	// Alignments, for format.Lines, gets a line for each line, which links its words to those of its
	// translation as align.Pharaoh does.
	Alignments io.Writer
	// Overwrite translates again what an XLIFF or PO file already has a translation for.
	Overwrite bool
	// Revise takes the translations in such a file as its text, for a system of one language.
	Revise bool

	// The functions below are optional. Each is called by one goroutine at a time.

	// Progress is told how many more sentences are done.
	Progress func(sentences int)
	// Notes is told what the user should check. Without it, that is logged as warnings.
	Notes func(format.Note)
	// Translated is shown each block that was translated, in order, before it is written.
	Translated func(TranslatedBlock)
}

// TranslatedBlock is a paragraph, a heading or a line, as plain sentences with their translations.
type TranslatedBlock struct {
	Job *Job
	// Line is the line on which the block starts, from 1.
	Line int
	// Pairs holds each sentence with its best translation, and Translations all its hypotheses.
	Pairs        []system.Pair
	Translations []system.Translation
}

// Job is one document to translate.
type Job struct {
	// Name stands for the document in errors.
	Name string
	// Format, if set, replaces that of the TextOptions.
	Format format.Format
	// Open is called on another goroutine, which may still be in a Read when an error is returned.
	Open func() (io.ReadCloser, error)
	// Live says that the input may pause, like a terminal or a pipe. What came before a pause is
	// then translated and written without waiting for more.
	Live bool
	// Write calls fill once, with the writer for the translation, and returns fill's error.
	Write func(fill func(io.Writer) error) error
}

// TranslateString translates plain text and keeps its layout.
func (t *Translator) TranslateString(ctx context.Context, text string) (string, error) {
	var out strings.Builder
	if err := t.TranslateAll(ctx, []Job{streamJob(&out, strings.NewReader(text))}, TextOptions{}); err != nil {
		return "", err
	}
	return out.String(), nil
}

// TranslateStream translates src to dst in bounded memory, and answers whenever src pauses.
func (t *Translator) TranslateStream(ctx context.Context, dst io.Writer, src io.Reader, options TextOptions) error {
	job := streamJob(dst, src)
	job.Live = true
	return t.TranslateAll(ctx, []Job{job}, options)
}

func streamJob(dst io.Writer, src io.Reader) Job {
	return Job{
		Name:  "input",
		Open:  func() (io.ReadCloser, error) { return io.NopCloser(src), nil },
		Write: func(fill func(io.Writer) error) error { return fill(dst) },
	}
}

// TranslateAll translates documents in order, and batches small ones together. No context passes
// from one job to another. A job that cannot be read fails alone; any other error stops the work.
// The errors are returned together.
func (t *Translator) TranslateAll(ctx context.Context, jobs []Job, options TextOptions) error {
	pipeline := Pipeline{System: t, From: t.options.From, To: t.options.To, Raw: t.options.Raw}
	if t.options.Device == deviceCUDA {
		pipeline.ChunkSentences = gpuChunkSentences
	}
	return pipeline.TranslateAll(ctx, jobs, options)
}

// Pipeline takes documents through any system: it cuts their blocks into sentences, and puts their
// markup back on what the system writes.
type Pipeline struct {
	// System places markup too, if it is a system.Aligner. Otherwise markup follows identical words
	// and position. It sees code and placeholders as {1}, {2} and so on, and should copy them.
	System system.System
	// From and To are the languages that it reads and writes.
	From, To string
	// Raw gives it each block whole.
	Raw bool
	// ChunkSentences is about how many sentences it gets in one call. The default suits a CPU.
	ChunkSentences int
}

// TranslateAll does what Translator.TranslateAll does.
func (p Pipeline) TranslateAll(ctx context.Context, jobs []Job, options TextOptions) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	options.Notes = takeNotes(ctx, options.Notes)
	read, chunks := make(chan *unit), make(chan []*unit)
	go p.readJobs(ctx, jobs, options, read)
	go gather(ctx, read, chunks, cmp.Or(p.ChunkSentences, chunkSentences))

	out := writer{Pipeline: p, options: options, chunks: chunks}
	var failures []error
	for _, job := range jobs {
		err := job.Write(func(w io.Writer) error { return out.writeJob(ctx, w) })
		failures = append(failures, err)
		if err != nil && !errors.As(err, new(readError)) {
			break
		}
	}
	return errors.Join(failures...)
}

// takeNotes lets the reader and the writer take turns at take.
func takeNotes(ctx context.Context, take func(format.Note)) func(format.Note) {
	if take == nil {
		take = func(note format.Note) { zerolog.Ctx(ctx).Warn().Msg(note.String()) }
	}
	var turn sync.Mutex
	return func(note format.Note) {
		turn.Lock()
		defer turn.Unlock()
		take(note)
	}
}
