// Package report writes evaluation results as one self-contained HTML page:
// no scripts, and no fonts, styles or images from elsewhere.
//
// A page is plain data, sections of tables, charts and examples. Every string
// in it is shown as text, never as markup.
package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// Page is a whole report.
type Page struct {
	Title    string
	Subtitle string
	Sections []Section
}

// Section is a titled part of a page, listed in the page's contents.
// It shows its tables, then its charts, then its examples.
type Section struct {
	Title    string
	Note     string // how to read the section
	Tables   []Table
	Charts   []Chart
	Examples []Example
}

// Table is a grid of figures. The first cell of each row names the row.
type Table struct {
	Caption string
	Header  []string
	Rows    [][]Cell
	Prose   bool // the cells hold text, not figures: align them left and wrap them
}

// Cell is one entry of a table.
type Cell struct {
	Text   string
	Detail string // in small print under Text, such as an interval
	Best   bool
}

// Example shows versions of one sentence under the sentences that precede it.
type Example struct {
	Title   string
	Context []Line // in grey
	Lines   []Line
}

// Line is one labelled sentence of an example.
type Line struct {
	Label   string
	Text    []Span // from Plain or Mark
	Note    string // at the end of the line, such as a score
	Verdict Verdict
}

// Verdict colours a line and its marked words.
type Verdict string

// The verdicts. Neutral is the zero value.
const (
	Neutral Verdict = ""
	Right   Verdict = "right"
	Wrong   Verdict = "wrong"
)

// Write renders the page as HTML.
func (p Page) Write(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(pageStyle) },
		"layout": layOut,
	}).Parse(pageTemplate)
	if err != nil {
		return fmt.Errorf("parse the report's template: %w", err)
	}
	return page.Execute(w, p)
}
