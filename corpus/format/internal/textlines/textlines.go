// Package textlines cuts a document that is held whole into its lines.
package textlines

import (
	"fmt"
	"strings"

	"docmt/corpus"
)

// Max bounds the lines of a document, since each takes memory however short it is.
const Max = 2_000_000

// Line is a line with its line end, and its number from 1.
type Line struct {
	Number    int
	Text, End string
}

// IsBlank reports whether the line holds nothing but white space.
func (l Line) IsBlank() bool { return corpus.IsBlank(l.Text) }

// Split returns the lines of text.
func Split(text string) ([]Line, error) {
	var lines []Line
	scanner := corpus.NewLineScanner(strings.NewReader(text), "the text")
	for scanner.Scan() {
		if len(lines) == Max {
			return nil, fmt.Errorf("has more than the limit of %d lines", Max)
		}
		lines = append(lines, Line{Number: scanner.Number(), Text: scanner.Text(), End: scanner.End()})
	}
	return lines, scanner.Err()
}
