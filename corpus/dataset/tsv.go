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
	return file.eachLine(func(line string, number int) error {
		r := row{line: number}
		if corpus.IsBlank(line) {
			return emit(r)
		}
		cells := splitCells(line)
		if layout == nil {
			if layout = headerLayout(cells, wanted, column); layout != nil {
				return nil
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

// splitCells knows no quoting that spans tabs or lines: in a corpus, a quotation mark is text.
// But a cell that is wrapped in them, with those inside doubled, was saved by a spreadsheet.
func splitCells(line string) []string {
	cells := strings.Split(line, "\t")
	for i, cell := range cells {
		cell = strings.TrimSpace(cell)
		if len(cell) > 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
			inner := cell[1 : len(cell)-1]
			if doubled := strings.Count(inner, `""`); doubled > 0 && strings.Count(inner, `"`) == 2*doubled {
				cell = strings.TrimSpace(strings.ReplaceAll(inner, `""`, `"`))
			}
		}
		cells[i] = cell
	}
	return cells
}
