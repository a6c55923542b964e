package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"docmt/eval/report"
	"docmt/eval/suite"
)

// labelWidth cuts the senses that list a dozen synonyms. JSON has them whole.
const labelWidth = 40

// printSuiteResults prints each suite's breakdowns, and last, where they stay in view, the totals.
func printSuiteResults(stdout io.Writer, all []report.SuiteResults) error {
	out := bufio.NewWriter(stdout) // it keeps the first error
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, one := range all {
		printBreakdowns(table, one.Results)
	}
	var method suite.Method
	for _, one := range all {
		for _, result := range one.Results {
			if result.Method != method {
				if method != "" {
					fmt.Fprintln(table)
				}
				method = result.Method
				printTallyHeader(table, "suite", result.Tally)
			}
			printTally(table, result.Suite, result.System, result.Tally, result.Versus)
		}
	}
	return cmp.Or(table.Flush(), out.Flush())
}

func printBreakdowns(table io.Writer, results []*suite.Result) {
	first := results[0]
	for i, breakdown := range first.Breakdowns {
		printTallyHeader(table, first.Suite+" by "+breakdown.By, first.Tally)
		for j, group := range breakdown.Groups {
			for _, result := range results {
				printTally(table, fmt.Sprintf("  %.*s", labelWidth, group.Label), result.System, result.Breakdowns[i].Groups[j].Tally, nil)
			}
		}
		fmt.Fprintln(table)
	}
	for _, result := range results {
		if blocks := result.Blocks; blocks != nil {
			fmt.Fprintf(table, "%s, %s: %d of %d blocks wholly right\n\n", result.Suite, result.System, blocks.Correct, blocks.Items)
		}
		var choices []string
		for _, choice := range slices.Sorted(maps.Keys(result.Choices)) {
			choices = append(choices, fmt.Sprintf("%s %d", choice, result.Choices[choice]))
		}
		if choices != nil {
			fmt.Fprintf(table, "%s, %s preferred: %s\n\n", result.Suite, result.System, strings.Join(choices, ", "))
		}
	}
}

func printTallyHeader(table io.Writer, title string, t suite.Tally) {
	counts := "ties"
	if t.Words != nil {
		counts = "wrong\tboth\tneither\tprecision\trecall\tF1"
	}
	fmt.Fprintf(table, "%s\tsystem\titems\tcorrect\t%s\taccuracy\t95%% interval\n", title, counts)
}

func printTally(table io.Writer, label, system string, t suite.Tally, versus *suite.Comparison) {
	counts := fmt.Sprint(t.Ties)
	if w := t.Words; w != nil {
		counts = fmt.Sprintf("%d\t%d\t%d\t%.1f\t%.1f\t%.1f", w.Wrong, w.Both, w.Neither, w.Precision, w.Recall, w.F1)
	}
	fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%s\t%.1f\t%.1f to %.1f", label, system, t.Items, t.Correct, counts, t.Accuracy, t.Low, t.High)
	if versus != nil {
		fmt.Fprintf(table, "  (+%d -%d against the first, %s)", versus.Gained, versus.Lost, versus.Significance())
	}
	fmt.Fprintln(table)
}
