package docmt

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"docmt/context/system"
	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/sentence"
)

const (
	// A chunk goes to the system in one call. It is large, because the system makes its batches
	// of sentences of like length.
	chunkSentences = 2048
	chunkBytes     = 4 << 20
	// A chunk of live input is sent unfilled after a pause, or when a trickle has kept it too long.
	chunkPause   = 20 * time.Millisecond
	chunkMaxWait = time.Second
)

// unit is a block on its way from the reader to the writer, or else the end of a job.
type unit struct {
	format.Block
	job       *Job
	sentences []corpus.Span
	// prefixes is empty, or holds one for each sentence.
	prefixes     []string
	translations []system.Translation

	endsJob bool
	err     error
}

func (u *unit) source(i int) string { return u.Text[u.sentences[i].Start:u.sentences[i].End] }

// readError is the failure of one job's input, which leaves the other jobs sound.
type readError struct{ error }

func (e readError) Unwrap() error { return e.error }

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

func (t *Translator) readJobs(ctx context.Context, jobs []Job, options TextOptions, units chan<- *unit) {
	defer close(units)
	for i := range jobs {
		end := &unit{job: &jobs[i], endsJob: true}
		if err := t.readJob(ctx, end.job, options, units); err != nil {
			end.err = readError{err}
		}
		if ctx.Err() != nil || !send(ctx, units, end) {
			return
		}
	}
}

func (t *Translator) readJob(ctx context.Context, job *Job, options TextOptions, units chan<- *unit) error {
	read := job.Format
	if read == nil {
		read = options.Format
	}
	if read == nil {
		read = format.Text
	}
	bytes, err := job.Open()
	if err != nil {
		return err
	}
	defer bytes.Close()
	lines := 0
	for block, err := range read(format.Input{
		Bytes: bytes, Name: job.Name, Live: job.Live,
		Encoding: options.Encoding, DocumentIDs: options.DocumentIDs, Language: t.options.From,
	}) {
		if err != nil {
			return err
		}
		u := &unit{Block: block, job: job, sentences: t.split(block.Text)}
		if lines = block.Line; lines <= len(options.Prefixes) {
			u.prefixes = t.sharePrefix(options.Prefixes[lines-1], len(u.sentences))
		}
		if !send(ctx, units, u) {
			return ctx.Err()
		}
	}
	if spare := options.Prefixes[min(lines, len(options.Prefixes)):]; !corpus.IsBlank(strings.Join(spare, "")) {
		return fmt.Errorf("%s: has %d lines, but there are %d prefixes", job.Name, lines, len(options.Prefixes))
	}
	return nil
}

func (t *Translator) split(text string) []corpus.Span {
	switch {
	case text == "":
		return nil
	case t.options.Raw:
		return []corpus.Span{{End: len(text)}}
	default:
		return sentence.Split(text, t.options.From)
	}
}

// sharePrefix gives each of a block's sentences one sentence of prefix, and the last the rest.
func (t *Translator) sharePrefix(prefix string, sentences int) []string {
	prefixes := make([]string, sentences)
	for i, span := range sentence.Split(prefix, t.options.To) {
		if i == sentences-1 {
			prefixes[i] = strings.TrimSpace(prefix[span.Start:])
		} else if i < sentences {
			prefixes[i] = prefix[span.Start:span.End]
		}
	}
	return prefixes
}

// chunk is the units that have been read and not yet taken for translation.
type chunk struct {
	units            []*unit
	sentences, bytes int
	started          time.Time
}

func (c *chunk) add(u *unit) {
	if len(c.units) == 0 {
		c.started = time.Now()
	}
	if u.err != nil { // the job has failed, so spare the work
		c.units = slices.DeleteFunc(c.units, func(other *unit) bool { return other.job == u.job })
	}
	c.units = append(c.units, u)
	c.sentences += len(u.sentences)
	c.bytes += len(u.Text)
}

// isFull counts units too, for the sake of a long run of blank lines.
func (c *chunk) isFull() bool {
	return c.sentences >= chunkSentences || c.bytes >= chunkBytes || len(c.units) >= 4*chunkSentences
}

// gather groups units into chunks. A chunk keeps growing while the one before it is translated.
// Only live input is ever cut by the clock, so a file is always cut at the same places.
func gather(ctx context.Context, units <-chan *unit, chunks chan<- []*unit) {
	defer close(chunks)
	var next chunk
	var due bool
	var pause <-chan time.Time
	for units != nil || len(next.units) > 0 {
		in, out := units, chunks
		if next.isFull() {
			in = nil
		} else if !due && units != nil {
			out = nil
		}
		select {
		case u, open := <-in:
			if !open {
				units = nil
				continue
			}
			if next.add(u); u.job.Live {
				due, pause = time.Since(next.started) > chunkMaxWait, time.After(chunkPause)
			}
		case <-pause:
			due = true
		case out <- next.units:
			next, due, pause = chunk{}, false, nil
		case <-ctx.Done():
			return
		}
	}
}
