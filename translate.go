package docmt

import (
	"context"
	"errors"
	"io"
	"strings"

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
	// Progress, if set, is told how many more sentences are done.
	Progress func(sentences int)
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
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	read, chunks := make(chan *unit), make(chan []*unit)
	go t.readJobs(ctx, jobs, options, read)
	go gather(ctx, read, chunks)

	p := pipeline{translator: t, options: options, chunks: chunks}
	var failures []error
	for _, job := range jobs {
		err := job.Write(func(w io.Writer) error { return p.writeJob(ctx, w) })
		failures = append(failures, err)
		if err != nil && !errors.As(err, new(readError)) {
			break
		}
	}
	return errors.Join(failures...)
}
