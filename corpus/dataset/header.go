package dataset

// HeaderColumns returns the columns of a table that hold two languages, if row names both: by their
// codes, by their names, or as source and target.
func HeaderColumns(row []string, from, to string) (source, target int, ok bool) {
	layout := headerLayout(row, languages{from, to}, unknownSide)
	if layout == nil {
		return 0, 0, false
	}
	return layout.text[sourceSide], layout.text[targetSide], true
}

// NamesAnotherPair reports whether row is a header for one of the two languages and some third.
func NamesAnotherPair(row []string, from, to string) bool {
	return namesAnotherPair(row, languages{from, to})
}
