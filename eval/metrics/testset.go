package metrics

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"docmt/corpus"
)

// TestSet is what systems' outputs are measured against.
type TestSet struct {
	// References holds whole translations of the test set: References[r][i] is translator r's segment i.
	References [][]string
	// Partial means that a reference is blank where its translator left a segment
	// to the others. Without it, a blank is a translation like any other.
	Partial bool
	// DocumentIDs names the document of each segment. Only per-document metrics need it.
	DocumentIDs []string
	// Source is the text that was translated. Only reports show it.
	Source []string
}

// Output is one system's translation of a test set.
type Output struct {
	Name     string
	Segments []string
	// PostEdits holds a person's correction of each segment. Only HTER needs it.
	PostEdits []string
}

// The errors for a metric that lacks its input.
var (
	ErrNoReferences = errors.New("needs references")
	ErrNoPostEdits  = errors.New("needs post-edits")
	ErrNoDocuments  = errors.New("needs to know the documents")
)

// Supports returns nil if there is all that a metric needs to score an output.
func (t TestSet) Supports(m Metric, output Output) error {
	var lack error
	switch info := m.Info(); {
	case info.PostEdits && output.PostEdits == nil:
		lack = ErrNoPostEdits
	case !info.PostEdits && len(t.References) == 0:
		lack = ErrNoReferences
	case info.PerDocument && t.DocumentIDs == nil:
		lack = ErrNoDocuments
	default:
		return nil
	}
	return fmt.Errorf("%s %w", m.Info().Name, lack)
}

func (t TestSet) checkLengths(output, first Output) error {
	if len(output.Segments) == 0 {
		return fmt.Errorf("%s: no segments to score", output.Name)
	}
	type part struct {
		name     string
		segments []string
		optional bool
	}
	parts := []part{
		{"first output", first.Segments, false},
		{"post-edits", output.PostEdits, true},
		{"document ids", t.DocumentIDs, true},
		{"source", t.Source, true},
	}
	for i, reference := range t.References {
		parts = append(parts, part{"reference translation " + strconv.Itoa(i+1), reference, false})
	}
	for _, p := range parts {
		if len(p.segments) != len(output.Segments) && (p.segments != nil || !p.optional) {
			return fmt.Errorf("%d segments in %s, but %d in the %s", len(output.Segments), output.Name, len(p.segments), p.name)
		}
	}
	return nil
}

// ReferencesOf returns the references of segment i.
func (t TestSet) ReferencesOf(i int) []string {
	return t.referencesOf(corpus.Span{Start: i, End: i + 1})
}

func (t TestSet) referencesOf(span corpus.Span) []string {
	references := make([]string, len(t.References))
	for r, reference := range t.References {
		references[r] = join(reference, span)
	}
	if t.Partial && !isBlank(strings.Join(references, "")) {
		return slices.DeleteFunc(references, isBlank)
	}
	return references
}

// segments pairs an output with the references, a sentence or a document at a time.
func (t TestSet) segments(output Output, perDocument bool) []Segment {
	var spans []corpus.Span
	if perDocument {
		spans = corpus.SpansByID(t.DocumentIDs)
	} else {
		spans = make([]corpus.Span, len(output.Segments))
		for i := range spans {
			spans[i] = corpus.Span{Start: i, End: i + 1}
		}
	}
	segments := make([]Segment, len(spans))
	for i, span := range spans {
		segments[i] = Segment{Hypothesis: join(output.Segments, span), References: t.referencesOf(span)}
		if output.PostEdits != nil {
			segments[i].PostEdit = join(output.PostEdits, span)
		}
	}
	return segments
}

func join(segments []string, span corpus.Span) string {
	return strings.Join(segments[span.Start:span.End], " ")
}

// referenceCount is the signature's nrefs.
func (t TestSet) referenceCount(info Info) string {
	switch {
	case info.PostEdits:
		return "1"
	case t.Partial:
		return "var"
	default:
		return strconv.Itoa(len(t.References))
	}
}
