package dataset

import (
	"slices"
	"strings"

	"docmt/corpus"
)

// tsvLayout says which columns hold what.
type tsvLayout struct {
	width int
	text  [2]int // -1 where there is none
	id    int    // likewise
}

// readTSV reads two columns, or those that a header row names. column is where the file's name
// puts the source language.
func readTSV(file textFile, wanted languages, column side, emit func(row) error) error {
	var layout *tsvLayout
	var runs idRuns
	allQuoted := quotesEveryCell(file.head)
	return file.eachLine(func(line string, number int) error {
		r := row{line: number}
		if corpus.IsBlank(line) {
			return emit(r)
		}
		cells := splitCells(line, allQuoted)
		if layout == nil {
			if layout = headerLayout(cells, wanted, column); layout != nil {
				return nil
			}
			if namesAnotherPair(cells, wanted) {
				return file.errorf(number, "the columns are named %s and %s, not %s and %s (if this row is text, put one that names them above it)",
					cells[0], cells[1], wanted[sourceSide], wanted[targetSide])
			}
			if layout = plainLayout(wanted, column, len(cells)); layout == nil {
				return file.errorf(number, "cannot tell which column to read: give --from and --to, or start with a row that names the languages")
			}
		}
		if len(cells) < layout.width || slices.ContainsFunc(cells[layout.width:], func(cell string) bool { return cell != "" }) {
			return file.errorf(number, "%d tab-separated columns instead of %d "+
				"(to choose among more, start with a row that names them, such as doc_id, en, de)", len(cells), layout.width)
		}
		for s, at := range layout.text[:wanted.count()] {
			r.text[s] = cells[at]
		}
		if layout.id >= 0 {
			runs.mark(&r, cells[layout.id])
		}
		return emit(r)
	})
}

func plainLayout(wanted languages, column side, cells int) *tsvLayout {
	switch {
	case column == targetSide:
		return &tsvLayout{width: 2, text: [2]int{1, 0}, id: -1}
	case column == sourceSide || wanted.parallel():
		return &tsvLayout{width: 2, text: [2]int{0, 1}, id: -1}
	case cells == 1:
		return &tsvLayout{width: 1, text: [2]int{0, -1}, id: -1}
	}
	return nil
}

// headerLayout returns nil unless the cells name every wanted side.
func headerLayout(cells []string, wanted languages, column side) *tsvLayout {
	layout := &tsvLayout{id: slices.IndexFunc(cells, idLabel.MatchString)}
	for s := range wanted.count() {
		if layout.text[s] = wanted.findLabel(cells, side(s), column); layout.text[s] < 0 {
			return nil
		}
	}
	for layout.width = len(cells); cells[layout.width-1] == ""; {
		layout.width--
	}
	return layout
}

// namesAnotherPair catches a header such as "en, fr" where en-de is wanted. Two codes of which
// neither is wanted are as likely to be short words.
func namesAnotherPair(cells []string, wanted languages) bool {
	return wanted.parallel() && len(cells) >= 2 && isLanguageTag(cells[0], true) && isLanguageTag(cells[1], true) &&
		(wanted.sideOf(cells[0]) >= 0) != (wanted.sideOf(cells[1]) >= 0)
}

// splitCells knows no quoting that spans tabs or lines: in a corpus, a quotation mark is text.
// It unquotes only what a spreadsheet must have saved: a cell with doubled marks inside, or the
// cells of a file that quotes them all.
func splitCells(line string, allQuoted bool) []string {
	cells := strings.Split(line, "\t")
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
		if inner, ok := unquote(cells[i]); ok && (allQuoted || strings.Contains(inner, `"`)) {
			cells[i] = strings.TrimSpace(inner)
		}
	}
	return cells
}

func unquote(cell string) (inner string, ok bool) {
	if len(cell) < 2 || cell[0] != '"' || cell[len(cell)-1] != '"' {
		return "", false
	}
	inner = cell[1 : len(cell)-1]
	return strings.ReplaceAll(inner, `""`, `"`), strings.Count(inner, `"`) == 2*strings.Count(inner, `""`)
}

// quotesEveryCell judges by the start of a file, whose last line may be cut short.
func quotesEveryCell(head string) bool {
	lines := textLines(head)
	if len(lines) < 2 {
		return false
	}
	for cell := range strings.SplitSeq(strings.Join(lines[:len(lines)-1], "\t"), "\t") {
		if _, ok := unquote(cell); !ok && cell != "" {
			return false
		}
	}
	return true
}
