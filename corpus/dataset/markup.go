package dataset

import (
	"fmt"
	"strings"
)

// Role is the part that a text plays in a test set.
type Role string

// The roles that markup gives. Plain lines have none.
const (
	Source     Role = "source"
	Reference  Role = "reference"
	Hypothesis Role = "hypothesis"
)

// Origin says which of a file's texts something belongs to.
type Origin struct {
	Role Role
	// Name is the translator of a reference or the system behind a hypothesis. It may be empty.
	Name string
	// Language is spelled as in the file: "de", or IWSLT's "german". It may be empty.
	Language string
}

// version is one document as one translator or system gave it, or its source.
type version struct {
	Origin
	documentID string
	segments   []segment
}

type segment struct {
	id, text string
	line     int
}

// oneLine undoes the wrapping and indenting of an element's text.
func oneLine(text string) string {
	return strings.Join(textLines(text), " ")
}

// textLines returns the lines of text that are not blank, trimmed.
func textLines(text string) []string {
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func lineError(path string, line int, format string, args ...any) error {
	return fmt.Errorf("%s: line %d: %w", path, line, fmt.Errorf(format, args...))
}
