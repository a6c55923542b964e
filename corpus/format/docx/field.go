package docx

import (
	"regexp"
	"strings"
)

// field locates the parts of a field among atoms. Its instruction runs up to result, and what it
// shows from there up to end. Both are 0 until they are found, and end may be in a later paragraph.
type field struct {
	result, end int
	instruction strings.Builder
}

// findFields returns the fields by the index of their first atom.
func findFields(atoms []atom) map[int]*field {
	fields := map[int]*field{}
	var open []*field
	for i, a := range atoms {
		if a.fieldMark() == "begin" {
			fields[i] = &field{}
			open = append(open, fields[i])
		}
		if len(open) == 0 {
			continue
		}
		switch f := open[len(open)-1]; {
		case a.name() == "instrText":
			f.instruction.WriteString(a.node.InnerText())
		case a.fieldMark() == "separate":
			f.result = i + 1
		case a.fieldMark() == "end":
			f.end, open = i+1, open[:len(open)-1]
		}
	}
	return fields
}

// fieldMark returns begin, separate, end or "".
func (a atom) fieldMark() string { return a.node.Attribute("fldCharType") }

// showsProse matches the instructions of the fields that show the document's own words. The others
// show a number, a date, a name or a citation.
var showsProse = regexp.MustCompile(`(?i)^\s*(?:HYPERLINK|REF|STYLEREF|TOC|INDEX|FORMTEXT)\b`)
