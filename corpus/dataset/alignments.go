package dataset

import (
	"fmt"
	"strconv"
	"strings"

	"docmt/corpus"
)

// attachAlignments gives a file of word alignments to the only part.
func attachAlignments(parts []part, path string) error {
	if path == "" {
		return nil
	}
	if len(parts) != 1 {
		return fmt.Errorf("%s: word alignments belong to one text, and there are %d: list each with its own in a recipe file", path, len(parts))
	}
	parts[0].alignmentPath = path
	return nil
}

// joinAlignments gives each row the links on the same line of the file of alignments.
func (p part) joinAlignments(text rows) rows {
	return func(emit func(row) error) error {
		alignments := input{path: p.alignmentPath, format: Lines}.rows(Options{})
		return inStep([2]string{p.main.path, p.alignmentPath}, text, alignments, func(r, line row) (err error) {
			words := func(s side) int { return len(strings.Fields(r.text[s])) }
			if r.links, err = parsePharaoh(line.text[0], words(sourceSide), words(targetSide)); err != nil {
				return lineError(p.alignmentPath, line.line, "%v (line %d of %s)", err, r.line, p.main.path)
			}
			return emit(r)
		})
	}
}

// parsePharaoh reads links such as "0-0 1-2", between texts of so many words.
func parsePharaoh(line string, sourceWords, targetWords int) ([]corpus.Link, error) {
	var links []corpus.Link
	for field := range strings.FieldsSeq(line) {
		from, to, _ := strings.Cut(field, "-")
		source, sourceErr := strconv.ParseUint(from, 10, 31)
		target, targetErr := strconv.ParseUint(to, 10, 31)
		link := corpus.Link{Source: int32(source), Target: int32(target)}
		switch {
		case sourceErr != nil || targetErr != nil:
			return nil, fmt.Errorf("%.20q is not a link such as 0-2", field)
		case int(source) >= sourceWords || int(target) >= targetWords:
			return nil, fmt.Errorf("the link %s, counted from 0, is outside a pair of %d and %d words between spaces", field, sourceWords, targetWords)
		}
		links = append(links, link)
	}
	return links, nil
}
