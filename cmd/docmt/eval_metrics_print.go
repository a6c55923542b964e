package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"docmt/eval/metrics"
)

func (e *evalMetrics) print(stdout io.Writer, c *metrics.Comparison) error {
	switch {
	case e.json:
		return writeJSON(stdout, metricsJSON(c, e.sentences))
	case e.sentences:
		return printSentenceScores(stdout, c)
	default:
		return printMetricsTable(stdout, c)
	}
}

// printMetricsTable prints a row for each system, then the signatures. With a
// test, each score needs a row of its own.
func printMetricsTable(stdout io.Writer, c *metrics.Comparison) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if c.Test == metrics.NoTest {
		printScoreRows(table, c)
	} else {
		printTestRows(table, c)
	}
	fmt.Fprintln(table)
	for _, column := range c.Columns {
		fmt.Fprintf(table, "%s\t%s\n", column.Name, column.Signature)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(stdout, text.String())
	return err
}

func printScoreRows(table io.Writer, c *metrics.Comparison) {
	fmt.Fprint(table, "system")
	for _, column := range c.Columns {
		fmt.Fprintf(table, "\t%s", column.Name)
	}
	fmt.Fprintln(table)
	for _, system := range c.Systems {
		fmt.Fprint(table, system.Name)
		for i, column := range c.Columns {
			fmt.Fprintf(table, "\t%s", scoreBesideReference(column, system.Results[i].Score))
		}
		fmt.Fprintln(table)
	}
}

func printTestRows(table io.Writer, c *metrics.Comparison) {
	fmt.Fprint(table, "metric\tsystem\tscore")
	if c.Test == metrics.Bootstrap {
		fmt.Fprint(table, "\t95% interval")
	}
	fmt.Fprintln(table, "\tp against the first")
	for i, column := range c.Columns {
		for _, system := range c.Systems {
			result := system.Results[i]
			fmt.Fprintf(table, "%s\t%s\t%s", column.Name, system.Name, scoreBesideReference(column, result.Score))
			if result.Interval != nil {
				fmt.Fprintf(table, "\t%s to %s", column.Format(result.Interval.Low), column.Format(result.Interval.High))
			} else if c.Test == metrics.Bootstrap {
				fmt.Fprint(table, "\t-")
			}
			if result.P > 0 {
				fmt.Fprintf(table, "\t%.4f\n", result.P)
			} else {
				fmt.Fprintln(table, "\t-")
			}
		}
	}
}

func scoreBesideReference(column metrics.Column, score float64) string {
	if column.Reference == nil {
		return column.Format(score)
	}
	return fmt.Sprintf("%s (reference %s)", column.Format(score), column.Format(*column.Reference))
}

// printSentenceScores prints TSV with a row for each segment of each system.
func printSentenceScores(stdout io.Writer, c *metrics.Comparison) error {
	tsv := csv.NewWriter(stdout)
	tsv.Comma = '\t'
	rows := [][]string{{"system", "segment"}}
	for _, system := range c.Systems {
		for segment := range system.Segments {
			rows = append(rows, []string{system.Name, strconv.Itoa(segment + 1)})
		}
	}
	for i, column := range c.Columns {
		if column.PerDocument {
			continue
		}
		rows[0] = append(rows[0], jsonKey(column))
		row := 1
		for _, system := range c.Systems {
			for _, score := range column.SentenceScores(system.Results[i]) {
				rows[row] = append(rows[row], strconv.FormatFloat(score, 'f', 4, 64))
				row++
			}
		}
	}
	return tsv.WriteAll(rows)
}

// jsonKey is a metric's key as an identifier, which jq and data frames take without quotes.
func jsonKey(column metrics.Column) string {
	return strings.NewReplacer("++", "_pp", "-", "_").Replace(column.Key)
}

// metricsJSON has an object for each system: its scores, and under other keys an object by metric.
func metricsJSON(c *metrics.Comparison, withSentences bool) []map[string]any {
	objects := make([]map[string]any, len(c.Systems))
	for s, system := range c.Systems {
		object := map[string]any{"system": system.Name, "segments": len(system.Segments)}
		for i, column := range c.Columns {
			addResultJSON(object, column, system.Results[i], withSentences)
		}
		objects[s] = object
	}
	return objects
}

func addResultJSON(object map[string]any, column metrics.Column, result metrics.Result, withSentences bool) {
	key := jsonKey(column)
	put := func(group string, value any) {
		if object[group] == nil {
			object[group] = map[string]any{}
		}
		object[group].(map[string]any)[key] = value
	}
	object[key] = result.Score
	put("signatures", column.Signature)
	if bleu, ok := column.Metric.(metrics.BLEU); ok {
		put("details", bleu.Parts(metrics.Sum(result.Stats)))
	}
	if column.Reference != nil {
		put("reference", *column.Reference)
	}
	if result.Interval != nil {
		put("intervals", result.Interval)
	}
	if result.P > 0 {
		put("p_values", result.P)
	}
	if withSentences && !column.PerDocument {
		put("sentences", column.SentenceScores(result))
	}
}
