package report

import (
	"fmt"
	"slices"
	"strings"

	"docmt/eval/suite"
)

// SuiteResults holds one suite and the result of each system on it.
type SuiteResults struct {
	Suite   *suite.Suite
	Results []*suite.Result
}

const (
	mostFailuresShown = 30
	mostGroupsCharted = 20
	mostGroupsListed  = 40
)

// Suites compares systems on suites. Every suite must have a result for each system, in the
// same order.
func Suites(all []SuiteResults) Page {
	page := Page{
		Title:    "Consistency suites",
		Subtitle: "Accuracy in percent, with 95% intervals. A tie counts as wrong.",
	}
	if len(all) > 0 {
		page.Sections = append(page.Sections, suitesOverview(all))
	}
	for _, one := range all {
		page.Sections = append(page.Sections, one.section())
	}
	return page
}

func suitesOverview(all []SuiteResults) Section {
	grid := tallyGrid{title: "Accuracy by suite", by: "suite", systems: all[0].systemNames()}
	signatures := Table{Caption: "Systems", Prose: true}
	var seen []string
	for _, one := range all {
		var row []suite.Tally
		for _, result := range one.Results {
			row = append(row, result.Tally)
			if key := result.System + "\n" + result.Signature; !slices.Contains(seen, key) {
				seen = append(seen, key)
				signatures.Rows = append(signatures.Rows, []Cell{{Text: result.System}, {Text: result.Signature}})
			}
		}
		grid.add(one.Suite.Name, row)
	}
	table := grid.table()
	section := Section{Title: "Overview", Charts: []Chart{grid.chart()}}
	for i, one := range all {
		for j, result := range one.Results {
			if result.Versus != nil {
				table.Rows[i][gridLabelColumns+j].Detail += ", " + result.Versus.Significance()
				section.Note = "p compares a system with the first, item by item (McNemar's exact test)."
			}
		}
	}
	section.Tables = []Table{table, signatures}
	return section
}

func (s SuiteResults) systemNames() []string {
	var names []string
	for _, result := range s.Results {
		names = append(names, result.System)
	}
	return names
}

func (s SuiteResults) section() Section {
	section := Section{Title: s.Suite.Name}
	for i, breakdown := range s.Results[0].Breakdowns {
		grid := tallyGrid{title: "Accuracy by " + breakdown.By, by: breakdown.By, systems: s.systemNames()}
		for j, group := range breakdown.Groups {
			var row []suite.Tally
			for _, result := range s.Results {
				row = append(row, result.Breakdowns[i].Groups[j].Tally)
			}
			grid.add(group.Label, row)
		}
		if len(grid.rows) <= mostGroupsCharted {
			section.Charts = append(section.Charts, grid.chart())
		} else {
			section.Tables = append(section.Tables, grid.worst(mostGroupsListed).table())
		}
	}
	failed := s.failedItems()
	shown := spread(failed, mostFailuresShown)
	for _, i := range shown {
		section.Examples = append(section.Examples, s.example(i))
	}
	note := fmt.Sprintf("%d of %d items were failed by some system; %d of those are shown", len(failed), len(s.Suite.Items), len(shown))
	section.Note = strings.Join(append([]string{note}, s.Suite.Notes...), "; ") + "."
	return section
}

func (s SuiteResults) failedItems() []int {
	var failed []int
	for i := range s.Suite.Items {
		if slices.ContainsFunc(s.Results, func(r *suite.Result) bool { return r.Outcomes[i].Verdict != suite.Right }) {
			failed = append(failed, i)
		}
	}
	return failed
}

// spread takes at most n elements at even steps, since neighbouring items tend to be alike.
func spread(all []int, n int) []int {
	taken := make([]int, min(n, len(all)))
	for i := range taken {
		taken[i] = all[i*len(all)/len(taken)]
	}
	return taken
}

// example shows an item in its context, then what each system preferred or wrote.
func (s SuiteResults) example(index int) Example {
	item := s.Suite.Items[index]
	example := Example{Title: itemTitle(item)}
	for _, pair := range item.Context {
		example.Context = append(example.Context,
			Line{Label: "source", Text: Plain(pair.Source)}, Line{Label: "target", Text: Plain(pair.Target)})
	}
	truth := item.Candidates[0]
	rival := item.Candidates[min(1, len(item.Candidates)-1)]
	var answers []Line
	for _, result := range s.Results {
		outcome := result.Outcomes[index]
		text, note := outcome.Translation, string(outcome.Verdict)
		if result.Method == suite.Contrastive {
			text, note = preferredCandidate(item, outcome)
		}
		line := Line{Label: result.System, Text: Mark(text, truth), Note: note, Verdict: Right}
		if outcome.Verdict != suite.Right {
			line.Verdict = Wrong
			if result.Method == suite.Contrastive {
				rival = text
			}
		}
		answers = append(answers, line)
	}
	example.Lines = append([]Line{
		{Label: "source", Text: Plain(item.Source)},
		{Label: "true", Text: Mark(truth, rival)},
	}, answers...)
	return example
}

// preferredCandidate returns what a system chose, or the distractor that tied, and by how much.
func preferredCandidate(item suite.Item, outcome suite.Outcome) (text, note string) {
	if len(item.Candidates) == 1 {
		return item.Candidates[0], string(outcome.Verdict)
	}
	rivals := outcome.Scores[1:]
	best := slices.Max(rivals)
	rival := item.Candidates[1+slices.Index(rivals, best)]
	switch outcome.Verdict {
	case suite.Right:
		return item.Candidates[0], fmt.Sprintf("right by %.3g", outcome.Scores[0]-best)
	case suite.Wrong:
		return rival, fmt.Sprintf("wrong by %.3g", best-outcome.Scores[0])
	default:
		return rival, string(outcome.Verdict)
	}
}

func itemTitle(item suite.Item) string {
	var labels []string
	for by, label := range item.Labels {
		if label != "" {
			labels = append(labels, by+" "+label)
		}
	}
	slices.Sort(labels)
	return strings.Join(append([]string{fmt.Sprintf("Item %d", item.Number)}, labels...), " · ")
}
