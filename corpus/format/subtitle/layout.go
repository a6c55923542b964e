package subtitle

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"docmt/corpus/format"
)

// What a viewer can read.
const (
	lineWidth           = 42
	maxLines            = 2
	charactersPerSecond = 21
)

// write returns the lines of the cue, and makes a note if they have become too much to read.
func (c *cue) write(in format.Input, d *dialect) string {
	if !slices.ContainsFunc(c.turns, func(t *turn) bool { return t.changed }) {
		return joinLines(c.lines)
	}
	rows := c.layOut(newLine)
	if flowed := c.layOut(ownLine); len(rows) > maxLines && len(flowed) < len(rows) {
		rows = flowed
	}
	c.noteExcess(in, rows)
	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = r.write(d)
	}
	return strings.Join(lines, c.times.End) + c.lines[len(c.lines)-1].End
}

// layOut starts a line at each turn whose place is at least least.
func (c *cue) layOut(least place) []row {
	var rows []row
	var current row
	for _, t := range c.turns {
		if t.place >= least && current.trimmed() != "" {
			rows, current = append(rows, wrap(current)...), nil
		}
		current = current.join(slices.Concat(t.lead, t.body, t.trail))
	}
	return append(rows, wrap(current)...)
}

func (c *cue) noteExcess(in format.Input, rows []row) {
	characters := 0
	for _, r := range rows {
		characters += utf8.RuneCountInString(r.String())
	}
	var faults []string
	if len(rows) > maxLines {
		faults = append(faults, fmt.Sprintf("%d lines", len(rows)))
	}
	if speed := math.Round(float64(characters) / (c.end - c.start).Seconds()); c.end > c.start && speed > charactersPerSecond {
		faults = append(faults, fmt.Sprintf("%.0f characters a second", speed))
	}
	if faults != nil {
		in.Notef(c.times.Number, "the cue at %s has %s", cueTimes.FindStringSubmatch(c.times.Text)[1], strings.Join(faults, " and "))
	}
}

// word is text that no line may end inside. Its columns are counted from the start of its row.
type word struct {
	text                   string
	offset                 int
	startColumn, endColumn int
}

func findWords(text string) []word {
	var words []word
	for at, column := 0, 0; at < len(text); {
		piece := format.FirstPiece(text[at:])
		w := word{text: piece, offset: at, startColumn: column, endColumn: column + format.DisplayWidth(piece)}
		if n := len(words); n > 0 && (startsTurn.MatchString(piece) || words[n-1].endsOpen()) {
			words[n-1].text, words[n-1].endColumn = piece, w.endColumn
		} else {
			words = append(words, w)
		}
		spaces := len(text[at+len(piece):]) - len(strings.TrimLeft(text[at+len(piece):], " "))
		at, column = at+len(piece)+spaces, w.endColumn+spaces
	}
	return words
}

// endsOpen is true for a word that ends in a French opening quotation mark.
func (w word) endsOpen() bool { return w.text == "«" }

// wrap breaks a row into as few lines as it needs, of similar length and at pauses if it can.
func wrap(r row) []row {
	words := findWords(r.String())
	fits := func(first, last int) bool {
		return first == last || words[last].endColumn-words[first].startColumn <= lineWidth
	}
	needed := make([]int, len(words)+1) // the lines for the words from each index on
	for first := range slices.Backward(words) {
		for last := first; last < len(words) && fits(first, last); last++ {
			needed[first] = 1 + needed[last+1]
		}
	}
	var rows []row
	for first := 0; needed[first] > 1; {
		even := (words[len(words)-1].endColumn - words[first].startColumn) / needed[first]
		best, least := first, math.MaxInt
		for last := first; fits(first, last); last++ {
			width := words[last].endColumn - words[first].startColumn
			if cost := max(width-even, even-width) + breakCost(words[last].text); needed[last+1] < needed[first] && cost < least {
				best, least = last+1, cost
			}
		}
		var wrapped row
		wrapped, r = r.cut(words[best].offset - words[first].offset)
		rows, first = append(rows, wrapped.trim()), best
	}
	return append(rows, r)
}

// breakCost is what a line end after a word costs, in columns of unevenness.
func breakCost(word string) int {
	last, _ := utf8.DecodeLastRuneInString(word)
	switch {
	case format.LooksFinished(word):
		return -14
	case unicode.Is(unicode.Terminal_Punctuation, last):
		return -10
	case isShort(word):
		return 4
	default:
		return 0
	}
}
