package corpus

import (
	"fmt"
	"strings"
)

// Document is a run of sentences that belong together.
type Document struct {
	// ID names the document within its corpus. It may be empty.
	ID     string
	Source []string
	// Target holds one translation for each Source sentence. It is nil for monolingual text.
	Target []string
	// Alignments, unless it is nil, holds the links between the words of each pair.
	Alignments [][]Link
}

// Link joins a word or token of a source to one of its translation, by their numbers from 0.
type Link struct {
	Source, Target int32
}

// Span is the lines or bytes from Start up to, but not including, End, counted from 0.
type Span struct {
	Start, End int
}

// ReadDocumentIDs reads a file that names the document of each line of a text. The whole line
// is the id, so both NTREX's "id" and WMT's "domain<tab>id" will do. Blank rows at the end are dropped.
func ReadDocumentIDs(path, encodingName string) ([]string, error) {
	ids, err := ReadLines(path, encodingName)
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		ids[i] = strings.TrimSpace(id)
	}
	for len(ids) > 0 && ids[len(ids)-1] == "" {
		ids = ids[:len(ids)-1]
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("%s: holds no document ids", path)
	}
	return ids, nil
}

// SpansByID returns the documents of a text as the runs of equal ids.
func SpansByID(ids []string) []Span {
	var spans []Span
	for i, id := range ids {
		if i == 0 || id != ids[i-1] {
			spans = append(spans, Span{Start: i})
		}
		spans[len(spans)-1].End = i + 1
	}
	return spans
}

// SpansByBlankLines returns the documents of a text as the runs of lines that are not blank.
func SpansByBlankLines(lines []string) []Span {
	var spans []Span
	for i, line := range lines {
		if IsBlank(line) {
			continue
		}
		if i == 0 || IsBlank(lines[i-1]) {
			spans = append(spans, Span{Start: i})
		}
		spans[len(spans)-1].End = i + 1
	}
	return spans
}

// Runs returns the runs of sentences that keep accepts, each as a document, so that no sentence
// gets a context that it did not have. It calls keep once for each sentence, in order.
func (d Document) Runs(keep func(i int) bool) []Document {
	var runs []Document
	start := 0
	for i := 0; i <= len(d.Source); i++ {
		if i < len(d.Source) && keep(i) {
			continue
		}
		if start < i {
			run := Document{ID: d.ID, Source: d.Source[start:i:i]}
			if d.Target != nil {
				run.Target = d.Target[start:i:i]
			}
			if d.Alignments != nil {
				run.Alignments = d.Alignments[start:i:i]
			}
			runs = append(runs, run)
		}
		start = i + 1
	}
	return runs
}

// Sides returns Source, and Target if there is one.
func (d Document) Sides() [][]string {
	if d.Target == nil {
		return [][]string{d.Source}
	}
	return [][]string{d.Source, d.Target}
}
