package suite

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"docmt/context/system"
	"docmt/corpus"
)

// extractedFiles hold a suite as plain text: a line for each candidate, the true one first, and
// in the context files the same number of lines for each of those.
type extractedFiles struct {
	source, target               string
	sourceContext, targetContext string
}

// extractedText holds the lines of extractedFiles, each as a record of one candidate.
type extractedText struct {
	path  string
	lines []record
}

func (f extractedFiles) read(r *reader) (extractedText, error) {
	text, err := r.aligned(f.source, f.target)
	if err != nil {
		return extractedText{}, err
	}
	count := len(text[0])
	if count == 0 {
		return extractedText{}, fmt.Errorf("%s: %w", f.source, errNoItems)
	}
	sources, err := readContexts(r, f.sourceContext, count)
	if err != nil {
		return extractedText{}, err
	}
	targets, err := readContexts(r, f.targetContext, count)
	if err != nil {
		return extractedText{}, err
	}
	if len(sources) != len(targets) {
		return extractedText{}, fmt.Errorf("%s has %d lines, but %s has %d", f.sourceContext, len(sources), f.targetContext, len(targets))
	}
	lines, depth := make([]record, count), len(sources)/count
	for i := range lines {
		lines[i] = record{Source: text[0][i], Candidates: []string{text[1][i]}}
		for j := i * depth; j < (i+1)*depth; j++ {
			lines[i].Context = append(lines[i].Context, system.Pair{Source: sources[j], Target: targets[j]})
		}
	}
	return extractedText{path: f.target, lines: lines}, nil
}

// readContexts reads a file that has the same number of lines for each of count sentences.
func readContexts(r *reader, path string, count int) ([]string, error) {
	lines, err := r.lines(path)
	if err != nil {
		return nil, err
	}
	if lines = corpus.TrimBlankEnd(lines, len(lines)/count*count); len(lines)%count != 0 {
		return nil, fmt.Errorf("%s has %d lines, which is not the same number for each of %d sentences", path, len(lines), count)
	}
	return lines, nil
}

// addItems cuts the text into items. size says how many of the lines left make the next one.
func (t extractedText) addItems(s *Suite, size func(rest []record) int) error {
	for start := 0; start < len(t.lines); {
		end := start + size(t.lines[start:])
		r, err := t.merge(start, end)
		if err == nil {
			err = s.addContrast(r, 0, map[string]string{})
		}
		if err != nil {
			return atLine(t.path, start, err)
		}
		start = end
	}
	return nil
}

// merge makes one record of the lines from start up to end.
func (t extractedText) merge(start, end int) (record, error) {
	if end > len(t.lines) {
		return record{}, errors.New("the file ends in the middle of an item")
	}
	merged := record{Context: t.lines[start].Context, Source: t.lines[start].Source}
	for _, line := range t.lines[start:end] {
		if !sameInput(line, merged) {
			return record{}, errors.New("the lines of this item differ in their source or context")
		}
		merged.Candidates = append(merged.Candidates, line.Candidates...)
	}
	return merged, nil
}

func sameInput(a, b record) bool {
	same := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	return same(a.Source, b.Source) && slices.EqualFunc(a.Context, b.Context, func(a, b system.Pair) bool {
		return same(a.Source, b.Source) && same(a.Target, b.Target)
	})
}

func inPairs([]record) int { return 2 }
