package subtitle

import (
	"slices"
	"strings"
	"unicode"

	"docmt/corpus/format"
	"docmt/corpus/format/internal/inline"
)

// token is text, or a tag whose Code is how it is written.
type token = inline.Token[string]

// row is a stretch of a cue with no line end in it.
type row []token

// String returns the text that a viewer sees.
func (r row) String() string { return inline.Plain(r) }

func (r row) trimmed() string { return strings.TrimSpace(r.String()) }

// cut divides the row at an offset in its text. End tags at that offset go to the left.
func (r row) cut(offset int) (left, right row) {
	for i, t := range r {
		switch {
		case offset == 0 && t.Kind != inline.Close:
			return slices.Clip(r[:i]), r[i:]
		case offset < len(t.Text):
			return slices.Concat(r[:i], row{{Text: t.Text[:offset]}}), slices.Concat(row{{Text: t.Text[offset:]}}, r[i+1:])
		}
		offset -= len(t.Text)
	}
	return slices.Clip(r), nil
}

// trim removes the spaces at both ends, even inside tags.
func (r row) trim() row {
	text := r.String()
	body, after := r.cut(len(strings.TrimRightFunc(text, unicode.IsSpace)))
	before, body := body.cut(len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace)))
	return slices.Concat(before.tags(), body, after.tags())
}

func (r row) tags() row {
	return slices.DeleteFunc(slices.Clone(r), func(t token) bool { return t.Kind == inline.Text })
}

// join puts next on the same line.
func (r row) join(next row) row {
	if r, next = r.trim(), next.trim(); r.String() == "" || next.String() == "" || format.JoinsWithoutSpace(r.String()) {
		return slices.Concat(r, next)
	}
	return slices.Concat(r, row{{Text: " "}}, next)
}

// voice returns the WebVTT tag that names the speaker, if there is one.
func (r row) voice() string {
	if i := slices.IndexFunc(r, func(t token) bool { return t.Kind == inline.Open && t.Key == "v" }); i >= 0 {
		return r[i].Code
	}
	return ""
}

func (r row) write(d *dialect) string {
	var out strings.Builder
	for _, t := range r {
		out.WriteString(t.Code + d.escape(t.Text))
	}
	return out.String()
}
