package consistency

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	// Print lists this many lines for a variant, and quotes this many of a rarer one's sentences.
	printedLines, printedSentences = 10, 3
	// excerptRunes is how much of a sentence is quoted on each side of its word.
	excerptRunes = 50
)

// Print writes findings for a person to read. name is that of the translation's file.
func Print(w io.Writer, findings []Finding, name string) error {
	out := bufio.NewWriter(w)
	for _, finding := range findings {
		// An editor can jump to the first place that departs from the usual.
		heading := fmt.Sprintf("%s:%d: %s", name, finding.Variants[1].Places[0].Line, finding.Kind)
		if finding.Source != "" {
			heading += " " + strconv.Quote(finding.Source)
		}
		if finding.Document != "" {
			heading += " in " + finding.Document
		}
		fmt.Fprintln(out, printable(heading))
		for i, variant := range finding.Variants {
			fmt.Fprintf(out, "  %s: %s\n", variant.Text, listLines(variant.Places))
			quoted := min(len(variant.Places), printedSentences)
			if i == 0 {
				quoted = 1
			}
			for _, place := range variant.Places[:quoted] {
				fmt.Fprintf(out, "    %s\n", printable(place.excerpt()))
			}
		}
	}
	return out.Flush()
}

func listLines(places []Place) string {
	var lines []string
	for _, place := range places {
		lines = append(lines, strconv.Itoa(place.Line))
	}
	switch lines = slices.Compact(lines); {
	case len(lines) == 1:
		return "line " + lines[0]
	case len(lines) > printedLines:
		return fmt.Sprintf("lines %s and %d more", strings.Join(lines[:printedLines], ", "), len(lines)-printedLines)
	}
	return "lines " + strings.Join(lines, ", ")
}

func (p Place) excerpt() string {
	before, after := []rune(p.Translation[:p.Offset]), []rune(p.Translation[p.Offset+len(p.Word):])
	if len(before) > excerptRunes {
		before = append([]rune("…"), before[len(before)-excerptRunes:]...)
	}
	if len(after) > excerptRunes {
		after = append(after[:excerptRunes], '…')
	}
	return string(before) + "[" + p.Word + "]" + string(after)
}

// printable keeps a text from giving orders to a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
