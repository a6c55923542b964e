package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"docmt/corpus"
	"docmt/corpus/dataset"
	"docmt/eval/metrics"
)

// metricsTexts are the texts of an evaluation as their files hold them.
type metricsTexts struct {
	hypotheses, references, postEdits, source []dataset.Text
	docs                                      *dataset.Text
}

// metricsInput is the same texts, with segment i of each belonging together.
type metricsInput struct {
	set      metrics.TestSet
	outputs  []metrics.Output
	language string // as the markup gives it
}

// align puts every text in the order of the first reference.
func (t metricsTexts) align() (metricsInput, error) {
	scored := slices.Concat(t.references, t.postEdits, t.hypotheses)
	a := newAligner(scored)
	if len(a.anchor.Segments) == 0 {
		return metricsInput{}, fmt.Errorf("%s has no text", a.anchor.Path)
	}
	input := metricsInput{language: a.anchor.Language}
	for _, reference := range t.references {
		segments := a.segments(reference)
		input.set.References = append(input.set.References, segments)
		if reference.DocumentIDs != nil && len(t.references) > 1 && slices.Contains(segments, "") {
			input.set.Partial = true
		}
	}
	for i, name := range outputNames(t.hypotheses) {
		output := metrics.Output{Name: name, Segments: a.segments(t.hypotheses[i])}
		if len(t.postEdits) > 0 {
			output.PostEdits = a.segments(t.postEdits[i])
		}
		input.outputs = append(input.outputs, output)
	}
	if len(t.source) > 0 {
		input.set.Source = a.segments(t.source[0])
	}
	if t.docs != nil {
		input.set.DocumentIDs = a.segments(*t.docs)
	} else if input.set.DocumentIDs = a.anchor.DocumentIDs; a.anchor.DocumentIDs == nil && a.err == nil {
		input.set.DocumentIDs = documentsByBlankLines(input.set.References)
	}
	return input, a.err
}

// aligner lines texts up with an anchor, and keeps the first error.
type aligner struct {
	anchor dataset.Text
	err    error
}

// newAligner anchors on the first text, less the last rows if all texts leave them blank.
func newAligner(texts []dataset.Text) *aligner {
	length := 0
	for _, text := range texts {
		length = max(length, len(withoutBlankEnd(text, 0).Segments))
	}
	return &aligner{anchor: withoutBlankEnd(texts[0], length)}
}

func (a *aligner) segments(text dataset.Text) []string {
	segments, err := withoutBlankEnd(text, len(a.anchor.Segments)).AlignTo(a.anchor)
	a.err = cmp.Or(a.err, err)
	return segments
}

// withoutBlankEnd drops blank rows from the end of plain lines, but keeps at least keep lines.
func withoutBlankEnd(text dataset.Text, keep int) dataset.Text {
	if text.DocumentIDs == nil {
		text.Segments = corpus.TrimBlankEnd(text.Segments, keep)
	}
	return text
}

// documentsByBlankLines numbers the documents between lines that all references leave blank.
// It returns nil if there is only one.
func documentsByBlankLines(references [][]string) []string {
	if len(references) == 0 {
		return nil
	}
	ids, documents, afterBlank := make([]string, len(references[0])), 0, true
	for i := range ids {
		blank := !slices.ContainsFunc(references, func(lines []string) bool { return !corpus.IsBlank(lines[i]) })
		if afterBlank && !blank {
			documents++
		}
		ids[i], afterBlank = strconv.Itoa(max(documents, 1)), blank
	}
	if documents < 2 {
		return nil
	}
	return ids
}

// outputNames calls systems after their files, or as the markup does where a file holds several.
func outputNames(hypotheses []dataset.Text) []string {
	var paths []string
	inFile := map[string]int{}
	for _, text := range hypotheses {
		if inFile[text.Path]++; inFile[text.Path] == 1 {
			paths = append(paths, text.Path)
		}
	}
	files, names := shortNames(paths), make([]string, len(hypotheses))
	for i, text := range hypotheses {
		names[i] = files[slices.Index(paths, text.Path)]
		if inFile[text.Path] > 1 {
			names[i] = cmp.Or(text.Name, names[i])
		}
	}
	return names
}
