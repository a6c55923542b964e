// Package clean drops the sentences of a corpus that would teach a model the wrong thing.
package clean

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/corpus/internal/letters"
)

// DefaultMaxRatio suits any pair of languages, since lengths are counted alike in all scripts.
const DefaultMaxRatio = 2

// ratioSlack is in letters. It lets "OK." be "Einverstanden."
const ratioSlack = 15

// Options says what is dropped.
type Options struct {
	// MaxRatio is how many times as long as the other one side of a pair may be.
	MaxRatio float64
	// Keep lists the faults that are no reason to drop a sentence.
	Keep []Fault
	// Dropped, if set, is told of each sentence that is dropped. target is empty in monolingual text.
	Dropped func(fault Fault, source, target string) error
}

// Fault is a reason to drop a sentence.
type Fault string

// The faults. A sentence counts under the first that it has.
const (
	Incomplete   Fault = "incomplete"
	LengthRatio  Fault = "ratio"
	Untranslated Fault = "untranslated"
	Duplicate    Fault = "duplicate"
)

// Validate reports options that make no sense.
func (o Options) Validate() error {
	if !(o.MaxRatio >= 1) {
		return errors.New("--max-ratio must be at least 1")
	}
	for _, fault := range o.Keep {
		if !slices.Contains([]Fault{LengthRatio, Untranslated, Duplicate}, fault) {
			return fmt.Errorf("unknown --keep %q: use %s, %s or %s", fault, LengthRatio, Untranslated, Duplicate)
		}
	}
	return nil
}

// Report counts the sentences of one corpus.
type Report struct {
	Corpus    string        `json:"corpus"`
	Sentences int           `json:"sentences"`
	Kept      int           `json:"kept"`
	Dropped   map[Fault]int `json:"dropped"`
}

// Corpora passes what is worth keeping to add, in order, and breaks a document wherever it drops a
// sentence. Its memory grows only by a hash for each distinct sentence.
func Corpora(ctx context.Context, corpora []*dataset.Corpus, options Options, add func(corpus.Document) error) ([]Report, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	c := cleaner{Options: options, seen: map[uint64]struct{}{}, add: add}
	reports := make([]Report, len(corpora))
	for i, text := range corpora {
		reports[i] = Report{Corpus: text.Name, Dropped: map[Fault]int{Incomplete: 0, LengthRatio: 0, Untranslated: 0, Duplicate: 0}}
		_, err := dataset.Map(ctx, text.WithIncomplete(), options.inspect, func(batch []inspected) error {
			for _, d := range batch {
				if err := c.pass(d, &reports[i]); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// inspected is a document with what can be told of each sentence by itself.
type inspected struct {
	corpus.Document
	findings []finding
}

type finding struct {
	hash  uint64
	fault Fault
	short bool
	// excused is for a fault that good documents have too: "Yes." again, or a name as its own translation.
	excused bool
}

func (f finding) sound() bool { return f.fault == "" }

func (o Options) checks(fault Fault) bool { return !slices.Contains(o.Keep, fault) }

func (o Options) inspect(documents []corpus.Document) []inspected {
	batch := make([]inspected, len(documents))
	var texts [2]letters.Text
	for n, d := range documents {
		batch[n] = inspected{d, make([]finding, len(d.Source))}
		sides := d.Sides()
		for i := range d.Source {
			f := &batch[n].findings[i]
			for s, lines := range sides {
				texts[s].Reset()
				texts[s].Append(lines[i])
				f.hash = 31*f.hash + xxhash.Sum64String(lines[i])
			}
			f.short = len(texts[0].Letters) < letters.Distinctive
			if d.Target != nil {
				f.fault, f.excused = o.compare(d.Source[i], d.Target[i], texts)
			}
		}
	}
	return batch
}

func (o Options) compare(source, target string, texts [2]letters.Text) (fault Fault, excused bool) {
	a, b := len(texts[0].Letters), len(texts[1].Letters)
	switch {
	case source == "" || target == "":
		return Incomplete, false
	case o.checks(LengthRatio) && float64(max(a, b)) > o.MaxRatio*float64(min(a, b))+ratioSlack:
		return LengthRatio, false
	case o.checks(Untranslated) && bytes.Equal(texts[0].Letters, texts[1].Letters):
		return Untranslated, len(texts[0].Starts) <= 1
	}
	return "", false
}

type cleaner struct {
	Options
	seen map[uint64]struct{}
	add  func(corpus.Document) error
}

func (c *cleaner) pass(d inspected, report *Report) error {
	if c.checks(Duplicate) {
		c.markDuplicates(d.findings)
	}
	pardon(d.findings)
	report.Sentences += len(d.Source)
	for i, f := range d.findings {
		if f.sound() {
			report.Kept++
			continue
		}
		report.Dropped[f.fault]++
		if err := c.tell(f.fault, d.Document, i); err != nil {
			return err
		}
	}
	for _, run := range d.Runs(func(i int) bool { return d.findings[i].sound() }) {
		if err := c.add(run); err != nil {
			return err
		}
	}
	return nil
}

func (c *cleaner) markDuplicates(findings []finding) {
	for i, f := range findings {
		if f.sound() {
			distinct := len(c.seen)
			if c.seen[f.hash] = struct{}{}; len(c.seen) == distinct {
				findings[i].fault, findings[i].excused = Duplicate, f.short
			}
		}
	}
}

// pardon keeps the excused sentences that adjoin sound ones, so that they do not break a dialogue.
func pardon(findings []finding) {
	for _, order := range []iter.Seq2[int, finding]{slices.All(findings), slices.Backward(findings)} {
		besideSound := false
		for i, f := range order {
			if f.excused && besideSound {
				findings[i].fault = ""
			}
			besideSound = findings[i].sound()
		}
	}
}

func (c *cleaner) tell(fault Fault, d corpus.Document, i int) error {
	switch {
	case c.Dropped == nil:
		return nil
	case d.Target == nil:
		return c.Dropped(fault, d.Source[i], "")
	}
	return c.Dropped(fault, d.Source[i], d.Target[i])
}
