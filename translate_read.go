package docmt

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"docmt/context/system"
	"docmt/corpus"
	"docmt/corpus/format"
	"docmt/corpus/format/segment"
	"docmt/corpus/sentence"
)

const (
	// A chunk goes to the system in one call. It is large, because the system makes its batches
	// of sentences of like length.
	chunkSentences    = 2048
	gpuChunkSentences = 16384
	chunkBytes        = 4 << 20
	// A chunk of live input is sent unfilled after a pause, or when a trickle has kept it too long.
	chunkPause   = 20 * time.Millisecond
	chunkMaxWait = time.Second
)

// unit is a block on its way from the reader to the writer, or else the end of a job.
type unit struct {
	format.Block
	job *Job
	// sentences is empty if the block has a translation of its own, which kept then holds.
	sentences *segment.Text
	kept      []system.Pair
	// prefixes is empty, or holds one for each sentence.
	prefixes []string

	translations []system.Translation
	// best holds the first hypothesis of each sentence, with the links that its markup needs.
	best []segment.Translation

	endsJob bool
	// jobBytes is the size of the job's input, all of which some formats hold until it is written.
	jobBytes int
	err      error
}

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

func (p Pipeline) readJobs(ctx context.Context, jobs []Job, options TextOptions, units chan<- *unit) {
	defer close(units)
	for i := range jobs {
		end := &unit{job: &jobs[i], sentences: &segment.Text{}, endsJob: true}
		if err := p.readJob(ctx, end, options, units); err != nil {
			end.err = readError{err}
		}
		if ctx.Err() != nil || !send(ctx, units, end) {
			return
		}
	}
}

func (p Pipeline) readJob(ctx context.Context, end *unit, options TextOptions, units chan<- *unit) (err error) {
	job := end.job
	defer func() { // no caller could recover on this goroutine, and a server would go down
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: a fault in docmt while reading: %v\n%s", job.Name, cause, debug.Stack())
		}
	}()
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
	counted, lines := &countingReader{Reader: bytes}, 0
	for block, err := range read(format.Input{
		Bytes: counted, Name: job.Name, Live: job.Live, Language: p.From, TargetLanguage: p.To,
		Encoding: options.Encoding, DocumentIDs: options.DocumentIDs, Overwrite: options.Overwrite, Revise: options.Revise, Notes: options.Notes,
	}) {
		if err != nil {
			return err
		}
		u := p.newUnit(block, job)
		if lines = block.Line; 0 < lines && lines <= len(options.Prefixes) {
			u.prefixes = p.sharePrefix(options.Prefixes[lines-1], u.sentences.Len())
		}
		if !send(ctx, units, u) {
			return ctx.Err()
		}
	}
	end.jobBytes = counted.bytes
	if spare := options.Prefixes[min(lines, len(options.Prefixes)):]; !corpus.IsBlank(strings.Join(spare, "")) {
		return fmt.Errorf("%s: has %d lines, but there are %d prefixes", job.Name, lines, len(options.Prefixes))
	}
	return nil
}

type countingReader struct {
	io.Reader
	bytes int
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += n
	return n, err
}

func (p Pipeline) newUnit(block format.Block, job *Job) *unit {
	u := &unit{Block: block, job: job}
	switch {
	case block.Translation != "":
		u.sentences, u.kept = &segment.Text{}, p.pairSentences(block.Text, block.Translation)
	case p.Raw:
		u.sentences = segment.Unsplit(block.Marked())
	default:
		u.sentences = segment.Split(block.Marked(), p.From)
	}
	return u
}

// pairSentences pairs a text with its translation sentence by sentence, or whole if their numbers differ.
func (p Pipeline) pairSentences(source, target string) []system.Pair {
	target = format.OneLine(target)
	sources, targets := sentence.Strings(source, p.From), sentence.Strings(target, p.To)
	if len(sources) != len(targets) {
		return []system.Pair{{Source: source, Target: target}}
	}
	pairs := make([]system.Pair, len(sources))
	for i := range pairs {
		pairs[i] = system.Pair{Source: sources[i], Target: targets[i]}
	}
	return pairs
}

// sharePrefix gives each of a block's sentences one sentence of prefix, and the last the rest.
func (p Pipeline) sharePrefix(prefix string, sentences int) []string {
	prefixes := make([]string, sentences)
	for i, span := range sentence.Split(prefix, p.To) {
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
	c.sentences += u.sentences.Len()
	c.bytes += len(u.Text) + u.jobBytes
}

// isFull counts units too, for the sake of a long run of blank lines.
func (c *chunk) isFull(sentences int) bool {
	return c.sentences >= sentences || c.bytes >= chunkBytes || len(c.units) >= 4*sentences
}

// gather groups units into chunks. A chunk keeps growing while the one before it is translated.
// Only live input is ever cut by the clock, so a file is always cut at the same places.
func gather(ctx context.Context, units <-chan *unit, chunks chan<- []*unit, sentences int) {
	defer close(chunks)
	var next chunk
	var due bool
	var pause <-chan time.Time
	for units != nil || len(next.units) > 0 {
		in, out := units, chunks
		if next.isFull(sentences) {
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
