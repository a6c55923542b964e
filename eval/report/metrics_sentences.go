package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"docmt/corpus"
	"docmt/eval/metrics"
)

const (
	sentencesShown   = 30
	documentsShown   = 10
	contextSentences = 2
	longestShown     = 2000 // characters of a segment
)

// sentenceView looks inside a comparison through one metric.
type sentenceView struct {
	*metrics.Comparison
	column metrics.Column
	stats  [][]metrics.Stats // by system, then segment
	scores [][]float64
}

// newSentenceView takes chrF, which is steadiest on short text, or else the first metric that can rank sentences.
func newSentenceView(c *metrics.Comparison) (sentenceView, bool) {
	i := slices.IndexFunc(c.Columns, func(column metrics.Column) bool { return strings.HasPrefix(column.Key, "chrf") })
	if i < 0 {
		i = slices.IndexFunc(c.Columns, func(column metrics.Column) bool { return !column.PerDocument && column.Goal != metrics.Alike })
	}
	if i < 0 {
		return sentenceView{}, false
	}
	v := sentenceView{Comparison: c, column: c.Columns[i]}
	for _, system := range c.Systems {
		v.stats = append(v.stats, system.Results[i].Stats)
		v.scores = append(v.scores, v.column.SentenceScores(system.Results[i]))
	}
	return v, true
}

func (v sentenceView) sections() []Section {
	var sections []Section
	if documents := corpus.SpansByID(v.TestSet.DocumentIDs); len(documents) > 1 {
		sections = append(sections, v.documentsSection(documents))
	}
	return append(sections, v.sentencesSection())
}

// interest is how much some text's scores deserve a look: how far apart they
// are or, for one system, how poor. Longer text counts more, as its scores vary less.
func (v sentenceView) interest(scores []float64, span corpus.Span) float64 {
	gap := slices.Max(scores) - slices.Min(scores)
	if len(scores) == 1 {
		if gap = scores[0]; v.column.Goal == metrics.Higher {
			gap = 100 - gap
		}
	}
	length := 0
	for i := span.Start; i < span.End; i++ {
		length += utf8.RuneCountInString(v.target(0, i))
	}
	return gap * math.Log1p(float64(length)/10)
}

// target is what a system's segment should have been.
func (v sentenceView) target(system, segment int) string {
	if v.column.PostEdits {
		return v.Systems[system].PostEdits[segment]
	}
	return v.TestSet.ReferencesOf(segment)[0]
}

// mostInteresting returns up to n positions, those of the highest interest above zero first.
func mostInteresting(interests []float64, n int) []int {
	var positions []int
	for i, interest := range interests {
		if interest > 1e-9 {
			positions = append(positions, i)
		}
	}
	slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(interests[b], interests[a]) })
	return positions[:min(n, len(positions))]
}

func (v sentenceView) heading(things string) Section {
	if len(v.Systems) == 1 {
		return Section{Title: "Weakest " + things, Note: fmt.Sprintf("The %s with the worst %s; longer ones count more.", things, v.column.Name)}
	}
	return Section{
		Title: "Most different " + things,
		Note:  fmt.Sprintf("The %s where the systems' %s is furthest apart; longer ones count more.", things, v.column.Name),
	}
}

func (v sentenceView) documentsSection(documents []corpus.Span) Section {
	scores, interests := make([][]float64, len(documents)), make([]float64, len(documents))
	for d, span := range documents {
		for _, stats := range v.stats {
			scores[d] = append(scores[d], v.column.Metric.Score(metrics.Sum(stats[span.Start:span.End])))
		}
		interests[d] = v.interest(scores[d], span)
	}
	table := Table{Header: []string{"Document", "Segments"}}
	for _, system := range v.Systems {
		table.Header = append(table.Header, system.Name)
	}
	for _, d := range mostInteresting(interests, documentsShown) {
		span := documents[d]
		row := []Cell{{Text: v.TestSet.DocumentIDs[span.Start]}, {Text: fmt.Sprintf("%d–%d", span.Start+1, span.End)}}
		table.Rows = append(table.Rows, append(row, scoreCells(v.column, scores[d])...))
	}
	section := v.heading("documents")
	if len(table.Rows) == 0 {
		section.Note += " There are none."
	} else {
		section.Tables = []Table{table}
	}
	return section
}

func (v sentenceView) scoresOf(segment int) []float64 {
	scores := make([]float64, len(v.scores))
	for system := range scores {
		scores[system] = v.scores[system][segment]
	}
	return scores
}

func (v sentenceView) sentencesSection() Section {
	interests := make([]float64, len(v.scores[0]))
	for i := range interests {
		interests[i] = v.interest(v.scoresOf(i), corpus.Span{Start: i, End: i + 1})
	}
	section := v.heading("sentences")
	for _, i := range mostInteresting(interests, sentencesShown) {
		section.Examples = append(section.Examples, v.example(i))
	}
	if len(section.Examples) == 0 {
		section.Note += " There are none."
	} else {
		section.Note += " Marked words differ from the nearest reference. The sentences before are in grey."
	}
	return section
}

func (v sentenceView) example(i int) Example {
	example := Example{Title: "Segment " + strconv.Itoa(i+1), Context: v.context(i)}
	if v.TestSet.DocumentIDs != nil {
		example.Title += " · " + v.TestSet.DocumentIDs[i]
	}
	if v.TestSet.Source != nil {
		example.Lines = append(example.Lines, plainLine("source", v.TestSet.Source[i]))
	}
	references := v.TestSet.ReferencesOf(i)
	for _, reference := range references {
		example.Lines = append(example.Lines, plainLine("reference", reference))
	}
	for s, cell := range scoreCells(v.column, v.scoresOf(i)) {
		system := v.Systems[s]
		if v.column.PostEdits {
			references = []string{system.PostEdits[i]}
			example.Lines = append(example.Lines, plainLine("post-edit", references[0]))
		}
		line := Line{Label: system.Name, Text: markAgainstNearest(system.Segments[i], references), Note: cell.Text}
		if cell.Best {
			line.Note = "best " + line.Note
		}
		example.Lines = append(example.Lines, line)
	}
	return example
}

// context is the sentences before a segment in its document.
func (v sentenceView) context(segment int) []Line {
	var lines []Line
	for i := max(segment-contextSentences, 0); i < segment; i++ {
		if ids := v.TestSet.DocumentIDs; ids != nil && ids[i] != ids[segment] {
			continue
		}
		if v.TestSet.Source != nil {
			lines = append(lines, plainLine(fmt.Sprintf("source %d", i+1), v.TestSet.Source[i]))
		} else {
			lines = append(lines, plainLine(fmt.Sprintf("segment %d", i+1), v.target(0, i)))
		}
	}
	return lines
}

func markAgainstNearest(hypothesis string, references []string) []Span {
	nearest := slices.MaxFunc(references, func(a, b string) int {
		return cmp.Compare(metrics.Sentence(metrics.ChrF{}, hypothesis, a), metrics.Sentence(metrics.ChrF{}, hypothesis, b))
	})
	return Mark(shortened(hypothesis), shortened(nearest))
}

func plainLine(label, text string) Line {
	return Line{Label: label, Text: Plain(shortened(text))}
}

func shortened(text string) string {
	if runes := []rune(text); len(runes) > longestShown {
		return string(runes[:longestShown]) + " …"
	}
	return text
}
