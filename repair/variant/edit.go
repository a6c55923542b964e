package variant

import (
	"slices"
	"strings"

	"docmt/corpus/word"
)

// Edit puts one word in the place of another.
type Edit struct {
	Old word.Word
	New string
}

// inflected returns the edit that gives a word another form, with a capital if its place needs one.
func inflected(old word.Word, form string) Edit {
	if old.Capitalised() && old.Opens() {
		form = word.Capitalise(form)
	}
	return Edit{old, form}
}

// Change is edits that stand or fall together, such as a pronoun and its verb.
type Change struct {
	Kind  Kind
	Edits []Edit
	// sign is a word that shows the choice which a grafted shift starts from.
	sign word.Word
}

// Apply returns text with changes made. Where two edit the same word, the later is left out whole.
func Apply(text string, changes ...Change) string {
	var edits []Edit
	taken := func(e Edit) bool {
		return slices.ContainsFunc(edits, func(made Edit) bool { return made.Old.Start == e.Old.Start })
	}
	for _, change := range changes {
		if !slices.ContainsFunc(change.Edits, taken) {
			edits = append(edits, change.Edits...)
		}
	}
	slices.SortFunc(edits, func(a, b Edit) int { return a.Old.Start - b.Old.Start })
	var edited strings.Builder
	at := 0
	for _, e := range edits {
		edited.WriteString(text[at:e.Old.Start] + e.New)
		at = e.Old.End
	}
	return edited.String() + text[at:]
}
