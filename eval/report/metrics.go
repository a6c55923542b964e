package report

import (
	"fmt"
	"slices"
	"strings"

	"docmt/eval/metrics"
)

const significanceLevel = 0.05

// Metrics is the page that compares systems' translations of one test set.
func Metrics(c *metrics.Comparison) Page {
	c, pattern := withShortNames(c)
	page := Page{Title: "Translation quality", Subtitle: describeComparison(c), Sections: []Section{scoresSection(c)}}
	if pattern != "" {
		page.Subtitle += " The systems are " + pattern + "."
	}
	if sentences, ok := newSentenceView(c); ok {
		page.Sections = append(page.Sections, sentences.sections()...)
	}
	signatures := Table{Prose: true}
	for _, column := range c.Columns {
		signatures.Rows = append(signatures.Rows, []Cell{{Text: column.Name}, {Text: column.Signature}})
	}
	page.Sections = append(page.Sections, Section{
		Title:  "Signatures",
		Note:   "Scores compare only when their test set and signature are the same.",
		Tables: []Table{signatures},
	})
	return page
}

// withShortNames drops the dotted parts that all systems' names start or end with,
// so that "test.hyp.A.de" becomes "A". The pattern, such as "test.hyp.*.de", shows what went.
func withShortNames(c *metrics.Comparison) (short *metrics.Comparison, pattern string) {
	parts := make([][]string, len(c.Systems))
	for i, system := range c.Systems {
		parts[i] = strings.Split(system.Name, ".")
	}
	first, head, tail := parts[0], 0, 0
	shared := func(part func(name []string) string) bool {
		return len(parts) > 1 && !slices.ContainsFunc(parts, func(name []string) bool {
			return len(name) <= head+tail+1 || part(name) != part(first)
		})
	}
	for shared(func(name []string) string { return name[len(name)-1-tail] }) {
		tail++
	}
	for shared(func(name []string) string { return name[head] }) {
		head++
	}
	if head+tail == 0 {
		return c, ""
	}
	short = new(*c)
	short.Systems = slices.Clone(c.Systems)
	for i, name := range parts {
		short.Systems[i].Name = strings.Join(name[head:len(name)-tail], ".")
	}
	return short, strings.Join(slices.Concat(first[:head], []string{"*"}, first[len(first)-tail:]), ".")
}

func describeComparison(c *metrics.Comparison) string {
	text := counted(len(c.Systems), "system") + " on " + counted(len(c.Systems[0].Segments), "segment")
	if documents := len(slices.Compact(slices.Clone(c.TestSet.DocumentIDs))); documents > 0 {
		text += " in " + counted(documents, "document")
	}
	if references := len(c.TestSet.References); references > 0 {
		text += ", against " + counted(references, "reference")
	}
	return text + "."
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func scoresSection(c *metrics.Comparison) Section {
	section := Section{Title: "Scores", Note: "↑ higher is better, ↓ lower is better."}
	if c.Test == metrics.Bootstrap {
		section.Note += " Ranges and whiskers are 95% bootstrap intervals."
	}
	if c.Test != metrics.NoTest && len(c.Systems) > 1 {
		section.Note += fmt.Sprintf(" p tests the difference from the first system; * marks p below %g.", significanceLevel)
	}
	table := Table{Header: []string{"System"}}
	for _, system := range c.Systems {
		table.Rows = append(table.Rows, []Cell{{Text: system.Name}})
	}
	for i, column := range c.Columns {
		table.Header = append(table.Header, columnTitle(column))
		scores := make([]float64, len(c.Systems))
		for s, system := range c.Systems {
			scores[s] = system.Results[i].Score
		}
		for s, cell := range scoreCells(column, scores) {
			cell.Detail = resultDetail(column, c.Systems[s].Results[i])
			table.Rows[s] = append(table.Rows[s], cell)
		}
		if column.Reference != nil || column.Goal != metrics.Alike && len(c.Systems) > 1 {
			section.Charts = append(section.Charts, scoreChart(c, i))
		}
	}
	section.Tables = []Table{table}
	return section
}

func columnTitle(column metrics.Column) string {
	if column.Reference != nil {
		return fmt.Sprintf("%s (reference %s)", column.Name, column.Format(*column.Reference))
	}
	return column.Name + map[metrics.Goal]string{metrics.Higher: "\u00a0↑", metrics.Lower: "\u00a0↓"}[column.Goal]
}

// scoreCells shows one score of each system, and marks the best unless all are equal.
func scoreCells(column metrics.Column, scores []float64) []Cell {
	best, worst := slices.Max(scores), slices.Min(scores)
	if column.Goal == metrics.Lower {
		best, worst = worst, best
	}
	cells := make([]Cell, len(scores))
	for i, score := range scores {
		cells[i] = Cell{Text: column.Format(score), Best: score == best && best != worst && column.Goal != metrics.Alike}
	}
	return cells
}

func resultDetail(column metrics.Column, result metrics.Result) string {
	var detail string
	if result.Interval != nil {
		detail = column.Format(result.Interval.Low) + "–" + column.Format(result.Interval.High) + "\n"
	}
	if result.P > 0 {
		detail += fmt.Sprintf("p = %.2g", result.P)
		if result.P < significanceLevel {
			detail += " *"
		}
	}
	return detail
}

func scoreChart(c *metrics.Comparison, i int) Chart {
	column := c.Columns[i]
	chart := Chart{Title: columnTitle(column)}
	for _, system := range c.Systems {
		result := system.Results[i]
		value := Value{Value: result.Score}
		if result.Interval != nil {
			value.Low, value.High = result.Interval.Low, result.Interval.High
		}
		chart.Series = append(chart.Series, Series{Name: system.Name, Values: []Value{value}})
	}
	if column.Reference != nil {
		chart.Series = append(chart.Series, Series{Name: "reference", Values: []Value{{Value: *column.Reference}}})
	}
	return chart
}
