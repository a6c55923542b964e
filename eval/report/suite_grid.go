package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"docmt/eval/suite"
)

// tallyGrid holds a tally for each system in each of some groups of items.
type tallyGrid struct {
	title, by string
	systems   []string
	rows      []tallyRow
}

type tallyRow struct {
	label   string
	tallies []suite.Tally
}

// gridLabelColumns precede the systems' columns in a grid's table.
const gridLabelColumns = 2

func (g *tallyGrid) add(label string, tallies []suite.Tally) {
	g.rows = append(g.rows, tallyRow{label, tallies})
}

// worst keeps the n rows with the most failures.
func (g *tallyGrid) worst(n int) *tallyGrid {
	if len(g.rows) > n {
		slices.SortStableFunc(g.rows, func(a, b tallyRow) int { return cmp.Compare(b.failures(), a.failures()) })
		g.title += fmt.Sprintf(": the %d of %d with the most failures", n, len(g.rows))
		g.rows = g.rows[:n]
	}
	return g
}

func (row tallyRow) failures() int {
	failures := 0
	for _, tally := range row.tallies {
		failures += tally.Items - tally.Correct
	}
	return failures
}

func (g *tallyGrid) table() Table {
	table := Table{Caption: g.title, Header: append([]string{g.by, "items"}, g.systems...)}
	for _, row := range g.rows {
		best := slices.MaxFunc(row.tallies, func(a, b suite.Tally) int { return cmp.Compare(a.Correct, b.Correct) })
		cells := []Cell{{Text: row.label}, {Text: strconv.Itoa(best.Items)}}
		for _, tally := range row.tallies {
			detail := fmt.Sprintf("%.1f to %.1f", tally.Low, tally.High)
			if tally.Ties > 0 {
				detail += fmt.Sprintf(", %d tied", tally.Ties)
			}
			cells = append(cells, Cell{
				Text:   fmt.Sprintf("%.1f", tally.Accuracy),
				Detail: detail,
				Best:   len(row.tallies) > 1 && tally.Correct == best.Correct,
			})
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}

func (g *tallyGrid) chart() Chart {
	chart := Chart{Title: g.title, Max: 100, Series: make([]Series, len(g.systems))}
	for _, row := range g.rows {
		chart.Categories = append(chart.Categories, row.label)
		for i, tally := range row.tallies {
			chart.Series[i].Name = g.systems[i]
			chart.Series[i].Values = append(chart.Series[i].Values, Value{Value: tally.Accuracy, Low: tally.Low, High: tally.High})
		}
	}
	return chart
}
