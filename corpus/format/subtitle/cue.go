package subtitle

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"docmt/corpus/format"
	"docmt/corpus/format/internal/inline"
	"docmt/corpus/format/internal/textlines"
)

// maxCueBytes bounds the text and markup of one cue, which on screen is a line or two.
const maxCueBytes = 16 << 10

const (
	timestamp    = `(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[,.:](\d{1,9}))?`
	exampleTimes = "00:01:02,500 --> 00:01:04,000"
)

var (
	cueTimes    = regexp.MustCompile(`^\s*(` + timestamp + `)\s*-+ ?>\s*(` + timestamp + `)(?:\s|$)`)
	brokenTimes = regexp.MustCompile(`^\s*-?\d+:\d\S*\s*-->|^\s*\d+:\d\d:\d\d[,.]\d{3}\b`)
	// vttBlock matches the start of what WebVTT allows between cues.
	vttBlock = regexp.MustCompile(`^(?:NOTE|STYLE|REGION)\b`)
)

type line = textlines.Line

func withoutBlankEnd(lines []line) (size int) {
	size = len(lines)
	for size > 0 && lines[size-1].IsBlank() {
		size--
	}
	return size
}

func joinLines(lines []line) string {
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(l.Text + l.End)
	}
	return text.String()
}

// cue is one subtitle that has text.
type cue struct {
	// head is everything between the text of the cue before and this one's.
	head       string
	times      line
	start, end time.Duration
	lines      []line
	// rows are the lines that are not blank.
	rows  []row
	turns []*turn
}

// parseCues also returns what follows the last cue.
func parseCues(in format.Input, d *dialect, text string) (cues []*cue, tail string, err error) {
	lines, starts, err := findTimes(text)
	if err != nil {
		return nil, "", err
	}
	written := 0
	for k, at := range starts[:len(starts)-1] {
		following := lines[at+1 : starts[k+1]]
		size := withoutBlankEnd(following[:d.payload(following, starts[k+1] == len(lines))])
		noteStrayText(in, following[size:])
		first := slices.IndexFunc(following[:size], func(l line) bool { return !l.IsBlank() })
		if first < 0 {
			continue
		}
		c := &cue{head: joinLines(lines[written : at+1+first]), times: lines[at], lines: following[first:size]}
		if len(joinLines(c.lines)) > maxCueBytes {
			return nil, "", fmt.Errorf("line %d: the cue is longer than the limit of %d KiB", c.times.Number, maxCueBytes>>10)
		}
		m := cueTimes.FindStringSubmatch(c.times.Text)
		c.start, c.end = parseTime(m[2:6]), parseTime(m[7:11])
		for _, l := range c.lines {
			if !l.IsBlank() {
				c.rows = append(c.rows, d.lex(l.Text))
			}
		}
		cues, written = append(cues, c), at+1+size
	}
	return cues, joinLines(lines[written:]), nil
}

// findTimes returns the lines of text and the index of each that gives times, then len(lines).
func findTimes(text string) (lines []line, starts []int, err error) {
	lines, err = textlines.Split(text)
	for i, l := range lines {
		if cueTimes.MatchString(l.Text) {
			starts = append(starts, i)
		} else if brokenTimes.MatchString(l.Text) {
			return nil, nil, fmt.Errorf("line %d: cannot read the times %.60q: they should look like %s", l.Number, l.Text, exampleTimes)
		}
	}
	return lines, append(starts, len(lines)), err
}

// parseTime takes hours, minutes, seconds and their fraction, as digits that may be absent.
func parseTime(fields []string) time.Duration {
	seconds, _ := strconv.ParseFloat("0."+fields[3], 64)
	for i, unit := range []float64{3600, 60, 1} {
		count, _ := strconv.Atoi(fields[i])
		seconds += unit * float64(count)
	}
	return time.Duration(seconds * float64(time.Second))
}

// noteStrayText reports text that a blank line cut off from its cue. between ends with the next
// cue's identifier, if it has one.
func noteStrayText(in format.Input, between []line) {
	first := slices.IndexFunc(between, func(l line) bool { return !l.IsBlank() })
	if first >= 0 && first < len(between)-1 && !vttBlock.MatchString(between[first].Text) && !cueNumber.MatchString(between[first].Text) {
		in.Notef(between[first].Number, "this text is in no cue, so players do not show it and it was not translated")
	}
}

// lex cuts a line into text and tags.
func (d *dialect) lex(text string) row {
	var tokens row
	at := 0
	addText := func(end int) {
		if at < end {
			tokens = append(tokens, token{Text: format.OneLine(d.unescape(text[at:end]))})
		}
	}
	for _, m := range d.tag.FindAllStringSubmatchIndex(text, -1) {
		addText(m[0])
		tag := token{Kind: inline.Point, Code: text[m[0]:m[1]], Ordered: true}
		if m[2] >= 0 {
			tag.Kind, tag.Key, tag.Ordered = inline.Open, strings.ToLower(text[m[2]:m[3]]), false
			if tag.Code[1] == '/' {
				tag.Kind = inline.Close
			}
		}
		tokens, at = append(tokens, tag), m[1]
	}
	addText(len(text))
	return tokens
}
